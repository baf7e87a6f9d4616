"""The document that a piece of work starts from."""

from core.data.source import Source
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec
from core.options import Model
from core.project.document import Document, Recipe


def new_document(source: Source, formula: str = "", family: str = "gaussian") -> Document:
    """It has one model, which is empty unless a formula is given."""
    spec = ModelSpec()
    if formula:
        spec = ModelSpec(*parse_formula(formula, source.data.names), family=family)
    return Document(Recipe(source)).adding(Model(spec))
