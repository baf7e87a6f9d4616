"""Every view of every analysis goes through every format, and is read back by other readers."""

import json
import math
import re
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from msgspec import structs

from core.analyses.card import frozen_version
from core.analyses.scoring.subject import opening
from core.causal.editing import add_columns
from core.data.source import Source
from core.engine import Engine, Request
from core.export import EXPORTERS, export
from core.export.figure.fonts import spelt_out
from core.formula.syntax import Name
from core.models.spec import ModelSpec, Part, Penalty
from core.options import Correlation, Diagram, Model, Scoring
from core.project.correcting import exclude_rows
from core.project.document import Document, Recipe
from core.publishing.composing import Audience, compose
from core.publishing.outline import pieces_of
from core.report.blocks import Format, Table
from core.report.figures import Figure
from core.views import VIEWS, views_of
from tests.core.export import readers
from tests.core.export.samples import written
from tests.frames import dataset_of
from tests.kinds import SPECS

X, Z = "a & b_1 %", r"\input{x}"
LEVELS = ["=1+1", "@x", "<b>", '"q" | `t`', "two\nlines", "αβγ", "中文", "عربى"]
REASON = "<i>moved</i> away"
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({X: random.normal(size=160), Z: random.normal(size=160) * 1e6})
    frame["group"] = pd.Categorical(LEVELS * 20, LEVELS)
    frame["y"] = random.normal(size=160) - 2 * frame[X]
    frame["event"] = (frame.y + 3 * random.normal(size=160) > 0).astype(float)
    return frame


@pytest.fixture(scope="module")
def document(frame, tmp_path_factory):
    document = Document(Recipe(Source(dataset_of(frame), "Awkward")))
    terms = Part(tuple((Name(name),) for name in (X, Z, "group")))
    linear = ModelSpec(Name("y"), terms)
    arrows = ((1, 2), (3, 1), (3, 2))
    for analysis in (
        Model(linear),
        Model(ModelSpec(Name("event"), Part(terms.terms[:1]), family="binomial")),
        Model(structs.replace(linear, penalty=Penalty())),
        Correlation((X, Z, "y")),
        structs.replace(add_columns(Diagram(), (X, "y", Z)), arrows=arrows, exposure=1, outcome=2),
        *(kind() for kind in VIEWS if kind not in (Model, Correlation, Diagram, Scoring)),
    ):
        document = document.adding(analysis)
    logistic = document.entries[1].analysis
    study = Engine().study(Request(document.recipe, logistic, views_of(logistic)[0]))
    frozen = frozen_version(logistic, study, Z)
    frame[:40].to_csv(path := tmp_path_factory.mktemp("scored") / "new.csv", index=False)
    scored = opening(Scoring(), frozen, path).make()
    document = document.recording(frozen).recording(scored.event).adding(scored.then)
    return exclude_rows(document, np.array([2, 3, 9]), REASON)


@pytest.fixture(scope="module")
def report(document):
    pieces = [
        structs.replace(piece, included=piece.part != "rows") for piece in pieces_of(document)
    ]
    return compose(Engine(), document, pieces, Audience())


def shown(report):
    """The numbers that a reader must find, but for p-values that only have a bound."""
    return [
        float(cell) * (100 if field.format is Format.PERCENT else 1)
        for table in report.find(Table)
        for field in table.shown_fields
        for cell in field.cells
        if isinstance(cell, int | float | np.number) and math.isfinite(cell)
        if not (field.format is Format.P_VALUE and cell < 0.001)
    ]


def assert_names(text):
    text = "".join(text.split())
    for name in (X, Z, *LEVELS, REASON, "3–4 and 10"):
        assert "".join(name.split()) in text


def assert_numbers(report, text):
    values, slack = np.array(list(readers.numbers_in(text))).T
    for value in shown(report):
        close = abs(values - value) <= slack
        assert (close & (slack <= max(abs(value), 0.01))).any() or value in values, value


def test_the_document_has_every_view(document):
    """But for those of the further kinds of model, which test_every_kind.py exports."""
    analyses = [*(entry.analysis for entry in document.entries), *map(Model, SPECS.values())]
    present = {view for analysis in analyses for view in views_of(analysis)}
    assert present == {view for views in VIEWS.values() for view in views}


