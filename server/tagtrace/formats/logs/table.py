"""A delimited text file as people save one: its header, and its cells by line number."""

import csv
import gzip
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal, TextIO
from unicodedata import normalize

import numpy as np
import pandas as pd

from tagtrace.formats.logs.errors import LogError, bad_rows, counted, shown

_DELIMITERS = ",;\t"
_LINES_TO_FIND_HEADER = 100
_GZIP = b"\x1f\x8b"
_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# ASSISTments keeps all of a problem's actions in one cell, which can pass the default limit.
_LONGEST_CELL = 2**31 - 1


@dataclass
class _Survey:
    """What pandas does not tell: where each record starts, and whether it has the right width."""

    quoting: Literal[0, 3]
    #: The line of each record below the header, and then the line after the last.
    starts: array[int] = field(default_factory=lambda: array("q"))
    #: These three hold positions in ``starts``.
    blank: list[int] = field(default_factory=list)
    headers: list[int] = field(default_factory=list)
    misshapen: list[int] = field(default_factory=list)
    first_misshapen: list[str] = field(default_factory=list)

    @property
    def has_a_record_on_each_line(self) -> bool:
        return self.starts[-1] - self.starts[0] == len(self.starts) - 1


class Table:
    """The file is streamed, so that a wide one costs only the memory of the columns in use."""

    def __init__(self, path: Path, encoding: str, is_header: Callable[[list[str]], bool]) -> None:
        self._path, self._encoding = path, encoding
        csv.field_size_limit(_LONGEST_CELL)
        with self._opened() as text:
            top = list(islice(text, _LINES_TO_FIND_HEADER))
        if any("\0" in line for line in top):
            raise self._not_text()
        self._above, self._delimiter, self.header = _find_header(top, is_header)
        self.notes: list[str] = []
        if any(line.strip(f"{_DELIMITERS} \n") for line in top[: self._above]):
            self.notes.append(f"Took line {self._above + 1} as the header.")

    def read(self, columns: Collection[int], *, varied: Collection[int]) -> pd.DataFrame:
        """Columns by position, as text, indexed by line.

        They are categorical and stripped, but for the ``varied``, which have too many distinct
        values to gain by it.
        """
        survey = self._checked_survey()
        with self._opened(self._above) as text:
            try:
                cells = pd.read_csv(
                    text,
                    sep=self._delimiter,
                    quoting=survey.quoting,
                    header=0,
                    names=range(len(self.header)),
                    index_col=False,
                    usecols=sorted(columns),
                    # Asked for categories, pandas would turn the id 007 into the number 7.
                    dtype=object,
                    na_filter=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
            except pd.errors.ParserError as error:
                fix = "Close it, or remove it"
                raise bad_rows(survey.starts[-2], 1, "a quote is never closed", fix) from error
        cells.index = pd.Index(np.asarray(survey.starts)[:-1])
        if survey.headers:
            self.notes.append(f"Left out {counted(len(survey.headers), 'repeat')} of the header.")
        if unwanted := survey.blank + survey.headers:
            cells = cells.drop(cells.index[unwanted])
        for k in set(columns).difference(varied):
            cells[k] = recoded(cells[k], lambda cell: normalize("NFC", cell.strip()))
        return cells

    def _checked_survey(self) -> _Survey:
        survey = self._survey(csv.QUOTE_MINIMAL)
        if self._delimiter == "\t" and (survey.misshapen or not survey.has_a_record_on_each_line):
            # DataShop quotes nothing, so a quote that a student typed would swallow later rows.
            unquoted = self._survey(csv.QUOTE_NONE)
            survey = survey if unquoted.misshapen else unquoted
        if survey.misshapen:
            cells, width = survey.first_misshapen, len(self.header)
            raise bad_rows(
                survey.starts[survey.misshapen[0]],
                len(survey.misshapen),
                f"{shown(self._delimiter.join(cells))} has {counted(len(cells), 'cell')}, "
                f"and the header has {width}",
                f"Put quotes round a cell that holds {self._delimiter!r}"
                if len(cells) > width
                else "Complete the row or delete it, and close any open quote",
            )
        return survey

    def _survey(self, quoting: Literal[0, 3]) -> _Survey:
        survey = _Survey(quoting)
        starts, first_line, width = survey.starts, self._above + 1, len(self.header)
        named = max(k for k, name in enumerate(self.header, start=1) if name)
        with self._opened(self._above) as text:
            records = csv.reader(
                text, delimiter=self._delimiter, quoting=quoting, skipinitialspace=True
            )
            header = next(records)
            # Files that were joined end to end each bring their byte-order mark.
            marked = [f"\ufeff{header[0]}", *header[1:]]
            starts.append(first_line + records.line_num)
            for cells in records:
                if cells == header or cells == marked:  # noqa: SIM109, as a tuple is slower
                    survey.headers.append(len(starts) - 1)
                elif len(cells) != width or not cells[0].strip():
                    if not "".join(cells).strip():
                        survey.blank.append(len(starts) - 1)
                    elif len(cells) < named or "".join(cells[width:]).strip():
                        survey.misshapen.append(len(starts) - 1)
                        survey.first_misshapen = survey.first_misshapen or cells
                starts.append(first_line + records.line_num)
        return survey

    @contextmanager
    def _opened(self, lines_to_skip: int = 0) -> Iterator[TextIO]:
        try:
            with self._open() as text:
                for _ in range(lines_to_skip):
                    text.readline()
                yield text
        except UnicodeError as error:
            raise self._not_text() from error
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise LogError("The gzip file is cut short or damaged. Get it again.") from error
        except OSError as error:
            raise LogError(f"{self._path} cannot be read: {error.strerror}.") from error

    def _open(self) -> TextIO:
        if self._path.is_fifo():
            raise LogError("A log is read more than once, so it cannot be a pipe. Save it first.")
        with self._path.open("rb") as file:
            start = file.read(4)
        if start in _ZIP_OR_OLD_EXCEL:
            raise LogError("This is a workbook or a zip file. Save it as CSV, or unpack it.")
        try:
            if start.startswith(_GZIP):
                return gzip.open(self._path, "rt", encoding=self._encoding)
            return self._path.open(encoding=self._encoding)
        except LookupError as error:
            raise LogError(f"--encoding: {self._encoding!r} is not a text encoding.") from error

    def _not_text(self) -> LogError:
        return LogError(
            f"The file is not {self._encoding.removesuffix('-sig')} text. Save it as CSV in "
            "UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16."
        )


def recoded(column: pd.Series[str], change: Callable[[str], str]) -> pd.Series[str]:
    """The column with each distinct value changed, as sorted categories."""
    old_codes, distinct = pd.factorize(column)
    changed = np.array([change(value) for value in distinct.tolist()], dtype=object)
    codes, values = pd.factorize(changed, sort=True)
    cells = pd.Categorical.from_codes(codes[old_codes], pd.Index(values))
    return pd.Series(cells, column.index, name=column.name)


def _find_header(
    lines: list[str], is_header: Callable[[list[str]], bool]
) -> tuple[int, str, list[str]]:
    """The number of lines above the header, the delimiter, and the columns' names."""
    delimiters = _DELIMITERS
    if lines and lines[0].lower().startswith("sep=") and lines[0][4:5].strip("\n"):
        delimiters, lines = lines[0][4], ["\n", *lines[1:]]
    rows = []
    for above in range(len(lines)):
        for delimiter in delimiters:
            cells = next(csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True))
            if any(names := [cell.strip() for cell in cells]):
                if is_header(names):
                    return above, delimiter, names
                rows.append((above, delimiter, names))
    if not rows or not "".join(lines).strip(f"{delimiters} \n"):
        raise LogError("The file is empty.")
    # No names are known, so guess by shape, for the message that lists the columns.
    shapes = Counter((delimiter, len(names)) for _, delimiter, names in rows)
    usual = max(shapes, key=lambda shape: (shape[1] > 1, shapes[shape]))
    rows = [row for row in rows if (row[1], len(row[2])) == usual]
    return next((row for row in rows if sum(map(bool, row[2])) > 1), rows[0])
