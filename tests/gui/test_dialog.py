"""The properties dialog, driven by keys and clicks."""

import numpy as np
import pytest
import xlsxwriter
from PyQt6.QtCore import QLocale, Qt, QTimer
from PyQt6.QtWidgets import QApplication, QLabel, QLineEdit, QScrollArea
from window_user import CTRL, LEFT, click_cell, column, running

from fuzzy_block import FuzzyClusteringBlock
from fuzzy_block.data.example import SIGNALS, write_example
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.runner import runner_for
from fuzzy_block.gui.theme import set_theme, status_color
from fuzzy_block.properties import PROPERTIES, Properties


class Editing:
    """Someone at the dialog of a new block: a script's, or a schematic's of the given type."""

    def __init__(self, qtbot, kind=None, **properties):
        self.qtbot, self.applied = qtbot, []
        self.block = None if kind else FuzzyClusteringBlock(**properties)
        self.subject = running([(kind, properties)])[1] if kind else runner_for(self.block)
        apply = self.subject.apply
        self.subject.apply = lambda changes: (apply(changes), self.applied.append(changes))
        self.dialog = PropertiesDialog(self.subject)
        self.fields, self.preview = self.dialog.form.fields, self.dialog.form.preview
        self.banner = self.dialog.banner
        qtbot.addWidget(self.dialog)
        self.dialog.present()

    def control(self, name):
        assert self.fields[name].isVisible()
        return self.fields[name].editor.focusProxy()

    def type(self, name, text):
        self.qtbot.keyClick(self.control(name), "a", CTRL)
        self.qtbot.keyClicks(self.control(name), text)

    def paste(self, name, text):
        QApplication.clipboard().setText(text)
        self.qtbot.keyClick(self.control(name), "a", CTRL)
        self.qtbot.keyClick(self.control(name), "v", CTRL)
        self.qtbot.waitUntil(lambda: not self.dialog.form.pasting.busy)

    def choose(self, name, value):
        self.pick(name, PROPERTIES[name].choices[value])

    def pick(self, name, text):
        box = self.control(name)
        self.qtbot.keyClick(box, Qt.Key.Key_Home)
        for _step in range(box.findText(text)):
            self.qtbot.keyClick(box, Qt.Key.Key_Down)
        assert box.currentText() == text

    def tick(self, *names):
        for name in names:
            click_cell(self.preview.signals, self.preview.seen.names.index(name))

    def ticked(self):
        model, role = self.preview.signals.model(), Qt.ItemDataRole.CheckStateRole
        cells = (model.index(row, 0) for row in range(model.rowCount()))
        return [cell.data() for cell in cells if cell.data(role) == Qt.CheckState.Checked]

    def chose(self, name):
        choice = self.fields[name].choice
        return choice.text().removeprefix("→ ") if choice.isVisible() else ""

    def press(self, button):
        self.qtbot.mouseClick(self.dialog.buttons[button], LEFT)

    def expand(self):
        self.qtbot.mouseClick(self.dialog.form.advanced, LEFT)

    def shown(self):
        return [name for name, field in self.fields.items() if field.isVisible()]

    def remark(self, name):
        remark = self.fields[name].remark
        return remark.text() if remark.isVisible() else ""

    def wait(self):
        self.qtbot.waitUntil(
            lambda: not (self.subject.running or self.preview.reader.busy), timeout=60_000
        )


@pytest.fixture
def edit(qtbot):
    return lambda kind=None, **properties: Editing(qtbot, kind, **properties)


@pytest.fixture
def log_file(tmp_path):
    path = tmp_path / "log.csv"
    rows = "".join(f"{k};{k % 3},5;{k % 5};{k % 7}\n" for k in range(40))
    path.write_text("Стенд 4\nВремя;<b>Ток</b>;Напор;Расход\n" + rows, encoding="cp1251")
    return path


@pytest.fixture
def pump(tmp_path):
    write_example(tmp_path / "pump.csv", rows=400)
    return str(tmp_path / "pump.csv")


@pytest.mark.parametrize("algorithm", PROPERTIES["algorithm"].choices)
@pytest.mark.parametrize("mode", ["arrays", "file"])
def test_rows_appear_and_vanish_before_anything_is_applied(edit, mode, algorithm):
    user = edit()
    user.choose("input_mode", mode)
    user.choose("algorithm", algorithm)
    visible = Properties(input_mode=mode, algorithm=algorithm).visible()
    expected = [name for name in visible if name != "sheet"]  # which only a workbook has
    assert user.shown() == [name for name in expected if not PROPERTIES[name].advanced]
    user.expand()
    assert user.shown() == expected
    assert user.dialog.tabs.isTabVisible(1) == ("fuzzifier" in expected)
    assert not user.applied


