import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")


@pytest.fixture
def output_of(tmp_path, monkeypatch, capsys):
    def run(name):
        monkeypatch.chdir(tmp_path)
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"), None, "__main__")
        plt.close("all")
        assert plt.imread(tmp_path / f"{name}.png").std() > 0.05
        return capsys.readouterr().out

    return run


def numbers(pattern, text):
    return np.array(re.findall(pattern, text), float)


def test_blended_gains_beat_the_best_fixed_ones(output_of):
    text = output_of("gain_scheduling")
    assert numbers(r"Cluster at (\S+)", text) == pytest.approx([0.5, 1, 1.5], abs=0.03)
    fixed, blended = numbers(r"error (\S+) m·s, largest overshoot (\d+)%", text)
    assert (blended < fixed).all()
    # An optimum on the edge of the searched gains would not be a fair one.
    kp, ki = numbers(r"Kp = (\S+), Ki = (\S+)", text).T
    assert 0.03 < kp.min() <= kp.max() < 0.8
    assert 4e-4 < ki.min() <= ki.max() < 8e-3


def test_rules_as_feed_forward_beat_feedback_alone_and_a_straight_line(output_of):
    loops = numbers(
        r"= (\d+) K·s, peak (\S+) K \(Kp = (\S+), Ki = (\S+)\)", output_of("feed_forward")
    )
    alone, line, rules = loops[:, :2]
    assert (rules < alone / 4).all()
    assert (rules < line).all()
    # No loop's best gains are on the edge of those searched.
    assert (loops[:, 2:] > [0.06, 1.3e-3]).all()
    assert (loops[:, 2:] < [4, 0.16]).all()


def test_live_centres_end_on_the_true_regimes(output_of):
    rows = numbers(r": (\S+) m3/h, (\S+) bar \(true: (\S+), (\S+)\)", output_of("drifting_regimes"))
    assert len(rows) == 3
    assert rows[:, :2] == pytest.approx(rows[:, 2:], rel=0.05)
