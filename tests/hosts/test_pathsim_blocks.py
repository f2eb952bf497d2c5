import xml.etree.ElementTree as ET

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pathsim import Connection, Interface, Simulation, Subsystem
from pathsim.blocks import ODE, Constant, DynamicalFunction, Integrator, Scope, Source
from pathsim.solvers import ESDIRK43, RK4, RKDP54
from pathsim.utils.logger import LoggerManager

from fuzzy_block import FuzzyBlockError, FuzzyClusteringBlock, cluster, fit_rules
from fuzzy_block.hosts.pathsim import FuzzyClustering, FuzzyModel, LiveClustering, Membership
from fuzzy_block.properties import Properties


def recorded(blocks, wires, port, width, duration=1.0, **options):
    scope = Scope()
    wires = [*wires, Connection(port, scope[:width])]
    simulation = Simulation([*blocks, scope], wires, log=False, **{"dt": 0.1, **options})
    simulation.run(duration)
    return simulation, scope


def defaults(block):
    return {name: entry["default"] for name, entry in block.info()["parameters"].items()}


@pytest.mark.parametrize(
    "properties",
    [
        {},
        {"n_clusters": 1},
        {"n_clusters": "auto", "max_clusters": 4},
        {"algorithm": "subtractive"},
    ],
    ids=str,
)
def test_ports_and_parameters_equal_the_blocks(properties):
    ours, block = FuzzyClustering(**properties), FuzzyClusteringBlock(**properties)
    expected = np.concatenate([block.outputs["y"], block.outputs["x"]])
    simulation, scope = recorded([ours], [], ours["y", "x"], len(expected))
    assert (expected == scope.read()[1].T).all()
    simulation.run(1, reset=True)
    assert (expected == scope.read()[1].T).all()
    assert block.parameters.get("J") == ours.J
    assert np.array_equal(ours.U, block.parameters.get("U"))


def test_clusters_once(tmp_path):
    path = tmp_path / "points.txt"
    path.write_text("1 1\n5 6\n")
    ours = FuzzyClustering(file_name=path, n_clusters=2)
    path.unlink()
    assert recorded([ours], [], ours["x"], 2)[1].read()[1][:, -1].tolist() == [1, 5]


def test_the_simulation_plots_the_scatter():
    Simulation([FuzzyClustering()], log=False).plot()
    assert plt.gcf().axes[0].get_xlabel() == "x"
    plt.close()


def test_notes_become_warnings():
    with pytest.warns(UserWarning, match="max_iterations"):
        FuzzyClustering(init="random", max_iterations=1)


def test_all_noise_is_refused():
    with pytest.raises(FuzzyBlockError, match="noise"):
        FuzzyClustering(algorithm="dbscan", radius=1e-6)


@pytest.mark.parametrize("block", [FuzzyClustering, Membership, LiveClustering])
def test_an_editor_finds_an_icon_and_defaults_that_work(block):
    assert ET.fromstring(block.info()["icon"]).get("viewBox") == "0 0 96 64"
    assert defaults(block)["fuzzifier"] == "auto"
    assert block(**defaults(block)).shape == block().shape
    assert block(**defaults(block)).chosen == block().chosen


def test_an_editor_finds_every_property():
    assert defaults(FuzzyClustering) == {"clusters": None, **dict(Properties())}


def test_membership_of_a_moving_point():
    clusters, source = FuzzyClustering(), DynamicalFunction(lambda u, t: np.array([10 * t, 3.0]))
    ours = Membership(clusters)
    _, scope = recorded([source, ours], [Connection(source[:2], ours[:2])], ours["u", "novelty"], 4)
    time, outputs = scope.read()
    points = np.column_stack([10 * time, 3 + 0 * time])
    assert pytest.approx(clusters.result.predict(points)) == outputs[:3].T
    assert pytest.approx(clusters.model.novelty(points)) == outputs[3]


def test_blocks_made_from_a_models_file(tmp_path):
    model = FuzzyClusteringBlock(algorithm="gath_geva").run().model
    model.save(tmp_path / "model.json")
    clusters, ours = FuzzyClustering(tmp_path / "model.json"), Membership(tmp_path / "model.json")
    wires = [Connection(clusters[1], ours[0]), Connection(clusters[4], ours[1])]
    _, scope = recorded([clusters, ours], wires, ours["u"], 3)
    assert scope.read()[1][:, -1] == pytest.approx(model.predict(model.centers[1])[0])
    assert (ours.U, ours.J, ours.result, ours.chosen) == (None, None, None, {})
    assert clusters.plot() is None
    with pytest.raises(FuzzyBlockError, match="no points"):
        clusters.scatter()


