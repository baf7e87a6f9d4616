"""Names that another program will take."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

_LONGEST = 28  # with a number after it, still within Stata's 32


def legal_name(name: str, taken: Container[str], reserved: str = "") -> str:
    """Of English letters, digits and underscores. `reserved` is a pattern for what is forbidden."""
    spelt = "".join(map(_plain, unicodedata.normalize("NFKD", name)))
    stem = name if re.fullmatch(r"[A-Za-z]\w*(?<!_)", name, re.ASCII) else _words(spelt)
    if not stem[:1].isalpha() or re.fullmatch(reserved, stem):
        stem = f"v_{stem}".rstrip("_")
    whole = len(stem) <= _LONGEST + 4 and stem.lower() not in taken
    return stem if whole else distinct(stem[:_LONGEST].rstrip("_"), taken)


def distinct(name: str, taken: Container[str]) -> str:
    """`taken` is in lower case, since some programs ignore case."""
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in candidates if each.lower() not in taken)


def _words(text: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9]+", text))


def _plain(character: str) -> str:
    if unicodedata.combining(character):
        return ""
    description = unicodedata.name(character, "")
    return f" {description.split()[-1].lower()} " if description.startswith("GREEK") else character
