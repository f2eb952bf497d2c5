"""One sample through the exported C, beside the Python model and scikit-fuzzy. It needs `cc`."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import skfuzzy

from benchmarks.measure import Row, best_time
from benchmarks.rules import friedman
from benchmarks.samples import blobs
from fuzzy_block import ClusterModel, Model, cluster, fit_rules
from fuzzy_block.common.arrays import Floats

# In a file of its own, so that the compiler cannot merge the calls.
_LOOP = """
#include "model.h"
void each(const double *in, double *out, int count) {
    for (int i = 0; i < count; i++) model_evaluate(in + i * MODEL_INPUTS, out + i * MODEL_OUTPUTS);
}
"""


def in_c(model: Model, points: Floats, expected: Floats) -> tuple[float, bool]:
    """Seconds per sample, and whether the answers agree."""
    points, found = np.ascontiguousarray(points), np.empty(expected.shape)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        model.export(folder / "model.c")
        (folder / "loop.c").write_text(_LOOP)
        build = ["cc", "-O2", "-shared", "-fPIC", "model.c", "loop.c", "-o", "model.so", "-lm"]
        subprocess.run(build, cwd=folder, check=True)
        each = ctypes.CDLL(folder / "model.so").each
        time = best_time(lambda: each(points.ctypes, found.ctypes, len(points)), 5)[0]
    return time / len(points), np.allclose(found, expected, rtol=1e-8, atol=1e-9)


def in_python(step: Callable[[Floats], object], points: Floats) -> float:
    return best_time(lambda: [step(point) for point in points[:1000]])[0] / 1000


def _step(model: ClusterModel, point: Floats) -> object:
    return model.partition.assign_point(point), model.envelope.novelty_at(point)


def _peer_step(centers: Floats, point: Floats) -> object:
    return skfuzzy.cmeans_predict(point[:, None], centers, 2, error=1e-5, maxiter=1)


def rows() -> Iterator[Row]:
    points = blobs(20_000, clusters=4, dimensions=3)
    for algorithm in ("fcm", "gustafson_kessel", "gath_geva", "subtractive"):
        count = {} if algorithm == "subtractive" else {"n_clusters": 4}
        model = cluster(points, algorithm=algorithm, **count).model
        time, agrees = in_c(model, points, np.c_[model.predict(points), model.novelty(points)])
        work = f"C, one sample: {algorithm}, {model.n_clusters} clusters x 3, with novelty"
        yield Row(work, time, "our Python", in_python(partial(_step, model), points), agrees=agrees)
        if algorithm == "fcm":
            theirs = in_python(partial(_peer_step, model.centers), points)
            yield Row(work, time, "scikit-fuzzy, no novelty", theirs, 100)
    points, target = friedman(10_000)
    rules = fit_rules(points, target)
    time, agrees = in_c(rules, points, rules.evaluate(points)[:, None])
    work = f"C, one sample: {rules.n_rules} rules x 5"
    yield Row(work, time, "our Python", in_python(rules.value, points), agrees=agrees)
