"""The algorithms as scikit-learn estimators, whose parameters are the block's properties."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.api import cluster_table
from fuzzy_block.clustering.rules import FEWEST_ROWS
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.data.reading import PointTable, as_table
from fuzzy_block.hosts.shared import DEFAULTS, edited, needs, warn
from fuzzy_block.models.rule_wording import verdicts
from fuzzy_block.properties import changed
from fuzzy_block.properties.rules import RuleProperties
from fuzzy_block.rules import fit_rules

with needs("scikit-learn>=1.10"):
    from sklearn.base import BaseEstimator, ClusterMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["FuzzyCMeans", "GustafsonKessel", "RuleRegressor", "SubtractiveClustering"]

_RULE_DEFAULTS = RuleProperties()


def _table(values: Floats, names: Iterable[str] | None) -> PointTable:
    """Validated values under the names that their frame had."""
    table = as_table(values)
    return table if names is None else replace(table, names=tuple(map(str, names)), named=True)


class _Estimator(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` sets `cluster_centers_`, `labels_`, `chosen_`, `notes_` and the whole `result_`."""

    _algorithm: ClassVar[str]

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        properties = changed(DEFAULTS, {"algorithm": self._algorithm, **edited(self.get_params())})
        points = validate_data(self, X, dtype=np.float64)
        table = _table(points, getattr(self, "feature_names_in_", None))
        self.result_ = cluster_table(table, properties)
        self.cluster_centers_ = self.result_.centers.copy()
        self.labels_ = self.result_.labels.copy()
        self.n_iter_ = self.result_.iterations
        self.chosen_, self.notes_ = dict(self.result_.chosen), self.result_.notes
        for note in self.result_.messages:
            ran_out = any("max_iterations" in fix for fix in note.fixes)
            warn(str(note), ConvergenceWarning if ran_out else UserWarning)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """N x C degrees of membership; each row sums to 1."""
        check_is_fitted(self)
        return self.result_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster in which each point has its largest membership."""
        labels: Ints = self.predict_proba(X).argmax(axis=1)
        return labels


# scikit-learn reads the parameters from the signature of __init__, which dataclass writes.
@dataclass(repr=False, eq=False)
class _Iterative(_Estimator):
    n_clusters: int | str = DEFAULTS.n_clusters
    _keywords: KW_ONLY
    max_clusters: int | str = DEFAULTS.max_clusters
    tolerance: float = DEFAULTS.tolerance
    max_iterations: int = DEFAULTS.max_iterations
    fuzzifier: float | str = DEFAULTS.fuzzifier
    scaling: str = DEFAULTS.scaling
    init: str = DEFAULTS.init
    initial_centers: ArrayLike | None = DEFAULTS.initial_centers
    seed: int = DEFAULTS.seed
    stop_rule: str = DEFAULTS.stop_rule

    @property
    def fuzzifier_(self) -> float:
        """The fuzzifier that was used."""
        check_is_fitted(self)
        return float(self.result_.partition.fuzzifier)  # type: ignore[attr-defined]


@dataclass(repr=False, eq=False, kw_only=True)
class FuzzyCMeans(_Iterative):
    """Fuzzy C-means, for round clusters. `result_.objective` is J."""

    _algorithm = "fcm"
    metric: str = DEFAULTS.metric


class GustafsonKessel(_Iterative):
    """Fuzzy clusters that each have their own shape, given by `result_.covariances`."""

    _algorithm = "gustafson_kessel"


@dataclass(repr=False, eq=False)
class SubtractiveClustering(_Estimator):
    """Chiu's subtractive clustering, which finds the number of clusters from their radius."""

    _algorithm = "subtractive"
    influence_range: ArrayLike = DEFAULTS.influence_range
    _keywords: KW_ONLY
    squash_factor: float = DEFAULTS.squash_factor
    accept_ratio: float = DEFAULTS.accept_ratio
    reject_ratio: float = DEFAULTS.reject_ratio
    scaling: str = DEFAULTS.scaling


@dataclass(repr=False, eq=False, kw_only=True)
class RuleRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Takagi-Sugeno rules. `fit` sets `chosen_`, `notes_`, and `model_` to print or export."""

    max_rules: int | str = _RULE_DEFAULTS.max_rules
    influence_range: ArrayLike = _RULE_DEFAULTS.influence_range
    ridge: float | str = _RULE_DEFAULTS.ridge

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, values = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=FEWEST_ROWS
        )
        name = getattr(y, "name", None)
        target = _table(values, [name] if isinstance(name, str) and name else None)
        inputs = _table(points, getattr(self, "feature_names_in_", None))
        self.model_ = fit_rules(inputs, target, **self.get_params())
        self.chosen_, self.notes_ = dict(self.model_.chosen), verdicts(self.model_)
        for note in self.notes_:
            warn(note)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.model_.evaluate(validate_data(self, X, dtype=np.float64, reset=False))
