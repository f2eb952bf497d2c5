"""The scatter window, driven by the mouse and keys."""

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QColor, QWheelEvent
from PyQt6.QtWidgets import QApplication, QLineEdit, QMessageBox
from window_user import (
    CTRL,
    LEFT,
    click_cell,
    colour_at,
    column,
    drag,
    press,
    save_as,
    settled,
    spot,
)

from fuzzy_block import FuzzyClusteringBlock, load_points
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.theme import set_theme
from fuzzy_block.plotting.colours import HUES


@pytest.fixture
def settle(qtbot):
    return lambda window: settled(qtbot, window)


@pytest.fixture
def open_window(qtbot):
    windows = []

    def show(**properties):
        block = FuzzyClusteringBlock(**properties)
        windows.append(block.show_scatter())
        windows[-1].block = block
        return windows[-1]

    yield show
    for window in windows:
        window.close()


@pytest.fixture
def log_file(tmp_path):
    values = np.repeat([[0, 0, 9], [5, 1, 4], [2, 6, 0]], 20, axis=0)
    values = values + np.random.default_rng(0).normal(0, 0.6, values.shape).round(3)
    path = tmp_path / "log.csv"
    np.savetxt(path, values, "%.3f", ";", header="<b>t</b>;$p_$;q", comments="")
    return path


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_window_shows_the_points_and_lists_the_centres(open_window, settle, algorithm):
    window = settle(open_window(algorithm=algorithm))
    result, table = window.result, window.panel.centers
    assert len(window.plot.cloud.discs.data) == 36
    assert np.array(column(table, 0), float) == pytest.approx(window.block.outputs["x"], abs=0.005)
    assert column(window.panel.summary, 3) == [str(size) for size in result.sizes]
    assert window.toolbar.commands["export_fmu"].isEnabled() == (algorithm != "dbscan")
    window.panel.tabs.setCurrentIndex(2)
    assert window.panel.quality.history.isVisible() == ALGORITHMS[algorithm].iterative
    assert window.panel.quality.radius.isVisible() == (algorithm == "dbscan")
    for name, index in (result.validity or {}).items():
        text = window.panel.quality.indices[name][1].text()
        assert float(text.replace("−", "-")) == pytest.approx(index, rel=0.01)


def test_one_window_per_block_follows_it(open_window, settle):
    window = settle(open_window())
    window.plot.zoom(2)
    zoomed = window.plot.visible_box()
    window.block.update(n_clusters=4)
    assert window.result is None
    assert window.block.show_scatter() is window
    assert column(settle(window).panel.summary, 0) == ["1", "2", "3", "4"]
    assert window.plot.visible_box() == zoomed
    window.close()
    again = window.block.show_scatter()
    assert again is not window
    again.close()


def test_a_refusal_takes_the_old_picture_down(open_window, settle, qtbot):
    window = settle(open_window())
    window.block.update(file_name="<b>gone</b>.txt")
    qtbot.waitUntil(lambda: "gone</b>.txt" in "".join(window.banner.texts))
    assert window.plot.shown is None
    assert not window.toolbar.commands["export"].isEnabled()
    window.block.update(input_mode="arrays", max_iterations=1, init="random")
    assert len(settle(window).banner.texts) == len(window.result.notes) > 0


def test_a_slow_run_shows_progress_and_can_be_stopped_and_resumed(open_window, settle, qtbot, gate):
    window = open_window()
    qtbot.waitUntil(lambda: window.run_state.text.text() == "Held")
    qtbot.mouseClick(window.run_state.button, LEFT)
    assert window.run_state.text.text() == "The run was stopped."
    gate.set()
    qtbot.mouseClick(window.run_state.button, LEFT)
    assert not settle(window).run_state.button.isVisible()


