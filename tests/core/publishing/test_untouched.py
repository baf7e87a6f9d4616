"""What a style must leave alone, and what nobody should have to mend by hand."""

import itertools
import re
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from openpyxl import load_workbook

from core.data.dataset import Column, Dataset
from core.data.guarding import inert, unguarded
from core.data.reading import read_table
from core.data.source import Source
from core.engine import Engine
from core.export import xlsx
from core.export.clipboard import html_table
from core.export.data import export_data
from core.options import Comparison, Correlation, Scoring
from core.project.correcting import exclude_rows
from core.project.starting import new_document
from core.publishing.composing import Audience, compose, compose_table
from core.publishing.outline import pieces_of
from core.report.blocks import Field, Format, Table, Text
from core.report.figures import Figure
from core.report.formatting import apart, field_texts
from core.report.restyling import Restyler
from core.report.style import PRESETS, Style, styling
from core.report.ticks import ticks
from core.views import views_of
from tests.core.export import readers
from tests.core.export.samples import written
from tests.frames import dataset_of

RANDOM = np.random.default_rng(8)
FRAME = pd.DataFrame({name: RANDOM.normal(size=1200) for name in ("age", "x1", "gain")})
FRAME["age group"] = ["old age", "3.10", "1,500"] * 400
FRAME["gain"] -= 0.4 * FRAME.age
DATA = dataset_of(FRAME)
DATA = DATA.with_column(replace(DATA["age"], label="Years"))
SOURCE, APA, ENGINE = Source(DATA, "Trial"), PRESETS["apa"], Engine()


def report_of(document, style, figures=False):
    document = replace(document, style=style)
    return compose(ENGINE, document, pieces_of(document), Audience(figures))


def text_of(report):
    return " ".join(written(report, "text").decode().split())


def alone(document, name, style):
    document, entry = replace(document, style=style), document.entries[-1]
    return compose_table(ENGINE, document, entry, views_of(entry.analysis)[0], name, Audience())


def test_a_style_leaves_names_levels_formulas_and_reasons_as_they_were_typed():
    document = new_document(SOURCE, "gain ~ poly(x1, 2) + I(age * 1.25) + `age group`")
    document = exclude_rows(document, [4], "age over 99.5")
    text = text_of(report_of(document, Style(labels=True, decimal_comma=True)))
    for kept in ("age group: old age", "age group: 3.10", "age group = 1,500", "poly(x1, 2)"):
        assert kept in text
    assert "excluded (age over 99.5)" in text and "(Years * 1.25)" in text
    for altered in ("Years group", "old Years", "3,10 ", "x1; 2", "* 1,25", "over 99,5"):
        assert altered not in text


def test_a_style_leaves_the_statements_of_a_model_card_alone():
    document, purpose = new_document(SOURCE, "gain ~ age"), "Triage by age, as in rule 4.25"
    entry = document.entries[0]
    card = structs.replace(entry.analysis.card, purpose=purpose)
    document = new_document(SOURCE).adding(structs.replace(entry.analysis, card=card))
    document = replace(document, style=Style(labels=True, decimal_comma=True))
    pieces = [structs.replace(p, included=p.part == "card") for p in pieces_of(document)]
    assert purpose in text_of(compose(ENGINE, document, pieces, Audience()))


def test_plots_follow_the_style():
    document = new_document(SOURCE, "gain ~ age").adding(Correlation(("age", "x1", "gain")))
    report = report_of(document, structs.replace(APA, decimal_comma=True), figures=True)
    figures = {figure.name: figure for figure in report.find(Figure)}
    r = f"{FRAME.age.corr(FRAME.gain):.2f}".replace("-0.", "−,")
    assert figures["heat_map"].marks[0].texts[0][2] == r
    for axis in (figure.x for figure in figures.values() if not figure.x.categories):
        texts = [text for span in ((0, 1), (0, 1e-4)) for _, text in ticks(axis, *span, 5)]
        assert any("," in text for text in texts) and not any("." in t or t == "0," for t in texts)


