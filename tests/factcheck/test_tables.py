import io
import json
from datetime import date, datetime
from unicodedata import normalize

import numpy as np
import openpyxl
import pandas as pd
import pytest
from factcheck.built import LONG, NORTH, SUPPORTED, TABLE, YEARS, axis, chart, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

from vizextract import InputError, Links, Table, check
from vizextract.factcheck.tables import grid
from vizextract.reading.axes.dates import days_of

CLEAN = TABLE.to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()
ACCENTED = CLEAN.replace("East", "Côte d’Azur €")


def columns(content, **settings):
    (sheet,) = Table(content.encode() if isinstance(content, str) else content, "t", **settings).sheets()
    return {column.name: column for column in sheet.columns}


def workbook(**sheets):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
            writer.sheets[name]["A1"] = "Sales by region"
    return file.getvalue()


SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": "sep=;\r\n"
    + TABLE.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "aligned by spaces": TABLE.to_string(index=False),
    "markdown": "\n".join(f"| {row.replace(',', ' | ')} |" for row in [HEADER, "---,---,---,---", *ROWS]),
    "title with commas": "Sales, by region, 2010-2019\nUpdated: May 2020\n\n" + CLEAN,
    "padded title and empty rows": "\n".join(["Sales,,,", ",,,", HEADER, "", *ROWS[:4], ",,,", *ROWS[4:]]),
    "footnotes": CLEAN.replace("38.0", "38.0*") + "\n* provisional\nSource: a survey, 2020, 7, 8, 9, 10\n",
    "short rows": "\n".join([HEADER + ",note", ROWS[0] + ",new", *ROWS[1:]]),
    "units under the header": "\n".join([HEADER, ",(t),(t),(t)", *ROWS]),
    "total row": CLEAN + "Total,479.75,493.5,187\n",
    "full-width digits": CLEAN.replace("51.0", "５１.０"),
    "newest first": "\n".join([HEADER, *ROWS[::-1]]),
    "years along the header": "Sales, by region\n" + TABLE.set_index("Year").T.rename_axis("region").to_csv(),
    "labels given once": LONG[["region", "Year", "Sales"]]
    .assign(region=LONG.region.mask(LONG.region.duplicated()))
    .to_csv(index=False),
    "records": LONG.to_json(orient="records"),
    "lines": LONG.to_json(orient="records", lines=True),
    "lines with carriage returns": LONG.to_json(orient="records", lines=True).replace("\n", "\r"),
    "fenced": f"```json\n// sales\n{LONG.to_json(orient='records')}\n```\n",
    "columns": json.dumps(TABLE.to_dict("list")),
    "split": TABLE.to_json(orient="split"),
    "wrapped": json.dumps({"name": "sales", "data": TABLE.to_dict("records")}),
    "rows": json.dumps([list(TABLE), *TABLE.values.tolist()]),
    "parquet": TABLE.set_index("Year").to_parquet(),
    "workbook": workbook(Notes=pd.DataFrame({"about": ["made up"]}), Other=TABLE[["Year", "East"]], Data=TABLE),
}


@pytest.mark.parametrize("form", SAVED)
def test_any_form_of_a_table_gives_the_clean_verdict(form):
    content = SAVED[form]
    verdict = check(chart(), Table(content.encode() if isinstance(content, str) else content, "upload"))
    assert outcome(verdict) == SUPPORTED
    assert [(link.agreeing, link.source_points) for link in verdict.links] == [(10, 10)] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(encoding):
    assert list(columns(ACCENTED.encode(encoding))) == ["Year", "North", "South", "Côte d’Azur €"]


def test_accents_are_not_taken_for_another_script():
    assert list(columns("Year,Bië Mîré-Noçmövî\n1,2\n3,4\n")) == ["Year", "Bië Mîré-Noçmövî"]
    assert list(columns("Год,Москва\n1,2\n3,4\n".encode("cp1251"), encoding="cp1251")) == ["Год", "Москва"]


@pytest.mark.parametrize(
    "cells, numbers",
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "2.500"], [1234.5, 2500]),
        (["1 234,5", "−3"], [1234.5, -3]),
        (["$1,200,000", "(40)"], [1.2e6, -40]),
        (["1,200.5-", "3-"], [-1200.5, -3]),
        (["12.5%", "1e-3"], [12.5, 0.001]),
        (["12.5¹", "7 (p)", "n/a", "#DIV/0!"], [12.5, 7, np.nan, np.nan]),
    ],
)
def test_spellings_of_numbers(cells, numbers):
    text = "name;value\n" + "".join(f"row;{cell}\n" for cell in cells)
    np.testing.assert_array_equal(columns(text)["value"].numbers, numbers)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%b %Y",
        "%b-%y",
        "%B %d, %Y",
        "%YM%m",
        "%Y-%m-%dT%H:%M+02:00",
        "%Y%m%d",
    ],
)
def test_spellings_of_dates(form):
    dates = pd.date_range("2018-01-01", periods=10, freq="QS")
    iso = dates.strftime("%Y-%m-%d").tolist()
    drawn = chart({"North": NORTH}, iso, x_axis=axis("Date", ["2017-12-01", "2020-05-01"], scale="date"))
    table = pd.DataFrame({"when": dates.strftime(form), "North": NORTH}).to_csv(index=False)
    assert outcome(check(drawn, Table(table.encode()))) == SUPPORTED


