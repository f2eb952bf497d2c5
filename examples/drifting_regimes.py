"""bdsim: follow a pump's three operating regimes while one wears and another is changed.

Run `python examples/drifting_regimes.py`; it saves drifting_regimes.png in the current folder.
"""

import bdsim
import matplotlib.pyplot as plt
import numpy as np

DURATION, PERIOD, WINDOW = 600.0, 0.5, 180  # s, s, samples
DWELL, JUMP = 10.0, 300.0  # the pump changes regime every DWELL s; one regime moves at JUMP s
COLOURS = ["#0072b2", "#e69f00", "#009e73"]


def regimes(t):
    """The true flow (m³/h) and pressure (bar) of each regime."""
    wear = t / DURATION
    moved = (20, 2.0) if t < JUMP else (85, 6.5)
    return np.array([moved, (45, 5.0), (70 - 8 * wear, 3.8 - 1.6 * wear)])


def simulate():
    """Times, measurements, the centres (time x port x coordinate) and `ready`."""
    noise = np.random.default_rng(0).normal(0, (2.0, 0.15), (round(DURATION / PERIOD) + 1, 2))

    def measure(t):
        return regimes(t)[int(t // DWELL) % 3] + noise[round(t / PERIOD)]

    sim = bdsim.BDSim(
        packages="fuzzy_block", toolboxes=False, sysargs=False, quiet=True, graphics=False
    )
    diagram = sim.blockdiagram()
    pump = diagram.FUNCTION(measure, inputs=diagram.TIME())
    live = diagram.LIVECLUSTERING(period=PERIOD, window=WINDOW, nin=1, dimensions=2, n_clusters=3)
    diagram.connect(pump, live)
    diagram.connect(live[0:3], diagram.NULL(3)[0:3])
    diagram.compile()
    out = sim.run(diagram, DURATION, watch=[pump, live.x, live.y, live.ready])
    measured, x, y, ready = np.split(out.y, [2, 5, 8], axis=1)
    return out.t, measured, np.stack([x, y], axis=2), ready[:, 0] == 1


def draw(time, measured, centres, ready):
    figure, axes = plt.subplots(2, sharex=True, figsize=(10, 7), layout="constrained")
    truth = np.array([regimes(t) for t in time])
    for k, (panel, name) in enumerate(zip(axes, ["Flow, m³/h", "Pressure, bar"], strict=True)):
        panel.plot(time, measured[:, k], ".", color="0.75", markersize=3, label="Samples")
        true_lines = panel.plot(time, truth[:, :, k], "--", color="0.25", linewidth=0.8)
        true_lines[0].set_label("True regimes")
        for port, colour in enumerate(COLOURS):
            panel.plot(
                time[ready],
                centres[ready, port, k],
                colour,
                linewidth=2,
                label=f"Centre {port + 1}",
            )
        for start, text in [(0, "The window fills"), (JUMP, "Old and new samples mix")]:
            panel.axvspan(start, start + WINDOW * PERIOD, color="0.95", zorder=0)
            if k == 0:
                place = (start + WINDOW * PERIOD / 2, 1.01)
                panel.text(
                    *place,
                    text,
                    ha="center",
                    va="bottom",
                    color="0.35",
                    transform=panel.get_xaxis_transform(),
                )
        panel.set(ylabel=name, xlim=(0, DURATION))
        panel.spines[["top", "right"]].set_visible(False)
    axes[1].set_xlabel("Time, s")
    figure.suptitle("Live clustering: regime 1 jumps, regime 2 stays, regime 3 drifts")
    figure.legend(
        *axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=5,
        frameon=False,
        markerscale=3,
    )
    return figure


def main():
    time, measured, centres, ready = simulate()
    print(f"Ready after {time[ready][0]:g} s. At the end:")
    for port, (found, true) in enumerate(zip(centres[-1], regimes(DURATION), strict=True), 1):
        print(
            "Centre {}: {:.1f} m3/h, {:.2f} bar (true: {:.1f}, {:.2f})".format(port, *found, *true)
        )
    draw(time, measured, centres, ready).savefig("drifting_regimes.png", dpi=130)


if __name__ == "__main__":
    main()
    plt.show()