def test_rounding_never_hides_what_a_number_says():
    assert field_texts(Field("", "", [1.004, 0.9996, 1.0, 2.5], Format.RATIO, style=APA)) == [
        *("1.004", "0.9996", "1.00", "2.50")
    ]
    assert field_texts(Field("", "", [0.9999], Format.P_VALUE, style=APA)) == ["> .999"]
    betas = Table("", "", [Field("", "", [beta], Format.PROPORTION) for beta in (0.5, -1.2)])
    assert list(map(field_texts, Restyler(APA, {}).block(betas).fields)) == [["0.50"], ["−1.20"]]
    assert field_texts(Field("", "", [11.4, 5200.3, 9000.0])) == ["11.40", "5,200", "9,000"]
    with styling(APA):
        assert apart(1.031, 1.034) == ("1.031", "1.034") and apart(2, 2) == ("2", "2")


@pytest.mark.parametrize("in_process", [0, 20_000])
@pytest.mark.parametrize("uncertainty", ["errors", "intervals"])
def test_spreadsheets_get_the_side_by_side_table_as_numbers(uncertainty, in_process, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_CELLS_IN_PROCESS", in_process)
    document = new_document(SOURCE, "gain ~ age")
    document = document.adding(document.entries[0].analysis).adding(Comparison())
    report = alone(document, "side_by_side", structs.replace(APA, uncertainty=uncertainty))
    fit = smf.ols("gain ~ age", FRAME).fit()
    under = [fit.bse.age] if uncertainty == "errors" else list(fit.conf_int().loc["age"])
    sheet = load_workbook(BytesIO(written(report, "xlsx"))).active
    assert (sheet["B5"].value, sheet["B5"].number_format) == (
        pytest.approx(fit.params.age),
        '#,##0.00"***"',
    )
    assert [cell.value for cell in sheet[6][1 : 1 + len(under)]] == pytest.approx(under)
    row = readers.csv_tables(written(report, "csv"))[0][2]
    assert list(map(float, row[1 : 1 + len(under)])) == pytest.approx(under)
    assert f'x:num="{fit.params.age:.8f}'[:-1] in html_table(report.find(Table)[0])


def test_calc_is_given_no_more_digits_than_its_cells_can_show():
    cells = {Format.NUMBER: -1 / 3, Format.PERCENT: 2 / 3, Format.P_VALUE: 1e-9 / 3}
    table = Table("", "", [Field("", "", [cell], format) for format, cell in cells.items()])
    assert re.findall('sdval="(.*?)"', html_table(table)) == ["-0.3333", "0.667", "3.33e-10"]


def test_the_rows_of_a_worked_example_stay_out_of_json_too():
    source = Source(dataset_of(FRAME[:12]), "Few")
    document = new_document(source, "gain ~ age").adding(Correlation(("age", "gain")))
    report = compose(ENGINE, document, pieces_of(document), Audience(programs=True, people=False))
    assert repr(float(FRAME.gain[3])).encode() not in written(report, "json")


def test_the_scores_of_new_rows_are_not_ticked_unasked():
    pieces = pieces_of(new_document(SOURCE).adding(Scoring()))
    assert [piece.included for piece in pieces if piece.part == "scoring.scores"] == [False]


def test_one_table_stays_a_rectangle_when_rows_are_excluded():
    document = exclude_rows(new_document(SOURCE, "gain ~ age"), [4], "pilot")
    report = alone(document, "coefficients", Style())
    rows = readers.csv_tables(written(report, "csv"))[0]
    assert [row[0] for row in rows] == ["Term", "Intercept", "age"]
    assert "1 row excluded (pilot): 5." in text_of(report)


def test_no_heading_stands_over_nothing_and_no_notice_points_at_the_screen():
    document = new_document(SOURCE, "gain ~ age + I(age^3) + I(age^5)")
    pieces = [structs.replace(p, included=p.part != "predict") for p in pieces_of(document)]
    report = compose(ENGINE, document, pieces, Audience())
    styles = [block.style if isinstance(block, Text) else "" for block in report.blocks]
    assert not [a for a, b in itertools.pairwise(styles) if a == "subheading" and "heading" in b]
    assert "Terms overlap" in text_of(report) and "See below" not in text_of(report)


@given(st.text("'=-@ 5a"))
def test_a_guard_can_always_be_taken_off(text):
    assert unguarded(inert(text)) == text


def test_our_own_csv_is_read_back_as_it_was(tmp_path):
    levels = ["=1+1", "@x", "'=quoted", "'tis", "-a"] * 3
    data = Dataset((Column.of_labels("=name", levels), Column.of_numbers("n", range(15))))
    export_data(data, tmp_path / "a.csv")
    column = read_table(tmp_path / "a.csv").data["=name"]
    assert column.levels[column.values].tolist() == levels
