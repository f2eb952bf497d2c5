"""The ways to tell a block which clusters it stands for."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from fuzzy_block.api import cluster_table
from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import as_table
from fuzzy_block.results import Result


class HasResult(Protocol):
    """A simulator's clustering block."""

    result: Result


type Clusters = Result | FuzzyClusteringBlock | HasResult


def fitted(clusters: Clusters | None, properties: Mapping[str, object]) -> Result:
    """The result of `clusters`, or else that of a block with these properties."""
    if clusters is None:
        return FuzzyClusteringBlock(**properties).run()
    if properties:
        reason = _("the clusters are already given, so it would have no effect")
        raise FuzzyBlockError(reason, next(iter(properties)))
    if isinstance(clusters, FuzzyClusteringBlock):
        return clusters.run()
    result = getattr(clusters, "result", clusters)
    if not isinstance(result, Result):
        raise FuzzyBlockError(_("expected a clustering block or a result of cluster()"), "clusters")
    return result


def fitted_to_any_variables(properties: Mapping[str, object]) -> Result:
    """The block's result, or that of `x_data` alone if no `y_data` is given."""
    block = FuzzyClusteringBlock(**properties)
    settings = block.properties
    if settings.input_mode == "arrays" and "x_data" in properties and "y_data" not in properties:
        return cluster_table(as_table(np.array(settings.x_data)), settings)
    return block.run()