def test_ok_applies_the_edits_exactly_and_only_them(edit):
    user = edit()
    user.type("tolerance", "1e-9")
    user.type("fuzzifier", "1,75")
    user.qtbot.keyClick(user.control("fuzzifier"), Qt.Key.Key_Return)
    assert user.applied == [{"tolerance": 1e-9, "fuzzifier": 1.75}]
    assert not user.dialog.isVisible()
    assert edit(tolerance=1e-9).control("tolerance").text() == "1e-9"


def test_cancel_applies_nothing_and_apply_stays_open(edit):
    user = edit()
    assert not user.dialog.buttons["apply"].isEnabled()
    user.type("n_clusters", "4")
    user.press("apply")
    assert user.dialog.isVisible()
    assert not user.dialog.buttons["apply"].isEnabled()
    user.type("n_clusters", "5")
    user.press("cancel")
    assert user.applied == [{"n_clusters": 4}]


def test_a_wrong_value_is_marked_and_nothing_is_applied(edit):
    user = edit()
    user.type("n_clusters", "4")
    user.type("fuzzifier", "1")
    user.press("ok")
    assert "> 1" in user.remark("fuzzifier")
    assert user.dialog.isVisible()
    assert not user.applied
    user.qtbot.keyClicks(user.control("fuzzifier"), ".5")
    assert user.remark("fuzzifier") == ""


def test_a_mistake_under_the_collapsed_heading_is_brought_into_view(edit):
    user = edit()
    user.expand()
    user.type("seed", "-1")
    user.expand()
    user.press("ok")
    assert "≥ 0" in user.remark("seed")


@pytest.mark.parametrize(
    ("algorithm", "name", "text", "marked"),
    [
        ("subtractive", "accept_ratio", "0.1", "reject_ratio"),
        ("fcm", "x_data", "1 2 3", "y_data"),
        ("fcm", "initial_centers", "[1 2; 8 5]", "initial_centers"),
    ],
)
def test_values_that_disagree_are_marked(edit, algorithm, name, text, marked):
    user = edit(algorithm=algorithm)
    user.expand()
    user.type(name, text)
    if name == "initial_centers":
        user.type("n_clusters", "3")
    user.press("ok")
    assert user.dialog.form.first_wrong() is user.fields[marked]
    assert not user.applied


@pytest.mark.parametrize("wrong", ["abc", "0.9"])
def test_a_wrong_value_in_a_hidden_row_neither_blocks_nor_is_applied(edit, wrong):
    user = edit(algorithm="subtractive")
    user.type("reject_ratio", wrong)
    user.choose("algorithm", "fcm")
    user.press("ok")
    assert user.applied == [{"algorithm": "fcm"}]


def test_a_hidden_file_name_is_kept_without_selecting_the_file(edit):
    user = edit()
    user.choose("input_mode", "file")
    user.type("file_name", "later.txt")
    user.choose("input_mode", "arrays")
    user.press("ok")
    assert user.block.properties.file_name.endswith("later.txt")
    assert user.block.properties.input_mode == "arrays"


def test_restore_defaults_waits_for_apply(edit):
    user = edit(algorithm="subtractive", seed=4, x_data=[1, 2], y_data=[3, 4], scaling="zscore")
    user.press("defaults")
    assert not user.applied
    user.press("ok")
    assert user.block.properties == Properties()


@pytest.mark.parametrize("count", [5, 2_000, 30_000])
def test_pasted_arrays_arrive_whole_and_survive_reopening(edit, count):
    x, y = np.random.default_rng(0).normal(size=(2, count)).tolist()
    user = edit()
    user.paste("x_data", "\r\n".join(map(repr, x)).replace(".", ","))
    user.paste("y_data", "\t".join(map(repr, y)))
    user.press("ok")
    assert user.applied == [{"x_data": tuple(x), "y_data": tuple(y)}]
    again = edit(x_data=x, y_data=y)
    again.qtbot.keyClick(again.control("x_data"), "a", CTRL)
    again.qtbot.keyClick(again.control("x_data"), "c", CTRL)
    again.paste("y_data", QApplication.clipboard().text())
    again.press("ok")
    assert again.applied == [{"y_data": tuple(x)}]