def rules(gain=1):
    pressure = np.linspace(101_300, 101_400, 200)
    return fit_rules(pressure, gain * np.tanh((pressure - 101_350) / 20), max_rules=5)


def test_rules_in_a_simulation_and_replaced_by_others(tmp_path):
    rules().save(tmp_path / "rules.json")
    source, ours = Source(lambda t: 101_300 + 40 * t), FuzzyModel(tmp_path / "rules.json")
    simulation, scope = recorded([source, ours], [Connection(source, ours)], ours["value"], 1)
    time, (values,) = scope.read()
    assert values == pytest.approx(np.tanh(2 * time - 2.5), abs=0.02)
    assert ours.chosen == ours.model.chosen != {}
    ours.model = rules(gain=3)
    simulation.run(1, reset=True)
    assert scope.read()[1][0] == pytest.approx(3 * values, abs=0.02)


def test_nan_does_not_reach_an_integrator_behind_membership():
    source = Source(lambda t: np.nan if 0.3 < t < 0.6 else 1.0)
    ours, total = Membership(x_data=[1, 5], n_clusters=2), Integrator(np.zeros(2))
    wires = [Connection(source, ours), Connection(ours["u"], total[:2])]
    _, scope = recorded([source, ours, total], wires, total[:2], 2, Solver=RKDP54, dt_max=0.1)
    assert scope.read()[1][:, -1] == pytest.approx([0.85, 0.15], abs=0.01)


def test_membership_can_be_linearised():
    ours = Membership(x_data=[0, 2], n_clusters=2)
    ours.inputs[0] = 1.0
    assert ours.to_statespace(0)[3][:2, 0] == pytest.approx([-1, 1], rel=1e-4)


@pytest.mark.parametrize(
    "make", [lambda: Membership(x_data=np.linspace(101_300, 101_400)), lambda: FuzzyModel(rules())]
)
def test_the_linearisation_far_from_the_origin_equals_finite_differences(make):
    ours = make()

    def at(pressure):
        ours.inputs[0] = pressure
        ours.update(0)
        return ours.outputs.to_array()

    slopes, middle = (at(101_335.001) - at(101_334.999)) / 0.002, at(101_335)
    assert ours.linearize(0)[3][:, 0] == pytest.approx(slopes, rel=1e-6)
    assert at(101_435) == pytest.approx(middle + 100 * slopes, rel=1e-6)


def test_a_setting_can_be_changed_unless_the_ports_would():
    ours = Membership(n_clusters=2)
    ours.fuzzifier = 3
    for name, value in [("n_clusters", 4), ("fuzzifier", 0)]:
        with pytest.raises(FuzzyBlockError, match=name):
            setattr(ours, name, value)
    assert (ours.n_clusters, ours.fuzzifier, ours.seed) == (2, 3, 0)
    source = Constant(4)
    _, scope = recorded([source, ours], [Connection(source, ours[0], ours[1])], ours["u"], 2)
    expected = FuzzyClusteringBlock(n_clusters=2, fuzzifier=3).run().predict([4, 4])
    assert scope.read()[1][:, -1] == pytest.approx(expected[0])
    ours.clusters = cluster([[0, 0], [4, 4]], n_clusters=2).model
    ours.update(0)
    assert ours.outputs["u"] == pytest.approx([0, 1])


def test_automatic_choices_are_kept_and_logged(capsys):
    source, live = Source(np.sin), LiveClustering(window=8, dimensions=1, n_clusters=2)
    clusters = FuzzyClustering(n_clusters="auto")
    LoggerManager().configure(format="%(message)s")
    recorded([source, live, clusters], [Connection(source, live)], live["x"], 2)
    LoggerManager().configure(enabled=False)
    assert (clusters.chosen["n_clusters"], live.chosen["fuzzifier"]) == (3, 2)
    first, second = (line for line in capsys.readouterr().out.splitlines() if "auto" in line)
    assert first.startswith("FuzzyClustering: auto chose ")
    assert "n_clusters = 3" in first
    assert second.startswith("LiveClustering: auto chose ")


