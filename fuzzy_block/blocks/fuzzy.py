"""Written by tools/update_hosts.py from the declaration of the properties; do not edit.

bdsim reads this file as text, and bdedit builds its dialogs from the docstrings.
"""

# bdsim reads only the first line of a field, so none is wrapped.
# ruff: noqa: E501

from fuzzy_block.hosts import bdsim


class FuzzyClustering(bdsim.FuzzyClustering):
    """A source whose outputs `x` and `y` carry the coordinates of the cluster centres.

    :param input_mode: Input data source, one of: 'arrays' [default], 'file'
    :type input_mode: str
    :param x_data: X coordinates, defaults to [12e-1, 15e-1, 17e-1, 18e-1, 19e-1, 2, 21e-1, 22e-1, 24e-1, 25e-1, 28e-1, 31e-1, 39e-1, 43e-1, 45e-1, 47e-1, 49e-1, 5, 51e-1, 52e-1, 54e-1, 56e-1, 59e-1, 61e-1, 67e-1, 72e-1, 75e-1, 77e-1, 79e-1, 8, 81e-1, 83e-1, 84e-1, 86e-1, 89e-1, 91e-1]
    :type x_data: str or None
    :param y_data: Y coordinates, defaults to [21e-1, 14e-1, 27e-1, 19e-1, 11e-1, 23e-1, 17e-1, 31e-1, 2, 13e-1, 25e-1, 34e-1, 61e-1, 74e-1, 67e-1, 79e-1, 71e-1, 62e-1, 75e-1, 68e-1, 81e-1, 72e-1, 65e-1, 56e-1, 41e-1, 26e-1, 34e-1, 2, 29e-1, 39e-1, 32e-1, 24e-1, 36e-1, 29e-1, 22e-1, 33e-1]
    :type y_data: str or None
    :param file_name: Data file
    :type file_name: str
    :param columns: Columns
    :type columns: str
    :param algorithm: Clustering algorithm, one of: 'fcm' [default], 'subtractive', 'gustafson_kessel', 'gath_geva', 'dbscan'
    :type algorithm: str
    :param n_clusters: Number of clusters, defaults to 3
    :type n_clusters: str
    :param tolerance: Stopping tolerance, defaults to 1e-5
    :type tolerance: str
    :param max_iterations: Maximum number of iterations, defaults to 100
    :type max_iterations: str
    :param fuzzifier: Fuzzifier, defaults to auto
    :type fuzzifier: str
    :param influence_range: Range of influence, defaults to auto
    :type influence_range: str
    :param squash_factor: Squash factor, defaults to 125e-2
    :type squash_factor: str
    :param accept_ratio: Accept ratio, defaults to 5e-1
    :type accept_ratio: str
    :param reject_ratio: Reject ratio, defaults to 15e-2
    :type reject_ratio: str
    :param scaling: Scaling of the axes, one of: 'auto' [default], 'none', 'learned', 'minmax', 'zscore'
    :type scaling: str
    :param blockargs: Any other properties, by name
    :type blockargs: dict
    """

    _blockclass = "source"
    nin = 0
    nout = 2


class Membership(bdsim.Membership):
    """The inputs, end to end, are a point; the outputs are its C memberships `u` and `novelty`.

    :param nin: Number of inputs, defaults to 1
    :type nin: int
    :param clusters: File of a saved model, instead of the data below
    :type clusters: str
    :param input_mode: Input data source, one of: 'arrays' [default], 'file'
    :type input_mode: str
    :param x_data: X coordinates, defaults to [12e-1, 15e-1, 17e-1, 18e-1, 19e-1, 2, 21e-1, 22e-1, 24e-1, 25e-1, 28e-1, 31e-1, 39e-1, 43e-1, 45e-1, 47e-1, 49e-1, 5, 51e-1, 52e-1, 54e-1, 56e-1, 59e-1, 61e-1, 67e-1, 72e-1, 75e-1, 77e-1, 79e-1, 8, 81e-1, 83e-1, 84e-1, 86e-1, 89e-1, 91e-1]
    :type x_data: str or None
    :param y_data: Y coordinates, defaults to [21e-1, 14e-1, 27e-1, 19e-1, 11e-1, 23e-1, 17e-1, 31e-1, 2, 13e-1, 25e-1, 34e-1, 61e-1, 74e-1, 67e-1, 79e-1, 71e-1, 62e-1, 75e-1, 68e-1, 81e-1, 72e-1, 65e-1, 56e-1, 41e-1, 26e-1, 34e-1, 2, 29e-1, 39e-1, 32e-1, 24e-1, 36e-1, 29e-1, 22e-1, 33e-1]
    :type y_data: str or None
    :param file_name: Data file
    :type file_name: str
    :param columns: Columns
    :type columns: str
    :param algorithm: Clustering algorithm, one of: 'fcm' [default], 'subtractive', 'gustafson_kessel', 'gath_geva', 'dbscan'
    :type algorithm: str
    :param n_clusters: Number of clusters, defaults to 3
    :type n_clusters: str
    :param tolerance: Stopping tolerance, defaults to 1e-5
    :type tolerance: str
    :param max_iterations: Maximum number of iterations, defaults to 100
    :type max_iterations: str
    :param fuzzifier: Fuzzifier, defaults to auto
    :type fuzzifier: str
    :param influence_range: Range of influence, defaults to auto
    :type influence_range: str
    :param squash_factor: Squash factor, defaults to 125e-2
    :type squash_factor: str
    :param accept_ratio: Accept ratio, defaults to 5e-1
    :type accept_ratio: str
    :param reject_ratio: Reject ratio, defaults to 15e-2
    :type reject_ratio: str
    :param scaling: Scaling of the axes, one of: 'auto' [default], 'none', 'learned', 'minmax', 'zscore'
    :type scaling: str
    :param blockargs: Any other properties, by name
    :type blockargs: dict
    """

    _blockclass = "function"
    nin = 1
    nout = 2


class FuzzyModel(bdsim.FuzzyModel):
    """The inputs, end to end, are those of a `model` of rules; the output `value` is its target.

    :param nin: Number of inputs, defaults to 1
    :type nin: int
    :param model: File of saved rules
    :type model: str
    :param blockargs: Any other properties, by name
    :type blockargs: dict
    """

    _blockclass = "function"
    nin = 1
    nout = 1


class LiveClustering(bdsim.LiveClustering):
    """Samples its inputs on `clock`, or every `period`, and clusters the last `window` samples.

    :param nin: Number of inputs, one per coordinate, defaults to 2
    :type nin: int
    :param period: Time between samples, defaults to 1e-1
    :type period: float
    :param window: Number of samples that are clustered, defaults to 200
    :type window: int
    :param refit_every: Samples between re-fits, defaults to 1
    :type refit_every: int
    :param algorithm: Clustering algorithm, one of: 'fcm' [default], 'gustafson_kessel', 'gath_geva'
    :type algorithm: str
    :param n_clusters: Number of clusters, defaults to 3
    :type n_clusters: str
    :param tolerance: Stopping tolerance, defaults to 1e-5
    :type tolerance: str
    :param max_iterations: Maximum number of iterations, defaults to 100
    :type max_iterations: str
    :param fuzzifier: Fuzzifier, defaults to auto
    :type fuzzifier: str
    :param scaling: Scaling of the axes, one of: 'auto' [default], 'none', 'learned', 'minmax', 'zscore'
    :type scaling: str
    :param initial_centers: Initial centres
    :type initial_centers: str
    :param blockargs: Any other properties, by name
    :type blockargs: dict
    """

    _blockclass = "sampled"
    nin = 2
    nout = 3
