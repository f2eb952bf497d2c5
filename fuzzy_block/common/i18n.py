"""English and Russian text, through one gettext catalogue."""

import gettext
import locale
import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from fuzzy_block.common.errors import Fix

LANGUAGES = frozendict(en="English", ru="Русский")
DOMAIN = "fuzzy_block"
LOCALE_FOLDER = Path(__file__).parent.parent / "locale"

_chosen: str | None = None


def set_language(code: str | None) -> None:
    """Choose one of LANGUAGES, or None to follow the system."""
    global _chosen
    _chosen = code


def language() -> str:
    if _chosen:
        return _chosen
    # Windows sets none of gettext's variables, and calls its locale "Russian_Russia".
    variables = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    return _language_of(name)


@cache
def _language_of(locale_names: str) -> str:
    """The first that is spoken here, of a list such as "uk:ru:en"."""
    found = re.search(r"(?:^|:)(ru|en)(?:ssian|glish)?(?![a-z])", locale_names.lower())
    return found[1] if found else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALE_FOLDER, [code], fallback=True)


def _(text: str) -> str:
    return _catalogue(language()).gettext(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark text for the catalogue, to be translated when it is shown."""
    return text


def spell_properties(text: str, spell: Callable[[str], str | None]) -> str:
    """Put each `property` that a text names as one interface calls it; None leaves it as it is."""
    return re.sub(r"`([a-z_]+)`", lambda found: spell(found[1]) or found[0], text)


class Message:
    """Text that outlives a change of language: it is translated each time it is shown."""

    def __init__(self, template: str, /, *, fixes: Sequence[Fix] = (), **values: object) -> None:
        self.fixes = tuple(fixes)
        self._template = template
        self._values = values

    def __str__(self) -> str:
        return _(self._template).format(**self._values)
