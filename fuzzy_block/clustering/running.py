"""From a table to a fit: settle the scaling and the count, then run the algorithm."""

from functools import partial
from typing import Any

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.registry import run_algorithm
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import PointTable
lazy from fuzzy_block.clustering.automatic.scales import learned_scales, needs_scales
lazy from fuzzy_block.clustering.automatic.survey import survey_any_count, survey_for_count
lazy from fuzzy_block.clustering.automatic.trials import validity_table


def fit_table(
    table: PointTable,
    algorithm: str,
    scaling: str | Floats,
    settings: dict[str, Any],
    progress: Progress,
) -> Fit:
    """`scaling` is the property, or the divisors of an earlier fit, to hold them."""
    asked, settings = scaling if isinstance(scaling, str) else "held", dict(settings)
    if asked in ("auto", "learned"):
        scaling = "auto" if asked == "learned" or _is_free_to_scale(settings) else "none"
    data = Dataset(table, scaling)
    limit, count = settings.pop("max_clusters", "auto"), settings.get("n_clusters")
    most = MAX_CLUSTERS if limit == "auto" else limit
    learning = data.scaling == "auto" and data.varying > 1
    guarding = settings.get("fuzzifier") == "auto" and settings.get("init") != "random"
    chosen: dict[str, float | str] = {}
    limited, survey = False, None
    if data.varying and (learning or guarding or count == "auto"):
        tick, seed = partial(progress, _("Looking for regimes"), 0.0), settings.get("seed", 0)
        if isinstance(count, int):
            survey = survey_for_count(data.columns, count, seed, tick)
        else:
            survey = survey_any_count(data.columns, seed, tick)
            if limited := survey.real.count > most:
                survey = survey.limited_to(most)
        data.regimes = survey.regimes(data.columns)
        if learning and (asked == "learned" or needs_scales(survey, tick)):
            data.divide_by(learned_scales(survey, data.dimensions))
    if asked == "auto":
        chosen["scaling"] = "learned" if data.scaling == "learned" else "none"
    if count == "auto":
        settings["n_clusters"], data.most_clusters = survey.asked.count if survey else 1, most

    fit = run_algorithm(algorithm, data, progress, **settings)
    if count == "auto":
        chosen["n_clusters"] = len(fit.partition.centers)
        if survey and survey.asked.count == chosen["n_clusters"]:
            fit.validity_table = validity_table(survey, data.unit, most)
    fit.chosen = chosen | fit.chosen
    if limited:
        text = N_("The data show more than {count} clusters; raise `max_clusters` to find them.")
        fit.remarks.append(Message(text, fixes=[{"max_clusters": "auto"}], count=most))
    return fit


def _is_free_to_scale(settings: dict[str, Any]) -> bool:
    """A radius that the user gave is in data units, a share of the range needs no scaling, and
    a random start is the documented procedure."""
    return (
        settings.get("radius", "auto") == "auto"
        and "influence_range" not in settings
        and settings.get("init") != "random"
    )
