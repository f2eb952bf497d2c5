"""What the scatter window can save."""

from fuzzy_block.common.i18n import N_
from fuzzy_block.data.writing import write_matrix
from fuzzy_block.gui.frame.exports import FIGURES, TABLES, WORKBOOK, Export, FileType, Job
from fuzzy_block.results.tables import write_episodes, write_points
lazy from fuzzy_block.plotting.figure import save_figure


def _figure(job: Job) -> None:
    save_figure(job.result, job.path, view=job.view)


def _points(job: Job) -> None:
    write_points(job.result, job.path, dialect=job.dialect, progress=job.progress)


def _episodes(job: Job) -> None:
    write_episodes(job.result, job.path, dialect=job.dialect)


def _centers(job: Job) -> None:
    write_matrix(job.result.centers, job.path, dialect=job.dialect)


EXPORTS = frozendict(
    save_figure=Export(N_("Save the figure…"), "", FIGURES, _figure),
    save_workbook=Export(N_("Save a workbook…"), "-regimes", (WORKBOOK,), _points),
    save_points=Export(N_("Save the points…"), "-points", TABLES, _points),
    save_episodes=Export(N_("Save the episodes…"), "-episodes", TABLES, _episodes),
    save_centers=Export(
        N_("Save the centres…"), "-centers", (FileType(N_("Text files"), "txt"), *TABLES), _centers
    ),
)
