"""The algorithms as scikit-learn estimators, whose parameters are the block's properties."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.api import cluster_table
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable, as_table
from fuzzy_block.hosts.shared import DEFAULTS, needs
from fuzzy_block.properties import Properties, changed
from fuzzy_block.results import Result

with needs("scikit-learn>=1.6"):
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["FuzzyCMeans", "GustafsonKessel", "SubtractiveClustering"]


class _Estimator(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` sets `cluster_centers_`, `labels_` and `result_`, which holds everything else."""

    _algorithm: ClassVar[str]

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        properties = changed(DEFAULTS, {"algorithm": self._algorithm, **self.get_params()})
        points = validate_data(self, X, dtype=np.float64)
        self.result_ = self._cluster(as_table(points), properties)
        self.cluster_centers_ = self.result_.centers.copy()
        self.labels_ = self.result_.labels.copy()
        self.n_iter_ = self.result_.iterations
        return self

    def _cluster(self, table: PointTable, properties: Properties) -> Result:
        return cluster_table(table, properties)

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

    def _cluster(self, table: PointTable, properties: Properties) -> Result:
        """Where all centres would coincide, the block refuses, but an estimator has to fit.

        So the fuzzifier is lowered until they part, and `fuzzifier_` tells which one was used.
        """
        self.fuzzifier_ = asked = 2.0 if properties.fuzzifier == "auto" else properties.fuzzifier
        while True:
            try:
                result = cluster_table(table, changed(properties, {"fuzzifier": self.fuzzifier_}))
                break
            except FuzzyBlockError as refusal:
                if refusal.property_name != "fuzzifier" or self.fuzzifier_ < 1.01:
                    raise
                self.fuzzifier_ = (1 + self.fuzzifier_) / 2
        if self.fuzzifier_ != asked:
            text = _("All centres coincide at fuzzifier {asked:g}, so {used:g} was used instead.")
            warnings.warn(
                text.format(asked=asked, used=self.fuzzifier_), ConvergenceWarning, stacklevel=3
            )
        return result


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