def test_an_array_too_long_to_edit_ignores_typing_and_can_be_cleared(edit):
    user = edit(x_data=range(30_000), y_data=range(30_000))
    user.type("x_data", "7")
    assert not user.dialog.form.is_edited
    user.qtbot.keyClick(user.control("x_data"), Qt.Key.Key_Delete)
    user.type("x_data", "7 8")
    assert user.fields["x_data"].value == (7, 8)


def test_what_auto_chose_is_shown_beside_it(edit):
    user = edit()
    user.type("n_clusters", "auto")
    assert "max_clusters" in user.shown()
    user.type("max_clusters", "5")
    user.press("apply")
    user.wait()
    assert [user.chose(name) for name in ("n_clusters", "fuzzifier", "scaling")] == [
        "3",
        "2",
        "none",
    ]
    assert user.control("n_clusters").currentText() == "auto"
    user.type("max_clusters", "2")
    assert user.chose("n_clusters") == ""
    user.press("apply")
    assert user.chose("n_clusters") == ""
    user.wait()
    assert user.chose("n_clusters") == str(user.block.run().n_clusters) != "3"


def test_a_result_or_an_outside_change_never_overwrites_what_is_typed(edit, gate):
    user = edit(n_clusters="auto", max_clusters=4)
    user.type("n_clusters", "7")
    user.type("fuzzifier", "2.")
    user.block.update(tolerance=0.25)
    gate.set()
    user.wait()
    assert user.control("n_clusters").currentText() == "7"
    assert user.control("fuzzifier").currentText() == "2."
    assert user.control("tolerance").text() == "0.25"
    assert user.chose("n_clusters") == ""


@pytest.mark.parametrize("field", ["x_data", "y_data"])
@pytest.mark.parametrize(
    "cells",
    [
        "1,5\t10\r\n2,5\t20\r\n-3\t30\r\n",
        "Ток\tНапор, м\n1.5\t10\n2.5\t20\n-3\t30",
        "1.5\t2.5\t-3\n10\t20\t30\n",
    ],
)
def test_two_spreadsheet_columns_fill_x_and_y_at_once(edit, field, cells):
    user = edit()
    user.paste(field, cells)
    user.press("ok")
    assert user.applied == [{"x_data": (1.5, 2.5, -3), "y_data": (10, 20, 30)}]


@pytest.mark.parametrize("cells", ["1\t2\t3\n" * 3, "1\t2\n\t3\n4\t\n5\t6\n", "1\tx\n2\t3\n4\t5"])
def test_a_paste_that_is_no_pair_of_columns_is_refused_and_changes_nothing(edit, cells):
    user = edit()
    user.paste("x_data", cells)
    assert user.dialog.form.first_wrong() is user.fields["x_data"]
    assert not user.dialog.form.is_edited


def test_the_list_of_algorithms_says_when_to_choose_each(edit):
    user = edit()
    box, role = user.control("algorithm"), Qt.ItemDataRole.AccessibleDescriptionRole
    advice = PROPERTIES["algorithm"].choice_help
    assert {box.itemData(k, role) for k in range(box.count())} == set(advice.values())
    user.fields["algorithm"].focused.emit("algorithm")
    user.choose("algorithm", "dbscan")
    assert user.dialog.help.text() == advice["dbscan"]


def test_notes_and_refusals_of_the_run_name_properties_by_their_labels(edit):
    user = edit(max_iterations=1, init="random")
    user.wait()
    assert "“Maximum number of iterations”" in user.banner.texts[0]
    assert "max_iterations" not in user.banner.texts[0]
    user.type("n_clusters", "99")
    user.press("apply")
    user.wait()
    assert user.banner.isVisible()
    assert user.banner.texts[0].startswith("Number of clusters: ")


