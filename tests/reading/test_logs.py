"""What loggers and spreadsheets put among the readings, and the ways to choose a table."""

import io

import numpy as np
import pytest

from fuzzy_block import FuzzyBlockError, load_points
from fuzzy_block.data.reading import read_table
from fuzzy_block.data.reading.source import text

POINTS = [[1.5, 2], [-3, 4.25], [5, 600]]
ROWS = "1.5;2\n-3;4.25\n5;600\n"
LOG = "when;Flow rate;Flow;rate;state;Ток, А\n12:00;1;2;3;run;4\n12:01;5;6;7;stop;8\n"


def load(content, **options):
    return load_points(io.BytesIO(content.encode()), **options)


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        (None, [1, 2]),
        ("all", [1, 2, 3, 4]),
        ("2-4", [1, 2, 3]),
        ("6, 3–2", [4, 2, 1]),
        ("2-3 6", [1, 2, 4]),
        (4, [3]),
        ("flow RATE", [1]),
        ("rate Flow", [3, 2]),
        ("Ток, А", [4]),
        ("Ток, А, Flow rate, 4", [4, 1, 3]),
        ("Flow rate;Ток, А", [1, 4]),
    ],
)
def test_columns_as_people_write_them(columns, first):
    table = load(LOG, columns=columns)
    assert (table.values[0].tolist(), table.named, table.time_name) == (first, True, "when")


def test_a_header_name_wins_over_a_range_or_a_keyword():
    assert load("all;1-2;c\n7;8;9\n", columns="all").values.tolist() == [[7]]
    assert load("all;1-2;c\n7;8;9\n", columns="1-2").values.tolist() == [[8]]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("Flow rat", "named “Flow rat”"),
        ("2-999999999", "no column 999999999"),
        ("4-6", "holds text"),
    ],
)
def test_wrong_columns_are_named(columns, message):
    with pytest.raises(FuzzyBlockError, match=message):
        load(LOG, columns=columns)


def test_all_leaves_out_a_rising_column_that_is_called_time():
    rows = "".join(f"{k / 2} {k % 3} {k % 5}\n" for k in range(30))
    table = load("time p q\n" + rows, columns="all")
    assert (table.names, table.times[-1]) == (("p", "q"), 14.5)
    dated = "".join(f"12:{k:02};{k};{k % 3}\n" for k in range(30))
    assert load("TIMESTAMP;RECORD;p\n" + dated, columns="all").names == ("p",)
    assert load("depth p q\n" + rows, columns="all").names == ("depth", "p", "q")


def test_the_target_comes_last(read):
    assert read(LOG, target="flow").names == ("Flow rate", "rate", "Ток, А", "Flow")
    assert read(LOG, columns=[4], target=2).names == ("rate", "Flow rate")
    assert read(LOG, columns=[4], target="head", target_optional=True).names == ("rate",)
    with pytest.raises(FuzzyBlockError, match=r"^target: "):
        read(LOG, target="head")


@pytest.mark.parametrize("above", ["", "level\n", "Tank level (m)\n", "Run 7\n\nlevel\nm\n"])
def test_a_file_may_have_one_column(read, above):
    table = read(above + "1.5\n-3\n5\n")
    assert table.values.tolist() == [[1.5], [-3], [5]]
    assert table.names[0] in (above.splitlines() or ["x"])


def signal(low, high, *extra):
    values = np.random.default_rng(0).uniform(low, high, 200).round(1).tolist()
    return "p\n" + "".join(f"{value}\n" for value in (*values, *extra))


@pytest.mark.parametrize(
    ("low", "high", "codes"),
    [
        (-2, 44, [-200] * 2),  # air temperature
        (640, 2040, [-200] * 2),  # a gas sensor, never negative
        (2, 1480, [-200] * 2),
        (0, 360, [999] * 2),  # wind direction
        (0, 20, [99.0] * 300),
        (980, 1030, [9999.0, 9999.0, -99.9, -99.9]),
        (-3000, 3000, [-9999]),
        (-20000, 20000, [-32768]),
        (0, 5, [9.9e37, 9.91e37, -3.4028235e38]),
        (15, 25, [-127] * 2),
    ],
)
def test_codes_are_an_error_or_are_left_out(read, low, high, codes):
    content = signal(low, high, *codes)
    with pytest.raises(
        FuzzyBlockError, match=r"line 202, .*skip_incomplete.*missing_values"
    ) as error:
        read(content)
    skipped, kept = (read(content, **fix) for fix in error.value.fixes)
    assert (len(skipped.values), skipped.skipped_incomplete) == (200, len(codes))
    assert kept.values[200:, 0].tolist() == codes


