"""The two steps of every run, as functions: read the points, then cluster them."""

from os import PathLike
from typing import BinaryIO

from numpy.typing import ArrayLike

from fuzzy_block.clustering import fit_table
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.common.threads import shared_threads
from fuzzy_block.data.reading import PointTable, as_table, read_table
from fuzzy_block.properties import PROPERTIES, Properties, changed, refuse_unused
from fuzzy_block.results import Result

_DEFAULTS = Properties()


def load_points(
    source: str | PathLike[str] | BinaryIO, *, progress: Progress = no_progress, **options: object
) -> PointTable:
    """Read a text file. The options are `columns`, `decimal`, `encoding`, `skip_incomplete`."""
    properties = changed(_DEFAULTS, {**options, "input_mode": "file"})
    for name in options:
        if PROPERTIES[name].stage != "reading":
            raise FuzzyBlockError(_("not an option of load_points()"), name)
    return read_table(source, progress=progress, **properties.for_stage("reading"))


def cluster(
    points: ArrayLike | PointTable, *, progress: Progress = no_progress, **settings: object
) -> Result:
    """Cluster N x d points (or N values); `settings` are the block's properties.

    `progress(stage, fraction)` is called as the work goes on, and may raise `Cancelled`.
    """
    properties = changed(_DEFAULTS, settings)
    for name in settings:
        if PROPERTIES[name].stage in ("input", "reading"):
            reason = _("cluster() is given its points; read a file with load_points()")
            raise FuzzyBlockError(reason, name)
    refuse_unused(properties, settings)
    return cluster_table(as_table(points), properties, progress)


def cluster_table(
    table: PointTable, properties: Properties, progress: Progress = no_progress
) -> Result:
    """Cluster points that are already read, by properties that are already checked."""
    if not table.values.size:
        raise FuzzyBlockError(_("There are no points to cluster."))
    advice = _("Use fewer points, columns or clusters.")
    require_memory(3 * table.values.nbytes, advice)
    scaling, settings = properties.scaling, properties.for_stage("algorithm")
    try:
        with shared_threads():
            return Result(fit_table(table, properties.algorithm, scaling, settings, progress))
    except MemoryError:
        raise FuzzyBlockError(f"{_('There is not enough memory.')} {advice}") from None
