"""PathSim: log a steam heater, fit rules to the log, and use them as feed-forward.

The rules learn the valve's opening from the water's flow, inlet and outlet temperatures. Given the
set point in place of the outlet, they move the valve before a change of load shows in the outlet.
Beside them run feedback alone, and a straight line fitted to the same log. Each of the three loops
gets the best of 400 pairs of PI gains for the same test.

Run `python examples/feed_forward.py`; it saves heater.csv, heater.json and feed_forward.png in the
current folder.
"""

import matplotlib.pyplot as plt
import numpy as np
from pathsim import Connection, Simulation
from pathsim.blocks import Constant, DynamicalFunction, DynamicalSystem, Scope
from pathsim.solvers import RK4

from fuzzy_block import fit_rules, load_points
from fuzzy_block.hosts.pathsim import FuzzyModel

WATER, STEAM = 60.0, 400.0  # kg in the heater; K·kg/s that the open valve gives
RANGEABILITY = 30.0  # of the equal-percentage valve
VALVE_LAG, PIPE_LAG, SENSOR_LAG = 1.5, 8.0, 8.0  # s
SET_POINT, HOLD = 70.0, 200.0  # °C, s
LOADS = [(2.5, 15), (4, 15), (4, 28), (1.5, 28), (1.5, 12), (3, 20)]  # the test: kg/s, °C


def test_day(t):
    """Flow, inlet temperature and set point."""
    return np.array([*LOADS[min(int(t // HOLD), len(LOADS) - 1)], SET_POINT])


def working_day(t):
    """The same signals as they wander in ordinary work."""
    return [2.8, 20, 70] + [1.6, 10, 6] * np.sin(t / np.array([170, 410, 650]))


def heaters(kp, ki, start, forward):
    """Heaters under PI control, one for each pair of gains, at rest at `start`.

    In: flow, inlet temperature, set point, feed-forward. Out: outlet temperatures, openings.
    """

    def rates(state, inputs, t):
        outlet, measured, opening, piped, integral = state.reshape(5, -1)
        flow, inlet, set_point, forward = inputs
        error = set_point - measured
        heat = STEAM * RANGEABILITY ** (opening / 100 - 1)
        demand = forward + kp * error + integral
        return np.concatenate(
            [
                (flow * (inlet - outlet) + heat) / WATER,
                (piped - measured) / SENSOR_LAG,
                (demand.clip(0, 100) - opening) / VALVE_LAG,
                (outlet - piped) / PIPE_LAG,
                ki * error * (((demand > 0) | (error > 0)) & ((demand < 100) | (error < 0))),
            ]
        )

    flow, inlet, outlet = start
    opening = 100 + 100 * np.log(flow * (outlet - inlet) / STEAM) / np.log(RANGEABILITY)
    at_rest = np.repeat([outlet, outlet, opening, outlet, opening - forward], kp.size)
    return DynamicalSystem(rates, lambda state, inputs, t: state[kp.size : 3 * kp.size], at_rest)


def simulate(day, duration, gains, rules=None):
    """Times, then the measured outlet temperatures and the valve's openings of each heater."""
    kp, ki = np.reshape(gains, (2, -1))
    source, scope = DynamicalFunction(lambda inputs, t: day(t)), Scope()
    forward = FuzzyModel(rules) if rules else Constant(0)
    plant = heaters(kp, ki, day(0), forward.model.evaluate(day(0))[0] if rules else 0)
    wires = [
        Connection(source[:3], plant[:3], *([forward[:3]] if rules else [])),
        Connection(forward, plant[3]),
        Connection(plant[: 2 * kp.size], scope[: 2 * kp.size]),
    ]
    Simulation([source, forward, plant, scope], wires, dt=2.0, Solver=RK4, log=False).run(duration)
    time, outputs = scope.read()
    return time, *np.split(outputs, 2)


def write_log(path):
    """Two hours under feedback alone, through noisy gauges."""
    time, (outlet,), (opening,) = simulate(working_day, 7200, [1.0, 0.03])
    flow, inlet, _ = np.transpose([working_day(t) for t in time])
    signals = np.column_stack([time, flow, inlet, outlet, opening])
    signals += np.random.default_rng(0).normal(0, [0, 0.02, 0.1, 0.1, 0.2], signals.shape)
    np.savetxt(path, signals, "%.3f", ",", header="time,flow,inlet,outlet,valve", comments="")


def absolute_error(time, outlet):
    return np.trapezoid(abs(outlet - SET_POINT), time)


def best_loop(rules=None):
    """The gains that pass the test with the least error, its times, and the outlet temperature."""
    gains = np.reshape(np.meshgrid(np.geomspace(0.05, 5, 20), np.geomspace(1e-3, 0.2, 20)), (2, -1))
    time, outlets, _ = simulate(test_day, HOLD * len(LOADS), gains, rules)
    best = absolute_error(time, outlets).argmin()
    return gains[:, best], time, outlets[best]


def summary(name, time, outlet):
    error, peak = absolute_error(time, outlet), abs(outlet - SET_POINT).max()
    return f"{name}: ∫|error| = {error:.0f} K·s, peak {peak:.1f} K"


def draw(log, models, time, responses):
    figure, axes = plt.subplot_mosaic("ab;cc", figsize=(10, 7), layout="constrained")
    colours = dict(zip(responses, ["#d55e00", "#009e73", "#0072b2"], strict=True))
    valve = log.values[:, -1]
    for name, model in models.items():
        misses = model.evaluate(log) - valve
        axes["a"].plot(valve, misses, ".", color=colours[name], markersize=1.5, alpha=0.6)
    axes["a"].set(xlabel="Logged opening, %", ylabel="Modelled − logged, %")
    axes["a"].set_title("Misses of the line (green) and the rules (blue)", loc="left")

    flow, inlet, _ = np.transpose([test_day(t) for t in time])
    axes["b"].plot(time, inlet, color="0.6", label="Inlet, °C")
    axes["b"].plot(time, 10 * flow, color="0.15", label="Flow, 0.1 kg/s")
    axes["b"].set(xlabel="Time, s", xlim=(0, time[-1]), ylim=(0, 50))
    axes["b"].set_title("The test: sudden changes of load", loc="left")
    axes["b"].legend(frameon=False, loc="upper right", ncols=2)

    axes["c"].axhline(SET_POINT, color="0.6", linewidth=1)
    for name, outlet in responses.items():
        axes["c"].plot(time, outlet, colours[name], label=summary(name, time, outlet))
    axes["c"].set(xlabel="Time, s", ylabel="Outlet, °C", xlim=(0, time[-1]))
    axes["c"].set_title("Holding 70 °C", loc="left")
    axes["c"].legend(frameon=False, loc="upper left")
    for panel in axes.values():
        panel.spines[["top", "right"]].set_visible(False)
    return figure


def main():
    write_log("heater.csv")
    log = load_points("heater.csv", columns="flow, inlet, outlet, valve")
    # A wide range gives few rules, each readable by itself; auto trades that for a closer fit.
    rules = fit_rules(log, "valve", influence_range="100%")
    print(rules)
    rules.save("heater.json")

    models = {"PI and a straight line": fit_rules(log, "valve", max_rules=1), "PI and rules": rules}
    responses = {}
    for name, model in {"PI alone": None, **models}.items():
        (kp, ki), time, responses[name] = best_loop(model)
        print(f"{summary(name, time, responses[name])} (Kp = {kp:.3f}, Ki = {ki:.4f})")
    draw(log, models, time, responses).savefig("feed_forward.png", dpi=130)


if __name__ == "__main__":
    main()
    plt.show()
