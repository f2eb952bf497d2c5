"""DBSCAN (Ester, Kriegel, Sander and Xu 1996) on a k-d tree, in O(N) memory at any radius."""

from typing import Literal

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index, is_large
from fuzzy_block.clustering.dbscan.means import cluster_means
from fuzzy_block.clustering.dbscan.outcome import DbscanFit
from fuzzy_block.clustering.dbscan.radius import SAMPLE, USUAL_POINTS, choose_radius
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.models.cores import CorePartition


def fit(
    data: Dataset,
    progress: Progress,
    *,
    radius: float | Literal["auto"],
    min_points: int | Literal["auto"],
) -> DbscanFit:
    given = None if min_points == "auto" else min_points
    if radius == "auto":
        used, least = choose_radius(data, given, progress)
    else:
        used, least = radius, given or USUAL_POINTS
    # A search among more than a sample has loaded the compiled kernels already.
    compiled = (radius == "auto" and data.count > SAMPLE) or is_large(data, least)
    labels, is_core, count = Index(data, used, progress, compiled).labels(used, least, progress)
    means = cluster_means(data.columns, labels, count, compiled)
    ports = np.lexsort(means.T[::-1])
    renumbered = np.append(ports.argsort(), -1)  # noise, −1, picks the last
    for_chunks(
        lambda rows: np.copyto(labels[rows], renumbered[labels[rows]]), data.count, chunk_length(4)
    )
    cores = data.columns.compress(is_core, axis=1).T
    partition = CorePartition(means[ports], used, data.offset, data.unit, cores, labels[is_core])
    found = DbscanFit(data, partition, labels, least)
    if radius == "auto":
        found.chosen["radius"] = used
        if not given:
            found.chosen["min_points"] = least
    return found
