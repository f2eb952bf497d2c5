"""The windows that show a log: the scatter with its timeline, the scope and the rules."""

import threading

import numpy as np
import pytest
from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QApplication, QMessageBox
from python_calamine import CalamineWorkbook
from window_user import (
    CTRL,
    LEFT,
    choose_file,
    click_cell,
    colour_at,
    column,
    drag,
    press,
    running,
    save_as,
    settled,
    spot,
)

from fuzzy_block import load_model, load_points
from fuzzy_block.data.example import SIGNALS, pump_log, write_example
from fuzzy_block.gui.rules import RulesWindow
from fuzzy_block.gui.scatter import exports
from fuzzy_block.gui.scatter.window import ScatterWindow
from fuzzy_block.gui.scope import ScopeWindow
from fuzzy_block.gui.timeline import Lane, Tracks
from fuzzy_block.gui.timeline.tracks import picture_of
from fuzzy_block.plotting.colours import HUES, NOISE_COLOUR
from fuzzy_block.plotting.traces import TimeAxis


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    write_example(folder / "pump.csv")
    write_example(folder / "later.csv", day=1, unseen=True)
    return str(folder / "pump.csv"), str(folder / "later.csv")


@pytest.fixture
def show(qtbot):
    def open_window(kind, subject):
        window = kind(subject)
        qtbot.addWidget(window)
        window.present()
        window.resize(1280, 700)
        qtbot.wait(10)
        return settled(qtbot, window)

    return open_window


@pytest.fixture
def window(show, logs):
    clustering = {"input_mode": "file", "file_name": logs[0], "columns": "all"}
    return show(ScatterWindow, running([("fuzzy_clustering", clustering)])[1])


@pytest.fixture
def job(logs):
    """The later log goes through a Membership block to a scope, as do the centres."""
    blocks = [
        ("fuzzy_clustering", {"input_mode": "file", "file_name": logs[0], "columns": "all"}),
        ("from_file", {"file_name": logs[1]}),
        ("membership", {}),
        ("scope", {}),
    ]
    outputs = [(3, "regime"), (3, "memberships"), (3, "novelty"), (2, "signals"), (1, "x")]
    wires = [(*output, 4, str(k)) for k, output in enumerate(outputs, 1)]
    return running(blocks, [(1, "model", 3, "model"), (2, "signals", 3, "signals"), *wires])


def at_row(timeline, row, height=0.5):
    return timeline.tracks.axis.x[row], height


def ribbon_colour(timeline, row):
    return colour_at(timeline, at_row(timeline, row, 1 - 1.5 / timeline.view.height()))


def selected(qtbot, window):
    qtbot.waitUntil(lambda: not window.selection.finding.busy)
    return settled(qtbot, window).selection.rows


def test_the_timeline_and_the_tables_show_the_episodes(window):
    result, panel = window.result, window.panel
    truth = pump_log()[1]
    assert column(panel.episodes, 0) == [
        f"Regime {truth[row] + 1}" for row in np.flatnonzero(np.diff(truth, prepend=-1))
    ]
    assert column(panel.episodes, 1)[0] == str(result.times[0])[:19].replace("T", " ")
    shares = [float(share.rstrip("%")) / 100 for share in column(panel.summary, 2)]
    assert shares == pytest.approx(np.bincount(truth) / len(truth), abs=0.02)
    for episode in result.episodes:
        assert ribbon_colour(window.timeline, episode.rows[20]) == QColor(HUES[episode.cluster])


def test_every_centre_is_in_view_and_so_is_the_spread(window, qtbot):
    table, result = window.panel.centers, window.result
    assert not table.horizontalScrollBar().maximum()
    assert all(table.columnWidth(k) >= table.sizeHintForColumn(k) for k in range(3))
    assert np.array(column(table, 2), float) == pytest.approx(result.centers[2], rel=1e-3)
    qtbot.mouseClick(window.panel.measure, LEFT, pos=window.panel.measure.tabRect(1).center())
    spread = result.points[result.labels == 2].std(axis=0)
    assert np.array(column(table, 2), float) == pytest.approx(spread, rel=0.05)


def test_a_drag_along_the_timeline_lights_up_its_points(window, qtbot):
    timeline, plot = window.timeline, window.plot
    drag(timeline, spot(timeline, at_row(timeline, 900)), spot(timeline, at_row(timeline, 100)))
    rows = selected(qtbot, window)
    assert (rows[0], rows[-1], len(rows)) == pytest.approx((100, 900, 800), abs=6)
    lit = plot.bounds.at(np.column_stack(plot.chosen.discs.getData()))
    assert lit == pytest.approx(window.result.points[rows][:, plot.shown.axes])
    assert window.footer.text().startswith(f"Selected: {len(rows)} points")
    press(qtbot, window, Qt.Key.Key_Escape)
    assert selected(qtbot, window) is None
    assert not len(plot.chosen.discs.data)


