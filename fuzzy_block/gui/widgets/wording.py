"""Refusals, notes and fixes in the words of the dialog, where a property goes by its label."""

from collections.abc import Mapping
from contextlib import suppress

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _, spell_properties
from fuzzy_block.plotting.wording import duration, given_name
from fuzzy_block.properties import PropertySet, as_text, changed
from fuzzy_block.results import Result

type Remark = FuzzyBlockError | Message

_CHOICES = {"none": N_("none"), "learned": N_("learned")}


def explain(remark: Remark, properties: PropertySet | None) -> str:
    if isinstance(remark, Message):
        return with_labels(str(remark), properties)
    text = with_labels(remark.reason, properties)
    if properties and (declared := properties.declared().get(remark.property_name or "")):
        return f"{_(declared.label)}: {text}"
    return text


def with_labels(text: str, properties: PropertySet | None) -> str:
    declared = properties.declared() if properties else {}

    def quoted(name: str) -> str | None:
        return _("“{sign}”").format(sign=_(declared[name].label)) if name in declared else None

    return spell_properties(text, quoted)


def usable_fixes(remark: Remark, properties: PropertySet) -> list[dict[str, object]]:
    """Those that these properties take and that would change them."""
    usable = []
    for fix in remark.fixes:
        with suppress(FuzzyBlockError):
            if (mended := changed(properties, fix)) != properties:
                usable.append({name: getattr(mended, name) for name in fix})
    return usable


def fix_label(fix: Mapping[str, object], properties: PropertySet) -> str:
    """Such as "Skip incomplete rows" or "Decimal mark: Comma (1,5)"."""
    parts = []
    for name, value in fix.items():
        declared = properties.declared()[name]
        label, text = _(declared.label), as_text(value) or _("none")
        shown = _(declared.choices[text]) if text in declared.choices else text
        parts.append(label if value is True else f"{label}: {shown}")
    return ", ".join(parts)


def cluster_label(result: Result, cluster: int) -> str:
    """A cluster's name, or "Cluster 2" if it has none."""
    unnamed = _("Cluster {number}") if result.times is None else _("Regime {number}")
    return given_name(result, cluster) or unnamed.format(number=cluster + 1)


def choice_text(name: str, value: object) -> str:
    """What an "auto" chose."""
    if isinstance(value, str):
        return _(_CHOICES[value]) if value in _CHOICES else value
    if not isinstance(value, float):
        return as_text(value)
    return duration(value) if name == "min_duration" else as_text(float(f"{value:.4g}"))


def choices_made(chosen: Mapping[str, object], properties: PropertySet) -> str:
    """What each "auto" chose, in a line that breaks only between them."""
    parts = []
    for name, declared in properties.declared().items():
        if name in chosen:
            label = _(declared.label)
            part = f"{label[0].lower()}{label[1:]}: {choice_text(name, chosen[name])}"
            parts.append(part.replace(" ", "\N{NO-BREAK SPACE}"))
    return _("Auto chose {choices}").format(choices=", ".join(parts)) if parts else ""
