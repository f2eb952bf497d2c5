import re
import shutil
import subprocess

import numpy as np
import pytest
from exporting import fitted, log
from numpy.testing import assert_allclose

from fuzzy_block import fit_rules

SCRIPT = """
try, pkg load fuzzy-logic-toolkit; catch, exit(77); end
for number = 0:2
    fis = readfis(sprintf('%d.fis', number));
    printf('%.17g ', evalfis(load('points.txt'), fis));
    printf('\\n%s\\n', strjoin({fis.input.name}, '|'));
end
"""
NAMES = ["Ток,_А", 'p_*/_"2"_/*_<b>&', "it’s_??/", "Ток_А"]


def test_octave_evaluates_it(tmp_path):
    if not (octave := shutil.which("octave-cli") or shutil.which("octave")):
        pytest.skip("Octave is not installed")
    chiu = fit_rules(log(), 5, influence_range="50%", ridge=0)
    models = [fitted("rules"), fitted("one rule"), chiu]
    low, high = chiu.low[:-1], chiu.high[:-1]
    corners = np.array([low, high]) + np.outer([-0.24, 0.24], high - low)
    points = np.vstack([log(1, 6).to_numpy()[:, :4], models[0].centers, corners])
    np.savetxt(tmp_path / "points.txt", points, "%.17g")
    for number, model in enumerate(models):
        model.export(tmp_path / f"{number}.fis")
    (tmp_path / "trial.m").write_text(SCRIPT)
    done = subprocess.run([octave, "-fqH", "trial.m"], cwd=tmp_path, capture_output=True)
    if done.returncode == 77:
        pytest.skip("Octave's fuzzy-logic-toolkit is not installed")
    lines = done.stdout.decode().splitlines()
    assert len(lines) == 6, done.stderr
    assert_allclose(np.loadtxt(lines[::2]), [model.evaluate(points) for model in models], rtol=1e-9)
    assert lines[1].split("|") == NAMES


def test_names_stay_text_and_distinct(tmp_path):
    frame = log().set_axis(["a b", "a_b", "x');exit;('", "two\nlines", "A b"], axis=1)
    fit_rules(frame, 5, max_rules=1).export(tmp_path / "pump.fis")
    names = re.findall(r"(?m)^Name='([^'\s]+)'$", (tmp_path / "pump.fis").read_text("utf-8"))
    assert names == ["pump", "a_b", "a_b_2", "x’);exit;(’", "two_lines", "A_b_3"]