def test_an_error_shows_once_and_its_button_mends_it(edit, tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text("a;b\n1;1\n2;\n8;5\n9;6\n1;2\n")
    user = edit(file_name=path, n_clusters=2)
    user.wait()
    user.qtbot.waitUntil(user.banner.buttons[0].isVisible)
    labels = [label.text() for label in user.dialog.findChildren(QLabel) if label.isVisible()]
    assert sum("line 3" in text.lower() for text in labels) == 1
    assert "skip_incomplete" not in user.banner.texts[0]
    assert user.banner.buttons[0].text() == "Skip incomplete rows"
    user.qtbot.mouseClick(user.banner.buttons[0], LEFT)
    user.wait()
    assert user.applied == [{"skip_incomplete": True}]
    assert len(user.subject.result.points) == 4


def test_nothing_moves_during_a_run_and_a_second_click_does_not_stop_it(edit, gate):
    def places():
        user.qtbot.wait(20)
        widgets = [*user.dialog.buttons.values(), *user.fields.values()]
        return [widget.mapToGlobal(widget.rect().center()) for widget in widgets]

    user = edit(init="random")
    before = places()
    user.type("max_iterations", "1")
    user.press("apply")
    stop = user.dialog.run_state.button
    user.qtbot.waitUntil(stop.isVisible)
    assert places() == before
    assert user.dialog.childAt(user.dialog.mapFromGlobal(before[3])) is user.dialog.buttons["apply"]
    gate.set()
    user.wait()
    assert user.banner.isVisible()
    assert places() == before


def test_browse_previews_the_file_and_signals_are_ticked_by_name(edit, log_file):
    def choose():
        chooser = QApplication.activeModalWidget()
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(log_file))
        chooser.accept()

    user = edit(input_mode="file")
    QTimer.singleShot(0, choose)
    user.qtbot.mouseClick(user.fields["file_name"].editor.browse, LEFT)
    user.qtbot.waitUntil(lambda: user.ticked() == ["Время", "<b>Ток</b>"])
    model = user.preview.table.model()
    assert model.headerData(0, Qt.Orientation.Vertical) == "3"
    assert model.index(1, 1).data() == "1,5"
    assert "decimal mark: “,”" in user.preview.caption.text()
    assert "lines above the data: 2" in user.preview.caption.text()
    user.tick("Расход", "Время", "Напор")
    user.qtbot.keyClick(user.preview.pickers[1], Qt.Key.Key_End)
    user.press("ok")
    user.wait()
    assert user.applied[0]["columns"] == ("<b>Ток</b>", "Расход", "Напор")
    assert user.block.run().names == ("<b>Ток</b>", "Расход", "Напор")


def test_the_caption_names_no_decimal_mark_that_the_file_does_not_show(edit, tmp_path):
    (tmp_path / "whole.csv").write_text("1;2\n3;4\n5;6\n")
    user = edit(file_name=tmp_path / "whole.csv")
    user.wait()
    assert user.preview.caption.text().startswith("Separator: “;”")
    assert "decimal" not in user.preview.caption.text()


def test_a_log_opens_with_its_time_recognised_and_a_sketch_of_each_signal(edit, pump):
    user = edit("from_file", file_name=pump)
    user.wait()
    signals = user.preview.signals
    assert user.ticked() == list(SIGNALS)
    assert (user.chose("time_column"), column(signals, 2)[0]) == ("time", "time")
    assert column(signals, 2)[1].startswith("≈ 20")  # the range of a sample
    sketch = signals.viewport().grab(signals.visualRect(signals.model().index(1, 1))).toImage()
    inked = {
        y
        for y in range(sketch.height())
        for x in range(0, sketch.width(), 2)
        if sketch.pixelColor(x, y).red() < 160
    }
    assert len(inked) > sketch.height() / 2
    user.pick("time_column", "No time")
    user.press("apply")
    user.wait()
    assert user.subject.result.times is None


def test_all_can_be_unticked_to_start_afresh_but_not_applied(edit, pump):
    user = edit("from_file", file_name=pump)
    user.wait()
    user.qtbot.mouseClick(user.preview.tick_none, LEFT)
    user.press("ok")
    user.wait()
    assert (user.ticked(), user.applied) == ([], [])
    assert user.remark("columns") == "tick at least one signal"
    user.tick("time", "flow")
    user.press("apply")
    assert user.applied == [{"columns": ("flow",)}]
    user.qtbot.mouseClick(user.preview.tick_all, LEFT)
    assert user.fields["columns"].value == SIGNALS


@pytest.mark.parametrize("header", ["", "a;A;none\n", 'x "1";A;a\n'])
def test_columns_with_no_clear_name_are_ticked_all_the_same(edit, tmp_path, header):
    (tmp_path / "odd.csv").write_text(header + "1;2;3\n4;5;6\n7;8;9\n")
    user = edit("from_file", file_name=str(tmp_path / "odd.csv"))
    user.wait()
    click_cell(user.preview.signals, 0)
    user.press("ok")
    user.wait()
    assert user.subject.result.values.tolist() == [[2, 3], [5, 6], [8, 9]]


