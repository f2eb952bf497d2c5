"""The steps of a run, as functions: read the points, then cluster them or apply a model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
from fuzzy_block.models import ClusterModel
from fuzzy_block.properties import PROPERTIES, Properties, changed, refuse_unused
from fuzzy_block.results import Result
from fuzzy_block.results.applied import Applied

_DEFAULTS = Properties()


def load_points(
    source: str | PathLike[str] | BinaryIO, *, progress: Progress = no_progress, **options: object
) -> PointTable:
    """Read a text file or a workbook. The options are the block's properties for reading one."""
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
    others = [name for name in settings if name != "skip_incomplete"]
    for name in others:
        if PROPERTIES[name].stage in ("input", "reading"):
            reason = _("cluster() is given its points; read a file with load_points()")
            raise FuzzyBlockError(reason, name)
    refuse_unused(properties, others)
    table = as_table(points, skip_incomplete=properties.skip_incomplete)
    return cluster_table(table, properties, progress)


def cluster_table(
    table: PointTable, properties: Properties, progress: Progress = no_progress
) -> Result:
    """Cluster points that are already read, by properties that are already checked."""
    scaling, settings = properties.scaling, properties.for_stage("algorithm")
    with working_on(table):
        fit = fit_table(table, properties.algorithm, scaling, settings, progress)
    return Result(fit, **properties.for_stage("report"))


def apply_model(
    model: ClusterModel,
    points: ArrayLike | PointTable,
    progress: Progress,
    options: Mapping[str, object],
) -> Result:
    properties = changed(_DEFAULTS, options)
    for name in options:
        if name != "skip_incomplete" and PROPERTIES[name].stage != "report":
            raise FuzzyBlockError(_("not used when a model is applied"), name)
    table = model.table_of(points, skip_incomplete=properties.skip_incomplete)
    with working_on(table):
        applied = Applied(model, table, progress)
    return Result(applied, properties.cluster_names or model.cluster_names, properties.min_duration)


@contextmanager
def working_on(table: PointTable) -> Iterator[None]:
    """Wraps a fit: its threads are shared, and a lack of memory is a refusal."""
    if not table.values.size:
        raise FuzzyBlockError(_("There are no points to cluster."))
    advice = _("Use fewer points, columns or clusters.")
    require_memory(3 * table.values.nbytes, advice)
    try:
        with shared_threads():
            yield
    except MemoryError:
        raise FuzzyBlockError(f"{_('There is not enough memory.')} {advice}") from None
