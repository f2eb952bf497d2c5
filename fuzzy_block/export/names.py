"""Users' names where a format allows only some characters."""

import re
import unicodedata
from collections.abc import Iterable

_LATIN = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya"
_SPELLING = {
    letter: spelled.strip("-")
    for letter, spelled in zip(map(chr, range(ord("а"), ord("я") + 1)), _LATIN.split(), strict=True)
}
_TO_LATIN = str.maketrans(_SPELLING | {a.upper(): b.capitalize() for a, b in _SPELLING.items()})
_LONGEST = 24  # two of these and a suffix fit in the 63 characters that C99 tells apart


def identifier(text: str, otherwise: str) -> str:
    """A name that C, Modelica and PLC languages accept. Russian is spelled in Latin letters."""
    letters = unicodedata.normalize("NFKD", text.translate(_TO_LATIN)).translate(_TO_LATIN)
    bare = "".join(sign for sign in letters if not unicodedata.combining(sign))
    name = "_".join(re.findall("[A-Za-z0-9]+", bare))
    if not name[:1].isalpha():
        name = f"{otherwise}_{name}"
    return name[:_LONGEST].rstrip("_")


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Repeats get a number. Letter case does not tell names apart."""
    wanted, used, found = list(names), {name.casefold() for name in taken}, []
    reserved = {name.casefold() for name in wanted}
    for name in wanted:
        free, number = name, 1
        while free.casefold() in used or (free != name and free.casefold() in reserved):
            number += 1
            free = f"{name}_{number}"
        used.add(free.casefold())
        found.append(free)
    return found
