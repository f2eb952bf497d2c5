"""Progress reports, which are also the points at which a run can be cancelled."""

from collections.abc import Callable

# Called on the thread that started the run, with the name of the stage in the user's language
# and the fraction of that stage that is done. Whatever it raises ends the run.
type Progress = Callable[[str, float], object]


def no_progress(stage: str, fraction: float) -> None:
    """The callback of a run that nobody watches."""
