"""DBSCAN (Ester, Kriegel, Sander and Xu 1996) on a k-d tree, in O(N) memory at any radius."""

from typing import Literal

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index
from fuzzy_block.clustering.dbscan.means import cluster_means
from fuzzy_block.clustering.dbscan.outcome import DbscanFit
from fuzzy_block.clustering.dbscan.radius import choose_radius
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.threads import chunk_length, for_chunks


def fit(
    data: Dataset,
    progress: Progress,
    *,
    radius: float | Literal["auto"],
    min_points: int | Literal["auto"],
) -> DbscanFit:
    min_points = 5 if min_points == "auto" else min_points
    index = Index(data, min_points, None if radius == "auto" else radius, progress)
    used = choose_radius(data, index, progress) if radius == "auto" else radius
    cores, count, doubtful = index.clusters(used, progress)
    if count > MAX_CLUSTERS:
        reason = _("gives {count} clusters, and the limit is {limit}. Raise radius or min_points.")
        raise FuzzyBlockError(reason.format(count=count, limit=MAX_CLUSTERS), "radius")
    labels = np.empty_like(cores)
    length = chunk_length(4)
    for_chunks(lambda rows: labels.put(index.order[rows], cores[rows]), data.count, length)
    labels[index.order[doubtful]] = index.label_rows(doubtful, cores, used, progress)

    means = cluster_means(data.columns, labels, count, index.compiled)
    ports = np.lexsort(means.T[::-1])
    renumbered = np.append(ports.argsort(), -1)  # noise, −1, picks the last

    def renumber(rows: slice) -> None:
        labels[rows], cores[rows] = renumbered[labels[rows]], renumbered[cores[rows]]

    for_chunks(renumber, data.count, length)
    result = DbscanFit(data, means[ports], labels, index, cores, used)
    if radius == "auto":
        result.chosen["radius"] = used
    return result
