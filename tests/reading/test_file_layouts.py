"""Small files whose right reading is plain to see."""

import pytest

from fuzzy_block import FuzzyBlockError

POINTS = [[1.5, 2], [-3, 4.25], [5, 600]]
SPACES = "1.5 2\n-3 4.25\n5 600\n"
SEMICOLONS = "1,5;2\n-3;4,25\n5;600\n"
COMMAS = "1.5,2\n-3,4.25\n5,600\n"


@pytest.mark.parametrize(
    "text",
    [
        "1.5 2\n-3\t4.25\n5;600",
        "1.5;2\n-3;4.25\n5 600\n",
        "1.5 2\n-3,4.25\n5;600\n",
        "1.5\t2 7\n-3\t4.25 7\n5\t600 7\n",
        "  1.5   2  \n -3   4.25\n  5   600\n",
        "1.5 2;\n-3 4.25;\n5 600;\n",
        "1.5, 2;\n-3, 4.25;\n5, 600;\n",
        "1.5,2,\n-3,4.25,\n5,600,\n",
        "1.5,\t2\n-3,\t4.25\n5,\t600\n",
        "1.5;\t2\n-3;\t4.25\n5;\t600\n",
        "1.5\t\t2\n-3\t\t4.25\n5\t\t600\n",
        "\t1.5\t2\n\t-3\t4.25\n\t5\t600\n",
        ";;\n;;1,5;2\n;;-3;4,25\n;;5;600\n",
        "1,5 2\r-3 4,25\r5 600\r",
        "1.5 2\r\r\n-3 4.25\r\r\n5 600\r\r\n\x1a",
        "+.15D1 2.\n−3 425d−2\n5 6E+002\n",
        '"1,5",2\n-3,"4,25"\n5,600\n',
        '"1.5" "2"\n"-3" "4.25"\n"" ""\n"5" "600"\n',
        "1.5;2 # first\n-3;4.25 // second; 7\n5;600 % third\n",
        "1.5 2 # run 1\n-3 4.25 # run 2\n5 600\n",
        "#####\n### Part 1 ###\n1.5 2\n  % 7 8\n-3 4.25\n// 1 2\n,,\n5 600\n",
        "1.5 2 ok\n-3 4.25 lost 5 packets\n5 600\n",
        "1.5;2;7\n-3;4.25;\n5;600;n/a\n",
        "1.5;2;n/a\n-3;4.25;7\n5;600;7\n",
        '1.5,2,"a, 5; b"\n-3,4.25,"say ""6"", 7"\n5,600,c;d\n',
        '1.5;2;"\n-3;4.25;"\n5;600;"\n',
        "1,5;2;01,02,2024\n-3;4,25;02,02,2024\n5;600;03,02,2024\n",
        "1,5;2;1.2\n-3;4,25;1.3\n5;600;1.4\n",
    ],
)
def test_separators_quotes_and_comments(read, text):
    table = read(text)
    assert table.values.tolist() == POINTS
    assert table.notes == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Results\n" + SPACES, "x|y"),
        ("Measured on the second bench\n\n" + SPACES, "x|y"),
        ("My title\n\n" + SPACES, "x|y"),
        ("My title\np q\n" + SPACES, "p|q"),
        ("Bench log\ntime voltage\ns V\n" + SPACES, "time|voltage"),
        ("Time (s) Flow [l/min]\n" + SPACES, "Time (s)|Flow [l/min]"),
        ("t, с U, В\n" + SPACES, "t, с|U, В"),
        ("Inlet flow   Outlet flow\n----------   -----------\n" + SPACES, "Inlet flow|Outlet flow"),
        ("# p q\n" + SPACES, "p|q"),
        ("# measured data\n" + SPACES, "x|y"),
        ("# time,flow\n" + COMMAS, "time|flow"),
        ("%;масса\n" + SEMICOLONS, "%|масса"),
        ("sep=;\nОпыт 12;\n;\nТок;Давление\nА;кПа\n" + SEMICOLONS, "Ток|Давление"),
        ("Operator;Ivanov\nRate;100\nDate;01.02.2024\np;q\n" + SEMICOLONS, "p|q"),
        ("Operator;Ivanov\np;q\n" + SEMICOLONS, "p|q"),
        ("2024;spring series\np;q\n" + SEMICOLONS, "p|q"),
        ('"Ток,\nА";"2θ"\n' + SEMICOLONS, "Ток, А|2θ"),
        ("Test 3, bench 2\np,q\n" + COMMAS, "p|q"),
        ("axis,1\nsecond,Volt\n" + COMMAS, "axis|1"),
        ('"400","500"\n' + COMMAS, "400|500"),
        ("long name\tq\n1.5\t\t2\n-3\t\t4.25\n5\t\t600\n", "long name|q"),
        ("p;q;note\n1,5;2\n-3;4,25;late\n5;600\n", "p|q"),
        ("p q\n1.5 2 ok\n-3 4.25 ok\n5 600 ok\n", "p|q"),
        ('"","p","q"\n"1",1.5,2\n"2",-3,4.25\n"3",5,600\n', "p|q"),
        (",0,1\n0,1.5,2\n1,-3,4.25\n2,5,600\n", "0|1"),
        ("p q\n1 1.5 2\n2 -3 4.25\n3 5 600\n", "p|q"),
        ("p;q\na;1,5;2\nb;-3;4,25\nc;5;600\n", "p|q"),
        ('"p" "q" "kind"\n"7" 1.5 2 "a b"\n"3" -3 4.25 "c"\n"9" 5 600 "c"\n', "p|q"),
        ("КПД;Расход\n;м3/ч\n" + SEMICOLONS, "КПД|Расход"),
        ("p;q;r\n;furlongs;stone\n1,5;2;7\n-3;4,25;8\n5;600;9\n", "p|q"),
        ("Ток;Напор;\n;до;после\n1,5;2;7\n-3;4,25;8\n5;600;9\n", "Ток|до"),
        ("Operator;Ivanov;\n;p;q\n0;1,5;2\n1;-3;4,25\n2;5;600\n", "p|q"),
        ('"#","q"\n' + COMMAS, "#|q"),
        ('"TOA5","a"\n"BattV","T"\n"Volts","Deg C"\n"Min","Avg"\n' + COMMAS, "BattV|T"),
        ("Bench log\n1.5 2 7\n-3 4.25 8\n5 600 9\n", "x|y"),
    ],
)
def test_the_header_and_not_the_title_names_the_axes(read, text, names):
    table = read(text)
    assert table.values.tolist() == POINTS
    assert table.names == tuple(names.split("|"))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time;p;q", "01.02.2024 12:00:0{k},125;{x};{y}"),
        ("time;p;q", "12 3{k};{x};{y}"),
        ("time\tp\tq", "Jan {k}, 2024; noon\t{x}\t{y}"),
        ("time,p,q", "{k} Jan 2024 12:00,{x},{y}"),
        ("time,p,q", '"Jan {k}, 2024",{x},{y}'),
        ("time,p,q", "Jan {k}, 2024,{x},{y}"),
        ("time p q", "2024-01-02 12:00:0{k} {x} {y}"),
        ("date time p q", "2024-01-02 12:00:0{k} {x} {y}"),
        ("n p q time", "{k} {x} {y} 1/2/2024 1:00:0{k} PM"),
        ("n time p q", "{k} 2024-01-02 12:00:0{k} {x} {y}"),
        ("p\tspare\tq", "{x}\t\t{y}"),
        ("Range;0;10\ntime;p;q", "12:0{k};{x};{y}"),
        ("Count\t3\t3\nUnit\tV\tV\nX0\t0.0\t0.0\nEnd\t\t\nX\tp\tq\tnote", "\t{x}\t{y}"),
        ("name,P,Q", "run {k} of 3,{x},{y}"),
    ],
)
def test_text_and_dates_shift_no_column(read, header, row):
    rows = [row.format(k=k, x=x, y=y) for k, (x, y) in enumerate(POINTS, 1)]
    assert read("\n".join([header, *rows]), columns=["p", "q"]).values.tolist() == POINTS


