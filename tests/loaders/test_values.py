"""Numbers, times and property types, in the spellings that people use."""

import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simgraph.graph import DataError
from simgraph.loaders.tables import ReadOptions, read_table

DAY = 1706659200  # 31 January 2024


def column(cells, name="x", **options):
    return read_table(pl.DataFrame({name: cells}), ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", "-2", "1e3", None, "n/a"], [1.5, -2, 1000, None, None]),
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1 234 567,5", "2\u00a0000"], [1234567.5, 2000]),
        (["0,125"], [0.125]),
        (["$1,047", "-$3", "($4.50)"], [1047, -3, -4.5]),
        (["12 Kč", "3,50 €", "−1"], [12, 3.5, -1]),
        (["50%"], [0.5]),
    ],
)
def test_numbers(cells, numbers):
    assert column(cells).numbers("x").to_list() == numbers


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "NaN"], "row 2: 'NaN' in 'x' is not a finite"),
        (["inf"], "not a finite"),
        (["1e999"], "not a finite"),
        (["1", "lots"], "row 2: 'lots' in 'x' is not a number"),
        (["1.5", "1,5"], "row 2: '1,5'.*decimal mark '.'"),
        (["7", "1,234"], "row 2: '1,234'.*--decimal"),
    ],
)
def test_what_is_no_number_or_could_be_two_is_refused(cells, message):
    with pytest.raises(DataError, match=message):
        column(cells).numbers("x")


def test_a_dot_before_three_digits_is_doubtful_only_among_semicolons(write):
    assert read_table(write("a.csv", "id,x\na,1.234\n")).numbers("x")[0] == 1.234
    path = write("b.csv", "id;x\na;1.234\n")
    with pytest.raises(DataError, match=r"line 2.*--decimal"):
        read_table(path).numbers("x")
    assert [read_table(path, ReadOptions(decimal=mark)).numbers("x")[0] for mark in ".,"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        *(
            (each, 0)
            for each in ("2024-01-31", "2024/1/31", "31.1.2024", "31. 1. 2024", "31/01/24", "1/31/2024")
        ),
        *((each, 0) for each in ("31-Jan-2024", "January 31st, 2024", "20240131", "45322", "1706659200000")),
        ("2024-01-31T01:02:03Z", 3723),
        ("2024-01-31 01:02:03.456", 3723),
        ("2024-01-31T03:00:00+02:00", 3600),
        ("Wed, 31 Jan 2024 00:00:00 -0130", 5400),
        ("1/31/2024 12:30 AM", 1800),
        ("1/31/2024 1:00 pm", 46800),
        ("1706659200.7", 0),
    ],
)
def test_times(cell, seconds):
    assert column([cell, None], "date").times("date").to_list() == [DAY + seconds, None]


def test_small_times_stay_as_they_are():
    assert column(["100", "45322"], "timestamp").times("timestamp").to_list() == [100, 45322]


def test_day_or_month_first_is_settled_by_the_column_or_by_the_user():
    assert column(["01/02/2024", "31/01/2024"]).times("x").to_list() == [DAY + 86400, DAY]
    assert column(["02/01/2024", "01/31/2024"]).times("x").to_list() == [DAY + 86400, DAY]
    with pytest.raises(DataError, match=r"row 2: '01/02/2024'.*--date-format"):
        column(["01/01/2024", "01/02/2024"]).times("x")
    assert column(["01/02/2024 0:01"], date_format="%d/%m/%Y").times("x")[0] == DAY + 86460


@pytest.mark.parametrize("cell", ["2024-02-30", "soon", "2024-01-31 25:00", "01/31/2024"])
def test_what_is_no_date_is_refused(cell):
    with pytest.raises(DataError, match=f"row 3: '{cell}' in 'x' is not a date"):
        column(["30/01/2024", "31/01/2024", cell]).times("x")


@given(
    st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d %b %Y %H:%M:%S", "%B %d, %Y %I:%M:%S %p", "%Y/%m/%d %H:%M:%S"]),
)
def test_times_agree_with_the_standard_library(moment, spelling):
    moment = moment.replace(microsecond=0, tzinfo=datetime.UTC)
    assert column([moment.strftime(spelling)]).times("x")[0] == moment.timestamp()


@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_amounts_survive_any_locale(cents, marks):
    cells = [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]
    assert column(cells).numbers("x").to_list() == [each / 100 for each in cents]


@pytest.mark.parametrize(
    ("cells", "values", "dtype"),
    [
        (["1", "2.0", "NA"], [1, 2, None], pl.Int64),
        (["1,5", "2"], [1.5, 2], pl.Float64),
        (["TRUE", "false"], [True, False], pl.Boolean),
        (["31.1.2024"], [DAY], pl.Int64),
        *(
            (cells, cells, pl.String)
            for cells in (["01234", "90210"], ["1", "two"], ["1.2.3"], ["NA"], ["inf"])
        ),
        *(
            (cells, cells, pl.String)
            for cells in (["12345678901234567"], ["+420123456789"], ["1"] * 200 + ["x"])
        ),
    ],
)
def test_a_property_takes_a_type_only_if_every_cell_has_it(cells, values, dtype):
    typed = column(cells).typed("x")
    assert (typed.to_list(), typed.dtype) == (values, dtype)
