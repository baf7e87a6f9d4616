"""Writes two small projects that use the file format widely, for the tests to keep opening.

Run it when the format gets a new version. A released version's files are never written again.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from core import cli
from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.steps import (
    ChangeKind,
    Compute,
    Cut,
    DatePart,
    EditLevels,
    Filter,
    MissingCodes,
    PutAside,
    Rename,
)
from core.formula.parser import parse_expression
from core.formula.terms import parse_formula
from core.models.spec import Errors, Folds, ModelSpec, Penalty, Selection
from core.options import Comparison, Correlation, Description, Diagram, Model, Scoring
from core.options.card import CardOptions
from core.options.classification import ClassificationOptions
from core.options.diagram import Variable
from core.options.effects import EffectOptions
from core.options.validation import ValidationOptions
from core.project import correcting
from core.project.document import Document, Recipe
from core.project.manifest import VERSION
from core.project.preparing import column_names
from core.project.record import Look
from core.project.storage import load_project, save_project
from core.report.style import PRESETS
from resources.examples import EXAMPLES

TARGET = Path(__file__).parents[1] / "tests" / "fixtures" / f"version-{VERSION}.fitbench"
TABLE = """Simulated harvests

plot;sown;soil;rain;yield;block
007;2024-03-01;clay;10,5;3,1;1
008;2024-03-09;Clay;12,0;3,9;2
009;2024-04-02;sand;-999;2,2;1
010;2024-04-11;sand;8,5;2,0;2
011;2024-04-19;loam;15,0;5,2;1
012;2024-05-03;loam;14,0;lost;2
013;2024-05-12;clay;9,0;28,0;1
014;2024-05-20;sand;11,0;2,9;2
015;2024-06-01;loam;13,5;4,6;1
016;2024-06-07;clay;16,0;5,0;2
017;2024-06-15;sand;40,0;1,0;1
018;2024-06-22;loam;7,0;3,3;2
"""


def sample_document() -> Document:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "harvests.csv")
        path.write_text(TABLE, "utf-8")
        source = replace(read_table(path), path=path.name)
    names = source.data.names
    steps = (
        MissingCodes("rain", ("-999",)),
        EditLevels("soil", (("clay", ("clay", "Clay")),), ("sand", "clay", "loam")),
        ChangeKind("block", Kind.CATEGORICAL),
        DatePart("sown", "month", "month"),
        Cut("rain", "wetness", groups=2),
        Compute(name="double_rain", expression=parse_expression("rain * 2", names)),
        Filter(parse_expression("rain < 30", names)),
        Rename("yield", "harvest"),
    )
    document = correcting.correct_cells(Document(Recipe(source, steps)), {"harvest": {6: "2.8"}})
    document = correcting.exclude_rows(document, [11], "flooded")
    document = correcting.add_numbers(document, "weight", [0, 1], [0.5, 1.5], "by hand")
    document = correcting.add_column(correcting.add_rows(document, 1), "remark")
    spec = ModelSpec(*parse_formula("harvest ~ log(rain) + soil", column_names(document)))
    for analysis in (Model(spec, level=0.9), Correlation(("rain", "harvest")), Description()):
        document = document.adding(analysis)
    return document.with_entry(structs.replace(document.entries[0], notes="Rain & soil <2024>"))


def modelling_document() -> Document:
    """Every kind of analysis, and a record with a frozen model, a look and a scoring run."""
    example = next(example for example in EXAMPLES if example.family == "binomial")
    formula = "readmitted ~ ns(age, 2) + center(length_of_stay) + diagnosis"
    with tempfile.TemporaryDirectory() as folder:
        table, project = Path(folder, example.path.name), Path(folder, "work.fitbench")
        table.write_text("".join(example.path.read_text("utf-8").splitlines(True)[:201]), "utf-8")
        cli.main(["fit", str(table), formula, "--family", "binomial", "--save", str(project)])
        cli.main(["score", str(project), str(table), "--log"])
        document = load_project(project)
    source = replace(document.recipe.source, path=table.name)
    recipe = Recipe(source, (PutAside(percent=10),))
    document = replace(document, recipe=recipe, style=PRESETS["apa"])
    plain = ModelSpec(
        *parse_formula("readmitted ~ age * medications + sex", source.data.names), family="binomial"
    )
    tuned = structs.replace(
        plain, penalty=Penalty("elasticnet"), folds=Folds(count=3), missing="indicators"
    )
    places = (Variable(1, 0.2, 0.5, "age"), Variable(2, 0.8, 0.5, "readmitted"))
    for analysis in (
        Model(
            tuned,
            classification=ClassificationOptions(rule="capacity", capacity=20),
            validation=ValidationOptions(wanted=True, by="sex"),
            card=CardOptions(purpose="Planning follow-up calls"),
        ),
        Model(structs.replace(plain, errors=Errors("HC1")), effects=EffectOptions("age", "sex")),
        Model(structs.replace(plain, selection=Selection("bic"))),
        Comparison((1, 3)),
        Scoring(),
        Diagram((*places, Variable(3, 0.5, 0.1, label="frailty")), ((1, 2), (3, 2)), 1, 2),
    ):
        document = document.adding(analysis)
    return document.recording(Look(tuned, recipe.steps, key=""))


if __name__ == "__main__":
    save_project(sample_document(), TARGET)
    save_project(modelling_document(), TARGET.with_stem(f"{TARGET.stem}-models"))
