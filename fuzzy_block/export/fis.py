"""Rules as a .fis file, the format of MATLAB's and Octave's fuzzy toolboxes."""

from fuzzy_block.common.text import printable
from fuzzy_block.export.names import distinct, identifier
from fuzzy_block.export.rendering import render
from fuzzy_block.models import RuleModel

# Octave refuses inputs outside their Range, and a later log goes a little beyond the first.
_MARGIN = 0.25


def fis_text(model: RuleModel, stem: str) -> bytes:
    variables = []
    names = distinct(map(_name, (*model.names, model.target)))
    for name, low, high in zip(names, model.low.tolist(), model.high.tolist(), strict=True):
        margin = _MARGIN * (high - low or abs(high) or 1)
        variables.append({"name": name, "range": (low - margin, high + margin)})
    inputs = [
        variable | {"gaussians": _gaussians(model, axis)}
        for axis, variable in enumerate(variables[:-1])
    ]
    contents = {"name": identifier(stem, "model"), "inputs": inputs, "output": variables[-1]}
    return render("rules.fis.jinja", contents | {"lines": model.coefficients})


def _name(text: str) -> str:
    """An apostrophe would end the name, and Octave's reader ends it at a space."""
    return "_".join(printable(text).replace("'", "’").split()) or "signal"


def _gaussians(model: RuleModel, axis: int) -> list[tuple[str, float, float]]:
    """Labels, widths and centres. An input that no condition mentions has one, which is flat."""
    sigma, centers = float(model.widths[axis]), model.centers[:, axis].tolist()
    if axis not in model.conditions:
        return [("any", sigma, centers[0])]
    return [(f"rule{number}", sigma, center) for number, center in enumerate(centers, 1)]
