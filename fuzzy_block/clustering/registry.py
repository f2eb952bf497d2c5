"""The list of algorithms."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.common.i18n import N_
from fuzzy_block.common.progress import Progress


class Algorithm(NamedTuple):
    label: str
    # `fit(data, progress, **settings) -> Fit`, or "module:name" to import it on first use.
    fit: Callable[..., Fit] | str
    settings: tuple[str, ...] = ()  # the properties that it takes; they show when it is chosen
    iterative: bool = False  # its fit offers "objective", and it can start from given centres
    advice: str = ""  # when to choose it


ALGORITHMS: dict[str, Algorithm] = {}


def register_algorithm(name: str, algorithm: Algorithm) -> None:
    """Make it a choice of the `algorithm` property, in every interface."""
    if ALGORITHMS.setdefault(name, algorithm) != algorithm:
        raise ValueError(f"Another algorithm is already called {name!r}.")


def run_algorithm(name: str, data: Dataset, progress: Progress, **settings: object) -> Fit:
    function = ALGORITHMS[name].fit
    if isinstance(function, str):
        function = resolve_name(function)
    fit: Fit = function(data, progress, **settings)
    fit.algorithm = name
    return fit


_ITERATION = (
    *("n_clusters", "max_clusters", "tolerance", "max_iterations", "fuzzifier"),
    *("init", "initial_centers", "seed", "stop_rule"),
)

_BUILT_IN = {
    "fcm": Algorithm(
        N_("Fuzzy C-means"),
        "fuzzy_block.clustering.fuzzy.fcm:fit",
        (*_ITERATION, "metric"),
        iterative=True,
        advice=N_(
            "Start here. For compact groups of similar size; fastest, "
            "and can find the number of clusters."
        ),
    ),
    "subtractive": Algorithm(
        N_("Subtractive clustering"),
        "fuzzy_block.clustering.subtractive:fit",
        ("influence_range", "squash_factor", "accept_ratio", "reject_ratio"),
        advice=N_(
            "Finds the number of centres by itself from a cluster radius; the basis of fuzzy rules."
        ),
    ),
    "gustafson_kessel": Algorithm(
        N_("Gustafson-Kessel"),
        "fuzzy_block.clustering.fuzzy.gustafson_kessel:fit",
        _ITERATION,
        iterative=True,
        advice=N_("For elongated or tilted groups, such as signals that rise and fall together."),
    ),
    "gath_geva": Algorithm(
        N_("Gath-Geva"),
        "fuzzy_block.clustering.fuzzy.gath_geva:fit",
        _ITERATION,
        iterative=True,
        advice=N_("For groups of very different size and density; needs enough points in each."),
    ),
    "dbscan": Algorithm(
        N_("DBSCAN"),
        "fuzzy_block.clustering.dbscan:fit",
        ("radius", "min_points"),
        advice=N_(
            "For groups of any shape among outliers, which it leaves as noise; "
            "memberships are 0 or 1."
        ),
    ),
}
ALGORITHMS.update(_BUILT_IN)
