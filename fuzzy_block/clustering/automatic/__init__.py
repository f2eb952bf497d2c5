"""What "auto" means for the scaling and the number of clusters.

One principle serves both. The regimes are the partition that describes a sample of the points
most briefly (`grouping`), among those with a valley between any two neighbours (`valleys`).
Neither depends on the units of the columns.
"""
