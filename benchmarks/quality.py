"""How often default settings find the regimes, beside what a user would try in scikit-learn."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import Row, best_time
from benchmarks.plants import plant_log
from fuzzy_block import cluster
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.data.example import pump_log

SEEDS = range(1000, 1030)
KINDS = {"white noise": {}, "coloured noise, slow transients": {"colour": 0.9, "lag": 10}}
PEERS: dict[str, Callable[[Floats, int], Ints]] = {
    "KMeans": lambda x, k: KMeans(k, n_init=10, random_state=0).fit_predict(scale(x)),
    "GaussianMixture": lambda x, k: GaussianMixture(k, n_init=3, random_state=0).fit_predict(
        scale(x)
    ),
}


def scale(points: Floats) -> Floats:
    return StandardScaler().fit_transform(points)


def count_by_bic(points: Floats, most: int) -> int:
    z = scale(points)
    return min(range(2, most + 1), key=lambda k: GaussianMixture(k, random_state=0).fit(z).bic(z))


def agreement(logs: list[tuple[Floats, Ints]], labels: Callable[[Floats, int], Ints]) -> float:
    return float(np.mean([adjusted_rand_score(y, labels(x, int(y.max()) + 1)) for x, y in logs]))


def our_labels(points: Floats, count: int, algorithm: str) -> Ints:
    return cluster(points, n_clusters=count, algorithm=algorithm).labels


def rows() -> Iterator[Row]:
    for kind, options in KINDS.items():
        logs = [plant_log(seed, **options) for seed in SEEDS]
        fcm, gk, gg = (
            agreement(logs, partial(our_labels, algorithm=algorithm))
            for algorithm in ("fcm", "gustafson_kessel", "gath_geva")
        )
        peers = {name: agreement(logs, labels) for name, labels in PEERS.items()}
        for name, ours, peer in (
            ("FCM", fcm, "KMeans"),
            ("Gustafson-Kessel", gk, "GaussianMixture"),
            ("Gath-Geva", gg, "GaussianMixture"),
        ):
            yield Row(f"{name}, adjusted Rand index, {kind}", ours, peer, peers[peer], unit="")
        ours = np.mean([cluster(x, n_clusters="auto").n_clusters == y.max() + 1 for x, y in logs])
        theirs = np.mean([count_by_bic(x, 10) == y.max() + 1 for x, y in logs])
        yield Row(f"Share of right counts, {kind}", ours, "GaussianMixture, BIC", theirs, unit="")

    points = pump_log(rows=10**6)[0].values
    one_fit = best_time(partial(cluster, points))[0]
    counting = best_time(partial(cluster, points, n_clusters="auto"))[0]
    yield Row("Automatic count, 1M x 8", counting, "one fit", one_fit, 0.1)
