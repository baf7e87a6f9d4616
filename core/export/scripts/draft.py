"""A script as it is written. Users' text enters one only through `literal` and `comment`."""

import textwrap
from collections.abc import Iterable

_WIDTH = 88
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class NoEquivalent(Exception):
    """The language cannot give these numbers, so the script gives none. The message says why."""


class Draft:
    def __init__(self, data_file: str) -> None:
        self.data_file = data_file
        self.reading_flags: list[str] = []  # what every command needs to read the data file
        self.gaps: list[str] = []
        self._paragraphs: list[str] = []

    @property
    def text(self) -> str:
        return "\n\n".join(self._paragraphs) + "\n"

    def add(self, *lines: str) -> None:
        """One paragraph, without those lines that are empty."""
        if paragraph := "\n".join(line.strip("\n") for line in lines if line):
            self._paragraphs.append(paragraph)

    def lacks(self, gap: str) -> None:
        """`gap` completes "Not reproduced: ..."."""
        if (sentence := f"Not reproduced: {gap}.") not in self.gaps:
            self.gaps.append(sentence)


def literal(text: str) -> str:
    """A string that R and Python both read as this text."""
    return '"' + "".join(_ESCAPES.get(each) or _visible(each) for each in text) + '"'


def comment(text: str) -> str:
    lines = textwrap.wrap("".join(map(_visible, " ".join(text.split()))), _WIDTH - 2)
    return "\n".join(f"# {line}" for line in lines)


def enclosed(start: str, items: Iterable[str], end: str, indent: str = "") -> str:
    """Items between brackets and commas, on as few lines as will hold them."""
    items = list(items)
    whole = start + ", ".join(items) + end
    if len(indent + whole) <= _WIDTH and "\n" not in whole:
        return whole
    lines: list[str] = []
    for item in items:
        if lines and len(indent + lines[-1] + item) < _WIDTH - 7 and "\n" not in item:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return start + ",".join(f"\n{indent}    {line}" for line in lines) + f"\n{indent}{end}"


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if not (code := ord(character)):
        raise NoEquivalent("A name or level holds a null character. Rename it.")
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
