"""The colour of each cluster and of each point."""

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Ints
from fuzzy_block.results import Result

type Bytes = NDArray[np.uint8]

# From Okabe and Ito's colour-blind-safe set, the six that stand out on both white and black. Then
# six that lie far from those and from each other to full colour vision.
HUES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#8352d9", "#9cc41a", "#d81b60", "#2fd6bd", "#8a6234", "#e45cf0"),
)
_DARK = (0, 2, 5, 6, 8, 10)
INK_ON_HUES = tuple("#ffffff" if hue in _DARK else "#000000" for hue in range(len(HUES)))
NOISE_COLOUR = "#8c8c8c"

_OPACITIES = np.linspace(0.3, 1.0, 16)

# A shade is a row of this RGBA table: nothing, noise, then every hue from faint to full.
EMPTY, NOISE, _FIRST = 0, 1, 2
SHADES: Bytes = np.array(
    [
        (0, 0, 0, 0),
        (*bytes.fromhex(NOISE_COLOUR[1:]), 170),
        *((*bytes.fromhex(hue[1:]), round(255 * share)) for share in _OPACITIES for hue in HUES),
    ],
    np.uint8,
)


def line_colour(hue: int, ink: str) -> str:
    """A hue drawn towards the colour of text, to show against points of that hue."""
    pairs = zip(bytes.fromhex(HUES[hue][1:]), bytes.fromhex(ink[1:]), strict=True)
    return "#" + bytes(round(0.55 * own + 0.45 * other) for own, other in pairs).hex()


def cluster_hues(result: Result) -> Ints:
    """Each cluster's index in HUES. When hues must repeat, they repeat far apart."""
    count = result.n_clusters
    hues = np.arange(count)
    if count <= len(HUES):
        return hues
    centers = result.centers[:, :8]
    span = np.ptp(centers, axis=0)
    centers = (centers - centers[0]) / np.where(span > 0, span, 1.0)
    hues[:] = len(HUES)  # none yet
    for cluster in np.tile(np.argsort(-result.sizes, kind="stable"), 3 if count <= 300 else 1):
        hues[cluster] = len(HUES)
        closeness = (np.square(centers - centers[cluster]).sum(axis=1) + 1e-12) ** -2
        hues[cluster] = np.bincount(hues, closeness)[: len(HUES)].argmin()
    return hues


def point_shades(result: Result, hues: Ints) -> Bytes:
    """Each point's row of SHADES: faintest when it belongs to all clusters equally."""
    even = 1 / result.n_clusters if result.n_clusters > 1 else 0.0
    steps = (result.strengths - even) * ((len(_OPACITIES) - 1) / (1 - even)) + 0.5
    shades = steps.clip(0, len(_OPACITIES) - 1).astype(np.uint8) * np.uint8(len(HUES))
    shades += np.append(hues + _FIRST, 0).astype(np.uint8)[result.labels]
    shades[result.labels < 0] = NOISE
    return shades
