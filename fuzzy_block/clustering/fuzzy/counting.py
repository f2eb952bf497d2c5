"""The choice of the number of clusters."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.fuzzy.iteration import Step
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.clustering.validity import validity_indices

_SILHOUETTE_MARGIN = 0.15
_SLIVER = 0.2  # of the average cluster


class Trial(NamedTuple):
    indices: dict[str, float]
    has_sliver: bool


def assess(fit: Step, search: Search) -> Trial:
    sample, stretch = search.sample, search.stretch / search.stretch.max()
    indices = validity_indices(
        sample.z * stretch[:, None],
        fit.model.centers * stretch,
        lambda chunk: fit.model.norm.memberships(sample.z[:, chunk], search.fuzzifier),
        search.fuzzifier,
        sample.weights,
    )
    return Trial(indices, bool(fit.mass.min() < _SLIVER * fit.mass.mean()))


def best_count(trials: Mapping[int, Trial], *, round_clusters: bool) -> int:
    """The count of least ICL; for round clusters, among those that the silhouette vouches for.

    Alone, the silhouette merges groups of nearby clusters, and ICL makes slivers of tails and
    of the transients between regimes. Every cluster has an equal say in this silhouette, so a few
    large regimes cannot hide such slivers.
    """
    likelihoods = np.array([trial.indices["integrated_likelihood"] for trial in trials.values()])
    silhouettes = np.array([trial.indices["cluster_silhouette"] for trial in trials.values()])
    counts, likeliest = list(trials), int(likelihoods.argmin())
    if not round_clusters:  # the silhouette knows nothing of bars and crosses
        return counts[likeliest]
    padded = np.pad(silhouettes, 1, constant_values=-1)
    vouched = (silhouettes >= padded[:-2]) & (silhouettes >= padded[2:])
    vouched[likeliest] |= not trials[counts[likeliest]].has_sliver
    vouched &= silhouettes >= silhouettes.max() - _SILHOUETTE_MARGIN
    return counts[min(np.flatnonzero(vouched), key=lambda k: likelihoods[k])]