def test_pan_zoom_fit_and_equal_scale(open_window, settle, qtbot):
    window = settle(open_window(x_data=[0, 1, 9, 10], y_data=[0, 100, 300, 400], n_clusters=2))
    plot = window.plot
    whole = plot.visible_box()
    drag(plot, spot(plot, (5, 200)), spot(plot, (7, 200)))
    assert plot.visible_box().left == pytest.approx(whole.left - 2, abs=0.05)
    qtbot.mouseDClick(plot.viewport(), LEFT)
    qtbot.mouseRelease(plot.viewport(), LEFT)
    assert plot.visible_box() == pytest.approx(whole)

    place, still = QPointF(spot(plot, (5, 200))), Qt.KeyboardModifier.NoModifier
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    screen = plot.viewport().mapToGlobal(place)
    wheel = QWheelEvent(place, screen, QPoint(), QPoint(0, 120), buttons, still, phase, False)
    QApplication.sendEvent(plot.viewport(), wheel)
    assert plot.visible_box().width < 0.9 * whole.width

    window.toolbar.commands["equal"].trigger()
    box = plot.visible_box()
    assert box.width / plot.view.width() == pytest.approx(box.height / plot.view.height())
    assert box.height == pytest.approx(whole.height)


def test_zooming_stops_before_the_digits_run_out(open_window, settle):
    window = settle(open_window(x_data=1.7e9 + np.arange(9), y_data=np.arange(9) * 1e-12))
    for name in ("zoom_in", "zoom_out"):
        for _click in range(200):
            window.toolbar.commands[name].trigger()
        window.repaint()
        assert 1e-3 < window.plot.visible_box().width < 1e6


def test_hovering_shows_the_line_coordinates_and_memberships(open_window, settle, qtbot, log_file):
    window = settle(open_window(file_name=log_file))
    plot, point = window.plot, window.result.points[25]
    qtbot.mouseMove(plot.viewport(), spot(plot, point))
    qtbot.waitUntil(plot.card.isVisible)
    card = plot.card.text()
    assert "Line 27" in card
    assert "&lt;b&gt;t&lt;/b&gt;" in card
    assert all(f"{value:g}" in card for value in point)
    assert all(f"{value:.3f}" in card for value in window.result.memberships[25])
    qtbot.mouseMove(plot.viewport(), spot(plot, (5, 6)))
    qtbot.waitUntil(plot.card.isHidden)


def test_axes_are_named_from_the_file_and_can_be_picked(open_window, settle, qtbot, log_file):
    window = settle(open_window(file_name=log_file))
    plot, pickers = window.plot, window.controls.pickers
    assert plot.x_axis.label.toPlainText().strip() == "<b>t</b>"
    assert not pickers[0].isVisible()
    window.block.update(columns=[1, 2, 3])
    assert settle(window).plot.shown.axes == window.result.best_axes
    qtbot.keyClick(pickers[1], Qt.Key.Key_End)
    assert settle(window).plot.y_axis.label.toPlainText().strip() == "q"
    across = plot.shown.axes[0]
    qtbot.keyClick(pickers[0], Qt.Key.Key_End)
    assert settle(window).plot.shown.axes == (2, across)
    window.block.update(columns=None)
    assert settle(window).plot.shown.axes == (0, 1)


def test_layers_are_switched(open_window, settle):
    window = settle(open_window(algorithm="gustafson_kessel"))
    switches = window.controls.switches
    assert [name for name, box in switches.items() if box.isVisible()] == ["contours", "ellipses"]
    assert len(window.plot.curves) == 3
    switches["ellipses"].click()
    assert not settle(window).plot.curves
    switches["contours"].click()
    assert len(settle(window).plot.curves) == 3 * 3
    assert {line.label for _x, _y, line in window.plot.marks.levels} == {"0.5", "0.7", "0.9"}


