import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from fuzzy_formulas import SIX
from numpy.testing import assert_allclose

from fuzzy_block import FuzzyBlockError, FuzzyClusteringBlock, cluster, load_points


@pytest.fixture
def block():
    return FuzzyClusteringBlock(x_data=SIX[:, 0], y_data=SIX[:, 1], n_clusters=2)


def test_ports_carry_the_centres(block):
    assert not block.inputs
    assert list(block.outputs) == ["x", "y"]
    assert_allclose(block.outputs["x"], [4.2023, 12.2859], atol=1e-3)
    assert_allclose(block.outputs["y"], [11.2805, 5.3691], atol=1e-3)


def test_parameters_are_read_only_and_u_is_built_on_demand(block):
    assert block.parameters["J"] == pytest.approx(28.75746)
    assert "memberships" not in vars(block.run())
    assert block.parameters["U"].shape == (6, 2)
    with pytest.raises(TypeError):
        block.parameters["J"] = 0
    for array in (block.parameters["U"], block.outputs["x"]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    block.update(algorithm="subtractive")
    assert block.parameters == {}


def test_an_invalid_update_changes_nothing(block):
    before = block.run()
    with pytest.raises(FuzzyBlockError, match="fuzzifier"):
        block.update(n_clusters=3, fuzzifier=1)
    assert block.properties.n_clusters == 2
    assert block.run() is before


def test_a_hidden_property_keeps_its_value_and_has_no_effect(block):
    before = block.run()
    block.update(radius=7)
    assert block.run() is before
    block.update(algorithm="dbscan", min_points=2)
    assert block.run().radius == 7


def test_a_report_property_does_not_fit_again(block):
    before = block.run()
    block.update(cluster_names="left, right", min_duration=2)
    assert block.run().fit is before.fit
    assert block.run() is block.run()
    assert (block.run().cluster_names, before.cluster_names) == (("left", "right"), ("1", "2"))


def test_a_fit_alone_pays_for_nothing_that_is_as_long_as_the_data():
    result = cluster(SIX, n_clusters=2, scaling="none", fuzzifier=2)
    result.predict(SIX), result.chosen
    assert not {"strongest", "envelope", "novelty"} & set(vars(result.fit))


def test_the_block_its_outputs_and_its_parameters_can_be_pickled(block):
    copy, outputs, parameters = pickle.loads(pickle.dumps((block, block.outputs, block.parameters)))
    assert_allclose([copy.outputs["x"], outputs["x"]], [block.outputs["x"]] * 2)
    assert_allclose(parameters["U"], block.parameters["U"])


def test_one_column_puts_zeros_on_the_y_port(tmp_path):
    np.savetxt(tmp_path / "two.txt", SIX)
    block = FuzzyClusteringBlock(file_name=tmp_path / "two.txt", columns=[1], n_clusters=2)
    assert block.outputs["y"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"x_data": [1, 2]}, "differ in length"),
        ({"x_data": [], "y_data": ""}, "no points"),
        ({"n_clusters": 7}, "distinct"),
        ({"file_name": "absent.txt"}, "absent.txt"),
        ({"input_mode": "file"}, "file_name"),
    ],
)
def test_a_fault_in_the_data_keeps_the_settings_and_clears_the_ports(block, change, words):
    block.run()
    block.update(**change)
    with pytest.raises(FuzzyBlockError, match=words):
        block.outputs  # noqa: B018


def test_a_rewritten_file_is_read_again_even_with_the_same_size_and_time(tmp_path):
    path = tmp_path / "points.txt"
    path.write_text("1 1\n3 3\n")
    block, status = FuzzyClusteringBlock(file_name=path, n_clusters=1), path.stat()
    assert block.outputs["x"] == [2]
    assert block.run() is block.run()
    path.write_text("5 1\n7 3\n")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert block.outputs["x"] == [6]


def test_further_columns_are_clustered_and_the_ports_carry_two(tmp_path):
    np.savetxt(tmp_path / "wide.txt", np.c_[SIX, SIX[:, 0]])
    block = FuzzyClusteringBlock(file_name=tmp_path / "wide.txt", columns=[3, 2, 1], n_clusters=2)
    assert block.run().centers.shape == (2, 3)
    assert_allclose(np.c_[block.outputs["x"], block.outputs["y"]], block.run().centers[:, :2])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cluster(SIX, n_cluster=2), "Did you mean n_clusters"),
        (lambda: cluster(SIX, radius=2), "radius: not used when algorithm is fcm"),
        (lambda: cluster(SIX, columns=[1, 2]), "load_points"),
        (lambda: cluster(SIX, initial_centers=[[1, 2, 3]]), "initial_centers.* 2 coordinates"),
        (lambda: load_points("a.txt", n_clusters=2), "n_clusters"),
        (lambda: load_points("a.txt", decimal=";"), "decimal"),
    ],
)
def test_the_functions_refuse_what_they_would_not_use(call, words):
    with pytest.raises(FuzzyBlockError, match=words):
        call()


def test_running_the_block_loads_no_heavy_library():
    program = (
        "import sys, fuzzy_block; fuzzy_block.FuzzyClusteringBlock().run().summary;"
        "print({'PyQt6', 'matplotlib', 'scipy', 'numba', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