@pytest.mark.parametrize("with_tool", [False, True])
def test_a_box_on_the_scatter_lights_up_its_times(window, qtbot, with_tool):
    plot, timeline, result = window.plot, window.timeline, window.result
    points, whole = result.points[:, plot.shown.axes], plot.visible_box()
    own = points[result.labels == 0]
    if with_tool:
        window.toolbar.commands["select"].trigger()
    keys = Qt.KeyboardModifier.NoModifier if with_tool else CTRL
    margin = np.array([whole.width, whole.height]) / 100
    drag(plot, spot(plot, own.min(axis=0) - margin), spot(plot, own.max(axis=0) + margin), keys)
    assert np.array_equal(selected(qtbot, window), np.flatnonzero(result.labels == 0))
    assert plot.visible_box() == whole
    for episode in result.episodes:
        is_lit = ribbon_colour(timeline, episode.rows[20]) == QColor(HUES[episode.cluster])
        assert is_lit == (episode.cluster == 0)


def test_episodes_and_regimes_are_selected_by_a_click(window, qtbot):
    result, timeline, panel = window.result, window.timeline, window.panel
    episode = result.episodes[2]
    qtbot.mouseClick(
        timeline.viewport(), LEFT, pos=spot(timeline, at_row(timeline, episode.rows[20]))
    )
    assert selected(qtbot, window).tolist() == list(episode.rows)
    assert panel.episodes.currentIndex().row() == 2
    click_cell(panel.summary, 1)
    assert np.array_equal(selected(qtbot, window), np.flatnonzero(result.labels == 1))
    window.subject.apply({"cluster_names": ["a", "b"]})
    assert len(selected(qtbot, window)) == result.sizes[1]
    timeline.zoom(20)
    panel.tabs.setCurrentIndex(1)
    click_cell(panel.episodes, 0)
    assert selected(qtbot, window).tolist() == list(result.episodes[0].rows)
    assert timeline.span[0] == timeline.bounds.left
    window.subject.apply({"n_clusters": 2})
    assert selected(qtbot, window) is None


def test_the_pointer_on_the_timeline_rings_its_point(window, qtbot):
    timeline, plot = window.timeline, window.plot
    qtbot.mouseMove(timeline.viewport(), spot(timeline, at_row(timeline, 400)))
    qtbot.waitUntil(lambda: timeline.lanes.row is not None)
    assert timeline.lanes.row == pytest.approx(400, abs=4)
    assert (
        plot.marks.hovered.tolist()
        == window.result.points[timeline.lanes.row, plot.shown.axes].tolist()
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_veil_leaves_exactly_the_selected_rows_clear(seed):
    random = np.random.default_rng(seed)
    count, order = 50, random.choice([1, -1])
    axis = TimeAxis(np.arange(count, dtype=float)[::order], count)
    rows = np.flatnonzero(random.random(count) < 0.3)
    picture = picture_of(Tracks(axis, []), slice(0), 0, count, 1000, rows)
    clear = [not any(a < x + 0.5 < b for a, b in picture.veiled) for x in axis.x]
    assert np.flatnonzero(clear).tolist() == rows.tolist()


def test_one_spike_among_a_million_samples_is_drawn():
    values = np.zeros(10**6)
    values[654_321] = 7
    tracks = Tracks(TimeAxis(None, len(values)), [Lane("", [values])])
    (lane,) = picture_of(tracks, slice(1), *tracks.axis.bounds, 800, None).lanes
    x, y = lane.lines[0]
    assert len(x) < 2000
    assert x[y.argmax()] == pytest.approx(654_321, abs=1300)
    assert lane.high > y.max() == 7


def test_the_model_the_workbook_and_the_episodes_are_saved(window, qtbot, tmp_path):
    window.subject.apply({"cluster_names": ["ночь", "=1+1"]})
    result = settled(qtbot, window).result
    save_as(qtbot, window, "save_model", tmp_path / "pump")
    model = load_model(tmp_path / "pump.json")
    assert model.cluster_names == ("ночь", "=1+1", "3")
    assert np.array_equal(model.predict(result.points), result.memberships)
    save_as(qtbot, window, "save_workbook", tmp_path / "pump")
    assert len(CalamineWorkbook.from_path(tmp_path / "pump.xlsx").sheet_names) == 3
    save_as(qtbot, window, "save_episodes", tmp_path / "when.csv", kind=1)
    lines = (tmp_path / "when.csv").read_text("utf-8-sig").splitlines()
    assert len(lines) == len(result.episodes) + 1
    assert ";ночь;" in lines[1]
    assert "when.csv" in window.footer.text()


def test_c_is_exported_but_a_strangers_header_is_asked_about(window, qtbot, tmp_path, monkeypatch):
    save_as(qtbot, window, "export_c", tmp_path / "pump")
    assert "pump_evaluate" in (tmp_path / "pump.h").read_text("utf-8")
    (tmp_path / "mine.h").write_text("mine")
    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.standardButton(box.defaultButton()))
    save_as(qtbot, window, "export_c", tmp_path / "mine.c")
    assert (tmp_path / "mine.h").read_text() == "mine"
    assert not (tmp_path / "mine.c").exists()


