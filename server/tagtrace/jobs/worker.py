"""The worker's loop."""

from tagtrace.jobs.queue import Queue
lazy from tagtrace.services import fitting

_FETCH_THREADS = 4
_POLLING = {"initial_delay": 0.05, "max_delay": 0.5}


def run_worker(queue: Queue) -> None:
    """Run tasks until the process is told to stop."""
    queue.sweep()
    queue.fetches.create_consumer(workers=_FETCH_THREADS, **_POLLING).start()
    # Now, so that the first fit is quick.
    fitting.warm_up()
    queue.fits.create_consumer(workers=1, **_POLLING).run()
