"""Text on a single line, and how much of a line it takes."""

import re
from unicodedata import combining, east_asian_width

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    """Line breaks and terminal escapes in users' text become spaces."""
    return _CONTROLS.sub(" ", text)


def display_width(text: str) -> int:
    if max(text, default="") < "\u0300" or text.replace("−", "").isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