def test_a_workbook_offers_its_sheets(edit, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for title, names in (("Пуск", "ab"), ("2", "cd")):
            sheet = book.add_worksheet(title)
            for number, row in enumerate([list(names), [1, 2], [3, 5], [2, 9]]):
                sheet.write_row(number, 0, row)
    user = edit("from_file", file_name=str(tmp_path / "book.xlsx"))
    user.wait()
    assert user.chose("sheet") == "Пуск"
    user.pick("sheet", "2")
    user.wait()
    assert user.ticked() == ["c", "d"]
    user.press("ok")
    user.wait()
    assert user.subject.result.names == ("c", "d")


def test_the_target_of_rules_is_picked_by_name(edit, pump):
    user = edit("fuzzy_model", file_name=pump, columns=["speed", "valve"], max_rules=2)
    user.wait()
    assert user.chose("target") == "valve"
    user.pick("target", "flow")
    assert column(user.preview.signals, 2)[-1] == "target"
    user.press("ok")
    user.wait()
    model = user.subject.result.model
    assert (model.names, model.target) == (("speed", "valve"), "flow")


@pytest.mark.parametrize(("kind", "name"), [("membership", "model_file"), ("to_file", "file_name")])
def test_a_block_that_reads_no_log_gets_just_its_rows(edit, kind, name):
    user = edit(kind)
    assert user.shown() == list(user.subject.properties.declared())
    assert not user.preview.isVisible()
    user.type(name, "later.json")
    user.press("ok")
    assert user.applied == [{name: "later.json"}]


def test_the_preview_says_what_is_wrong_and_still_offers_the_columns(edit, log_file):
    user = edit(file_name=log_file, columns=["Время", "Давление"])
    user.wait()
    assert ["Давление" in text for text in user.banner.texts] == [True]
    assert len(column(user.preview.signals, 0)) == 4
    user.paste("file_name", str(log_file.with_name("gone.csv")))
    user.qtbot.waitUntil(lambda: "gone.csv" in "".join(user.banner.texts))
    assert not column(user.preview.signals, 0)


def test_the_parameters_tab_shows_and_copies_u_without_building_it(edit):
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    user = edit(x_data=x, y_data=y)
    user.wait()
    user.dialog.tabs.setCurrentIndex(1)
    result, tab = user.block.run(), user.dialog.parameters
    last = [float(tab.table.model().index(19_999, k).data()) for k in range(3)]
    user.qtbot.keyClick(tab.table, "a", CTRL)
    user.qtbot.keyClick(tab.table, "c", CTRL)
    user.qtbot.waitUntil(lambda: not tab.table.copying.busy)
    assert "memberships" not in vars(result)
    assert float(tab.objective.text()) == result.objective
    assert last == pytest.approx(result.memberships[-1], abs=1e-6)
    copied = QApplication.clipboard().text().replace(",", ".").splitlines()
    assert np.loadtxt(copied, delimiter="\t") == pytest.approx(result.memberships, rel=1e-13)


def test_a_selection_is_copied_with_the_systems_decimal_mark(edit):
    user = edit(x_data=[0, 1, 2], y_data=[0, 0, 0], initial_centers=[[0, 0], [2, 0]])
    user.wait()
    tab = user.dialog.parameters
    tab.table.selectRow(1)
    QLocale.setDefault(QLocale("ru"))
    try:
        tab.copy_button.click()
        user.qtbot.waitUntil(lambda: not tab.table.copying.busy)
    finally:
        QLocale.setDefault(QLocale.system())
    cells = QApplication.clipboard().text().split("\t")
    assert [cell[:2] for cell in cells] == ["0,", "0,"]
    assert [float(cell.replace(",", ".")) for cell in cells] == pytest.approx([0.5, 0.5])


def test_the_dialog_grows_for_new_rows_but_lets_the_user_shrink_it(edit):
    user = edit(algorithm="dbscan")
    bar = user.dialog.findChild(QScrollArea).verticalScrollBar()
    user.qtbot.wait(30)
    before = user.dialog.height()
    assert not bar.isVisible()
    user.choose("algorithm", "fcm")
    user.qtbot.waitUntil(lambda: user.dialog.height() > before and not bar.isVisible())
    user.dialog.resize(user.dialog.width(), 380)
    user.qtbot.wait(30)
    assert user.dialog.height() == 380


def test_an_open_dialog_follows_the_language_and_the_theme(edit):
    user = edit()
    user.type("fuzzifier", "0")
    user.press("ok")
    set_language("ru")
    set_theme("dark")
    user.qtbot.waitUntil(lambda: user.fields["fuzzifier"].label.text() == "Экспоненциальный вес")
    assert "число > 1" in user.remark("fuzzifier")
    assert user.control("algorithm").currentText() == "Алгоритм нечетких С-средних"
    assert user.control("fuzzifier").currentText() == "0"
    colour = user.fields["fuzzifier"].remark.palette().windowText().color()
    assert colour == status_color("error")
