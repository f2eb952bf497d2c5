"""Write what the simulators read from files: bdsim's catalogue, and the icons of both.

Run it after changing a property's declaration or the schematic icon.
"""

import re
import textwrap
from decimal import Decimal
from pathlib import Path

from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.companions.live import DIMENSIONS, LIVE_PROPERTIES, REFIT_EVERY, WINDOW
from fuzzy_block.hosts import bdsim
from fuzzy_block.hosts.shared import DEFAULTS, PERIOD
from fuzzy_block.properties import PROPERTIES

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "fuzzy_block" / "blocks" / "fuzzy.py"
BDSIM_ICONS = CATALOGUE.with_name("Icons")
PATHSIM_ICONS = ROOT / "fuzzy_block" / "hosts" / "icons"
SOURCE_ICON = ROOT / "palette_icons" / "fuzzy_clustering_schematic.svg"
MODEL_ICON = SOURCE_ICON.with_name("fuzzy_model_schematic.svg")

# What the companions add to the block's icon, on its 56 x 56 grid.
LINE = 'fill="none" stroke="currentColor" stroke-width="1.6" stroke-linecap="round"'
MEMBERSHIP_CURVES = (
    f'<path {LINE} d="M7 14h3c9 0 6 34 15 34M12 48c11 0 8-34 17-34s6 34 17 34'
    'M33 48c9 0 6-34 15-34h4"/>'
)
CLOCK = f'<g {LINE}><circle cx="49" cy="8" r="6"/><path d="M49 4.5V8h3"/></g>'
# bdedit writes the names of the ports across the icon, so a drawing keeps to the room that is left.
BESIDE_PORT_NAMES = {
    "Membership": "0 4 66 98",
    "FuzzyModel": "0 -46 66 98",
    "LiveClustering": "0 0 76 76",
}

HEADER = '''"""Written by tools/update_hosts.py from the declaration of the properties; do not edit.

bdsim reads this file as text, and bdedit builds its dialogs from the docstrings.
"""

# bdsim reads only the first line of a field, so none is wrapped.
# ruff: noqa: E501

from fuzzy_block.hosts import bdsim
'''

# bdedit's dialog does not scroll, so the other properties go into its blockargs field.
SHOWN = [n for n, p in PROPERTIES.items() if p.documented or n in ("columns", "scaling")]
MAY_BE_BLANK = ("x_data", "y_data")


def without_point(value: object) -> str:
    """bdedit ends a default at its first full stop, so 1.25 is written as 125e-2."""
    if isinstance(value, tuple):
        return "[" + ", ".join(map(without_point, value)) + "]"
    if isinstance(value, float):
        exponent = min(0, int(Decimal(repr(value)).normalize().as_tuple().exponent))
        whole = round(value * 10**-exponent)
        return f"{whole}e{exponent}" if exponent else str(whole)
    return str(value)


def field(name: str, text: str, default: object, kind: str) -> str:
    if default not in (None, ""):
        text += f", defaults to {without_point(default)}"
    return f":param {name}: {text}\n:type {name}: {kind}"


def property_field(name: str, without: tuple[str, ...] = ()) -> str:
    # The label, not the help: bdedit takes apostrophes and the word "range" for restrictions.
    declared, default = PROPERTIES[name], getattr(DEFAULTS, name)
    if declared.choices:
        choices = (c for c in declared.choices if c not in without)
        listed = ", ".join(f"'{c}'" + " [default]" * (c == default) for c in choices)
        return field(name, f"{declared.label}, one of: {listed}", None, "str")
    # As text, a field takes "auto", "50%" and pasted cells; the declaration checks it.
    return field(name, declared.label, default, "str or None" if name in MAY_BE_BLANK else "str")


def entry(block: type, kind: str, fields: list[str]) -> str:
    fields = [*fields, field("blockargs", "Any other properties, by name", None, "dict")]
    summary = block.__doc__.splitlines()[0]
    body = "\n".join(
        [
            f'"""{summary}\n',
            *fields,
            '"""\n',
            f'_blockclass = "{kind}"',
            f"nin = {block.nin}",
            f"nout = {block.nout}\n",
        ]
    )
    return f"class {block.__name__}(bdsim.{block.__name__}):\n{textwrap.indent(body, '    ')}"


def catalogue() -> str:
    shown = [property_field(name) for name in SHOWN]
    not_iterative = tuple(name for name, a in ALGORITHMS.items() if not a.iterative)
    live = [
        field("nin", "Number of inputs, one per coordinate", DIMENSIONS, "int"),
        field("period", "Time between samples", PERIOD, "float"),
        field("window", "Number of samples that are clustered", WINDOW, "int"),
        field("refit_every", "Samples between re-fits", REFIT_EVERY, "int"),
        *(property_field(name, not_iterative) for name in SHOWN if name in LIVE_PROPERTIES),
        property_field("initial_centers"),
    ]
    inputs = field("nin", "Number of inputs", bdsim.Membership.nin, "int")
    clusters = field("clusters", "File of a saved model, instead of the data below", None, "str")
    rules = field("model", "File of saved rules", None, "str")
    entries = [
        entry(bdsim.FuzzyClustering, "source", shown),
        entry(bdsim.Membership, "function", [inputs, clusters, *shown]),
        entry(bdsim.FuzzyModel, "function", [inputs, rules]),
        entry(bdsim.LiveClustering, "sampled", live),
    ]
    return "\n\n".join([HEADER, *entries])


def in_one_ink(icon: Path) -> str:
    shapes = icon.read_text(encoding="utf-8").partition("</title>")[2].partition("</svg>")[0]
    return re.sub(r"\s*\n\s*", "", re.sub(r"#[0-9a-f]{6}", "currentColor", shapes))


def drawings() -> dict[str, str]:
    """Each block's picture in one ink, as both hosts want it."""
    clusters = in_one_ink(SOURCE_ICON)
    axes = clusters.partition("<g")[0]
    return {
        "FuzzyClustering": clusters,
        "Membership": axes + MEMBERSHIP_CURVES,
        "FuzzyModel": in_one_ink(MODEL_ICON),
        "LiveClustering": clusters + CLOCK,
    }


def svg(drawing: str, view_box: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}">{drawing}</svg>\n'


def pathsim_icon(drawing: str) -> str:
    return svg(f'<g transform="translate(20 4)">{drawing}</g>', "0 0 96 64")


def bdsim_icon(name: str, drawing: str) -> QImage:
    view_box = BESIDE_PORT_NAMES.get(name, "0 0 56 56")
    image = QImage(250, 250, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(svg(drawing.replace("currentColor", "black"), view_box).encode()).render(
            painter
        )
    return image


def main() -> None:
    CATALOGUE.write_text(catalogue(), encoding="utf-8", newline="\n")
    for name, drawing in drawings().items():
        icon = PATHSIM_ICONS / f"{name}.svg"
        icon.write_text(pathsim_icon(drawing), encoding="utf-8", newline="\n")
        bdsim_icon(name, drawing).save(str(BDSIM_ICONS / f"{name.lower()}.png"))


if __name__ == "__main__":
    main()
