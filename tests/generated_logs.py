"""Signals that step between set levels, with a lag and noise."""

import numpy as np
from scipy.signal import lfilter

from fuzzy_block import PointTable

MONDAY = np.datetime64("2026-03-02T00:00:00", "us")


def lagged(signal, rows):
    kept = np.exp(-1 / rows)
    return lfilter([1 - kept], [1, -kept], signal - signal[0], axis=0) + signal[0]


def stepping(levels, lengths, *, lag=0, noise=1.0, seed=0):
    """N x d points. The `lag` is a time constant in rows."""
    target = np.repeat(np.reshape(levels, (len(levels), -1)).astype(float), lengths, axis=0)
    wobble = np.random.default_rng(seed).normal(0, noise, target.shape)
    return (lagged(target, lag) if lag else target) + wobble


def timed(points, seconds, *, dated=False):
    times = np.asarray(seconds, float)
    if dated:
        times = MONDAY + (times * 1e6).astype("timedelta64[us]")
    return PointTable(points, tuple("pqrs"[: points.shape[1]]), named=True, times=times)
