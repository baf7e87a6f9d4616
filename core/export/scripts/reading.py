"""How a script finds the levels that the CSV file holds."""

from collections.abc import Callable, Iterable

from core.data.guarding import inert
from core.export.scripts.draft import NoEquivalent


def as_read(texts: Iterable[str], reader: Callable[[str], str] = str) -> list[str]:
    """Names or levels as they come out of the file. `reader` is what reading does to a text."""
    found = [reader(inert(text)) for text in texts]
    if len(set(found)) < len(found) or "" in found:
        raise NoEquivalent(
            "A name or level is empty, or differs from another only by the "
            "kind of line break, which a CSV file cannot keep apart. Rename it."
        )
    return found
