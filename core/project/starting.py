"""The document that a piece of work starts from."""

from typing import TYPE_CHECKING

from msgspec import convert, json, structs

from core.data.reading import read_table
from core.data.source import Source
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec
from core.options import Diagram, Model
from core.project.document import Document, Recipe

if TYPE_CHECKING:
    from resources.examples import Example


def new_document(source: Source, formula: str = "", family: str = "gaussian") -> Document:
    """It has one model, which is empty unless a formula is given."""
    spec = ModelSpec(*parse_formula(formula, source.data.names), family=family)
    return Document(Recipe(source)).adding(Model(spec))


def example_document(example: "Example") -> Document:
    """Its model comes after any diagram."""
    source = read_table(example.path)
    outcome, main = parse_formula(example.formula, source.data.names)
    spec = convert(example.options, ModelSpec)
    _, zero_part = parse_formula(example.zero_formula, source.data.names)
    zeros = spec.zeros and structs.replace(spec.zeros, part=zero_part)
    spec = structs.replace(spec, outcome=outcome, main=main, family=example.family, zeros=zeros)
    document = Document(Recipe(source))
    if example.diagram:
        document = document.adding(json.decode(example.diagram.read_bytes(), type=Diagram))
    return document.adding(Model(spec))