def test_every_format_is_read_back_below():
    others = {"xlsx", "csv", "json", "text", "pdf", "latex"}
    assert {exporter.name for exporter in EXPORTERS} == {*readers.PAGED, *others}


@pytest.mark.parametrize("name", readers.PAGED)
def test_tables_on_pages_agree_with_statsmodels_and_with_the_report(report, frame, name):
    tables = readers.PAGED[name](written(report, name))
    text = "\n".join(cell for table in tables for row in table for cell in row)
    assert_names(text)
    assert_numbers(report, text)
    used = frame.drop([2, 3, 9])
    design = used[[X, Z]].join(pd.get_dummies(used.group, drop_first=True, dtype=float))
    expected = sm.OLS(used.y, sm.add_constant(design)).fit()
    rows = next(table for table in tables if table[0][:2] == ["Term", "Estimate"])[1:]
    for row, estimate, error in zip(rows, expected.params, expected.bse, strict=True):
        for cell, truth in zip(row[1:3], (estimate, error), strict=True):
            ((value, slack),) = readers.numbers_in(cell)
            assert abs(value - truth) <= slack < abs(truth) / 10


def test_files_for_programs_hold_the_same_numbers_in_full(report):
    tables = json.loads(written(report, "json"))["tables"]
    numbers = {
        row[field.key]
        for table in report.find(Table)
        for row in tables[table.name]
        for field in table.shown_fields
        if isinstance(row.get(field.key), int | float)
    }
    book = [c for t in readers.xlsx_tables(written(report, "xlsx")) for row in t for c in row]
    cells = [cell for row in readers.csv_tables(written(report, "csv"))[0] for cell in row]
    assert numbers == {cell for cell in book if isinstance(cell, int | float)}
    assert {str(number).removesuffix(".0") for number in numbers} <= set(cells)
    assert not {"nan", "inf", "None"} & set(cells)
    assert_names(" ".join(map(str, book)))
    assert_names(" ".join(cells))
    assert tables["excluded_rows"] == [{"reason": REASON, "count": 3, "numbers": "3–4 and 10"}]


@pytest.mark.parametrize("name", ["text", "pdf", "latex"])
def test_printed_pages_hold_every_name_and_number(report, name, tmp_path):
    content = written(report, name)
    if name != "text" and "[U+" in spelt_out("".join(LEVELS).replace("\n", "")):
        pytest.skip("no font for Chinese or Arabic is installed")
    if name == "latex":
        (tmp_path / "r.tex").write_bytes(content)
        content = readers.compiled(tmp_path / "r.tex")
    text = content.decode() if name == "text" else readers.pdf_text(content)
    assert_names(text)
    if name == "latex":  # its exponents are ordinary digits, raised
        text = text.replace(" × 10−", " × 10⁻")
        text = re.sub(r"10⁻(\d+)", lambda m: "10⁻" + m[1].translate(RAISED), text)
    assert_numbers(report, text)


@pytest.mark.parametrize("exporter", [e for e in EXPORTERS if e.figures], ids=lambda e: e.name)
def test_figures_go_along(document, exporter, tmp_path):
    pieces = [piece for piece in pieces_of(document) if (piece.entry, piece.part) == (2, "results")]
    report = compose(Engine(), document, pieces, Audience.of([exporter]))
    path, count = tmp_path / f"my report{exporter.suffix}", len(report.find(Figure))
    export(replace(report, title="Figures"), path)
    assert count >= 2
    if exporter.beside:
        beside = list(tmp_path.glob(f"my-report-*.{exporter.beside}"))
        assert sum(file.name in path.read_text("utf-8") for file in beside) == count
    if exporter.name in ("pdf", "latex"):
        pdf = readers.compiled(path) if exporter.beside else path.read_bytes()
        assert "Observed share" in readers.pdf_text(pdf)  # an axis, so drawn and not an image
    elif exporter.name == "html":
        assert path.read_text("utf-8").count('src="data:image/svg+xml') == count
    elif exporter.name == "word":
        assert sum("media/" in name for name in ZipFile(path).namelist()) == count