def test_counts_are_compared_and_one_after_another_is_chosen(open_window, settle, qtbot):
    window = settle(open_window(max_clusters=6))
    window.panel.tabs.setCurrentIndex(2)
    window.panel.quality.tabs.setCurrentIndex(1)
    qtbot.mouseClick(window.panel.quality.compare, LEFT)
    chart = settle(window).panel.quality.by_count
    qtbot.waitUntil(lambda: chart.view.width() > 100)
    points = {int(count): (count, index) for count, index in chart.points}
    assert list(points) == sorted(window.result.validity_table)
    for count in (4, 2):
        qtbot.mouseClick(chart.viewport(), LEFT, pos=spot(chart, points[count]))
        assert window.block.properties.n_clusters == settle(window).result.n_clusters == count
    window.block.update(y_data=window.block.properties.y_data[::-1])
    assert not settle(window).panel.quality.by_count.isVisible()


def test_dragging_on_the_k_distance_curve_is_one_step_to_undo(open_window, settle, qtbot):
    window = settle(open_window(algorithm="dbscan"))
    window.panel.tabs.setCurrentIndex(2)
    chart = window.panel.quality.radius
    qtbot.waitUntil(lambda: chart.view.width() > 100)
    drag(chart, spot(chart, (50, window.result.radius)), spot(chart, (50, 0.5)))
    assert window.block.properties.radius == pytest.approx(0.5, abs=0.03)
    press(qtbot, window, "z", CTRL)
    assert window.block.properties.radius == "auto"


def test_a_dragged_radius_stays_in_the_learned_scales(open_window, settle, qtbot):
    stretched = [1000 * y for y in FuzzyClusteringBlock().properties.y_data]
    window = settle(open_window(algorithm="dbscan", y_data=stretched))
    window.panel.tabs.setCurrentIndex(2)
    chart, before = window.panel.quality.radius, window.result
    qtbot.waitUntil(lambda: chart.view.width() > 100)
    drag(chart, spot(chart, (50, before.radius)), spot(chart, (50, 0.95 * before.radius)))
    after = settle(window).result
    assert after.radius < before.radius
    assert after.scales.tolist() == before.scales.tolist() != [1, 1]


def test_a_dense_view_keeps_a_lone_outlier_and_sharpens_on_zoom(open_window, settle):
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    x[0], y[0] = 23, 17
    window = settle(open_window(x_data=x, y_data=y, n_clusters=1))
    plot = window.plot
    assert len(plot.cloud.discs.data) < 50
    assert colour_at(plot, (23, 17)) == colour_at(plot, (1.5, 0)) == QColor(HUES[0])
    assert colour_at(plot, (11, 11)).lightness() > 220
    plot.view.setRange(xRange=(0.25, 0.27), yRange=(0.2, 0.25))
    box = settle(window).plot.visible_box()
    inside = (x > box.left) & (x < box.right) & (y > box.bottom) & (y < box.top)
    assert len(plot.cloud.discs.data) == inside.sum() > 0


@pytest.mark.parametrize(
    "properties",
    [
        {"x_data": [5], "y_data": [0], "n_clusters": 1},
        {"x_data": [5], "y_data": [0], "algorithm": "dbscan"},
        {"x_data": [5] * 6, "y_data": [0] * 6, "algorithm": "dbscan"},
        {"x_data": [1, 2, 8, 9], "y_data": [7] * 4, "algorithm": "subtractive"},
        {"x_data": [1e140, 2e140, 9e140], "y_data": [1e-140, 0, 0], "n_clusters": 2},
        {"algorithm": "dbscan", "radius": 1e-3},
        {
            "x_data": range(2000),
            "y_data": [0, 9] * 1000,
            "algorithm": "dbscan",
            "radius": 0.5,
            "min_points": 1,
        },
    ],
)
def test_awkward_results_are_drawn(open_window, settle, properties):
    window = settle(open_window(**properties))
    window.controls.switches["contours"].click()
    result = settle(window).result
    assert window.panel.centers.model().rowCount() == result.n_clusters
    picture, place = window.plot.viewport().grab().toImage(), spot(window.plot, result.points[0])
    assert min(picture.pixelColor(place + QPoint(k, 0)).lightness() for k in range(-5, 6)) < 215
    window.toolbar.commands["equal"].trigger()
    window.repaint()