def test_a_cell_that_is_no_number_is_mentioned():
    verdict = check(chart(mark="line"), Table((CLEAN + "2020,about 95,n/a,\n").encode()))
    assert [note for note in verdict.notes if "not numbers" in note] == [
        "Cells of 'North' that are not numbers, such as 'about 95', were left out."
    ]


def test_a_condition_finds_accents_that_are_stored_apart():
    table = normalize("NFD", LONG.replace("North", "Côte").to_csv(index=False))
    assert outcome(check(chart({1: NORTH}), Table(table.encode()), links=Links(where="region=Côte"))) == SUPPORTED


def test_an_empty_column_accuses_nobody():
    assert "empty column" in check(chart(), TABLE.assign(South=np.nan)).reasons[0]


def test_quarters():
    assert columns("q,v\n2020 Q2,1\nQ4-2020,2\n")["q"].days.tolist() == [days_of("2020-04"), days_of("2020-10")]


def test_what_can_be_read_two_ways_needs_an_option():
    with pytest.raises(InputError, match="1.234 can be read two ways; give --decimal"):
        columns("name;value\na;1.234\nb;17\n")
    assert columns("name;value\na;1.234\nb;17\n", decimal=",")["value"].numbers.tolist() == [1234, 17]
    with pytest.raises(InputError, match="01/02/2020 may have its day or its month first"):
        _ = columns("day,v\n01/02/2020,1\n03/04/2020,2\n")["day"].days
    assert columns("day,v\n01/02/2020,1\n03/04/2020,2\n", dates="mdy")["day"].days[0] == days_of("2020-01-02")


@pytest.mark.parametrize(
    "content, settings, cause",
    [
        (b"", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,b\n1,2\n3,1,200\n5,6\n", {}, "row 3 has more values"),
        (b"Day,Mass\n1,2,5\n2,3,5\n3,4,25\n", {}, "row 2 has more values"),
        (b"Title\n\nDay,Mass,Note\n1,2,ok\n2,3,5,ok\n3,4,ok\n", {}, "row 5 has more values"),
        (b"Town,2019,2020\nOslo,2,5,3,5\nRome,1,5,2,5\n", {}, "row 2 has more values"),
        (b"Day,Wind,Coal\n1,20,42\n2,30,40\n3,3", {}, "row 4 is cut short"),
        (b"Day;Wind;Coal\r\n1;20;42\r\n2;30;40\r\n3;3\r\n", {}, "row 4 is cut short"),
        (b'[{"a": 1},', {}, "not a readable table"),
        (b"PK\3\4 cut short", {}, "not a readable Excel workbook"),
        (b"PAR1 cut short", {}, "not a readable table"),
        (b"\x89PNG\r\n", {}, "an image"),
        (b"a,b\n1,2\n", {"encoding": "klingon"}, "unknown encoding"),
        (b"a,b\n1,2\n", {"query": "SELECT 1"}, "needs a database"),
        (SAVED["workbook"], {"sheet": "Gone"}, "only Notes, Other, Data"),
    ],
    ids=range(15),
)
def test_a_bad_table_gets_a_line_with_its_name(content, settings, cause):
    with pytest.raises(InputError, match=f"^t: .*{cause}"):
        columns(content, **settings)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 20)
    with pytest.raises(InputError, match="more than 20 cells"):
        columns(CLEAN)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_the_cells_of_a_workbook_keep_their_values():
    book = openpyxl.Workbook()  # whose first sheet stays empty
    sheet = book.create_sheet("Data")
    rows = [["day", 2020, "v"], [date(2020, 1, 2), 1, 1.234], [datetime(2020, 1, 3, 12), 2, "#N/A"], [None, 3, "7"]]
    for number, row in enumerate(rows, 4):
        for place, cell in enumerate(row, 3):
            sheet.cell(number, place, cell)
    read = columns(saved(book))
    assert list(read) == ["day", "2020", "v"]
    np.testing.assert_array_equal(read["day"].days - days_of("2020-01-02"), [0, 1.5, np.nan])
    np.testing.assert_array_equal(read["v"].numbers, [1.234, np.nan, 7])


def test_a_sheet_that_spans_too_many_cells_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(InputError, match="cells"):
        columns(saved(book))


def test_sheets_that_fit_equally_need_a_choice():
    content = workbook(Draft=TABLE, Final=TABLE)
    assert "--sheet" in check(chart(), Table(content)).reasons[0]
    assert [outcome(check(chart(), Table(content, sheet=sheet))) for sheet in ("final", 1)] == [SUPPORTED] * 2


@settings(max_examples=25)
@given(
    st.lists(st.floats(-1e9, 1e9).map(lambda v: round(v, 2)), min_size=10, max_size=10),
    st.sampled_from([",.", ";,", "\t,", "|."]),
)
def test_numbers_survive_any_separator(values, marks):
    text = pd.DataFrame({"Year": YEARS, "v": values}).to_csv(index=False, sep=marks[0], decimal=marks[1])
    assert columns(text)["v"].numbers.tolist() == values


@given(st.text('0123456789,;.\n"-/ aQ[{:}]', max_size=60))
def test_no_text_crashes_a_check(text):
    try:
        assert check(chart(), Table(text.encode())).verdict == "inconclusive"
    except InputError as error:
        assert "\n" not in str(error)
