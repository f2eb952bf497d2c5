"""A text file or a workbook into points."""

from array import array
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading.layout.columns import Choice, Columns
from fuzzy_block.data.reading.opening import Source, find_table, opened
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.rows.codes import find_codes
from fuzzy_block.data.reading.rows.reader import INCOMPLETE, LABELLED, SKIP, TOTALS, RowReader
from fuzzy_block.data.reading.rows.totals import ends_with_sums
from fuzzy_block.data.reading.table import PointTable, excerpt
from fuzzy_block.data.reading.times import Unreadable, read_numbers, read_stamps, rises

_BYTES_OF_TIME = 80  # the stamp, twice while its pieces are joined, and what reading it takes


def read_table(source: Source, *, progress: Progress = no_progress, **given: Any) -> PointTable:
    """Read a path or a binary stream in one pass. The keywords are the fields of `Options`."""
    options = Options(**given)
    with opened(source, options) as text:
        layout = find_table(text, options)
        choice = Columns(layout).choose(options)
        reader = RowReader(choice, options)
        reader.feed_head()
        if text.share:
            expected = reader.store.count / text.share
            size = 8 * (len(choice.columns) + 1) + _BYTES_OF_TIME * bool(choice.time)
            require_memory(size * expected, _("Use fewer rows or columns."))
            reader.store.reserve(int(1.2 * expected) if text.share < 1 else 0)
        progress(_("Reading"), text.share)
        reader.feed_rest(lambda share: progress(_("Reading"), share))
        return finish(reader, choice, options)


def finish(reader: RowReader, choice: Choice, options: Options) -> PointTable:
    """Judge what only whole columns show: the decimal mark, totals, codes and the time."""
    layout, store = choice.layout, reader.store
    reader.require_sure_mark()
    if store.count and options.last_line == "auto":
        odd = store.lines[-1] in reader.noted[LABELLED][-1:]
        if ends_with_sums(store.values, labelled=odd or bool(choice.labels)):
            reader.noted[TOTALS].append(reader.noted[LABELLED].pop() if odd else store.lines[-1])
            store.keep(np.arange(store.count) < store.count - 1)
    if not store.count:
        raise layout.text.refusal(_("no row has a number in every chosen column."))
    messages = _leave_out_codes(reader, choice, options)
    names = tuple(map(layout.name, choice.columns))
    if layout.header is None and choice.columns in ([0], [0, 1]):
        names = ("x", "y")[: len(names)]
    is_all = tuple(options.columns or ("all",)) == ("all",)
    if is_all and len(layout.shape.numeric) > 2:
        messages += _clock_note(store.values[:, 0], names[0], choice)
    table = PointTable(
        store.values,
        names,
        store.lines,
        layout.first_line - 1,
        len(reader.noted[INCOMPLETE]),
        (*layout.messages(choice.columns), *choice.messages, *reader.messages(), *messages),
        named=all(layout.header_names[column] for column in choice.columns),
        column_numbers=tuple(column + 1 for column in choice.columns),
    )
    return _with_time(table, reader, choice, options) if choice.time else table


def _leave_out_codes(reader: RowReader, choice: Choice, options: Options) -> tuple[Message, ...]:
    values, lines, given = reader.store.values, reader.store.lines, options.missing_values
    if given == "none":
        return ()
    codes = find_codes(values) if given == "auto" else [list(given)] * values.shape[1]
    hits = {k: np.isin(values[:, k], own) for k, own in enumerate(codes) if own}
    firsts = sorted((int(hit.argmax()), k) for k, hit in hits.items() if hit.any())
    if not firsts:
        return ()
    if not options.skip_incomplete:
        row, column = firsts[0]
        reason = _(
            "{value:.10g} is taken for a code that means no reading. Set `skip_incomplete` to "
            "leave such rows out, or `missing_values` to none if it is a reading."
        ).format(value=values[row, column])
        fixes = [SKIP, {"missing_values": "none"}]
        raise reader.fault(int(lines[row]), choice.positions[column], reason, fixes=fixes)
    coded = np.any(list(hits.values()), axis=0)
    if coded.all():
        row, column = max(firsts, key=lambda first: hits[first[1]].sum())
        reason = _(
            "{value:.10g} is taken for a code that means no reading, and no row is without one. "
            "Choose others with `columns`, or set `missing_values` to none."
        ).format(value=values[row, column])
        raise reader.fault(int(lines[row]), choice.positions[column], reason)
    incomplete = np.union1d(reader.noted[INCOMPLETE], lines[coded])
    reader.noted[INCOMPLETE] = array("q", incomplete.tolist())
    reader.store.keep(~coded)
    found = "; ".join(f"{code:.10g}" for code in sorted({c for own in codes for c in own}))
    text = N_(
        "Taken for codes that mean no reading: {codes}. "
        "If they are readings, set `missing_values` to none."
    )
    return (Message(text, codes=found, fixes=[{"missing_values": "none"}]),) * (given == "auto")


def _with_time(
    table: PointTable, reader: RowReader, choice: Choice, options: Options
) -> PointTable:
    stamps, name = reader.store.stamps, choice.time_name
    try:
        times = read_numbers(stamps, name) if choice.time_is_number else read_stamps(stamps)
    except Unreadable as fault:
        text = N_("The time “{text}” in line {line} cannot be read, so rows stand in for time.")
        shown = excerpt(stamps[fault.row].decode(errors="replace"))
        note = Message(text, text=shown, line=int(reader.store.lines[fault.row]))
        return replace(table, messages=(*table.messages, note))
    if choice.time_is_number and options.time_column == "auto" and not rises(times.values):
        return table
    fields = times.fields(stamps)
    fields["messages"] = table.messages + times.messages
    return replace(table, time_name=name, **fields)


def _clock_note(first_column: Floats, name: str, choice: Choice) -> tuple[Message, ...]:
    """Loggers write time first, and its clusters would only be stretches of the log."""
    steps = np.diff(first_column[:1000] / 2)  # halved, so that no difference overflows
    if len(steps) < 20 or steps.min() <= 0:
        return ()
    low, high = np.quantile(steps, [0.1, 0.9])
    text = N_(
        "“{name}” rises in even steps, like time or a row number. "
        "If it is not a coordinate, choose others with `columns`."
    )
    fixes = [] if choice.time else [{"time_column": choice.columns[0] + 1}]
    return (Message(text, name=name, fixes=fixes),) if low > high / 1.5 else ()
