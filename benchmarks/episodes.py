"""Episodes, the summary and a saved model, on a long log."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np

from benchmarks.measure import Row, best_time, peak_memory
from fuzzy_block import PointTable, Result, cluster

ROWS = 10**6


def log(rows: int, signals: int, noise: float) -> PointTable:
    """Three regimes 10 apart, each held for up to an hour, logged every second."""
    random = np.random.default_rng(0)
    changes = random.integers(100, 3600, rows // 100).cumsum()
    regimes = random.integers(1, 3, len(changes) + 1).cumsum() % 3
    values = random.normal(0, noise, (rows, signals))
    values[:, 0] += 10 * regimes[changes.searchsorted(np.arange(rows))]
    times = np.datetime64("2026-03-02", "us") + np.arange(rows) * np.timedelta64(1, "s")
    return PointTable(values, tuple(f"s{k}" for k in range(signals)), named=True, times=times)


def timings(name: str, table: PointTable) -> Iterator[Row]:
    fits = [best_time(partial(cluster, table), 1) for _ in range(3)]
    fit = min(seconds for seconds, _ in fits)
    # Each is computed once for a result. The episodes pay for the labels too.
    for attribute, target in (("episodes", 1), ("summary", None), ("model", None)):
        ours = min(best_time(partial(getattr, result, attribute), 1)[0] for _, result in fits)
        yield Row(f"result.{attribute}, {name}", ours, "the fit", fit, target)
    model = fits[0][1].model
    applying = best_time(lambda: model.apply(table).episodes)[0]
    yield Row(f"apply and episodes, {name}", applying, "the fit", fit)


def memory(rows: int) -> int:
    result: Result = cluster(log(rows, 2, 3))
    return peak_memory(lambda: (result.episodes, result.summary))


def rows() -> Iterator[Row]:
    yield from timings("1M x 2", log(ROWS, 2, 1))
    yield from timings("1M x 2, one label in eight wrong", log(ROWS, 2, 3.7))
    yield from timings("1M x 8", log(ROWS, 8, 1))
    # Each in a process of its own, since memory freed earlier would hide some.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
        small, large = process.map(memory, (ROWS, 10 * ROWS))
    yield Row(
        "Episodes and summary, 10M x 2, peak memory", large, "ten times 1M", 10 * small, unit="B"
    )
