"""Every format and every untidy spelling of a file gives the same table."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import unicodedata
import zipfile

import polars as pl
import pytest
import xlsxwriter
from simgraph.graph import DataError, SettingsError
from simgraph.loaders.tables import ReadOptions, files, read_table
from simgraph.loaders.tables.files import zstd

HEADER = ["id", "name", "note"]
ROWS = [("007", "Dvořák, Říha", None), ("7", "NA", 'a 5" disk'), ("x", "None", "Úvod do počítačů")]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = 'id,name,note\n007,"Dvořák, Říha",\n7,NA,"a 5"" disk"\nx,None,Úvod do počítačů\n'


def joined(mark, end="\n"):
    return "".join(mark.join(cell or "" for cell in row) + end for row in [HEADER, *ROWS])


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def parquet(frame):
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


SAME = {
    "clean": CLEAN,
    "tabs": joined("\t"),
    "semicolons": joined(";"),
    "bars": joined("|"),
    "double colons": joined("::"),
    "padded": joined(" ; ", " \n"),
    "space around quotes": CLEAN.replace(',"Dvořák, Říha",', ', "Dvořák, Říha" ,'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n7", "\n\n  \n,,\n7") + "\n\n",
    "trailing delimiter": joined(";", ";\n"),
    "title": "Our export\n\n" + CLEAN,
    "title with commas": "Export, spring 2024,\nMade by:,us,\n,,\n" + CLEAN,
    "comments": "# made up\n# three rows\n" + CLEAN,
    "sep line": "sep=;\n" + joined(";"),
    "header again": CLEAN.replace("\n7", "\nid,name,note\n7"),
    "pandas index": ',id,name,note\n0,007,"Dvořák, Říha",\n1,7,NA,"a 5"" disk"\n2,x,None,Úvod do počítačů\n',
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "cp1250")},
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": zstd.compress(CLEAN.encode()),
    "zip": zipped(table=CLEAN),
    "json": json.dumps(RECORDS, indent=1),
    "json in a fence": f"```json\n{json.dumps(RECORDS)}\n```",
    "json, wrapped": json.dumps({"count": 3, "data": RECORDS}),
    "json by id": json.dumps({row[0]: {"name": row[1], "note": row[2]} for row in ROWS}),
    "json by column": json.dumps({name: [each[name] for each in RECORDS] for name in HEADER}),
    "json arrays": json.dumps([HEADER, *ROWS]),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json lines, sparse": "\n\n".join(json.dumps({k: v for k, v in each.items() if v}) for each in RECORDS),
    "parquet": parquet(pl.DataFrame(RECORDS)),
    "xlsx": workbook(
        Cover=[["Read me"]], Data=[["Our export"], [], HEADER, ROWS[0], [7.0, *ROWS[1][1:]], ROWS[2]]
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_table(form, write):
    table = read_table(write("table", SAME[form]))
    assert (table.columns, table.frame.rows()) == (HEADER, ROWS)


def test_a_frame_is_read_as_a_file_would_be():
    frame = pl.DataFrame({"id": [7.0, 8.5], "name": [" a ", ""], "tags": [[1, 2], None]})
    assert read_table(frame).frame.rows() == [("7", "a", ["1", "2"]), ("8.5", None, None)]


@pytest.mark.parametrize("text", ["Café: A Tale, The (1999)", "Crème brûlée", "Señor Niño", "Île à côté"])
def test_latin_1_gives_the_same_text_as_utf_8(text, write):
    assert read_table(write("m.dat", f"1::{text}::Drama".encode("latin-1"))).frame.rows() == [
        ("1", text, "Drama")
    ]


def test_an_encoding_can_be_named(write):
    path = write("t.csv", "id,name\n1,Ťuk\n".encode("iso8859-2"))
    assert read_table(path, ReadOptions(encoding="iso8859-2")).text("name")[0] == "Ťuk"
    with pytest.raises(DataError, match="line 2: not utf-8"):
        read_table(path, ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_a_byte_order_mark_or_its_name(encoding, write):
    assert read_table(write("marked.csv", ("\ufeff" + CLEAN).encode(encoding))).frame.rows() == ROWS
    path = write("t.csv", CLEAN.encode(encoding))
    with pytest.raises(DataError, match=r"--encoding.*utf-16"):
        read_table(path)
    assert read_table(path, ReadOptions(encoding=encoding)).frame.rows() == ROWS


def test_a_letter_may_span_two_blocks_and_a_late_fault_has_its_line(write, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 3)
    assert read_table(write("t.csv", CLEAN)).frame.rows() == ROWS
    with pytest.raises(DataError, match="line 5: not utf-8"):
        read_table(write("t.csv", CLEAN.encode() + b"y,\xe9,z\n"), ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize("options", [{"encoding": "klingon"}, {"decimal": ";"}, {"delimiter": "ab"}])
def test_impossible_options_are_refused(options):
    with pytest.raises(SettingsError, match=next(iter(options))):
        ReadOptions(**options)


@pytest.mark.parametrize("last", ["c,3", 'c"c,3'])
def test_rows_know_their_true_lines(last, write):
    table = read_table(write("t.csv", f'Title\n\nid,name\n"a\nb",1\n\n,2\n{last}\n'))
    assert table.lines.to_list() == [4, 7, 8]
    assert table.require(["id"]).height == 2
    assert [note.partition("t.csv, ")[2] for note in table.notes] == [
        "line 1: skipped, above the table.",
        "line 7: skipped, 'id' is empty.",
    ]


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("1,17\n1,47\n", ("1", "17")),
        ("u1,i1\nu2,i2\n", ("u1", "i1")),
        ("ann,drum\nann,bass\n", ("ann", "drum")),
        ("ann,item,4\nbob,drum,5\n", ("ann", "item", "4")),
        ("# From To\n0 1\n0   2\n", ("0", "1")),
        ("1,Toy,A|B\n2,Up,C|D\n", ("1", "Toy", "A|B")),
        ("who,what\n1,2\n", ("1", "2")),
        ("id1,id2\nu1,u2\n", ("u1", "u2")),
        ("id,2023,2024\nx,1,2\n", ("x", "1", "2")),
        ("Full name\nAnn Lee\nBo Yu\n", ("Ann Lee",)),
        ('id\tname\n1\t"Heroes" live\n', ("1", '"Heroes" live')),
    ],
)
def test_a_header_is_told_from_data(text, first_row, write):
    assert read_table(write("t", text)).frame.row(0) == first_row


def test_a_doubtful_header_is_reported_and_can_be_settled(write):
    path = write("t.csv", "ann,drum\nbob,bass\n")
    assert "--no-header" in read_table(path).notes[0]
    assert read_table(path, ReadOptions(header=False)).height == 2


def test_a_total_is_skipped_only_if_it_is_the_sum(write):
    assert read_table(write("a.csv", "id,n\na,1\nb,2\nTotal,3\n")).text("id").to_list() == ["a", "b"]
    assert read_table(write("b.csv", "id,n\na,1\nb,2\nTotal,9\n")).height == 3


def test_a_workbook_keeps_all_digits_its_dates_and_its_row_numbers(write):
    rows = [[], ["id", "x", "day"], [1, 1 / 3, datetime.date(2020, 1, 2)], [], [2, 1.5e-12, None]]
    path = write("t.xlsx", workbook(First=rows, Second=[["id"], ["z"]]))
    table = read_table(path)
    assert table.numbers("x").to_list() == [1 / 3, 1.5e-12]
    assert table.times("day").to_list() == [1577923200, None]
    assert table.lines.to_list() == [3, 5]
    assert "'Second', give --sheet" in table.notes[0]
    assert read_table(path, ReadOptions(sheet="Second")).frame.rows() == [("z",)]


def test_nested_json_becomes_lists_and_json_text(write):
    text = '[{"id": 1, "t": ["a", {"n": 1}], "g": {"A": 2}}, {"id": 2.0, "t": "b"}]'
    assert read_table(write("t.json", text)).frame.rows() == [
        ("1", ["a", '{"n": 1}'], '{"A": 2}'),
        ("2", ["b"], None),
    ]


def far_cell():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "id")
        sheet.write(1_000_000, 16_000, "x")
    return buffer.getvalue()


REFUSED = {
    "is empty": lambda: "",
    "has no rows": lambda: "id,name\n",
    "line 3: 1 cell, where line 1 has 2": lambda: "id,name\n1,a\n2\n",
    "line 4: 2 cells, where line 1 has 3": lambda: "id,name,x\n1,a,\n\n2,b\n,,\n",
    "line 2: 3 cells, where line 1 has 2": lambda: "id,name\n1,a,b\n2,c\n",
    "line 2: a quote is opened and not closed": lambda: 'id,name\n1,"a\n2,"b"\n3,c\n',
    "line 3: a quote is opened and not closed": lambda: 'id,name\n1,a\n2,"b\n3,c\n',
    "line 1: 2 columns are named 'name'": lambda: "id,name,name\n1,a,b\n",
    "line 2: not valid JSON": lambda: '{"id": 1}\n{"id": }\n',
    "line 1: not valid JSON": lambda: '// note\n[{"id": 1}]',
    "record 2: not an object": lambda: '[{"id": 1}, 2]',
    "half of a character": lambda: '[{"id": "\\ud800"}]',
    "cannot be unpacked": lambda: gzip.compress(CLEAN.encode())[:-12],
    "holds 2 files": lambda: zipped(a=CLEAN, b=CLEAN),
    "cannot be read as Parquet": lambda: parquet(pl.DataFrame(RECORDS))[:-20],
    "is not a table": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0",
    "line 2: in 'name', a cell is larger than 4 MB": lambda: "id,name\n1," + "x" * 5 * 2**20,
    "line 2: the line is longer than 16 MB": lambda: "id,name\n" + "," * 17 * 2**20,
    "more than 10,000 columns": lambda: "id," * 20_000 + "\n",
    "unpacks to more than 128 MB": lambda: zstd.compress(b"1,2\n" * 2**20) * 200,
    "to more than 128 MB, the limit for its size": lambda: parquet(pl.select(id=pl.repeat(True, 40_000_000))),
    "record 1: nested deeper than 32": lambda: '[{"id": ' + "[" * 40 + "]" * 40 + "}]",
    ": nested deeper than 32": lambda: "[" * 100_000,
    "different keys": lambda: json.dumps([{f"k{n}": 1} for n in range(20_000)]),
    "1,000,001 rows and 16,001 columns": far_cell,
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_files_get_a_message_with_the_file_and_the_cause(message, write):
    with pytest.raises(DataError, match=f"bad-file.*{message}"):
        read_table(write("bad-file", REFUSED[message]()))