def test_exports_are_written_but_never_over_the_input(open_window, settle, qtbot, log_file):
    window = settle(open_window(file_name=log_file))
    result, before = window.result, log_file.read_bytes()
    save_as(qtbot, window, "save_figure", log_file.with_name("figure"))
    assert log_file.with_name("figure.png").read_bytes().startswith(b"\x89PNG")
    save_as(qtbot, window, "save_points", log_file.with_name("all.csv"))
    assert np.array_equal(load_points(log_file.with_name("all.csv")).values, result.points)
    save_as(qtbot, window, "save_centers", log_file.with_name("centres.txt"))
    assert np.array_equal(np.loadtxt(log_file.with_name("centres.txt")), result.centers)
    save_as(qtbot, window, "save_points", log_file)
    assert "log.csv" in window.findChild(QMessageBox).text()
    assert log_file.read_bytes() == before
    window.findChild(QMessageBox).close()


def test_the_centres_are_copied_at_full_precision(open_window, settle):
    window = settle(open_window())
    window.toolbar.commands["copy_centers"].trigger()
    copied = QApplication.clipboard().text().replace(",", ".").splitlines()
    assert np.array_equal(np.loadtxt(copied, delimiter="\t"), window.result.centers)


def test_a_cluster_is_named_in_its_row_and_ctrl_z_takes_that_back(open_window, settle, qtbot):
    window = settle(open_window())
    table, fit = window.panel.summary, window.result.fit
    click_cell(table, 1, 1)
    editor = table.findChild(QLineEdit)
    qtbot.keyClicks(editor, "<i>open; hot")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: column(table, 1)[1] == "<i>open; hot")
    assert window.block.properties.cluster_names == ("", "<i>open; hot")
    assert settle(window).result.fit is fit
    press(qtbot, window, "z", CTRL)
    assert settle(window).result.cluster_names == ("1", "2", "3")


def test_the_panel_says_what_auto_chose(open_window, settle):
    window = settle(open_window(n_clusters="auto"))
    text = " ".join(window.panel.chosen.text().split())
    assert text == "Auto chose number of clusters: 3, fuzzifier: 2, scaling of the axes: none"
    window.block.update(n_clusters=2, fuzzifier=2, scaling="none")
    assert not settle(window).panel.chosen.isVisible()


def test_ticks_of_large_values_are_short_and_the_axis_has_the_rest(open_window, settle):
    window = settle(open_window(x_data=449369800000 + np.arange(9) * 10, y_data=np.arange(9)))
    axis = window.plot.x_axis
    offset = float(axis.label.toPlainText().split("·")[1])
    (ticks,) = axis._tickLevels
    assert len(ticks) > 3
    assert all(len(label) <= 3 and offset + float(label) == place for place, label in ticks)


def test_a_note_offers_its_fix(open_window, settle, qtbot):
    window = settle(open_window(max_iterations=1, init="random"))
    qtbot.mouseClick(window.banner.buttons[0], LEFT)
    assert settle(window).result.iterations > 1


def test_the_properties_open_from_the_window_and_close_with_it(open_window, settle):
    window = settle(open_window())
    window.toolbar.commands["properties"].trigger()
    window.dialog.form.fields["n_clusters"].enter(2)
    window.dialog.buttons["apply"].click()
    assert settle(window).result.n_clusters == 2
    window.close()
    assert window.dialog is None


def test_an_open_window_follows_the_language_and_the_theme(open_window, settle, qtbot):
    window = settle(open_window())
    set_language("ru")
    set_theme("dark")
    qtbot.waitUntil(lambda: window.panel.counts.text() == "3 кластера · 36 точек")
    assert window.panel.quality.history.x_axis.label.toPlainText().strip() == "Итерация"
    assert colour_at(window.plot, (1.5, 6.5)).lightness() < 80
