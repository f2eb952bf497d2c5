"""Colours, dots, badges and layers, against geometry worked out independently."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from fuzzy_block import cluster
from fuzzy_block.plotting.badges import place_badges
from fuzzy_block.plotting.colours import HUES, SHADES
from fuzzy_block.plotting.dots import SPARSE, dots_in
from fuzzy_block.plotting.layers import (
    contours,
    ellipses,
    layers_of,
    line_labels,
    ranges_of_influence,
)
from fuzzy_block.plotting.scene import Box, Scene
from fuzzy_block.plotting.wording import counts, to_resolution


def blobs(centers, each=60, spread=0.4):
    centers = np.repeat(centers, each, axis=0)
    return centers + np.random.default_rng(0).normal(0, spread, centers.shape)


THREE = blobs([[0, 0], [5, 1], [2, 6]])


@pytest.fixture(scope="module")
def dense():
    points = np.vstack([blobs([[0, 0], [10, 0]], 20_000, 1.0), [[5, 40]]])
    return Scene(cluster(points, n_clusters=2))


def test_points_take_their_clusters_hue_and_fade_with_membership():
    scene = Scene(cluster(blobs([[0, 0], [3, 0]], spread=1.0), n_clusters=2))
    colours, memberships = SHADES[scene.shades], scene.result.memberships
    assert ["#" + bytes(rgba[:3]).hex() for rgba in colours] == [
        HUES[k] for k in memberships.argmax(axis=1)
    ]
    opacities = colours[np.argsort(memberships.max(axis=1)), 3].astype(int)
    assert (np.diff(opacities) >= 0).all()
    assert 50 < opacities[0] < 128
    assert opacities[-1] == 255


def test_noise_is_grey_and_counted():
    result = cluster(np.vstack([THREE, [[50, 50]]]), algorithm="dbscan", radius=1.5)
    red, green, blue, opacity = SHADES[Scene(result).shades[-1]]
    assert red == green == blue
    assert opacity > 128
    assert counts(result) == "3 clusters · 181 points · noise: 1"


def test_twelve_clusters_have_twelve_clearly_different_hues():
    scene = Scene(cluster(blobs(np.argwhere(np.ones((3, 4))) * 10.0, 10), n_clusters=12))
    colours = [list(bytes.fromhex(HUES[hue][1:])) for hue in scene.hues]
    assert pdist(colours).min() > 60


def test_neighbours_differ_in_hue_when_hues_must_repeat():
    grid = np.argwhere(np.ones((6, 6))) * 10.0
    scene = Scene(cluster(blobs(grid, 10), n_clusters=36))
    gaps = np.linalg.norm(scene.centers[:, None] - scene.centers, axis=2)
    first, second = np.nonzero((gaps > 0) & (gaps < 12))
    assert len(first) == 120
    assert (scene.hues[first] != scene.hues[second]).all()


@given(st.floats(-6, 10), st.floats(6, 30), st.integers(1, 90), st.integers(1, 90))
def test_every_point_in_view_is_drawn(dense, left, span, width, height):
    box = Box(left, left + span, -3.0, 50.0)
    dots = dots_in(dense, box, width, height)
    across = (dense.x - box.left) / span * width
    up = (dense.y - box.bottom) / box.height * height
    inside = (across >= 0) & (across < width) & (up >= 0)
    if inside.sum() <= SPARSE:
        assert dots.image is None
        assert dots.rows.tolist() == np.flatnonzero(inside).tolist()
    else:
        assert dots.image[up[inside].astype(int), across[inside].astype(int), 3].all()


def test_a_lone_outlier_is_a_disc_and_empty_space_stays_empty(dense):
    dots = dots_in(dense, dense.bounds, 600, 600)
    assert 40_000 in dots.rows
    assert len(dots.rows) < 50
    assert not dots.image[150:500].any()


def test_the_nearest_point_is_measured_in_screen_proportions():
    scene = Scene(cluster([[0, 0], [1, 500], [3, 0]], n_clusters=1))
    assert scene.nearest(0.9, 0, 2, 2000) == 1
    assert scene.nearest(0.9, 0, 2, 2) == 0
    assert scene.nearest(10, 0, 2, 2) is None


def test_ellipses_lie_at_two_deviations_along_the_chosen_axes():
    points = blobs([[0, 0, 0], [6, 1, 3]]) @ np.array([[1, 0.5, 1e6], [0, 1, 0], [0, 0, 1e6]])
    result = cluster(points, algorithm="gustafson_kessel", n_clusters=2)
    scene = Scene(result, (2, 0))
    first, second = ellipses(scene, scene.bounds)
    for outline in (first, second):
        inverse = np.linalg.inv(result.covariances[outline.cluster][np.ix_([2, 0], [2, 0])])
        offsets = outline.points - result.centers[outline.cluster, [2, 0]]
        assert np.einsum("ki,ij,kj->k", offsets, inverse, offsets) == pytest.approx(4)


def test_the_subtractive_radius_is_the_range_of_influence_on_each_axis():
    scene = Scene(cluster(THREE, algorithm="subtractive", influence_range=[2, "40%"]))
    outline = next(ranges_of_influence(scene, scene.bounds))
    assert np.ptp(outline.points, axis=0) / 2 == pytest.approx([2, 0.4 * np.ptp(THREE[:, 1])])


@pytest.mark.parametrize("algorithm", ["fcm", "gustafson_kessel", "subtractive"])
def test_contours_follow_the_predicted_memberships(algorithm):
    scene = Scene(cluster(THREE, algorithm=algorithm))
    outlines = list(contours(scene, scene.bounds))
    assert {(line.cluster, line.opacity) for line in outlines} == {
        (k, level) for k in range(3) for level in (0.5, 0.7, 0.9)
    }
    for line in outlines:
        memberships = scene.result.predict(line.points)[:, line.cluster]
        assert memberships == pytest.approx(line.opacity, abs=0.03)


def test_contours_in_more_columns_enclose_every_centre():
    scene = Scene(cluster(blobs([[0, 0, 0], [5, 1, 40], [2, 6, -40]])))
    innermost = [line for line in contours(scene, Box(-30, 30, -30, 30)) if line.opacity == 0.9]
    assert {line.cluster for line in innermost} == {0, 1, 2}


@pytest.mark.parametrize(
    ("algorithm", "layers"),
    [
        ("fcm", ["contours"]),
        ("gath_geva", ["contours", "ellipses"]),
        ("subtractive", ["contours", "radius"]),
        ("dbscan", []),
    ],
)
def test_each_algorithm_offers_its_own_layers(algorithm, layers):
    assert list(layers_of(Scene(cluster(THREE, algorithm=algorithm)))) == layers


def test_coinciding_centres_both_keep_a_readable_number():
    badges = place_badges(np.array([[50.0, 50], [51, 50], [-9, 50]]), np.ones(3, int), 200, 200)
    assert list(badges.numbered) == badges.pinned.tolist() == [0, 1]
    assert np.hypot(*np.subtract(*badges.numbered.values())) >= badges.diameter


@pytest.mark.parametrize("place", [(100, 195), (100, 5), (195, 100), (5, 100)])
def test_a_number_that_steps_aside_stays_inside_the_plot(place):
    badges = place_badges(np.array([place, place], float), np.ones(2, int), 200, 200)
    spots = np.array([badges.numbered[0], badges.numbered[1]])
    assert (abs(spots - 100) <= 100 - badges.diameter / 2).all()


def test_among_hundreds_of_centres_the_major_ones_are_numbered():
    centers, sizes = np.random.default_rng(0).uniform(0, 600, (400, 2)), np.full(400, 5)
    sizes[[7, 300]] = 10_000
    badges = place_badges(centers, sizes, 600, 600)
    assert list(badges.numbered) == [7, 300]
    assert len(badges.pinned) == 398


@given(st.integers(-(10**9), 10**9), st.integers(-30, 30), st.sampled_from([1, 2, 5]))
def test_a_tick_label_reads_back_as_its_value(steps, power, lead):
    step = lead * 10.0**power
    assert float(to_resolution(steps * step, step)) == pytest.approx(steps * step, abs=step / 100)


def test_contours_in_more_columns_agree_with_the_points():
    points = blobs([[0] * 6, [4, 3, 2, 2, 2, 2]], 1500, 1.0)
    scene = Scene(cluster(points, n_clusters=2, scaling="none", fuzzifier=2), (0, 1))
    outlines = list(contours(scene, scene.bounds))
    assert {line.label for line in outlines} >= {"0.5", "0.7"}
    for line in outlines:
        near = np.linalg.norm(points[:, None, :2] - line.points, axis=2).min(axis=1) < 0.15
        if near.sum() > 30:
            memberships = scene.result.memberships[near, line.cluster]
            assert memberships.mean() == pytest.approx(line.opacity, abs=0.08)
    assert layers_of(scene)["contours"].note(scene)


def test_contours_are_right_under_learned_scales_and_swapped_axes():
    result = cluster(THREE * [1, 1e4])
    assert result.chosen["scaling"] == "learned"
    scene = Scene(result, (1, 0))
    outlines = list(contours(scene, scene.bounds))
    assert len(outlines) >= 9
    for line in outlines:
        memberships = result.predict(line.points[:, ::-1])[:, line.cluster]
        assert memberships == pytest.approx(line.opacity, abs=0.03)


def test_contour_labels_lie_on_their_lines_and_clear_of_each_other():
    scene = Scene(cluster(THREE))
    labels = line_labels(contours(scene, scene.bounds), scene.bounds, 600, 400)
    assert {line.label for _x, _y, line in labels} == {"0.5", "0.7", "0.9"}
    assert all([x, y] in line.points.tolist() for x, y, line in labels)
    pixels = scene.bounds.shares(np.array([label[:2] for label in labels])) * (600, 400)
    assert (abs(pixels[:, None] - pixels).max(axis=2) < 14).sum() == len(labels)
