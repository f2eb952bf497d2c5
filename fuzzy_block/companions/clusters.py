"""The ways to tell a block which clusters it stands for."""

from collections.abc import Mapping
from os import PathLike

import numpy as np

from fuzzy_block.api import cluster_table
from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import as_table
from fuzzy_block.data.writing import PathName
from fuzzy_block.models import ClusterModel, RuleModel, load_model
from fuzzy_block.results import Result

type Found = Result | ClusterModel
type Clusters = Found | PathName | FuzzyClusteringBlock | HasClusters


class HasClusters:
    """A block that stands for some clusters, whether it was given their data or only a model."""

    _found: Found

    @property
    def clusters(self) -> Found:
        return self._found

    @property
    def result(self) -> Result | None:
        """None if the block was given a model."""
        return self.clusters if isinstance(self.clusters, Result) else None

    @property
    def model(self) -> ClusterModel:
        return self.clusters.model if isinstance(self.clusters, Result) else self.clusters

    @property
    def chosen(self) -> dict[str, float | str]:
        """By property name, what each "auto" chose. A model has nothing left to choose."""
        return dict(self.result.chosen) if self.result else {}


def fitted(clusters: Clusters | None, properties: Mapping[str, object]) -> Found:
    """What `clusters` stands for, or else the result of a block with these properties."""
    if clusters is None or (isinstance(clusters, str) and not clusters):  # an editor's blank field
        return _clustered(properties)
    if properties:
        reason = _("the clusters are already given, so it would have no effect")
        raise FuzzyBlockError(reason, next(iter(properties)))
    match load_model(clusters) if isinstance(clusters, str | PathLike) else clusters:
        case Result() | ClusterModel() as found:
            return found
        case FuzzyClusteringBlock() as block:
            return block.run()
        case HasClusters() as block:
            return block.clusters
        case RuleModel():
            raise FuzzyBlockError(_("it holds rules, not clusters"), "clusters")
    reason = _("expected a model, its file, a clustering block or a result of cluster()")
    raise FuzzyBlockError(reason, "clusters")


def require_clusters(found: Found) -> None:
    if not found.n_clusters:
        reason = _("All points are noise, so the ports would be empty. Use a larger radius.")
        raise FuzzyBlockError(reason)


def _clustered(properties: Mapping[str, object]) -> Result:
    """`x_data` alone is one variable; the block would pair it with the example's `y_data`."""
    block = FuzzyClusteringBlock(**properties)
    if block.properties.shows("x_data") and "x_data" in properties and "y_data" not in properties:
        return cluster_table(as_table(np.array(block.properties.x_data)), block.properties)
    return block.run()
