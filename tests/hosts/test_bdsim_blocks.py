import re
from pathlib import Path

import bdsim
import matplotlib.pyplot as plt
import numpy as np
import pytest

from fuzzy_block import FuzzyBlockError, FuzzyClusteringBlock, cluster, fit_rules
from fuzzy_block.hosts.bdsim import FuzzyClustering, LiveClustering


@pytest.fixture
def sim():
    return bdsim.BDSim(packages="fuzzy_block", sysargs=False, graphics=False, quiet=True)


def run(sim, diagram, watch, duration=1.0, **options):
    diagram.compile()
    out = sim.run(diagram, duration, watch=watch, **options)
    return out.t, out.y


@pytest.mark.parametrize(
    "properties", [{}, {"n_clusters": 1}, {"algorithm": "subtractive"}], ids=str
)
def test_ports_and_parameters_equal_the_blocks(sim, properties):
    diagram, block = sim.blockdiagram(), FuzzyClusteringBlock(**properties)
    ours = diagram.FUZZYCLUSTERING(name="clusters", **properties)
    _, ports = run(sim, diagram, [ours.x, ours.y])
    assert isinstance(ours, FuzzyClustering)
    assert (ports == np.concatenate([block.outputs["x"], block.outputs["y"]])).all()
    assert block.parameters.get("J") == ours.J
    assert np.array_equal(ours.U, block.parameters.get("U"))


def test_the_scatter_is_a_pyplot_figure():
    assert FuzzyClustering().scatter() is plt.gcf()
    plt.close()


def test_membership_of_a_vector_and_of_separate_inputs(sim):
    diagram = sim.blockdiagram()
    clusters, time = diagram.FUZZYCLUSTERING(), diagram.INTEGRATOR(inputs=diagram.CONSTANT(1.0))
    three = diagram.CONSTANT(3.0)
    separate = diagram.MEMBERSHIP(clusters, nin=2, inputs=(time, three))
    vector = diagram.MEMBERSHIP(clusters, inputs=diagram.MUX(2, inputs=(time, three)))
    t, shares = run(sim, diagram, [separate.u, vector.u], 10)
    expected = clusters.result.predict(np.column_stack([t, 3 + 0 * t]))
    assert shares == pytest.approx(np.tile(expected, 2))


def test_blocks_made_from_files(sim, tmp_path):
    model = FuzzyClusteringBlock(algorithm="dbscan", radius=1.2).run().model
    model.save(tmp_path / "clusters.json")
    inputs = np.random.default_rng(0).uniform(0, 10, (50, 2))
    fit_rules(inputs, inputs @ [2, -1]).save(tmp_path / "rules.json")
    diagram = sim.blockdiagram()
    point = (diagram.INTEGRATOR(inputs=diagram.CONSTANT(1.0)), diagram.CONSTANT(3.0))
    membership = diagram.MEMBERSHIP(str(tmp_path / "clusters.json"), nin=2, inputs=point)
    rules = diagram.FUZZYMODEL(str(tmp_path / "rules.json"), nin=2, inputs=point)
    t, ports = run(sim, diagram, [membership.u, membership.novelty, rules.value], 10)
    points = np.column_stack([t, 3 + 0 * t])
    expected = np.column_stack([model.predict(points), model.novelty(points), 2 * t - 3])
    assert ports == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("timing", ["period", "own clock", "parent's clock"])
@pytest.mark.parametrize("continuous", [False, True])
def test_every_block_works_in_copies_of_nested_subsystems(sim, continuous, timing):
    inner, outer, diagram = (sim.blockdiagram() for _ in range(3))
    signal, line = inner.INPORT(1), np.arange(9.0)
    owner = {"own clock": inner, "parent's clock": diagram}.get(timing)
    ticks = {"period": 0.25} if owner is None else {"clock": owner.clock(0.25)}
    live = inner.LIVECLUSTERING(**ticks, window=4, n_clusters=1, nin=1, inputs=signal)
    membership = inner.MEMBERSHIP(inner.FUZZYCLUSTERING(x_data=[0, 4], n_clusters=2))
    rules = inner.FUZZYMODEL(fit_rules(line, 10 * line))
    inner.connect(live.x, membership, rules)
    inner.OUTPORT(2, inputs=(rules.value, membership.u))
    nested = outer.SUBSYSTEM(inner, inputs=outer.INPORT(1))
    outer.OUTPORT(2, inputs=(nested[0], nested[1]))
    time = diagram.INTEGRATOR(inputs=diagram.CONSTANT(1.0)) if continuous else diagram.TIME()
    first, second = (diagram.SUBSYSTEM(outer, inputs=diagram.GAIN(k, inputs=time)) for k in (1, 2))
    mean = np.mean([0.75, 1, 1.25, 1.5])
    share = (4 - mean) ** 2 / ((4 - mean) ** 2 + mean**2)
    for _ in range(2):
        _, ports = run(sim, diagram, [first[0], second[0], first[1]], 1.6)
        assert ports[-1] == pytest.approx([10 * mean, 20 * mean, share, 1 - share], rel=1e-4)