@pytest.mark.parametrize("block", [Membership, LiveClustering])
def test_a_forgotten_input_is_not_taken_for_zero(block):
    source, ours = Constant(1), block()
    with pytest.raises(FuzzyBlockError, match="2, not 1"):
        recorded([source, ours], [Connection(source, ours)], ours[0], 1)


@pytest.mark.parametrize(
    "options",
    [
        {"Solver": RK4, "dt": 0.01},
        {"Solver": RKDP54, "dt": 2.0, "tolerance_lte_rel": 1e-8},
        {"Solver": ESDIRK43, "dt": 2.0},
    ],
    ids=lambda options: options["Solver"].__name__,
)
def test_live_samples_on_the_grid_under_any_solver_and_after_a_reset(options):
    circle = ODE(lambda x, u, t: 2 * np.array([-x[1], x[0]]), np.array([1.0, 0.0]))
    ours = LiveClustering(period=0.25, window=7, n_clusters=1)
    wires = [Connection(circle[:2], ours[:2])]
    simulation, scope = recorded([circle, ours], wires, ours["x", "y", "ready"], 3, 2.1, **options)
    time, (x, y, ready) = first = scope.read()
    grid = np.arange(2, 9) * 0.25
    assert (x[-1], y[-1]) == pytest.approx(
        (np.cos(2 * grid).mean(), np.sin(2 * grid).mean()), abs=1e-3
    )
    assert np.array_equal(ready, time > 1.5 - 1e-9)
    simulation.run(2.1, reset=True)
    assert np.array_equal(scope.read()[1], first[1])


def live_on_time(window=3):
    source, ours = (
        Source(lambda t: t),
        LiveClustering(period=1, window=window, dimensions=1, n_clusters=1),
    )
    blocks, wires = [source, ours, Integrator()], [Connection(source, ours)]
    return ours, Simulation(blocks, wires, Solver=RKDP54, dt=0.3, log=False)


def test_live_starts_late_and_continues_without_repeating_a_sample():
    ours, simulation = live_on_time()
    simulation.reset(time=100.0)
    simulation.run(1)
    assert not ours.outputs["ready"]
    simulation.run(1)
    assert ours.outputs["x"] == pytest.approx([101])
    assert not len(ours.events[0])


@pytest.mark.parametrize(("period", "samples"), [(2, [3, 4, 6]), (0.5, [5.5, 6, 6.5])])
def test_a_new_period_takes_effect_and_keeps_the_window(period, samples):
    ours, simulation = live_on_time()
    simulation.run(3.2)
    ours.period = period
    assert ours.outputs["ready"]
    simulation.run(6.7 - simulation.time)
    assert ours.outputs["x"] == pytest.approx([np.mean(samples)])


def test_a_new_window_fills_again():
    ours, simulation = live_on_time()
    simulation.run(3.2)
    ours.set(window=2, period=2)
    assert not ours.outputs["ready"]
    simulation.run(3.5)
    assert ours.outputs["x"] == pytest.approx([5])


def test_live_goes_on_from_a_checkpoint(tmp_path):
    ours, simulation = live_on_time()
    simulation.run(4)
    simulation.save_checkpoint(str(tmp_path / "saved"))
    simulation.run(10)
    simulation.load_checkpoint(str(tmp_path / "saved"))
    assert ours.outputs["ready"]
    assert ours.outputs["x"] == pytest.approx([3])
    simulation.run(1)
    assert ours.outputs["x"] == pytest.approx([4])


def test_live_inside_a_subsystem_equals_the_block():
    points = FuzzyClusteringBlock().run().points
    source = DynamicalFunction(lambda u, t: points[round(t) % 36])
    inside, ours = Interface(), LiveClustering(period=1, window=36)
    wires = [Connection(inside[:2], ours[:2]), Connection(ours["x"], inside[:3])]
    subsystem = Subsystem([inside, ours], wires)
    wires = [Connection(source[:2], subsystem[:2])]
    _, scope = recorded([source, subsystem], wires, subsystem[:3], 3, 40, dt=0.25)
    assert scope.read()[1][:, -1] == pytest.approx(cluster(points).centers[:, 0], abs=1e-3)


@pytest.mark.parametrize("period", [0, -1, np.inf, np.nan, "soon"])
def test_a_bad_period_is_refused(period):
    with pytest.raises(FuzzyBlockError, match="period"):
        LiveClustering(period=period)
    with pytest.raises(FuzzyBlockError, match="period"):
        LiveClustering().period = period
