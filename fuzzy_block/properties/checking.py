"""Turn what a user gave into valid Properties, or into one clear refusal."""

import reprlib
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import cache

from pydantic import TypeAdapter, ValidationError

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.properties.declaration import Properties
from fuzzy_block.properties.describing import allowed_values
from fuzzy_block.properties.fields import PropertySet

# What scikit-learn, scikit-fuzzy and MATLAB call them.
_OTHER_NAMES = {
    "c": "n_clusters",
    "k": "n_clusters",
    "m": "fuzzifier",
    "eps": "radius",
    "tol": "tolerance",
    "error": "tolerance",
    "min_samples": "min_points",
    "random_state": "seed",
}


def checked(name: str, value: object, kind: type[PropertySet] = Properties) -> object:
    """One property's value or text, checked by itself, whatever the others are."""
    _refuse_unknown(name, kind.declared())
    try:
        return _validator(name, kind).validate_python(value)
    except ValidationError as error:
        raise _refusal(name, kind, value, error) from None


def changed[P: PropertySet](properties: P, changes: Mapping[str, object]) -> P:
    """New properties with `changes` applied, all or nothing."""
    values = {name: checked(name, value, type(properties)) for name, value in changes.items()}
    updated = properties.model_copy(update=properties.implied(values) | values)
    updated.check_agreement()
    return updated


def refuse_unused(properties: PropertySet, given: Iterable[str]) -> None:
    """Refuse a property that was given but would have no effect."""
    for name in given:
        for key, values in properties.declared()[name].when.items():
            if (current := getattr(properties, key)) not in values:
                reason = _("not used when {key} is {current}; it applies to: {values}")
                reason = reason.format(key=key, current=current, values=", ".join(values))
                raise FuzzyBlockError(reason, name)


def _refuse_unknown(name: str, known: Collection[str]) -> None:
    if name not in known:
        if similar := get_close_matches(_OTHER_NAMES.get(name, name), known):
            reason = _("no such property. Did you mean {name}?").format(name=similar[0])
        else:
            reason = _("no such property. There are: {names}").format(names=", ".join(known))
        raise FuzzyBlockError(reason, name)


def _refusal(
    name: str, kind: type[PropertySet], value: object, error: ValidationError
) -> FuzzyBlockError:
    cause = error.errors()[0].get("ctx", {}).get("error")
    # In a long list, the reader's own message points at the faulty item.
    if isinstance(cause, FuzzyBlockError) and kind.declared()[name].editor == "numbers":
        return FuzzyBlockError(cause.reason, name)
    reason = _("expected {allowed}; got {value}")
    shown = reprlib.repr(value)
    return FuzzyBlockError(reason.format(allowed=allowed_values(name, kind), value=shown), name)


@cache
def _validator(name: str, kind: type[PropertySet]) -> TypeAdapter[object]:
    return TypeAdapter(kind.model_fields[name].rebuild_annotation())
