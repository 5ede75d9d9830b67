import csv
import io

import numpy as np
import pytest

from tagtrace.formats.spreadsheet import csv_text


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_cells_are_quoted_only_where_needed():
    rows = iter([("a,b", 1), ('say "hi"', 0.25), ("two\nlines", None), ("é", np.float64(-0.5))])
    assert csv_text(["name", "value"], rows) == (
        'name,value\r\n"a,b",1\r\n"say ""hi""",0.25\r\n"two\nlines",\r\né,-0.5\r\n'
    )


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "-", "-inf", "-1\n", "-ing forms"]
)
def test_text_that_would_run_as_a_formula_stays_text(text):
    assert cells(csv_text([text], [[text]])) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("value", [-3, -0.5, "-3", "+1.5", "-.5", "-1e-07", "a=b", "007"])
def test_numbers_and_harmless_text_are_left_alone(value):
    assert cells(csv_text(["value"], [[value]])) == [["value"], [str(value)]]
