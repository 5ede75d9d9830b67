"""A log's time column, as numbers to sort by."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tagtrace.formats.logs.errors import bad_cells

_SAMPLE = 101
#: Roughly a number in any notation, but not a date such as 31.01.2024.
_NUMBER = re.compile(r"(?!\d+\. ?\d\d?\.)[+-]?[\d.,'’\s]+([eE][+-]?\d+)?")
#: Numbers in thousands, or with a decimal comma: the pattern, and what makes plain numbers of them.
_NOTATIONS = (
    (r"[+-]?(\d+|\d{1,3}([,'’\s]\d{3})+)(\.\d*)?([eE][+-]?\d+)?", r"[,'’\s]"),
    (r"[+-]?(\d+|\d{1,3}([.'’\s]\d{3})+)(,\d*)?([eE][+-]?\d+)?", r"[.'’\s]"),
)
_CLOCK = re.compile(
    r"(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?",
    re.IGNORECASE,
)
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)")
_NAMED_MONTH = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,})\.?|([a-z]{3,})\.? (\d\d?)(?:st|nd|rd|th)?)"
    r",?[ /-]?(\d{4}|\d\d)",
    re.IGNORECASE,
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_FIX = "Write a number or a time like 2024-01-31 14:05:00, or name another column with --time"


def are_times_of_day(column: pd.Series[str]) -> bool:
    return _mostly(_CLOCK, column)


def read_times(column: pd.Series[str], day_first: bool | None) -> NDArray[Any]:
    """Numbers that sort as the cells do. A time without a zone counts as UTC."""
    return _numbers(column) if _mostly(_NUMBER, column) else _moments(column, day_first)


def _mostly(pattern: re.Pattern[str], column: pd.Series[str]) -> bool:
    sample = [cell.strip() for cell in column.iloc[:: len(column) // _SAMPLE + 1] if cell]
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in sample) > len(sample)


def _numbers(column: pd.Series[str]) -> NDArray[Any]:
    cells = column.to_numpy(object)
    # Whole numbers first, since a float cannot tell nanoseconds since 1970 apart.
    for kind in (np.int64, np.float64):
        with suppress(ValueError, OverflowError):
            if np.isfinite(numbers := cells.astype(kind)).all():
                return numbers
    text = column.astype(object).str.strip()
    point, comma = (
        text.where(text.str.fullmatch(pattern), "nan")
        .str.replace(separators, "", regex=True)
        .str.replace(",", ".")
        .to_numpy(np.float64)
        for pattern, separators in _NOTATIONS
    )
    numbers = min(point, comma, key=lambda reading: np.isnan(reading).sum())
    if np.isnan(numbers).any():
        raise bad_cells(text[np.isnan(numbers)], "is not a number like the others", _FIX)
    if not np.isnan(point + comma).any() and (_order(point) != _order(comma)).any():
        fix = "Write the numbers with a decimal point, and nothing between the thousands"
        raise bad_cells(text[point != comma], "could hold thousands or decimals", fix)
    return numbers


def _order(numbers: NDArray[Any]) -> NDArray[np.intp]:
    return np.argsort(numbers, kind="stable")


def _moments(column: pd.Series[str], day_first: bool | None) -> NDArray[np.float64]:
    """Seconds since 1970."""
    cells = column.to_numpy(object)
    seconds = np.full(len(cells), np.nan)
    if _YEAR_FIRST.match(cells[0]):
        iso = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
        # pandas also takes "now" and a bare year, which no log means as a time.
        dated = np.fromiter(map(len, cells), np.intp) >= len("2024-1-1")
        since = (iso - pd.Timestamp(0, tz="UTC")).total_seconds()
        seconds[dated] = since.to_numpy()[dated]
    if (others := np.isnan(seconds)).any():
        seconds[others] = _spreadsheet_moments(column[others], day_first)
    return seconds


def _spreadsheet_moments(column: pd.Series[str], day_first: bool | None) -> NDArray[np.float64]:
    # A log has far fewer distinct days and times of day than it has pairs of them.
    cells = column.tolist()
    cuts = [max(cell.find(":") - 2, 0) if ":" in cell else len(cell) for cell in cells]
    days = _reader([cell[:cut] for cell, cut in zip(cells, cuts, strict=True)])
    clocks = _reader([cell[cut:] for cell, cut in zip(cells, cuts, strict=True)])
    by_day = days(lambda day: _midnight(day, day_first=True))
    by_month = days(lambda day: _midnight(day, day_first=False))
    settled = day_first
    if day_first is None and np.isnan(by_day).sum() != np.isnan(by_month).sum():
        settled = bool(np.isnan(by_day).sum() < np.isnan(by_month).sum())
    midnights = by_day if settled else by_month
    seconds: NDArray[np.float64] = midnights + clocks(_since_midnight)
    if (swapped := np.isnan(midnights) & ~np.isnan(np.fmax(by_day, by_month))).any():
        problem = f"is not a date with the {'day' if settled else 'month'} first"
        fix = "Write all dates one way, and give --day-first or --month-first to match"
        raise bad_cells(column[swapped], problem, fix)
    if np.isnan(seconds).any():
        raise bad_cells(column[np.isnan(seconds)], "is not a date, or a date and time", _FIX)
    if settled is None and (by_day != by_month).any():
        problem = "could have the day or the month first"
        raise bad_cells(column[by_day != by_month], problem, "Give --day-first or --month-first")
    return seconds


def _reader(cells: list[str]) -> Callable[[Callable[[str], float]], NDArray[np.float64]]:
    """Applies a function to the cells, calling it once for each distinct one."""
    codes, distinct = pd.factorize(np.array(cells, dtype=object))
    return lambda read: np.array([read(cell.strip()) for cell in distinct], np.float64)[codes]


def _midnight(text: str, *, day_first: bool) -> float:
    text = text.removesuffix(" at").rstrip(",T")
    try:
        if found := _YEAR_FIRST.fullmatch(text):
            year, month, day = map(int, found.groups())
        elif found := _DAY_OR_MONTH_FIRST.fullmatch(text):
            first, second, year = map(int, found.groups())
            day, month = (first, second) if day_first else (second, first)
        elif found := _NAMED_MONTH.fullmatch(text):
            day, year = int(found[1] or found[4]), int(found[5])
            month = _MONTHS.index((found[2] or found[3])[:3].lower()) + 1
        else:
            return np.nan
        if year < 100:
            year += 1900 if year >= 69 else 2000  # As POSIX has it.
        return (date(year, month, day) - date(1970, 1, 1)).total_seconds()
    except ValueError:
        return np.nan


def _since_midnight(text: str) -> float:
    if not (found := _CLOCK.fullmatch(text or "0:00")):
        return np.nan
    hour, minute, second = int(found[1]), int(found[2]), float((found[3] or "0").replace(",", "."))
    if hour > (12 if found[4] else 24) or minute > 59 or second >= 61:
        return np.nan
    if found[4]:
        hour = hour % 12 + (12 if found[4].lower() == "p" else 0)
    offset = 60 * int(found[6] or 0) + int(found[7] or 0)
    return 60 * (60 * hour + minute + (offset if found[5] == "-" else -offset)) + second
