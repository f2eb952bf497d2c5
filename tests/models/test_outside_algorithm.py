import subprocess
import sys
from pathlib import Path

import pytest

from fuzzy_block import Algorithm, FuzzyBlockError, load_model, register_algorithm


def test_an_algorithm_from_outside_is_run_saved_applied_and_drawn(tmp_path):
    program = Path(__file__).with_name("outside_algorithm.py")
    done = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert "Equal slices" in (tmp_path / "slices.svg").read_text("utf-8")
    with pytest.raises(FuzzyBlockError, match="“slices” is not known"):
        load_model(tmp_path / "slices.json")


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="fcm"):
        register_algorithm("fcm", Algorithm("Mine", print))
