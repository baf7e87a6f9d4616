import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.cli import main
from core.data.source import Source
from core.engine import Engine
from core.errors import UserError
from core.export import pdf_text
from core.options import Comparison, Correlation
from core.project.correcting import exclude_rows
from core.project.starting import new_document
from core.project.storage import load_project, save_project
from core.publishing.composing import Audience, compose
from core.publishing.outline import pieces_of
from core.report.blocks import Field, Format, Report, Text
from core.report.formatting import field_texts
from core.report.style import PRESETS, Style
from core.version import VERSION
from tests.core.export import readers
from tests.core.export.samples import one_table, written
from tests.frames import dataset_of

RANDOM = np.random.default_rng(5)
FRAME = pd.DataFrame({"dose": RANDOM.normal(size=1200), "arm": ["v1.5", "v2.5"] * 600})
FRAME["gain"] = 1500 + 0.4 * FRAME.dose + RANDOM.normal(size=1200)
FRAME.loc[7, "dose"] = np.nan
USED = FRAME.drop([0, 1, 7])
FIT = smf.ols("gain ~ dose + arm", USED).fit()
DATA = dataset_of(FRAME)
DATA = DATA.with_column(replace(DATA["dose"], label="Dose (mg)"))
DOCUMENT = exclude_rows(new_document(Source(DATA, "Trial"), "gain ~ dose + arm"), [0, 1], "pilot")
ENGINE = Engine()  # shared, so that a text remembered in one style would show in another
STYLES = st.builds(
    Style,
    digits=st.integers(2, 8),
    fixed=st.booleans(),
    p_values=st.sampled_from(["threshold", "exact"]),
    leading_zero=st.booleans(),
    decimal_comma=st.booleans(),
)


def text_in(style, document=DOCUMENT):
    document = replace(document, style=style)
    report = compose(ENGINE, document, pieces_of(document), Audience())
    return " ".join(written(report, "text").decode().replace("\n", " ").split(" ")).replace(
        "  ", " "
    )


@given(STYLES, st.floats(1e-200, 1e-2), st.floats(0, 1e-3))
def test_nothing_small_is_written_as_zero(style, estimate, p):
    estimates = field_texts(Field("", "", [estimate, 250.0, 9000.0], style=style))
    p_values = field_texts(Field("", "", [p], Format.P_VALUE, style=style))
    assert set(estimates[0]) & set("123456789") and set(p_values[0]) & set("123456789")


def test_a_tiny_correlation_shows_its_first_digit():
    assert field_texts(Field("", "", [0.5, -0.00021], Format.PROPORTION)) == ["0.500", "−0.0002"]


def test_the_results_sentence_and_the_methods_in_apa_style():
    text, (low, high) = text_in(PRESETS["apa"]), FIT.conf_int().loc["dose"]
    share = f"{FIT.rsquared:.2f}"[1:]
    assert f"(N = 1,197) gave F(2, 1194) = {FIT.fvalue:.2f}, p < .001, R² = {share}." in text
    assert f"for dose, b = {FIT.params.dose:.2f}, 95% CI [{low:.2f}, {high:.2f}], p < .001" in text
    assert "Leaving out 2 excluded (pilot) and 1 missing a value in “dose”, 1,197 were" in text
    assert f"Fitbench {VERSION}" in text and "Standard errors are classical" in text


def test_a_correlation_is_written_up():
    found = stats.pearsonr(USED.dose, USED.gain)
    r, low, high = (f"{x:.2f}"[1:] for x in (found.statistic, *found.confidence_interval()))
    text = text_in(PRESETS["apa"], DOCUMENT.adding(Correlation(("dose", "gain"))))
    assert f"Pearson’s r(1195) = {r}, 95% CI [{low}, {high}], p < .001." in text


def test_a_decimal_comma_reaches_sentences_and_leaves_names_alone():
    text, (low, high) = text_in(Style(2, True, decimal_comma=True)), FIT.conf_int().loc["dose"]
    assert f"[{low:.2f}; {high:.2f}]".replace(".", ",") in text
    assert f"{FIT.params.Intercept:,.2f}".replace(",", "\xa0").replace(".", ",") in text
    assert "N = 1\xa0197" in text and "arm: v2.5" in text and VERSION in text
    assert not [n for n in readers.NUMBER.findall(text.replace(VERSION, "")) if "." in n]


def test_labels_exact_p_values_stars_and_intervals():
    text = text_in(Style(labels=True, p_values="exact", stars="all", uncertainty="intervals"))
    assert "Dose (mg)" in text and " dose" not in text and "Std. error" not in text
    assert f"{FIT.pvalues.dose:.2e}"[:4] + " × 10⁻" in text and "*** p < 0.001" in text


def test_no_stars_means_none_anywhere():
    document = DOCUMENT.adding(DOCUMENT.entries[0].analysis).adding(Comparison())
    document = document.adding(Correlation(("dose", "gain", "arm")))
    assert "***" in text_in(Style(), document)
    assert "*" not in text_in(Style(stars="none"), document)


def test_rows_go_in_only_when_asked_for():
    document = new_document(Source(DATA, "Trial"), "gain ~ dose")
    pieces = pieces_of(document)

    def has_rows(pieces):
        tables = json.loads(written(compose(ENGINE, document, pieces, Audience()), "json"))[
            "tables"
        ]
        return any("row" in rows[0] for rows in tables.values())

    assert not has_rows(pieces)
    assert has_rows([type(piece)(piece.part, piece.entry) for piece in pieces])


def test_the_command_line_takes_a_style_that_json_ignores(tmp_path, capsys):
    FRAME.to_csv(data := tmp_path / "d.csv", index=False)

    def printed(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().out

    fit = ("fit", data, "gain ~ dose + arm")
    flags = ("--style", "apa", "--decimal-comma")
    assert "< ,001" in printed(*fit, *flags, "--save", tmp_path / "p.fitbench")
    assert load_project(tmp_path / "p.fitbench").style.decimal_comma
    assert "< .001" in printed("report", tmp_path / "p.fitbench", "--no-decimal-comma")
    assert printed(*fit, "--format", "json") == printed(*fit, *flags, "--format", "json")
    printed(*fit, "-o", tmp_path / "r.html")
    assert "<img" in (tmp_path / "r.html").read_text("utf-8")


def test_a_project_keeps_its_style(tmp_path):
    save_project(replace(DOCUMENT, style=PRESETS["apa"]), tmp_path / "p.fitbench")
    assert load_project(tmp_path / "p.fitbench").style == PRESETS["apa"]


def test_a_character_without_a_font_is_spelt_out_and_explained():
    assert pdf_text.Typesetter().markup("\U0010fff0").count("[U+10FFF0]") == 1
    text = readers.pdf_text(written(Report("R", [Text("\U0010fff0")]), "pdf"))
    assert "[U+10FFF0]" in text and "Install one" in text


@pytest.mark.parametrize("name", readers.PAGED)
def test_a_wide_table_is_split_and_a_huge_one_refused(name):

    fields = [Field(f"{n}", f"c{n}", [1000.5 + n]) for n in range(40)]
    tables = readers.PAGED[name](written(one_table(*fields), name))
    assert len(tables) > 1 and {table[0][0] for table in tables} == {"c0"}
    assert [cell for table in tables for cell in table[0][1:]] == [f"c{n}" for n in range(1, 40)]
    with pytest.raises(UserError, match="too many for pages"):
        written(one_table(Field("x", "x", np.zeros(30_001))), name)
