"""Rules as people read them."""

import math

import numpy as np

from fuzzy_block.common.i18n import _, ngettext
from fuzzy_block.common.text import printable
lazy from fuzzy_block.models.rules import RuleModel

_WIDTH = 100  # of the printed report
_MINUS = "\N{MINUS SIGN}"


def rule_count(model: RuleModel) -> str:
    count = model.n_rules
    return ngettext("{count} rule", "{count} rules", count).format(count=count)


def error_rows(model: RuleModel) -> list[tuple[str, str]]:
    """Labels and values: the error, and the two figures that say whether it is small."""
    return [
        (_("Cross-validated error (RMSE)"), figure(model.error)),
        (_("The same for a straight line"), figure(model.linear_error)),
        (_("Standard deviation of the target"), figure(model.spread)),
    ]


def figure(error: float) -> str:
    return _to_step(error, error / 100)


def verdicts(model: RuleModel) -> list[str]:
    """What a user might miss in the figures."""
    found = []
    if not model.spread:
        found.append(_("The target is constant."))
    elif model.error > 0.95 * model.spread:
        found.append(_("These inputs tell little or nothing about the target."))
    elif model.n_rules == 1 and "influence_range" in model.chosen:
        found.append(_("One straight line does as well as any rules."))
    if model.error > 1.05 * model.linear_error and model.n_rules > 1:
        found.append(_("A straight line does better. Try auto for `influence_range` and `ridge`."))
    own = np.vecdot(model.coefficients[:, :-1], model.centers) + model.coefficients[:, -1]
    if model.n_rules > 1 and abs(own - model.values_at(model.centers)).max() > model.spread:
        found.append(_("The rules correct one another, so a rule's line does not hold by itself."))
    if model.spikes:
        text = ngettext(
            "{count} row was left out: it has a value far beyond all the others.",
            "{count} rows were left out: they have values far beyond all the others.",
            model.spikes,
        )
        found.append(text.format(count=model.spikes))
    return found


def sentences(model: RuleModel) -> list[str]:
    return [" ".join(condition + line) for condition, line in _rules(model)]


def report(model: RuleModel) -> str:
    inputs = ", ".join(map(printable, model.names))
    heading = _("{rules} for {target}, from {inputs}")
    lines = [heading.format(rules=rule_count(model), target=printable(model.target), inputs=inputs)]
    rows = error_rows(model)
    longest = max(len(label) for label, _value in rows)
    lines += [f"  {label:{longest}}  {value}" for label, value in rows]
    lines += [*verdicts(model), ""]
    margin = len(f"{model.n_rules}. ")
    for number, parts in enumerate(_rules(model), 1):
        rule = [row for part in parts for row in _wrapped(part, _WIDTH - margin)]
        lines.append(f"{number}. ".rjust(margin) + rule[0])
        lines += [" " * margin + row for row in rule[1:]]
    return "\n".join(lines)


def _rules(model: RuleModel) -> list[tuple[list[str], list[str]]]:
    """Each rule's condition and its line, in pieces that are not to be broken."""
    names = [printable(name) for name in model.names]
    target = printable(model.target)
    # A term is rounded by so little that it cannot be seen beside the model's error.
    step = max(model.error / 20, model.spread * 1e-6) or abs(model.lost_value) * 1e-9
    sizes = np.maximum(abs(model.low), abs(model.high))[:-1]
    rules = []
    for center, (*slopes, constant) in zip(model.centers, model.coefficients, strict=True):
        condition: list[str] = []
        for axis in model.conditions:
            width = model.widths[axis]
            about, give = (_to_step(value, width / 100) for value in (center[axis], width))
            condition.append(
                f"{_('AND') if condition else _('IF')} {names[axis]} ≈ {about} ± {give}"
            )
        terms = [
            f"{shown}·{name}"
            for slope, size, name in zip(slopes, sizes, names, strict=True)
            if slope and (shown := _to_step(slope, step / size)) != "0"
        ]
        if (shown := _to_step(constant, step)) != "0" or not terms:
            terms.append(shown)
        line = [f"{_('THEN')} {target} =" if condition else f"{target} =", terms[0]]
        line += [f"{_MINUS} {term[1:]}" if term[0] == _MINUS else f"+ {term}" for term in terms[1:]]
        rules.append((condition, line))
    return rules


def _to_step(value: float, step: float) -> str:
    """`value` with just the digits that show a change of `step`."""
    if not step or not (rounded := round(float(value), -math.floor(math.log10(step)))):
        return "0"
    plain = 1e-5 <= abs(rounded) < 1e12
    write = np.format_float_positional if plain else np.format_float_scientific
    return write(rounded, trim="-").replace("-", _MINUS)


def _wrapped(pieces: list[str], width: int) -> list[str]:
    rows = pieces[:1]
    for piece in pieces[1:]:
        if len(rows[-1]) + 1 + len(piece) <= width:
            rows[-1] += " " + piece
        else:
            rows.append("     " + piece)
    return rows