def test_a_slow_export_shows_progress_and_can_be_cancelled(window, qtbot, tmp_path, monkeypatch):
    def slowly(result, path, *, dialect, progress):
        write_points(result, path, dialect=dialect)
        while True:
            progress("Held", 0.5)
            threading.Event().wait(0.005)

    write_points, path = exports.write_points, tmp_path / "points.csv"
    monkeypatch.setattr(exports, "write_points", slowly)
    path.write_text("before")
    choose_file(window, "save_points", path)
    qtbot.waitUntil(lambda: window.footer.text() == "Held")
    assert window.stop_export.text() == "Cancel"
    qtbot.mouseClick(window.stop_export, LEFT)
    qtbot.waitUntil(lambda: window.footer.text() == "Nothing was saved.")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]
    assert not window.stop_export.isVisible()


def test_a_file_is_finished_though_its_window_is_closed(logs, qtbot, tmp_path):
    window = ScatterWindow(
        running([("fuzzy_clustering", {"input_mode": "file", "file_name": logs[0]})])[1]
    )
    window.present()
    choose_file(settled(qtbot, window), "save_points", tmp_path / "points.csv")
    writer = window.exporter.writer
    window.close()
    sip.delete(window)
    qtbot.waitUntil(lambda: not writer.busy, timeout=60_000)
    assert np.array_equal(load_points(tmp_path / "points.csv").values, load_points(logs[0]).values)


def test_a_later_log_shows_its_unknown_stretch(show, job, qtbot):
    window = show(ScatterWindow, job[3])
    unseen = np.flatnonzero(pump_log(1, unseen=True)[1] < 0)
    assert ribbon_colour(window.timeline, unseen[20]) == QColor(NOISE_COLOUR)
    assert column(window.panel.summary, 1) == ["", "", "", "unknown"]
    assert "unknown" in column(window.panel.episodes, 0)
    assert [lane.name for lane in window.timeline.tracks.lanes].index("Novelty") == 2
    assert not window.panel.tabs.isTabVisible(2)
    click_cell(window.panel.summary, 3, 1)
    assert np.isin(unseen, selected(qtbot, window)).mean() > 0.9


def test_the_scope_draws_each_input_on_its_own_time(show, job, qtbot):
    window = show(ScopeWindow, job[4])
    log, centres = window.timelines
    assert [lane.name for lane in log.tracks.lanes] == ["Memberships", "Novelty", *SIGNALS]
    assert ribbon_colour(log, 20) == QColor(HUES[0])
    assert (
        centres.lanes.picture.lanes[0].lines[0][1].tolist() == job[1].result.centers[:, 0].tolist()
    )
    log.scroll_bar.setValue(log.scroll_bar.maximum())
    assert settled(qtbot, window).timelines[0].lanes.picture.lanes[-1].lane.name == "flow"
    log.zoom(4)
    left, right = log.span
    for button in (LEFT, Qt.MouseButton.RightButton):
        drag(
            log,
            spot(log, (log.span[0] + 3600, 0.5)),
            spot(log, (log.span[0] + 1800, 0.5)),
            button=button,
        )
    assert log.span == pytest.approx((left + 3600, right + 3600), abs=100)
    job[2].apply({"file_name": "gone.csv"})
    qtbot.waitUntil(window.banner.isVisible)
    assert [timeline.tracks for timeline in window.timelines] == [None]


def test_the_rules_are_read_plotted_and_saved(show, logs, qtbot, tmp_path):
    properties = {"file_name": logs[0], "columns": ["speed", "valve"], "target": "flow"}
    window = show(
        RulesWindow, running([("fuzzy_model", properties | {"influence_range": "50%"})])[1]
    )
    result, model = window.result, window.result.model
    shown = [" ".join(window.rules.item(k).text().split()) for k in range(window.rules.count())]
    assert shown == [f"{k}. {rule}" for k, rule in enumerate(model.sentences(), 1)]
    errors = [float(value.text()) for _label, value in window.errors[:2]]
    assert errors == pytest.approx([model.error, model.linear_error], rel=0.01)
    drawn = window.fit_chart.bounds.at(np.column_stack(window.fit_chart.discs.getData()))
    assert drawn == pytest.approx(np.column_stack([result.measured, model.evaluate(result.table)]))
    qtbot.keyClick(window.picker, Qt.Key.Key_End)
    axis = model.names.index(window.picker.currentText())
    x, y = window.functions.bounds.at(np.column_stack(window.functions.curves[1].getData())).T
    assert y == pytest.approx(
        np.exp(-(((x - model.centers[1, axis]) / model.sigmas[1, axis]) ** 2) / 2)
    )

    window.toolbar.commands["copy_rules"].trigger()
    assert QApplication.clipboard().text() == str(model)
    for command in ("save_model", "export_fis", "save_values", "save_figure"):
        save_as(qtbot, window, command, tmp_path / "flow")
    assert np.array_equal(load_model(tmp_path / "flow.json").coefficients, model.coefficients)
    assert f"NumRules={model.n_rules}" in (tmp_path / "flow.fis").read_text("utf-8")
    assert np.array_equal(
        load_points(tmp_path / "flow.csv", columns=["flow"]).values[:, 0], result.measured
    )
    assert (tmp_path / "flow.png").read_bytes().startswith(b"\x89PNG")
