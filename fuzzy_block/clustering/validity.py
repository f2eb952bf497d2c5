"""Validity indices of a fuzzy partition, with no N x N matrix and no copy of U."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_
from fuzzy_block.common.threads import chunk_length, map_chunks


class Index(NamedTuple):
    label: str
    higher_is_better: bool
    short: str


INDICES = {
    "partition_coefficient": Index(N_("Partition coefficient"), True, "PC"),
    "partition_entropy": Index(N_("Partition entropy"), False, "PE"),
    "modified_partition_coefficient": Index(N_("Modified partition coefficient"), True, "MPC"),
    "xie_beni": Index(N_("Xie-Beni index"), False, "XB"),
    "fuzzy_silhouette": Index(N_("Fuzzy silhouette"), True, "FS"),
    "cluster_silhouette": Index(N_("Silhouette by cluster"), True, "CS"),
    "integrated_likelihood": Index(N_("Integrated likelihood (ICL)"), False, "ICL"),
    "valley": Index(N_("Shallowest valley"), False, "V"),
}


def smallest_gap(centers: Floats) -> float:
    """The distance between the two closest of several centres."""
    gaps = (
        ((centers[j + 1 :] - center) ** 2).sum(axis=1).min()
        for j, center in enumerate(centers[:-1])
    )
    return float(np.sqrt(min(gaps)))


def validity_indices(
    columns: Floats,
    centers: Floats,
    memberships: Callable[[slice], Floats],
    fuzzifier: float,
    weights: Floats | None = None,
) -> dict[str, float]:
    """`columns` are the d x N points, and `memberships` gives a chunk's C x B part of U.

    The indices that compare clusters are left out when there is only one.
    """
    (clusters, dimensions), count = centers.shape, columns.shape[1]
    if clusters == 1:
        return {"partition_coefficient": 1.0, "partition_entropy": 0.0}
    weights = np.broadcast_to(1.0, count) if weights is None else weights
    size = np.ptp(centers, axis=0).max() or 1.0  # the indices have no units; squares need none
    length, labels = chunk_length(clusters * dimensions), np.empty(count, np.intp)

    def offsets_of(points: Floats, origins: Floats) -> Floats:
        offsets: Floats = (points - origins[:, :, None]) / size
        return offsets

    def first_pass(chunk: slice) -> Floats:
        points, u = columns[:, chunk], memberships(chunk)
        offsets, w = offsets_of(points, centers), weights[chunk]
        squares = np.einsum("cdb,cdb->cb", offsets, offsets)
        members = np.zeros_like(u)
        labels[chunk] = u.argmax(axis=0)
        members[labels[chunk], np.arange(len(w))] = w
        logarithms = np.log(np.maximum(u, 1e-300))
        terms = [(u * u) @ w, -(u * logarithms) @ w, (u**fuzzifier * squares) @ w]
        terms += [members.sum(axis=1), np.einsum("cb,cb->c", members, squares)]
        return np.column_stack([*terms, np.einsum("cdb,cb->cd", offsets, members)])

    sums = sum(map_chunks(first_pass, count, length), np.zeros((clusters, 5 + dimensions)))
    total, sizes = weights.sum(), sums[:, 3]
    coefficient, entropy, compactness = sums[:, :3].sum(axis=0) / total
    shifts = sums[:, 5:] / np.maximum(sizes, 1e-300)[:, None]
    variances = np.maximum(sums[:, 4] / np.maximum(sizes, 1e-300) - (shifts**2).sum(axis=1), 0)
    variances[sizes == 0] = 1e300

    def second_pass(chunk: slice) -> Floats:
        """Campello and Hruschka's (2006) silhouette on squared distances, as in R's fclust.

        The mean squared distance to a cluster's points is the squared distance to their mean
        plus their variance, so no pair of points is ever compared.
        """
        points, u = columns[:, chunk], memberships(chunk)
        offsets = offsets_of(points, centers + shifts * size)
        mean_squares = np.einsum("cdb,cdb->cb", offsets, offsets) + variances[:, None]
        own = labels[chunk], np.arange(u.shape[1])
        others = sizes[own[0]] - 1
        within, largest = mean_squares[own] * (others + 1) / np.maximum(others, 1), u[own]
        mean_squares[own], u[own] = np.inf, 0
        between = mean_squares.min(axis=0)
        silhouettes = (between - within) / np.maximum(np.maximum(within, between), 1e-300)
        silhouettes[(others < 0.5) | (between >= 1e300)] = 0
        certainty = (largest - u.max(axis=0)) * weights[chunk]
        by_cluster = silhouettes @ (weights[chunk] / sizes[own[0]]) / clusters
        return np.array([certainty @ silhouettes, certainty.sum(), by_cluster])

    silhouette, certainty, by_cluster = sum(map_chunks(second_pass, count, length), np.zeros(3))
    separation = smallest_gap(centers / size) ** 2
    return {
        "partition_coefficient": float(coefficient),
        "partition_entropy": float(entropy),
        "modified_partition_coefficient": float(1 - clusters / (clusters - 1) * (1 - coefficient)),
        "xie_beni": float(compactness / separation) if separation else np.inf,
        "fuzzy_silhouette": float(silhouette / certainty) if certainty else 0.0,
        "cluster_silhouette": float(by_cluster),
    }