@pytest.mark.parametrize(
    "content",
    [
        signal(40, 50, 0, 0, 0),
        signal(-300, 100, -200, -200),
        signal(-150, 100, -200, -200),  # a current at its limit
        signal(30, 60, 99, 99),  # humidity that saturates
        signal(97, 98, 99, 99),
        signal(0, 4, 99),  # an outlier
        signal(0, 4, 120, 120),
        "p\n" + "0\n50\n99\n" * 9,  # set points
        "p\n" + "-200\n0\n100\n" * 9,
        "p\n" + "99\n" * 9,
    ],
    ids=range(10),
)
def test_readings_are_no_codes(read, content):
    assert len(read(content).values) == content.count("\n") - 1


def test_a_dead_channel_is_named(read):
    with pytest.raises(FuzzyBlockError, match=r"column 2 \(q\).*no row is without"):
        read("p;q\n1;-9999\n2;-9999\n", skip_incomplete=True)


def test_a_first_column_like_a_clock_is_pointed_out_with_the_way_out(read):
    content = "".join(f"{k} {k % 3} {k % 5}\n" for k in range(30))
    table = read(content, **read(content).messages[0].fixes[0])
    assert (table.column_numbers, table.times[-1], table.notes) == ((2, 3), 29, [])


def test_given_codes_replace_the_usual_ones():
    table = load("1;0\n2;-1\n3;-9999\n", missing_values="0; -1", skip_incomplete=True)
    assert table.values.tolist() == [[3, -9999]]


@pytest.mark.parametrize("labels", [("Jan", "Feb", "Mar"), ("12:00", "12:01", "12:02")])
@pytest.mark.parametrize(
    "last",
    ["Totals;3.5;606.25", "ИТОГО:;3.5;606.25", '"Grand Total";;606.25', "Среднее за год;1.2;202",
     "Razem;3.5;606.25", ";3.5;606.25"],
)  # fmt: skip
def test_totals_are_skipped_with_a_note(read, labels, last):
    rows = [f"{label};{row}" for label, row in zip(labels, ROWS.splitlines(), strict=True)]
    table = read("\n".join(["when;p;q", *rows, last]))
    assert table.values.tolist() == POINTS
    assert table.notes == ["Rows of totals skipped: 1 (lines: 5)."]


@pytest.mark.parametrize("row", ["2026;{};{};7", "{1};7;{0}", ";{};{};7"])
def test_subtotals_are_found_in_any_column_of_labels(read, row):
    labels = ["May", "June", "July", "Total"] * 30
    text = "\n".join(row.format(label, k) for k, label in enumerate(labels))
    table = read(text, columns=[1] if row[0] == "{" else [3])
    assert table.values[:, 0].tolist() == [k for k in range(120) if k % 4 != 3]


def test_sums_with_no_label_are_skipped_unless_the_last_line_is_given(read):
    text = "1.5 2\n2 2.5\n1 3\n2 2\n6.5 9.5\n"
    assert (len(read(text).values), len(read(text, last_line=5).values)) == (4, 5)


