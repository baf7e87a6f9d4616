"""Reads the manual's pages, and finds words in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gui.theme import RESOURCES

FOLDER = RESOURCES.parent / "docs"  # a wheel keeps them side by side too
# Any other page goes between these, by name.
_FIRST = (
    *("window", "tutorial", "opening-files", "data-grid", "preparing-data", "plots"),
    *("correlation", "building-models", "linear-models", "generalised-models"),
    *("reading-and-comparing", "diagnostics", "effects-and-predictions", "causal-diagrams"),
    *("ordered-outcomes", "mixed-models", "smooth-curves", "excess-zeros", "time-series"),
    *("classification", "missing-and-selection", "penalties", "validation", "scoring"),
)
_LAST = (
    *("exporting", "figures-data-and-scripts", "command-line", "project-format"),
    *("performance", "architecture", "development"),
)
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass
class Section:
    page: str
    anchor: str
    title: str
    text: str = ""

    @property
    def address(self) -> str:
        return f"{self.page}#{self.anchor}"


class Page:
    """Parsed when it is first read or searched: the palette needs only the titles."""

    def __init__(self, path: Path) -> None:
        self.name, self._text = path.name, path.read_text("utf-8")
        self.title = self._text.partition("\n")[0].removeprefix("# ")

    @property
    def html(self) -> str:
        return self._parsed[0]

    @property
    def sections(self) -> list[Section]:
        return self._parsed[1]

    @property
    def pictures(self) -> list[str]:
        return re.findall('<img src="([^"]*)"', self.html)

    @cached_property
    def _parsed(self) -> tuple[str, list[Section]]:
        return _parse(self.name, self._text)


@cache
def pages() -> dict[str, Page]:
    """In reading order, by the name of the file."""
    order = (*_FIRST, None, *_LAST)
    paths = sorted(
        FOLDER.glob("*.md"),
        key=lambda path: (order.index(path.stem if path.stem in order else None), path.stem),
    )
    return {path.name: Page(path) for path in paths}


def search(query: str) -> list[Section]:
    """The sections that hold every word: first by their headings, then by how often."""
    words = query.casefold().split()

    def weight(section: Section) -> tuple[int, int, int]:
        title, text = section.title.casefold(), section.text.casefold()
        starts = sum(len(re.findall(rf"(?<!\w){re.escape(word)}", text)) for word in words)
        return all(word in title for word in words), text.count(" ".join(words)), starts

    found = [
        section
        for page in pages().values()
        for section in page.sections
        if all(word in f"{section.title} {section.text}".casefold() for word in words)
    ]
    return sorted(found, key=weight, reverse=True)


def _parse(name: str, markdown: str) -> tuple[str, list[Section]]:
    tokens = _MARKDOWN.parse(markdown)
    sections: list[Section] = []
    for before, token in pairwise(tokens):
        text = "".join(_words(token))
        if before.type == "heading_open":
            anchor = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")  # as GitHub does
            sections.append(Section(name, anchor, text))
            before.attrSet("id", anchor)
        else:
            sections[-1].text += text and f"{text} "
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), sections


def _words(token: Token) -> Iterator[str]:
    for part in token.children or [token]:
        yield " " if part.type == "softbreak" else part.content
