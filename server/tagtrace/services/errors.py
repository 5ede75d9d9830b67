"""The ways in which a service refuses. Each message is written for the user."""


class RefusalError(Exception):
    """The request was understood, and changed nothing."""


class NotFoundError(RefusalError):
    """It does not exist, or the actor may not see it. The two must look alike."""

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}.")


class InvalidError(RefusalError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field
        self.problem = problem
