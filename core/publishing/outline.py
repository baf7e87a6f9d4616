"""The sections that a report can have, in the user's order."""

from collections.abc import Iterator

from core.options import Model
from core.project.document import Document, Entry, Piece
from core.views import View, views_of

NOTE, ROWS = "note", "rows"


def pieces_of(document: Document) -> list[Piece]:
    """Those that the user has not placed follow the others of their analysis."""
    usual = {(p.entry, p.part): p for entry in document.entries for p in _usual_pieces(entry)}
    pieces = [
        piece
        for piece in document.outline.pieces
        if piece.part == NOTE or usual.pop((piece.entry, piece.part), None) is not None
    ]
    for piece in usual.values():
        own = [after for after, other in enumerate(pieces, start=1) if other.entry == piece.entry]
        pieces.insert(max(own, default=len(pieces)), piece)
    return pieces


def view_of(entry: Entry, piece: Piece) -> View:
    return next(view for view in views_of(entry.analysis) if view.name == piece.part)


def title_of(entry: Entry, piece: Piece) -> str:
    return "Every row’s fit" if piece.part == ROWS else view_of(entry, piece).title


def _usual_pieces(entry: Entry) -> Iterator[Piece]:
    for view in views_of(entry.analysis):
        yield Piece(view.name, entry.id, view.asked_for(entry.analysis))
    if isinstance(entry.analysis, Model):
        yield Piece(ROWS, entry.id, included=False)
