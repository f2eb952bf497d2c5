import io
import random
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from fuzzy_block import FuzzyBlockError, load_points
from fuzzy_block.data.reading import preview

START = datetime(2026, 3, 9, 23, 59, 58)
MOMENTS = [START + timedelta(seconds=k) for k in range(4)]
VALUES = [[1.25, 2], [-3, 4.125], [1e-7, 600], [0.1000000002, 7]]
LOG = [["when", "Ток, А", 'p "in"'], *([m, *v] for m, v in zip(MOMENTS, VALUES, strict=True))]


def workbook(corner=(1, 1), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for r, row in enumerate(rows, corner[0]):
            for c, cell in enumerate(row, corner[1]):
                sheet.cell(r, c, cell)
    content = io.BytesIO()
    book.save(content)
    content.seek(0)
    return content


def archive(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in parts.items():
            packed.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize("decimal", ["auto", ",", "."])
@pytest.mark.parametrize("corner", [(1, 1), (4, 3)])
def test_rows_and_columns_keep_the_numbers_of_the_sheet(corner, decimal):
    rows = [["Bench\t7; run 2"], [], *LOG]
    table = load_points(workbook(corner, Log=rows), decimal=decimal)
    assert (table.values.tolist(), table.names) == (VALUES, ("Ток, А", 'p "in"'))
    assert (table.times.tolist(), table.lines[0]) == (MOMENTS, corner[0] + 3)
    assert load_points(workbook(corner, Log=rows), columns=corner[1] + 2).names == ('p "in"',)


def test_cells_of_every_type():
    rows = [["day", "clock", "text", "flag"], [date(2026, 3, 9), time(12), "1 234,5", True]]
    rows.append([date(2026, 3, 10), time(0, 0, 1), 2.5, False])
    table = load_points(workbook(Log=rows))
    assert table.values.tolist() == [[1234.5, 1], [2.5, 0]]
    assert table.times.tolist() == [datetime(2026, 3, 9, 12), datetime(2026, 3, 10, 0, 0, 1)]
    spans = [[timedelta(hours=23), 1], [timedelta(hours=49, seconds=0.5), 2]]
    assert load_points(workbook(Log=spans)).times.tolist() == [82800, 176400.5]


def test_numbers_kept_as_text_show_one_another_the_decimal_mark():
    rows = [["1114,98", "2,237"], [4.125, "1,5"]]
    assert load_points(workbook(Log=rows), columns=2).values.tolist() == [[2.237], [1.5]]


def test_beside_decimal_commas_the_text_2_084_is_in_doubt():
    rows = [["speed", "valve"], ["2.084", "70,2"], ["2.101", 69.125]]
    with pytest.raises(FuzzyBlockError, match=r"^decimal: "):
        load_points(workbook(Log=rows))
    for decimal, speeds in ((",", [2084, 2101]), (".", [2.084, 2.101])):
        table = load_points(workbook(Log=rows), decimal=decimal)
        assert table.values.T.tolist() == [speeds, [70.2, 69.125]]


def test_an_error_value_is_named_with_its_row():
    with pytest.raises(FuzzyBlockError, match=r"line 6, column 2 .*#DIV/0!"):
        load_points(workbook(Log=[*LOG, [START, "#DIV/0!", 1]]))


def test_the_first_sheet_with_a_table_unless_another_is_named():
    def book():
        cover = [["Report"], ["Operator", "Ivanov"], ["Bench", 7], ["Shift", 2]]
        return workbook(Empty=[], Cover=cover, Log=LOG, Spare=[[8, 9], [6, 5]])

    assert load_points(book()).values.tolist() == VALUES
    for sheet in ("spare", 4):
        assert load_points(book(), sheet=sheet).values.tolist() == [[8, 9], [6, 5]]
    seen = preview(book())
    assert (seen.sheets, seen.sheet) == (("Empty", "Cover", "Log", "Spare"), "Log")
    assert (seen.sample[:, 1:].tolist(), seen.decimal, seen.time_columns) == (VALUES, "", (0,))
    wrong = preview(book(), sheet="Data")
    assert (wrong.problem.property_name, wrong.sheets) == ("sheet", seen.sheets)


def test_an_open_document_sheet():
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(y)}</table:table-row>" for x, y in VALUES)
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {' '.join(spaces)}>"
        "<office:body><office:spreadsheet>"
        f'<table:table table:name="Log">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    assert load_points(io.BytesIO(archive(parts))).values.tolist() == VALUES


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(content := io.BytesIO())
    return content.getvalue()


def understated():
    """The directory claims ten bytes for a part that holds a megabyte."""
    content = bytearray(archive({"xl/workbook.xml": " " * 2**20}))
    size = content.rindex(b"PK\x01\x02") + 24
    content[size : size + 4] = (10).to_bytes(4, "little")
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: workbook(Log=LOG).getvalue()[:-300], "damaged"),
        (lambda: archive({"xl/workbook.xml": "<workbook"}), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (understated, "damaged"),
        (lambda: archive({"xl/workbook.xml": " " * 2**26}), "unpack to 64 MB"),
        (lambda: archive({"log.csv": "1;2"}), "archive"),
        (lambda: workbook(Empty=[]).getvalue(), "no data"),
        (far_corner, "far from the table"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_refused(content, message):
    with pytest.raises(FuzzyBlockError, match=message):
        load_points(io.BytesIO(content()))


def test_any_damage_is_a_refusal_or_harmless():
    whole, chance = workbook(Log=LOG).getvalue(), random.Random(0)
    for _ in range(150):
        content = bytearray(whole)
        content[chance.randrange(4, len(whole))] ^= 1 << chance.randrange(8)
        try:
            assert load_points(io.BytesIO(content)).values.tolist() == VALUES
        except FuzzyBlockError:
            continue
