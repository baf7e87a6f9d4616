"""The document that a piece of work starts from."""

from pathlib import Path

from msgspec import json

from core.data.source import Source
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec
from core.options import Diagram, Model
from core.project.document import Document, Recipe


def new_document(
    source: Source, formula: str = "", family: str = "gaussian", diagram: Path | None = None
) -> Document:
    """It has one model, which is empty unless a formula is given, after any diagram."""
    spec = ModelSpec()
    if formula:
        spec = ModelSpec(*parse_formula(formula, source.data.names), family=family)
    document = Document(Recipe(source))
    if diagram:
        document = document.adding(json.decode(diagram.read_bytes(), type=Diagram))
    return document.adding(Model(spec))
