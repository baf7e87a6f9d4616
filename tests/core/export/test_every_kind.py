"""Every kind of model goes through every tab, every format and every script."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from msgspec import structs

from core.analyses.rows import row_table
from core.engine import Engine
from core.export import EXPORTERS
from core.export.scripts import LANGUAGES, script_for
from core.export.scripts.subject import subject_of
from core.models.kinds import KINDS, kind_of
from core.models.spec import Folds
from core.models.splitting import suited_test_set
from core.options import Comparison, Model
from core.options.validation import ValidationOptions
from core.publishing.composing import Audience, compose
from core.publishing.outline import ROWS, pieces_of
from core.report.blocks import Notice, Table, Text
from core.report.figures import Figure
from core.report.restyling import Restyler
from core.report.style import Style
from core.views import views_of
from tests.core.export import readers
from tests.core.export.samples import written
from tests.core.export.test_every_analysis import assert_numbers
from tests.frames import dataset_of
from tests.kinds import FRAME, SPECS
from tests.validating import document_of, request_of

pytestmark = pytest.mark.parametrize("kind", SPECS)
PDF = next(exporter for exporter in EXPORTERS if exporter.name == "pdf")
ENGINE = Engine()
RAW = re.compile(r"\b(nan|inf|None)\b(?![. ])|\bnan\b|np\.float")


@cache
def document(kind):
    """The model, its like without “arm”, their comparison, and one look at the test set."""
    spec = structs.replace(SPECS[kind], folds=Folds(count=3))
    fewer = structs.replace(spec, main=structs.replace(spec.main, terms=spec.main.terms[:-1]))
    model = Model(spec, validation=ValidationOptions(wanted=True, by="arm"))
    aside = suited_test_set(spec, dataset_of(FRAME), 20)
    found = document_of(FRAME, Comparison(validated=True), Model(fewer), model, steps=[aside])
    notices = ENGINE.report(request_of(found)).find(Notice)
    (look,) = next(notice for notice in notices if notice.code == "test_set").remedies
    return found.recording(look.action.event)


@cache
def whole(kind, figures=False):
    own = document(kind)
    wanted = [x for x in pieces_of(own) if x.entry != own.entries[1].id and x.part != ROWS]
    pieces = [structs.replace(piece, included=True) for piece in wanted]
    return compose(ENGINE, own, pieces, Audience.of([PDF]) if figures else Audience())


def test_every_tab_has_something_to_say(kind):
    assert kind_of(SPECS[kind]).name == kind and set(SPECS) == {each.name for each in KINDS}
    own = document(kind)
    for view in views_of(own.entries[-1].analysis):
        report = ENGINE.report(request_of(own, view.name))
        assert report.blocks, view.name
        assert not [each.message for each in report.find(Notice) if each.severity == "error"]
    names = {table.name.rpartition("/")[2] for table in whole(kind).find(Table)}
    assert {"coefficients", "performance", "test_performance", "subgroups", "side_by_side"} <= names
    assert any(text.style == "passage" for text in whole(kind).find(Text))
    assert len(whole(kind, figures=True).find(Figure)) > 4
    assert row_table(ENGINE.study(request_of(own)).fit(own.entries[-1].analysis.spec)).row_count


def test_no_label_takes_the_place_of_a_word_of_ours(kind):
    """The table has no such columns, so wherever these words stand, they are ours."""
    names = (
        "amount area baseline class cost day design direction distance duration effect exposure "
        "height interval length loss month part point power probability rank result risk sample "
        "scale season set side stage step study threshold training trend type year"
    )
    labels = dict.fromkeys(names.split(), "LABEL")
    restyler = Restyler(Style(labels=True), labels)
    report = whole(kind)
    text = written(replace(report, blocks=list(map(restyler.block, report.blocks))), "text")
    assert not re.findall(r".*LABEL.*", text.decode())
    assert Restyler(Style(labels=True), {"score": "Maths"}).prose(
        "The Brier score of score, and the log score"
    ) == ("The Brier score of Maths, and the log score")


@pytest.mark.parametrize("exporter", EXPORTERS, ids=lambda exporter: exporter.name)
def test_every_format_takes_the_whole_report(kind, exporter):
    report = whole(kind, figures=exporter is PDF)  # all formats draw them in the same way
    content = written(report, exporter.name)
    if exporter.name in readers.PAGED:
        tables = readers.PAGED[exporter.name](content)
        text = "\n".join(cell for table in tables for row in table for cell in row)
        assert_numbers(report, text)
    elif exporter.name == "json":
        assert set(json.loads(content)["tables"]) == {table.name for table in report.find(Table)}
        return
    elif exporter.name == "xlsx":
        text = str(
            [cell for t in readers.xlsx_tables(content) for row in t for cell in row if cell]
        )
    else:
        text = readers.pdf_text(content) if exporter.name == "pdf" else content.decode()
    assert "treated" in text and not RAW.search(text)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.label)
def test_every_language_reproduces_it_or_names_one_that_does(kind, language):
    own = document(kind)
    script = script_for(subject_of(ENGINE, own, own.entries[-1]), Path(f"a{language.suffix}"))
    assert script.data or (language.label == "Python" and "Use the R script" in script.gaps[0])
