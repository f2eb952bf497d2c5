"""PathSim: PI gains blended by membership, against the best fixed PI, on a conical tank.

The tank's cross-section grows ninefold between 0.5 and 1.5 m, so no one gain suits all levels.
One search tunes both: the fixed gains on the whole test, and each cluster's on a single step at
its centre.

Run `python examples/gain_scheduling.py`; it saves gain_scheduling.png in the current folder.
"""

import matplotlib.pyplot as plt
import numpy as np
from pathsim import Connection, Simulation
from pathsim.blocks import Constant, DynamicalSystem, Function, Scope, Source
from pathsim.solvers import RK4

from fuzzy_block import cluster
from fuzzy_block.hosts.pathsim import Membership

OUTLET = 0.02  # the outflow is OUTLET · √level, m³/s; the cross-section is level², m²
PUMP_LAG, SENSOR_LAG = 5.0, 2.0  # s
START, STEP, HOLD, STEPS = 0.5, 0.1, 100.0, 10  # the test: a staircase of set points, m and s


def staircase(t):
    return START + STEP * np.minimum(t // HOLD + 1, STEPS)


def tanks(count, start):
    """Tanks under PI control, side by side. In: the set point, each Kp, each Ki. Out: levels."""

    def rates(state, inputs, t):
        level, measured, flow, integral = state.reshape(4, count)
        level = np.maximum(level, 0.1)  # an unstable loop may drain the tank to its flat bottom
        kp, ki = inputs[1:].reshape(2, count)
        error = inputs[0] - measured
        demand = np.maximum(kp * error + integral, 0)
        return np.concatenate(
            [
                (flow - OUTLET * np.sqrt(level)) / level**2,
                (level - measured) / SENSOR_LAG,
                (demand - flow) / PUMP_LAG,
                ki * error * ((demand > 0) | (error > 0)),  # no wind-up while the pump is off
            ]
        )

    at_rest = np.repeat([start, start, OUTLET * start**0.5, OUTLET * start**0.5], count)
    return DynamicalSystem(rates, lambda state, inputs, t: state[count : 2 * count], at_rest)


def simulate(start, set_point, duration, gains, count=1, membership=None):
    """Times and measured levels, with Kp and Ki from the block `gains`."""
    source, plant, scope = Source(set_point), tanks(count, start), Scope()
    plant.inputs.resize(1 + 2 * count)
    blocks = [source, gains, plant, scope]
    wires = [
        Connection(source, plant[0]),
        Connection(gains[: 2 * count], plant[1 : 1 + 2 * count]),
        Connection(plant[:count], scope[:count]),
    ]
    if membership:
        blocks.append(membership)
        wires.append(Connection(plant, membership))
        wires.append(Connection(membership["u"], gains[: membership.model.n_clusters]))
    Simulation(blocks, wires, dt=1.0, Solver=RK4, log=False).run(duration)
    return scope.read()


def logged_levels():
    """An hour's work on three products, each with its own level, and a noisy gauge."""
    plan = [0.5, 1.0, 1.5, 1.0, 1.5, 0.5]
    _, (levels,) = simulate(
        plan[0],
        lambda t: plan[int(t // 600) % 6] + 0.05 * np.sin(t / 35),
        3600,
        Constant([0.04, 0.0006]),
    )
    return levels + np.random.default_rng(0).normal(0, 0.01, len(levels))


def absolute_error(set_point, time, levels):
    return np.trapezoid(np.abs(set_point(time) - levels), time)


def tuned(start, set_point, duration):
    """Kp and Ki of the one among 900 controllers that follows `set_point` with least error."""
    kp, ki = np.meshgrid(np.geomspace(0.02, 1, 30), np.geomspace(3e-4, 1e-2, 30))
    gains = np.array([kp.ravel(), ki.ravel()])
    time, levels = simulate(start, set_point, duration, Constant(gains.ravel()), kp.size)
    return gains[:, absolute_error(set_point, time, levels).argmin()]


def tuned_at(level):
    return tuned(level - STEP / 2, lambda t: level + STEP / 2, HOLD)


def draw(log, clusters, time, responses):
    figure, axes = plt.subplot_mosaic("ab;cc", figsize=(10, 7), layout="constrained")
    levels = np.linspace(log.min(), log.max(), 300)
    memberships = clusters.predict(levels[:, None])
    heights, edges = np.histogram(log, 60)
    axes["a"].stairs(heights / heights.max(), edges, fill=True, color="0.88")
    axes["a"].set_prop_cycle(color=["#009e73", "#e69f00", "#cc79a7"])
    axes["a"].plot(levels, memberships, linewidth=2)
    axes["a"].set(xlabel="Level, m", ylabel="Membership")
    axes["a"].set_title("Logged levels (grey) and their three clusters", loc="left")

    axes["c"].plot(time, staircase(time), color="0.6", linewidth=1, label="Set point")
    for (name, (response, kp)), colour in zip(
        responses.items(), ["#d55e00", "#0072b2"], strict=True
    ):
        axes["b"].plot(
            levels, np.broadcast_to(kp(memberships), levels.shape), colour, linewidth=2, label=name
        )
        axes["c"].plot(time, response, colour, label=summary(name, time, response))
    axes["b"].set(xlabel="Level, m", ylabel="Kp, m²/s", ylim=0)
    axes["b"].set_title("Proportional gain", loc="left")
    axes["c"].set(xlabel="Time, s", ylabel="Level, m", xlim=(0, time[-1]))
    axes["c"].set_title("Filling the tank step by step", loc="left")
    for name, panel in axes.items():
        panel.spines[["top", "right"]].set_visible(False)
        if name != "a":
            panel.legend(frameon=False, loc="upper left")
    return figure


def summary(name, time, levels):
    error, peak = absolute_error(staircase, time, levels), np.max(levels - staircase(time)) / STEP
    return f"{name}: integral absolute error {error:.1f} m·s, largest overshoot {peak:.0%}"


def main():
    log = logged_levels()
    clusters = cluster(log, n_clusters=3)
    table = np.column_stack([tuned_at(centre) for centre in clusters.centers[:, 0]])
    blend = Function(lambda *memberships: table @ memberships)
    time, (blended,) = simulate(
        START, staircase, STEPS * HOLD, blend, membership=Membership(clusters)
    )
    fixed_gains = tuned(START, staircase, STEPS * HOLD)
    _, (fixed,) = simulate(START, staircase, STEPS * HOLD, Constant(fixed_gains))

    for centre, (kp, ki) in zip(clusters.centers[:, 0], table.T, strict=True):
        print(f"Cluster at {centre:.2f} m: Kp = {kp:.3f}, Ki = {ki:.4f}")
    print("Best fixed gains: Kp = {:.3f}, Ki = {:.4f}".format(*fixed_gains))
    responses = {
        "Best fixed PI": (fixed, lambda memberships: fixed_gains[0]),
        "Blended PI": (blended, lambda memberships: memberships @ table[0]),
    }
    for name, (levels, _) in responses.items():
        print(summary(name, time, levels))
    draw(log, clusters, time, responses).savefig("gain_scheduling.png", dpi=130)


if __name__ == "__main__":
    main()
    plt.show()