@pytest.mark.parametrize("above", ["", "p;q\n", "Опыт 12\n\np;q\ns;V\n"])
@pytest.mark.parametrize("separator", [";", "\t", ",", " "])
@pytest.mark.parametrize(
    "row",
    ["1.5;2O", "l.5;2", "1O;2O", "1.5;", "abc;2.5", "1;abc", "nan;nan", "#N/A;#N/A", "#####;2",
     "n/a;2", "1..5;2", "1.5;2;3", "1.5", "1.5;inf", "1.5;1e999", "#ДЕЛ/0!;2", "1.5;-",
     "<0.1;<0.1", "15%;20%"],
)  # fmt: skip
def test_a_bad_first_row_is_an_error_and_not_a_title(read, above, row, separator):
    text = f"{above}{row}\n1.5;2\n-3;4.25\n5;600\n".replace(";", separator)
    with pytest.raises(FuzzyBlockError, match=f"line {above.count(chr(10)) + 1}[,:]"):
        read(text)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Test 12\n" + SPACES, 1),
        ("3\n" + SPACES, 1),
        ("3 2\np q\n" + SPACES, 1),
        ("Range of the sensor\n0.5 10\np q\n" + SPACES, 2),
        ("Type;FSV\nSpan;100\nDetector;peak\nValues;3\n" + SEMICOLONS, 4),
        ("p q\nsensor fault\n" + SPACES, 2),
        ("5V;2A\n" + SEMICOLONS, 1),
        ("p;q\n—;—\n" + SEMICOLONS, 2),
        ("p;q\n" + "-;-\n" * 7 + SEMICOLONS, 2),
        ("p;q\n" + "OL;OL\n" * 7 + SEMICOLONS, 2),
        ("p;q\nabc;def\n" + SEMICOLONS, 2),
        ("p q\n1 1.5 2\n2 -3 4.25\n3 5 600\n", 1),
    ],
)
def test_a_skipped_line_that_could_have_been_data_is_reported(read, text, line):
    table = read(text)
    assert table.values.tolist() == POINTS
    assert any(f"line {line} " in note.lower() for note in table.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p;q\n1;2\n3;4x\n", r"line 3, column 2 \(q\): “4x” is not a number.*skip_incomplete"),
        ("1;2;3\n4;;6\n7;8;9\n", "line 2, column 2: the value is missing"),
        ("p;q\n;2\n3;4\n5;6\n", "line 2, column 1"),
        ("1 2 3\n4 6\n7 8 9\n", "line 2: the cells"),
        ("1 2 3 ok\n4 6 ok\n7 8 9 ok\n", "line 2: the cells"),
        ("1;2\n3;4\n5;6;7\n", "line 3: the cells"),
        ("1.5,2\n3,5,4\n5.5,6\n", "line 2: the cells"),
        ("1\t\t2\n3\t\t4\n5\t6\t7\n", "line 3"),
        ("1;2\n1 234;\n3;4\n", "line 2, column 2"),
        ("1 234;\n3;4\n", "line 1, column 2"),
        ("1 234;5\n3;4\n1 235\n", "line 3"),
        ("p q\n1 2\nsensor fault\n3 4\n", "line 3"),
        ("1.5 2\nsensor fault\n3 4\n5.5 6\n", "line 2"),
        ("p q\n1.5 2O\nrestart\n3 4\n5 6\n", "line 2"),
        ("1 2\n3 4\n5 6\na b c\n" + "1 2 3\n" * 9, "line [145]"),
        ("1 2\n3 4\nEnd of data\n", "line 3"),
        ("5x 2\n3 4\n", "line 1"),
        ("p;q\n5V;2A\n3;4\n", "line 2"),
        ("p;q\n1;2\n##;4\n", "line 3"),
        ("1.5;2\n3,5;4\n", "decimal: .*line 2, column 1"),
        ("1.5;2\n3,141;4\n", "decimal: .*line 2, column 1"),
        ("1,234 5\n2,345 6\n", "decimal: .*line 1, column 1"),
        ("U\n1,5\n2,25\n", "decimal: "),
        ("1,05\n2,25\n", "decimal: "),
        ("p,q\n1,5,2,5\n3,5,4,5\n", "decimal: "),
        ("1,05,2,5\n3,25,4,075\n", "decimal: "),
        ("1,5, 2,5\n3,5, 4,5\n", "decimal: "),
        ("p,q\n1,640.5,12.5\n2,710.25,13.5\n", "line 2.*thousands"),
        ("t,p,q\n12:00,1,640.5,12.5\n12:01,2,710.25,13.5\n", "line 2.*thousands"),
        ("p,q\n1,640.5,1,012.5\n2,710.25,1,013.5\n", "line 2.*thousands"),
        ("p,q,state\n1,640,12.5,ok\n2,710,13.5,ok\n", "line 2.*thousands"),
        ("1,040.5,12.5\n2,710.25,13.5\n", "line 1.*thousands"),
        ("p,q\n1,640.5,12.5\n980.5,13.5\n970.5,13.5\n", "line 2"),
        ("1.250;2,5\n980;3,5\n", "decimal: .*line 1"),
        ("2,5;1.250\n3,5;980\n", "decimal: .*line 1.*“,” for thousands"),
        ("1.5;(1,5)\n2.5;(2,5)\n3.5;4\n3.5;5\n4.5;6\n", "line 1, column 2"),
        ("p q\n1V 2A\n3V 4A\n", "no table of numbers"),
        ("# nothing\n\n;;\n", "no data"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_place(read, text, message):
    with pytest.raises(FuzzyBlockError, match=message):
        read(text)


@pytest.mark.parametrize("label", ["12:0", "well "])
def test_a_first_row_with_only_a_time_or_a_name_is_a_row(read, label):
    with pytest.raises(FuzzyBlockError, match="line 2, column 2"):
        read(f"t;p;q\n{label}0;;\n{label}1;1;2\n{label}2;3;4\n", columns=[2, 3])


@pytest.mark.parametrize(
    ("text", "decimal", "first"),
    [
        ("1,234\t5\n2,345\t6\n", ",", 1.234),
        ("1,234\t5\n2,345\t6\n", ".", 1234),
        ("1,234\t5\n0,345\t6\n", "auto", 1.234),
        ("1,234;5\n2,345;6\n", "auto", 1.234),
        ("1,234\t5\n2,345.5\t6\n", "auto", 1234),
        ('"1,234,567",5\n8,6\n', "auto", 1234567),
        ("1.234,5;5\n2,5;6\n", "auto", 1234.5),
        ("1\u202f234,5 5\n2 6\n", "auto", 1234.5),
        ("-12 345 678;5\n2;6\n", "auto", -12345678),
        ("123 456\t1\n124 457\t1\n12 45\t1\n", "auto", 123),
        ("1,5\n2,25\n", "auto", 1),
        ("U\n1,5\n2,25\n", ".", 1),
    ],
)
def test_decimal_marks_and_digit_groups(read, text, decimal, first):
    assert read(text, decimal=decimal).values[0, 0] == first


def test_one_column_can_be_chosen(read):
    assert read("U\n1,5\n2\n", columns=["u"], decimal=",").values.tolist() == [[1.5], [2]]
    assert read("t;U\n12:00;1,5\n12:01;2\n", columns=[2]).values.tolist() == [[1.5], [2]]


def test_columns_by_number_count_row_names_and_keep_their_order(read):
    table = read(",a,b,c\n0,1,2,3\n1,4,5,6\n", columns=[4, "A", 1])
    assert table.values.tolist() == [[3, 1, 0], [6, 4, 1]]
    assert table.names == ("c", "a", "column 1")
    assert table.column_numbers == (4, 2, 1)


def test_an_exact_name_wins_over_another_letter_case(read):
    assert read("t T\n1 2\n3 4\n", columns=["T", "t"]).values.tolist() == [[2, 1], [4, 3]]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([1, 5], "no column 5"),
        (["a", "z"], "no column is named “z”.*a; b; b"),
        (["a,z"], "no column is named “z”"),
        (["1,5"], "no column 5"),
        (["Ток, А"], "no column is named “Ток, А”"),
        (["a", "b"], "several columns"),
        ([1, "a"], "twice"),
    ],
)
def test_wrong_columns(read, columns, message):
    with pytest.raises(FuzzyBlockError, match=f"^columns: .*{message}"):
        read("a b b\n1 2 3\n", columns=columns)


