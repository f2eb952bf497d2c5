import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread

from fuzzy_block import FuzzyBlockError, PointTable, cluster
from fuzzy_block.data.example import pump_log
from fuzzy_block.plotting.figure import save_figure, scatter_figure
from fuzzy_block.plotting.scene import Box, View

POINTS = np.repeat([[0, 0, 9], [5, 1, 4], [2, 6, 0]], 30, axis=0)
POINTS = POINTS + np.random.default_rng(0).normal(0, 0.4, POINTS.shape)


def drawn(figure):
    return {item.get_gid(): item for item in figure.axes[0].collections}


def test_the_figure_shows_the_points_and_numbers_the_centres_in_port_order():
    result = cluster(POINTS)
    named = scatter_figure(result.reported(["", "open"]))
    assert [text.get_text() for text in named.axes[0].texts] == ["1", "2", "open", "3"]
    figure = scatter_figure(result, View((0, 1)))
    assert np.array_equal(drawn(figure)["points"].get_offsets(), POINTS[:, :2])
    numbers = figure.axes[0].texts
    assert [text.get_text() for text in numbers] == ["1", "2", "3"]
    assert np.allclose([text.get_position() for text in numbers], result.centers[:, :2])


def test_the_figure_follows_the_view():
    result = cluster(POINTS, algorithm="gustafson_kessel")
    assert "ellipses" in drawn(scatter_figure(result))
    figure = scatter_figure(result, View((2, 0), {"contours"}, Box(-1, 9, 0, 5), True))
    axes = figure.axes[0]
    assert set(drawn(figure)) == {"points", "contours", None}
    assert (axes.get_xlabel(), axes.get_ylabel()) == (result.names[2], result.names[0])
    assert (*axes.get_xlim(), axes.get_aspect()) == (-1, 9, 1)
    assert np.mean(axes.get_ylim()) == pytest.approx(2.5)


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_each_format_is_written_and_a_header_stays_text(tmp_path, name, start):
    table = PointTable(POINTS[:, :2], (r"$\nosuch{$ <b>", "Ток, А"))
    save_figure(cluster(table), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("points", "settings"),
    [
        (POINTS[:, 0], {}),
        (POINTS[:, 0], {"algorithm": "gustafson_kessel"}),
        ([[1.0, 0.0]], {"n_clusters": 1}),
        (POINTS * [1, 0, 1], {"algorithm": "subtractive"}),
        (POINTS * [1, 0, 1], {"algorithm": "gath_geva"}),
        (POINTS * [100, 1e-9, 1] + [1.7e9, 0, 0], {}),
        (POINTS, {"algorithm": "dbscan", "radius": 1e-6}),
    ],
)
def test_awkward_results_have_all_their_points_inside_the_axes(points, settings):
    result = cluster(points, **settings)
    figure = scatter_figure(result, View(layers={"contours", "ellipses", "radius"}))
    axes = figure.axes[0]
    shares = axes.transLimits.transform(drawn(figure)["points"].get_offsets())
    assert len(shares) == len(points)
    assert ((shares > 0) & (shares < 1)).all()
    assert sum(text.get_text().isdigit() for text in axes.texts) == result.n_clusters


def test_a_dense_figure_stays_small_and_shows_a_lone_outlier(tmp_path):
    points = np.vstack([np.random.default_rng(0).normal(size=(60_000, 2)), [[37, 37]]])
    result = cluster(points, n_clusters=1)
    save_figure(result, tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size < 300_000
    figure = scatter_figure(result)
    figure.savefig(tmp_path / "a.png")
    picture = imread(tmp_path / "a.png")[::-1]
    for point in ([37, 37], [2, 0]):
        x, y = figure.axes[0].transData.transform(point).astype(int)
        assert picture[y, x, 0] < 0.3


def test_a_refused_figure_leaves_the_files_alone(tmp_path):
    source = tmp_path / "data.svg"
    source.write_text("1 2")
    with pytest.raises(FuzzyBlockError, match=r"data\.svg"):
        save_figure(cluster(POINTS), source, protect=[source])
    with pytest.raises(FuzzyBlockError, match=r"\.png, \.svg or \.pdf"):
        save_figure(cluster(POINTS), tmp_path / "a.docx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1 2"]


def test_the_figure_needs_neither_qt_nor_pyplot():
    code = "import sys, fuzzy_block.plotting.figure; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"PyQt6", "matplotlib.pyplot"} & set(loaded)


def test_a_log_shows_its_signals_regimes_unknown_stretch_and_gap():
    model = cluster(pump_log().table, cluster_names=["night", "$\\no{$"]).model
    log, kept = pump_log(1, unseen=True).table, np.r_[:400, 600:2880]
    result = model.apply(replace(log, values=log.values[kept], times=log.times[kept]))
    figure = scatter_figure(result)
    figure.draw_without_rendering()
    _scatter, ribbon, *strips = figure.axes
    midnight = log.times[0].astype(float)
    hours = {
        shapes.get_gid(): [
            (path.vertices[[0, 2], 0] - midnight) / 3600 for path in shapes.get_paths()
        ]
        for shapes in strips[0].collections
    }
    assert np.allclose(hours["unknown"], [[15, 16.5]], atol=0.05)
    assert np.allclose(hours["gaps"], [[399 / 120, 600 / 120]])
    assert np.isnan(strips[0].lines[0].get_ydata()).sum() == 1
    assert len(strips) == 8
    assert {"night", "$\\no{$", "3"} <= {text.get_text() for text in ribbon.texts}
    assert {"1 night", "unknown", "no data", "flow"} <= {text.get_text() for text in figure.texts}
    assert "12:00" in [label.get_text() for label in strips[-1].get_xticklabels()]
    assert len(scatter_figure(result, View(timeline=False)).axes) == 1


def test_control_characters_in_names_leave_a_valid_svg(tmp_path):
    names = ("a\x01\x1b[0m", "b--\ud800\uffff")
    table = PointTable(POINTS[:, :2], names, times=np.arange(90.0), time_name="t\x0b\x02")
    save_figure(cluster(table, cluster_names=["c\x08"]), tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


def test_the_users_settings_and_ours_stay_apart(tmp_path):
    theirs = {
        "axes.facecolor": "black",
        "font.family": "serif",
        "text.usetex": True,
        "xtick.minor.visible": True,
        "savefig.bbox": "tight",
        "savefig.transparent": True,
        "lines.marker": "o",
    }
    result = cluster(POINTS)
    save_figure(result, tmp_path / "plain.png")
    with matplotlib.rc_context(theirs):
        before = matplotlib.rcParams.copy()
        save_figure(result, tmp_path / "saved.png")
        scatter_figure(result).savefig(tmp_path / "returned.png")
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
