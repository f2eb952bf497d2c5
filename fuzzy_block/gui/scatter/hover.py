"""What the card beside the pointer says about a point."""

import html

import numpy as np

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.widgets.wording import cluster_label
from fuzzy_block.plotting.colours import HUES, NOISE_COLOUR
from fuzzy_block.plotting.scene import Scene
from fuzzy_block.plotting.wording import moment, short_name
from fuzzy_block.properties import as_text

_MOST_COORDINATES = 8
_MOST_MEMBERSHIPS = 5


def describe_point(scene: Scene, row: int) -> str:
    """HTML with the point's line and time, its coordinates and its largest memberships."""
    result = scene.result
    axes = list(dict.fromkeys([*scene.axes, *range(result.data.dimensions)]))
    lines = [
        (
            html.escape(short_name(result.names[axis])),
            as_text(float(f"{result.points[row, axis]:.13g}")),
        )
        for axis in sorted(axes[:_MOST_COORDINATES])
    ]
    if "novelty" in result.offers:
        lines.append((_("Novelty"), f"{result.novelty[row]:.3g}"))
    if result.labels[row] < 0:
        lines.append((_dot(NOISE_COLOUR) + result.name_of(-1), ""))
    else:
        memberships = result.memberships_of(slice(row, row + 1))[0]
        for cluster in np.argsort(-memberships, kind="stable")[:_MOST_MEMBERSHIPS]:
            if memberships[cluster] >= 0.0005:
                name = html.escape(cluster_label(result, int(cluster)))
                lines.append(
                    (_dot(HUES[scene.hues[cluster]]) + name, f"{memberships[cluster]:.3f}")
                )
    cells = "".join(
        f"<tr><td>{name}</td><td align=right style='padding-left: 14px'>{value}</td></tr>"
        for name, value in lines
    )
    place = [str(result.data.locate(row)).capitalize()]
    if result.times is not None:
        place.append(html.escape(moment(result, row)))
    return f"<b>{' · '.join(place)}</b><table>{cells}</table>"


def _dot(colour: str) -> str:
    return f"<span style='color: {colour}'>●</span> "
