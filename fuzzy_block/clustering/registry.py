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
_SUBTRACTION = ("influence_range", "squash_factor", "accept_ratio", "reject_ratio")

for _name, _label, _module, _settings in (
    ("fcm", N_("Fuzzy C-means"), "fuzzy.fcm", (*_ITERATION, "metric")),
    ("subtractive", N_("Subtractive clustering"), "subtractive", _SUBTRACTION),
    ("gustafson_kessel", N_("Gustafson-Kessel"), "fuzzy.gustafson_kessel", _ITERATION),
    ("gath_geva", N_("Gath-Geva"), "fuzzy.gath_geva", _ITERATION),
    ("dbscan", N_("DBSCAN"), "dbscan", ("radius", "min_points")),
):
    _fit = f"fuzzy_block.clustering.{_module}:fit"
    register_algorithm(_name, Algorithm(_label, _fit, _settings, "tolerance" in _settings))