@pytest.mark.parametrize(
    "text",
    [
        "Ann;1;2\nMax;3;4\nTotal Station;5;7\nSummer;1;1\n",
        "low;1;2\naverage;3;4\naverage;5;7\nhigh;1;1\n",
        "a;0;0\nb;1;0\nc;0;1\nd;1;1\n",
        "1 3\n1 3\n2 6\n4 12\n",
    ],
)
def test_rows_that_resemble_totals_are_points(read, text):
    assert len(read(text).values) == 4


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("0,1\n1.5,2.0\n-3.0,4.25\n", 2),
        ("0\t1\t2\n1.5\t2.0\t1.0\n-3.0\t4.25\t1.0\n", 2),
        ("0,1,2\n7,5,3\n4,4,9\n", 2),
        ("0,1\n0.1,0.995\n0.2,0.98\n", 3),  # a cosine from t = 0
        ("0 1\n1.5 2.5\n7.5 4.5\n", 3),
        ("0,1\n7,5\n4,4\n", 3),
        ("0,1,2\n1.5,2,7\n3,4.5,8\n", 3),
    ],
)
def test_the_default_header_of_pandas_is_no_point(read, content, rows):
    table = read(content)
    assert (len(table.values), len(table.notes)) == (rows, 3 - rows)
    assert len(read(content, header_line="none").values) == 3


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("(1.5 2 0)\n(-3 4.25 0)\n(5 600 0)\n", {}),
        ("[[1.5, 2],\n [-3, 4.25],\n [5, 600]]\n", {}),
        (
            "# t f\n0.1\t((1.5 2)(0 0))\n0.2\t((-3 4.25)(0 0))\n0.3\t((5 600)(0 0))\n",
            {"columns": [2, 3]},
        ),
        ("t f\n0.1 [1.5 2]\n0.2 [-3 4.25]\n0.3 [5 600]\n", {"columns": [2, 3]}),
        ("p;range;q\n1.5;[0 9];2\n-3;[0 9];4.25\n5;[0 9];600\n", {"columns": [1, 3]}),
        (ROWS + "\0" * 2, {}),
        (ROWS.replace("5;600", "\0" * 512 + "5;600") + "\0" * 2**19, {}),
        ("1,5;2\n-3;4,25\n5;600\n", {"header_line": "none"}),
        (ROWS + "End\n1 2 3\n", {"last_line": 3}),
    ],
    ids=range(9),
)
def test_ordinary_files(read, content, options):
    table = read(content, **options)
    assert table.values.tolist() == POINTS


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (ROWS + "7;1" + "\0" * 99, "cut short"),
        ("Log\np;q\nV;A\n" + ROWS.replace("-3", "Log\np;q\nV;A\n-3"), "Repeats of the header"),
    ],
)
def test_what_a_restart_leaves_is_skipped_with_a_note(read, content, note):
    table = read(content)
    assert table.values.tolist() == POINTS
    assert note in table.notes[0]


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (
            ["1.250", "980", "12.400", "1.234.567", "2,5"],
            {"decimal": ","},
            [1250, 980, 12400, 1234567, 2.5],
        ),
        (["1.250", "1.250,5"], {}, [1250, 1250.5]),
        (["1.5-105", "-.25+100", "1.5E-99"], {}, [1.5e-105, -0.25e100, 1.5e-99]),
    ],
)
def test_thousands_and_exponents_at_length(read, cells, options, values):
    table = read("".join(f"{cell};1\n" for cell in cells * 40), **options)
    assert table.values[:, 0].tolist() == values * 40


@pytest.mark.parametrize(
    "above",
    ["#WSPD GST\n#m/s m/s\n", "# WSPD GST\n# m/s km/h\n#-----\n", "% WSPD;GST\n% (m/s);(kn)\n"],
)
@pytest.mark.parametrize("columns", [None, ["wspd", "gst"]])
def test_names_and_units_as_comments(read, above, columns):
    rows = ROWS if ";" in above else ROWS.replace(";", " ")
    assert read(above + rows, columns=columns).names == ("WSPD", "GST")


def test_one_of_several_tables(read, monkeypatch):
    monkeypatch.setattr(text, "CHUNK_BYTES", 64)
    content = "T;V;I\n" + "0;9;1\n" * 50 + "SWEEP\n# E;I\nV;A\n" + ROWS + "END\nT\n4\n"
    with pytest.raises(FuzzyBlockError, match=r"line 52.*last_line.*header_line") as error:
        read(content)
    assert len(read(content, **error.value.fixes[0]).values) == 50
    table = read(content, header_line=53, last_line=57)
    assert (table.values.tolist(), table.names, table.notes) == (POINTS, ("E", "I"), [])
    assert table.lines.tolist() == [55, 56, 57]


def test_a_given_header_line_is_obeyed(read):
    table = read("400;500\n" + ROWS, header_line=1)
    assert (table.names, table.notes) == (("400", "500"), [])
    assert read("1;2;3;4\n7\n" + ROWS, header_line=2).values.tolist() == POINTS
    for options, name in (
        ({"header_line": 9}, "header_line"),
        ({"header_line": 2, "last_line": 2}, "last_line"),
    ):
        with pytest.raises(FuzzyBlockError, match=f"^{name}: "):
            read(ROWS, **options)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffТок;Напор\n".encode() + ROWS.encode() + b"# 20 \xb0C\n",
        "\ufeffТок;Напор;".encode() + b"\xb0\n" + ROWS.encode(),
        f"Ток;Напор\n{ROWS}# конец".encode()[:-1],
        f"Ток;Напор\n{ROWS}".encode("cp1251") + b"\0" * 99,
    ],
    ids=range(4),
)
def test_a_stray_byte_does_not_change_the_encoding(content):
    table = read_table(io.BytesIO(content))
    assert (table.values.tolist(), table.names) == (POINTS, ("Ток", "Напор"))


@pytest.mark.parametrize("levels", [[0, 5, 10], [98, 98.1, 98.2, 98.25, 98.3]])
def test_99_is_a_reading_above_set_points_or_near_its_like(read, levels):
    values = [*levels, 99] * 3
    assert read("".join(f"{value};1\n" for value in values)).values[:, 0].tolist() == values