def test_automatic_choices_are_kept_and_told_unless_quiet(sim, capsys):
    talking = bdsim.BDSim(packages="fuzzy_block", sysargs=False, graphics=False, progress=False)
    for runner in (sim, talking):
        diagram = runner.blockdiagram()
        clusters = diagram.FUZZYCLUSTERING(n_clusters="auto", name="regimes")
        live = diagram.LIVECLUSTERING(window=8, nin=1, inputs=diagram.TIME(), name="live")
        run(runner, diagram, [clusters.x, live.x])
        assert (clusters.chosen["n_clusters"], live.chosen["fuzzifier"]) == (3, 2)
        told = re.findall(r"(\w+): auto chose ", capsys.readouterr().out)
        assert told == ["regimes", "live"] * (runner is talking)


@pytest.mark.parametrize("name", ["period", "window", "fuzzifier"])
def test_a_later_setting_is_refused_and_not_ignored(sim, name):
    with pytest.raises(FuzzyBlockError, match=name):
        setattr(sim.blockdiagram().LIVECLUSTERING(), name, 3)


@pytest.mark.parametrize("options", [{}, {"solver": "Radau"}, {"dt": 0.07}], ids=str)
def test_live_samples_on_its_own_clock_only_and_again_in_a_second_run(sim, options):
    diagram = sim.blockdiagram()
    time = diagram.INTEGRATOR(inputs=diagram.CONSTANT(1.0))
    for period in (0.1, 0.25):
        diagram.ZOH(diagram.clock(period), inputs=time)
    ours = diagram.LIVECLUSTERING(period=0.25, window=4, n_clusters=1, inputs=(time, time * time))
    t, ports = run(sim, diagram, [ours.x, ours.y, ours.ready], 1.6, **options)
    grid = np.arange(3, 7) * 0.25
    assert ports[-1] == pytest.approx([grid.mean(), np.mean(grid**2), 1])
    assert np.array_equal(ports[:, 2], t > 1 + 1e-9)
    assert np.array_equal(run(sim, diagram, [ours.x, ours.y, ours.ready], 1.6, **options)[1], ports)


def test_live_on_a_given_clock_skips_nan_and_equals_the_block(sim):
    diagram, block = sim.blockdiagram(), FuzzyClusteringBlock()
    points = np.insert(block.run().points, 20, np.nan, axis=0)
    source = diagram.FUNCTION(lambda t: points[int(t - 1) % 37], inputs=diagram.TIME())
    clock = diagram.clock(1, offset=0.5)
    ours = diagram.LIVECLUSTERING(clock, window=36, nin=1, dimensions=2, inputs=source)
    _, ports = run(sim, diagram, [ours.x], 38, check=False)
    assert np.isfinite(ports).all()
    assert np.array_equal(ports[-1], block.outputs["x"])


def test_live_needs_one_source_of_time(sim):
    for given in ({}, {"clock": 0.1}, {"clock": sim.blockdiagram().clock(1), "period": 2}):
        with pytest.raises(FuzzyBlockError, match="clock"):
            LiveClustering(**given)


@pytest.mark.filterwarnings("ignore:bdload is evaluating")
@pytest.mark.parametrize("allow_eval", [None, False])
def test_a_diagram_saved_by_bdedit_runs(sim, allow_eval):
    path = Path(__file__).with_name("saved_by_bdedit.bd")
    diagram = bdsim.bdload(sim.blockdiagram(), path, allow_eval=allow_eval)
    watch = [f"{name} Block" for name in ("FuzzyClustering", "Membership", "LiveClustering")]
    centers, shares, live = np.split(run(sim, diagram, watch, 4)[1][-1], [2, 5])
    assert np.array_equal(centers, FuzzyClusteringBlock(n_clusters=2, seed=4).outputs["x"])
    assert shares == pytest.approx(cluster([1, 2, 8, 9, 20, 21]).predict([4])[0])
    assert live == pytest.approx(cluster(np.arange(10, 40) / 10).centers[:, 0], abs=0.01)


@pytest.mark.filterwarnings("ignore:bdload is evaluating")
@pytest.mark.parametrize("allow_eval", [None, False])
def test_a_diagram_saved_by_bdedit_takes_models_files(sim, allow_eval, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, line = cluster([1, 2, 8, 9, 20, 21]).model, np.arange(9.0)
    model.save("regimes.json")
    fit_rules(line, 2 * line).save("rules.json")
    path = Path(__file__).with_name("models_in_bdedit.bd")
    diagram = bdsim.bdload(sim.blockdiagram(), path, allow_eval=allow_eval)
    watch = ["Membership Block[0]", "Membership Block[1]", "FuzzyModel Block"]
    expected = [*model.predict([4])[0], *model.novelty([4]), 8]
    assert run(sim, diagram, watch, 4)[1][-1] == pytest.approx(expected, rel=1e-4)
    assert diagram["FuzzyClustering Block"].chosen == FuzzyClustering().chosen != {}


def test_in_an_editor_a_file_name_replaces_the_example_but_not_typed_points(tmp_path):
    path = tmp_path / "points.txt"
    path.write_text("1 1\n5 6\n")
    settings = {**dict(FuzzyClusteringBlock(n_clusters=2).properties), "file_name": path}
    assert FuzzyClustering(**settings).result.centers[:, 0].tolist() == [1, 5]
    settings.update(x_data="2 3", y_data="0 0")
    assert FuzzyClustering(**settings).result.centers[:, 0].tolist() == [2, 3]
