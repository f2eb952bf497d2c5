"""Fuzzy rules beside pyFUME, on Friedman's first function.

pyFUME pins an old NumPy, so install it with `pip install --no-deps pyfume simpful fst-pso miniful`.
"""

import contextlib
import io
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1

from benchmarks.measure import Row, best_time
from fuzzy_block import fit_rules
from fuzzy_block.common.arrays import Floats


def friedman(count: int, seed: int = 0) -> tuple[Floats, Floats]:
    return make_friedman1(count, n_features=5, noise=1, random_state=seed)


def pyfume(x: Floats, y: Floats, count: int) -> Callable[[Floats], Floats]:
    frame = pd.DataFrame(np.c_[x, y], columns=[*"abcde", "y"])
    # It writes its model as code, which needs NumPy 1's repr; and by default it drops so many
    # membership functions on these data that the code fails. It also saves its data where it runs.
    with (
        np.printoptions(legacy="1.25"),
        contextlib.redirect_stdout(io.StringIO()),
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
    ):
        return (
            import_module("pyfume")
            .pyFUME(
                dataframe=frame,
                nr_clus=count,
                normalize=True,
                global_fit=True,
                setnes_threshold=1.0,
                percentage_training=0.999,
                save_simpful_code=False,
            )
            .predict_label
        )


def rows() -> Iterator[Row]:
    (x, y), (later, truth) = friedman(10_000), friedman(1000, seed=1)

    def error(evaluate: Callable[[Floats], Floats]) -> float:
        return float(np.sqrt(np.mean((np.ravel(evaluate(later)) - truth) ** 2)))

    def per_sample(evaluate: Callable[[Floats], object], samples: Floats) -> float:
        return best_time(lambda: [evaluate(sample) for sample in samples])[0] / len(samples)

    time, model = best_time(partial(fit_rules, x, y))
    work = f"Rules, 10k x 5, {model.n_rules} chosen"
    if not find_spec("pyfume"):
        print("pyFUME is not installed; see benchmarks/rules.py", file=sys.stderr)
        yield Row(f"{work}: fit", time)
    # Its default count, which is its quickest, and ours.
    for count in (2, model.n_rules) if find_spec("pyfume") else ():
        their_time, theirs = best_time(partial(pyfume, x, y, count), 1)
        against = f"pyFUME, {count} rules"
        yield Row(f"{work}: fit", time, against, their_time, 2)
        yield Row(f"{work}: test RMSE", error(model.evaluate), against, error(theirs), 1, "")
        their_step = per_sample(theirs, later[:100, None])
        for name, call in (("evaluate", model.evaluate), ("value", model.value)):
            yield Row(
                f"{work}: {name}, one sample", per_sample(call, later), against, their_step, 5
            )

    small, large = (best_time(partial(fit_rules, *friedman(n)), 1)[0] for n in (10**5, 10**6))
    yield Row("Rules, 1M x 5: fit", large, "ten times our 100k", 10 * small, 1)
    yield Row("Rules, 1M x 5: evaluate", best_time(partial(model.evaluate, friedman(10**6)[0]))[0])
