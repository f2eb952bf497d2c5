"""What a run does to the program around it: BLAS, forks and memory."""

import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from fuzzy_block import FuzzyBlockError
from fuzzy_block.common import blas, limits
from fuzzy_block.common.blas import single_threaded_blas
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import map_chunks, mixed_rows, shared_threads

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def blas_threads():
    return {library.num_threads for kind in blas._libraries() for library in kind}


@pytest.fixture
def _three_blas_threads():
    with threadpool_limits(3, "blas"):
        if blas_threads() != {3}:
            pytest.skip("this BLAS has no threads to set")
        yield


def succeeds_in_a_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(30)
    child.kill()
    return child.exitcode == 0


@pytest.mark.usefixtures("_three_blas_threads")
def test_the_last_of_overlapping_runs_gives_blas_back():
    first, second = single_threaded_blas(), single_threaded_blas()
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        one.submit(first.__enter__).result()
        other.submit(second.__enter__).result()
        one.submit(first.__exit__, None, None, None).result()
        assert other.submit(blas_threads).result() == {1}
        other.submit(second.__exit__, None, None, None).result()
        assert blas_threads() == {3}


@forks
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.usefixtures("_three_blas_threads")
def test_a_child_forked_during_another_threads_run_has_its_blas_and_no_held_lock():
    locked, done = threading.Event(), threading.Event()

    def run():
        with single_threaded_blas():
            with blas._lock:
                locked.set()
                done.wait(0.1)
            done.wait()

    def child():
        assert blas_threads() == {3}
        assert list(map_chunks(lambda _rows: blas_threads(), 1, 1)) == [{1}]

    threading.Thread(target=run).start()
    locked.wait()
    try:
        assert succeeds_in_a_fork(child)
    finally:
        done.set()


@forks
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_from_inside_a_run_does_not_wait_for_its_threads(monkeypatch):
    monkeypatch.setenv("FUZZY_BLOCK_THREADS", "2")

    def work():
        assert list(map_chunks(lambda rows: rows.start, 9, 1)) == list(range(9))

    with shared_threads():
        work()
        assert succeeds_in_a_fork(work)


@forks
def test_a_fork_waits_for_an_import_that_a_run_has_begun(tmp_path):
    (tmp_path / "fuzzy_block_slow.py").write_text(
        "import time, __main__\nwith __main__.lock:\n __main__.begun.set()\n time.sleep(0.3)"
    )
    script = """
import os, signal, threading, fuzzy_block
lock, begun = threading.Lock(), threading.Event()
threading.Thread(target=__import__, args=["fuzzy_block_slow"]).start()
begun.wait()
if not os.fork():
    signal.alarm(20)
    with lock:
        import fuzzy_block_slow
    os._exit(0)
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=60)


V1 = ("4:memory:", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_", 2**63)
V2 = ("0::", "", "memory.max", "memory.current", "", "max")


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
@pytest.mark.parametrize("limited", ["pod/job", "pod", ""])
def test_the_memory_guard_knows_a_containers_limit(version, limited, tmp_path, monkeypatch):
    line, controller, limit, usage, prefix, unlimited = version
    for group in ("", "pod", "pod/job"):
        (folder := tmp_path / controller / group).mkdir(exist_ok=True)
        (folder / limit).write_text(f"{500_000_000 if group == limited else unlimited}\n")
        (folder / usage).write_text("400000000\n")
        (folder / "memory.stat").write_text(f"anon 1\n{prefix}inactive_file 100000000\n")
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}/pod/job\n")
    monkeypatch.setattr(limits, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    limits.require_memory(1.9e8, "")
    with pytest.raises(FuzzyBlockError, match=r"0\.3 GB .* 0\.2 GB is free\. Use less\."):
        limits.require_memory(3e8, "Use less.")


def test_work_memory_is_used_again_but_never_while_a_view_lives():
    first = work_array(10, 5000)
    address, view = first.ctypes.data, first[3].T[::2]
    del first
    second = work_array(10, 5000)
    assert not np.shares_memory(view, second)
    del view
    assert work_array(49_000).ctypes.data == address


@given(st.integers(1, 70), st.sampled_from([10, 300]))
def test_the_product_in_groups_is_the_plain_one(count, length):
    random = np.random.default_rng(count)
    factors, rows = random.random((count, 4)), random.random((4, length))
    assert_allclose(mixed_rows(factors, rows), factors @ rows, rtol=1e-14)
