"""One line of the table, and the two ways to measure it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import psutil

from benchmarks.samples import blobs
from fuzzy_block import cluster


class Row(NamedTuple):
    work: str
    ours: float
    against: str = ""
    theirs: float | None = None
    target: float | None = None  # least theirs / ours; "within 3x" is 1 / 3
    unit: str = "s"  # or "B", or "" for a score
    agrees: bool | None = None  # None when there is no answer to compare


def best_time[T](work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The shortest of several runs in seconds, and the last answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peak_memory(work: Callable[[], object]) -> int:
    """How far resident memory rose during `work`, in bytes, sampled every millisecond."""
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.001):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        answer = work()
        samples.append(process.memory_info().rss)
        del answer
    finally:
        done.set()
        watcher.join()
    return max(samples) - samples[0]


def largest_job(name: str, **settings: Any) -> list[Row]:
    """Ten million points, in a process of their own, since memory freed earlier would hide some."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        seconds, peak, size = process.submit(_cluster_many, settings).result()
    memory = f"{name}, 10M x 2, peak memory, input included"
    return [Row(f"{name}, 10M x 2", seconds), Row(memory, size + peak, "the input", size, 0.2, "B")]


def _cluster_many(settings: dict[str, Any]) -> tuple[float, int, int]:
    cluster(blobs(200_000), **settings)  # loads the libraries
    points = blobs(10**7)
    return *best_time(lambda: peak_memory(lambda: cluster(points, **settings)), 1), points.nbytes
