"""The evidence behind an automatic count: the indices of the counts around it."""

import numpy as np

from fuzzy_block.clustering.automatic.grouping import Grouping
from fuzzy_block.clustering.automatic.survey import Survey
from fuzzy_block.clustering.automatic.valleys import shallowest_valley
from fuzzy_block.clustering.validity import validity_indices
from fuzzy_block.common.arrays import Floats
from fuzzy_block.models.norms import Euclidean

_FEWER, _MORE = 8, 4  # counts shown below and above the chosen one
_ROWS = 1000  # are enough to read an index to two digits


def deciding_indices(grouping: Grouping) -> dict[str, float]:
    indices = {"integrated_likelihood": grouping.cost}
    return indices | {"valley": shallowest_valley(grouping)} if grouping.count > 1 else indices


def validity_table(survey: Survey, scales: Floats, most: int) -> dict[int, dict[str, float]]:
    """On the survey's sample, with the memberships of fuzzy C-means at m = 2."""
    count = survey.asked.count
    above = {g.count: g for g in survey.finer.descent(count) if g.count <= min(count + _MORE, most)}
    below = {g.count: g for g in survey.asked.descent(max(1, count - _FEWER))}
    return {tried: _indices(g, scales) for tried, g in sorted((above | below).items())}


def _indices(grouping: Grouping, scales: Floats) -> dict[str, float]:
    sample = grouping.sample
    stretch = sample.deviations / scales[sample.axes]
    z, some = (
        sample.all_z * (stretch / stretch.max())[:, None],
        slice(None, None, 1 + sample.count // _ROWS),
    )
    norm = Euclidean(sample.means(z, grouping.labels))
    z, weights = np.ascontiguousarray(z[:, some]), sample.weights[some]
    usual = validity_indices(
        z, norm.centers, lambda chunk: norm.memberships(z[:, chunk], 2), 2, weights / weights.min()
    )
    return usual | deciding_indices(grouping)
