"""How the reader refuses a log. Each message is written for the user."""

import pandas as pd

_LONGEST_VALUE = 60


class LogError(ValueError):
    """The file cannot be read as a response log."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(value: str) -> str:
    return repr(value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}...")


def bad_rows(line: int, count: int, problem: str, fix: str) -> LogError:
    """Name the first of ``count`` rows that have one fault."""
    others = f" The file has {counted(count - 1, 'more row')} like it." if count > 1 else ""
    return LogError(f"Line {line}: {problem}. {fix}.{others}")


def bad_cells(cells: pd.Series[str], problem: str, fix: str) -> LogError:
    """The same for part of a column, which has the column's name and is indexed by line."""
    value = cells.iloc[0]
    fault = f"is {shown(value)}, which {problem}" if value else "is empty"
    return bad_rows(cells.index[0], len(cells), f"column {cells.name!r} {fault}", fix)
