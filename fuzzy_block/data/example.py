"""A generated log of a water pump, to try everything on."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.data.reading import PointTable
from fuzzy_block.data.writing import PathName, Table, write_table

# In rpm, %, bar, A, mm/s, °C, V and m³/h. Temperature and voltage say nothing of the regime.
SIGNALS = ("speed", "valve", "pressure", "current", "vibration", "temperature", "voltage", "flow")
REGIMES = ("night", "throttled", "day")  # by rising speed, which is the order of the ports
UNSEEN = -1  # cavitation
ROWS_PER_DAY = 2880

_FIRST_DAY = np.datetime64("2026-03-02T00:00:00")
_STEP = np.timedelta64(30, "s")
_SETPOINTS = np.array([[2100, 70], [2550, 35], [2850, 85], [2850, 85]])  # speed and valve
_DAY = ((0, 0), (6, 2), (11, 1), (13.5, 2), (18.5, 1), (21.5, 0))  # from which hour, which regime
_CAVITATION = (15, 16.5)  # hours
_NOISE = (6, 0.4, 0.03, 0.15, 0.12, 0.2, 2.5, 0.4)
_DECIMALS = (0, 1, 2, 2, 2, 1, 1, 1)


class ExampleLog(NamedTuple):
    table: PointTable
    regimes: Ints  # the true one of each row: a place in REGIMES, or UNSEEN


def pump_log(day: int = 0, *, unseen: bool = False, rows: int = ROWS_PER_DAY) -> ExampleLog:
    """The same log for the same `day`. With `unseen`, the pump cavitates in the afternoon."""
    random = np.random.default_rng(day)
    hours = np.arange(rows, dtype=np.float64) * (24 / ROWS_PER_DAY)
    regimes = _schedule(hours, random)
    if unseen:
        regimes[(hours >= _CAVITATION[0]) & (hours < _CAVITATION[1])] = UNSEEN

    def wander() -> Floats:
        """Slow noise of variance 1."""
        return _lagged(random.normal(size=rows + 200), 12)[200:] * math.sqrt(2 * 12)

    speed = _lagged(_SETPOINTS[regimes, 0], 1.5) + 25 * wander()
    valve = _lagged(_SETPOINTS[regimes, 1], 1.5) + 1.5 * wander()
    cavitation = _lagged(regimes == UNSEEN, 1.5)
    # The flow is where the pump's curve meets that of the valve and of 1.5 bar of static head.
    head = 6.5 * (speed / 2900) ** 2 * (1 - 0.3 * cavitation)
    resistance = 2.2 / valve**2
    flow = np.sqrt((head - 1.5) / (resistance + 2.5e-4))
    pressure = 1.5 + resistance * flow**2
    current = 4 + 9 * (speed / 2900) ** 3 + 0.035 * flow * pressure
    vibration = speed / 1500 + 25 / valve + 3 * cavitation
    temperature = 41 - 1.5 * np.cos((hours - 3) * np.pi / 4) + 0.5 * wander()
    voltage = 398 + wander()
    exact = (speed, valve, pressure, current, vibration, temperature, voltage, flow)
    values = np.column_stack(
        [
            (signal + random.normal(0, noise, rows)).round(decimals)
            for signal, noise, decimals in zip(exact, _NOISE, _DECIMALS, strict=True)
        ]
    )
    times = _FIRST_DAY + (day * ROWS_PER_DAY + np.arange(rows)) * _STEP
    table = PointTable(values, SIGNALS, named=True, times=times, time_name="time")
    return ExampleLog(table, regimes)


def write_example(
    path: PathName,
    day: int = 0,
    *,
    unseen: bool = False,
    rows: int = ROWS_PER_DAY,
    dialect: str = "plain",
    protect: Iterable[PathName] = (),
) -> None:
    """Write the log as text or as a workbook: the time, then the eight signals."""
    log = pump_log(day, unseen=unseen, rows=rows).table
    assert log.times is not None
    table = Table([log.time_name, *log.names], [log.times, log.values])
    write_table(path, table, dialect=dialect, protect=protect)


def _schedule(hours: Floats, random: np.random.Generator) -> Ints:
    """Every day has the same changes, each up to half an hour early or late."""
    days = np.arange(len(hours) // ROWS_PER_DAY + 1)[:, None]
    usual, regimes = np.transpose(_DAY)
    starts = 24 * days + usual + random.uniform(-0.5, 0.5, (len(days), len(usual)))
    changes = np.searchsorted(starts.ravel()[1:], hours)
    found: Ints = regimes.astype(np.intp)[changes % len(usual)]
    return found


def _lagged(signal: Floats | Ints, steps: float) -> Floats:
    """A first-order lag with a time constant of `steps`."""
    response = np.exp(-np.arange(int(10 * steps)) / steps)
    padded = np.concatenate([np.full(len(response) - 1, signal[0]), signal])
    return np.convolve(padded, response / response.sum(), "valid")
