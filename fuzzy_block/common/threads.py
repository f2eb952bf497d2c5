"""Work in cache-sized chunks, on all cores, with the same bits on any number of threads.

Chunk borders depend on the job alone, results come back in chunk order, and BLAS is kept to
one thread, so every sum is taken in one fixed order.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.blas import single_threaded_blas
from fuzzy_block.common.buffers import work_array

# With smaller chunks, threads lose more in passing the interpreter lock than the cache wins.
_CHUNK_VALUES = 3 * 2**16
_shared_pool: ContextVar[ThreadPoolExecutor | None] = ContextVar("pool", default=None)

if hasattr(os, "register_at_fork"):  # a child has none of the pool's threads
    os.register_at_fork(after_in_child=lambda: _shared_pool.set(None))


def thread_count() -> int:
    setting = os.environ.get("FUZZY_BLOCK_THREADS", "")
    if setting.isdecimal():
        return max(1, int(setting))
    # More threads than this only queue for the interpreter lock.
    return min(os.process_cpu_count() or 1, 8)


def chunk_length(values_per_point: int) -> int:
    """How many points make a chunk whose working arrays stay in the cache."""
    return max(64, _CHUNK_VALUES // max(1, values_per_point))


def even_length(count: int, values_per_point: int) -> int:
    """About `chunk_length`, but for equal chunks that two or four threads can share evenly."""
    # Under 256 points NumPy's cost per row outweighs the cache, so up to four are joined.
    length = chunk_length(values_per_point)
    chunks = -(-count // max(length, min(256, 4 * _CHUNK_VALUES // values_per_point)))
    return -(-count // (chunks if chunks <= 2 else chunks + -chunks % 4))


def map_chunks[T](
    work: Callable[[slice], T],
    count: int,
    length: int,
    report: Callable[[float], object] | None = None,
) -> Iterator[T]:
    """Yield `work(rows)` for each run of `length` rows of `count`, in order.

    `report` gets the fraction done, on the caller's thread, and may raise to cancel.
    """
    shared = _shared_pool.get()
    if 0 < count <= length:  # a simulator's small job must not pay for the machinery
        with nullcontext() if shared else single_threaded_blas():
            only = work(slice(0, count))
        yield only
        if report:
            report(1.0)
        return
    chunks = [slice(start, min(start + length, count)) for start in range(0, count, length)]
    threads = thread_count() if len(chunks) >= 3 else 1
    # Batches keep the cost of handing work to a thread small beside the work.
    size = min(16, -(-len(chunks) // (2 * threads))) or 1
    batches = [chunks[start : start + size] for start in range(0, len(chunks), size)]

    def work_through(batch: list[slice]) -> list[T]:
        with single_threaded_blas():  # some kinds of BLAS keep a count for each thread
            return list(map(work, batch))

    with nullcontext(shared) if shared else _new_pool() as pool:
        run: Callable[..., Iterator[list[T]]] = pool.map if threads > 1 else map
        for done, results in enumerate(run(work_through, batches), 1):
            yield from results
            if report:
                report(done / len(batches))


def for_chunks(
    work: Callable[[slice], object],
    count: int,
    length: int,
    report: Callable[[float], object] | None = None,
) -> None:
    """`map_chunks` for work that writes its answer in place."""
    for _ in map_chunks(work, count, length, report):
        pass


def mixed_rows(factors: Floats, rows: Floats) -> Floats:
    """factors @ rows for a few long rows.

    BLAS writes all rows of its answer side by side, and past 20 of them it is five times slower.
    """
    (count, inner), length = factors.shape, rows.shape[1]
    answer, whole = work_array(count, length), count - count % 16
    if count <= 20 or inner > 16 or length < 256:
        return np.matmul(factors, rows, out=answer)
    groups = answer[:whole].reshape(-1, 16, length)
    np.matmul(factors[:whole].reshape(-1, 16, inner), rows, out=groups)
    np.matmul(factors[whole:], rows, out=answer[whole:])
    return answer


def row_products(left: Floats, right: Floats) -> Floats:
    """left @ right.T for long rows. With so small an answer `@` keeps the interpreter lock."""
    if len(left) < len(right):
        return row_products(right, left).T
    if len(right) > 4 or left.size < 4096:
        return np.asarray(np.dot(left, right.T))
    # BLAS repacks the matrices, which from a few thousand values costs more than a few passes.
    return np.array([np.dot(left, row) for row in right]).T


@contextmanager
def shared_threads() -> Iterator[None]:
    """Wraps a whole run: its passes share one set of threads, and BLAS stays on one."""
    with _new_pool() as pool:
        token = _shared_pool.set(pool)
        try:
            yield
        finally:
            _shared_pool.reset(token)


@contextmanager
def _new_pool() -> Iterator[ThreadPoolExecutor]:
    # A worker that waited for its own pool would wait for ever, so it does not inherit it.
    pool = ThreadPoolExecutor(thread_count(), initializer=_shared_pool.set, initargs=(None,))
    with single_threaded_blas():
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
