"""A whole process, from start to printed centres."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import fuzzy_block
from benchmarks.measure import Row, best_time
from benchmarks.samples import blobs
from fuzzy_block.data.example import write_example

PEER = """
import numpy, skfuzzy
print(sorted(skfuzzy.cmeans(numpy.loadtxt("points.txt").T, 3, 2, 0.005, 1000, seed=0)[0].tolist()))
"""


LOG_PEERS = {
    "polars": 'polars.read_csv("log.csv", try_parse_dates=True).drop("time").to_numpy()',
    "pandas": 'pandas.read_csv("log.csv", parse_dates=["time"], index_col="time").to_numpy()',
}
LOG_PEER = """
import {library}
from sklearn.cluster import KMeans
print(sorted(KMeans(3, random_state=0).fit({reading}).cluster_centers_.tolist()))
"""


def rows() -> Iterator[Row]:
    yield from small_files()
    yield from a_long_log()


def a_long_log(count: int = 10**6) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_example(Path(folder, "log.csv"), rows=count)
        timed = partial(_timed, folder)
        peers = {
            name: timed("-c", LOG_PEER.format(library=name, reading=reading), repeats=3)
            for name, reading in LOG_PEERS.items()
        }
        name = min(peers, key=lambda name: peers[name][0])
        peer, theirs = peers[name]
        run = ("-m", "fuzzy_block", "run", "log.csv", "--columns", "2-9")
        ours, _ = timed(*run, "--centers", "centers.txt", repeats=3)
        agrees = np.allclose(np.loadtxt(Path(folder, "centers.txt")), json.loads(theirs), 0.02)
        work = f"`fuzzy-block run`, {count:,} dated rows of 8 signals"
        against = f"{name} with KMeans"
        yield Row(f"{work}, with summary and episodes", ours, against, peer, 1.5, agrees=agrees)
        yield Row(f"{work}, with the figure", timed(*run, "--plot", "log.png", repeats=1)[0])
        yield Row(f"{work}, with every row saved", timed(*run, "--output", "out.csv", repeats=1)[0])


def small_files() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "points.txt"), blobs(500, 3))
        # Python finds this copy first, and it has no bytecode or compiled kernels yet.
        source, no_caches = Path(fuzzy_block.__file__).parent, shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, Path(folder, "fuzzy_block"), ignore=no_caches)
        timed = partial(_timed, folder)
        peer, theirs = timed("-c", PEER, repeats=5)
        for algorithm in ("fcm", "subtractive", "dbscan"):
            run = ("-m", "fuzzy_block", "run", "points.txt", "--json", "--algorithm", algorithm)
            for when, repeats in (("first run", 1), ("later runs", 5)):
                ours, printed = timed(*run, repeats=repeats)
                agrees = None
                if algorithm == "fcm":
                    agrees = np.allclose(
                        json.loads(printed)["centers"], json.loads(theirs), atol=0.01
                    )
                work = f"`fuzzy-block run`, 500 points, {algorithm}, {when}"
                yield Row(work, ours, "a scikit-fuzzy script", peer, 1, agrees=agrees)

        np.savetxt(Path(folder, "many.txt"), blobs(100_000), "%.6f")
        run = ("-m", "fuzzy_block", "run", "many.txt", "--algorithm", "dbscan", "--radius", "0.3")
        for when in ("first run, which compiles", "later runs"):
            yield Row(f"`fuzzy-block run`, 100k points, dbscan, {when}", timed(*run, repeats=1)[0])


def _timed(folder: str, *arguments: str, repeats: int) -> tuple[float, bytes]:
    # -E makes Python write bytecode, as a user's does.
    command = [sys.executable, "-E", *arguments]
    return best_time(
        lambda: subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL), repeats
    )
