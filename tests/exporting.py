"""Models of every kind that can be exported, and what Python gives for them."""

from functools import cache

import numpy as np
import pandas as pd

from fuzzy_block import RuleModel, cluster, fit_rules
from fuzzy_block.companions import FuzzyModel, Membership

NAMES = ["Ток, А", 'p */ "2" /* <b>&', "it's ??/", "Ток А", "time"]
KINDS = {
    "fcm": {},
    "fcm, m = 4, z-scores": {"fuzzifier": 4, "scaling": "zscore"},
    "fcm, Manhattan": {"metric": "manhattan", "scaling": "minmax", "fuzzifier": 1.3},
    "one cluster": {"n_clusters": 1},
    "gustafson_kessel": {"algorithm": "gustafson_kessel"},
    "gustafson_kessel, m = 6": {"algorithm": "gustafson_kessel", "fuzzifier": 6},
    "gath_geva": {"algorithm": "gath_geva", "cluster_names": ["ночь", "*/ day", "ночь!"]},
    "subtractive": {"algorithm": "subtractive"},
    "rules": {"max_rules": 6},
    "one rule": {"max_rules": 1},
}


def log(seed=0, count=300):
    """Three regimes in unrelated units; one signal is constant."""
    random = np.random.default_rng(seed)
    levels = np.array([[0, 0, 0, 0, 0], [8, 3, 0, 6, 9], [3, 9, 0, 12, 2]])
    points = levels[np.arange(count) % 3] + random.normal(size=(count, 5)) * [1, 1, 0, 1, 1]
    return pd.DataFrame((points + 50) * [1e-3, 1e4, 1, 1, 10], columns=NAMES)


@cache
def clustered(kind):
    return cluster(log(), **KINDS[kind])


@cache
def fitted(kind):
    return fit_rules(log(), 5, **KINDS[kind]) if "rule" in kind else clustered(kind).model


def trial_points(model):
    """Among the data, on the centres, and ever farther away."""
    near = log(1, 12).to_numpy()[:, : len(model.names)]
    return np.vstack([near, model.centers, *(near[:2] * k for k in (1.3, 50, -1e9, 1e140))])


def in_python(model, points):
    if isinstance(model, RuleModel):
        return model.evaluate(points)[:, None]
    return np.c_[model.predict(points), model.novelty(points)]


def when_lost(kind):
    """What the Python blocks give."""
    model = fitted(kind)
    signal = np.full(len(model.names), np.nan)
    return np.hstack(
        [FuzzyModel(model)(signal)] if "rule" in kind else Membership(model).outputs(signal)
    )