def test_incomplete_rows_are_counted_and_lines_are_kept(read):
    table = read(
        'Title\np;q\n1;\n1,5;2;"a\nb"\n\n#N/A;1\n-3;4,25\n7\n5;600\nEnd', skip_incomplete=True
    )
    assert table.values.tolist() == POINTS
    assert table.lines.tolist() == [4, 8, 10]
    assert (table.skipped_above, table.skipped_incomplete) == (2, 4)
    assert table.notes == ["Incomplete rows skipped: 4 (lines: 3, 7, 9, 11)."]


@pytest.mark.parametrize("text", ["1;2\n3;4\n5;6;7\n", "1.5;2\n3,5;4\n", "1;\n2;\n"])
def test_skipping_hides_no_other_fault(read, text):
    with pytest.raises(FuzzyBlockError):
        read(text, skip_incomplete=True, columns=[1, 2])


def test_a_row_that_begins_unlike_the_rest_is_pointed_out(read):
    text = "t;p;q\n12:00;1;2\n12:01;3;4\n{};2;3\n"
    for label in ("Restart", ""):
        assert "lines: 4" in read(text.format(label), columns=[2, 3]).notes[0]


@pytest.mark.parametrize(
    ("above", "options"),
    [
        ("flow;head\nraw;raw", {}),
        ("flow;head\nmode:;auto", {}),
        ("flow;head\ninlet;outlet", {"columns": ["flow", "head"]}),
    ],
)
def test_of_two_possible_headers_the_one_that_names_best(read, above, options):
    table = read(f"{above}\n1.5;2\n3;4\n", **options)
    assert (table.names, table.values.tolist()) == (("flow", "head"), [[1.5, 2], [3, 4]])


def test_a_first_column_that_repeats_holds_no_row_names(read):
    table = read("flow;head\n1;2;3\n1;4;5\n")
    assert table.values.tolist() == [[1, 2], [1, 4]]
    assert table.notes == ["Line 1 has too few names for a header, and was skipped."]
