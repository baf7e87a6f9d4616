import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from core.data.steps import Filter
from core.errors import UserError
from core.formula.parser import parse_expression
from core.formula.syntax import Name
from core.report.blocks import Absent, Table, Text
from core.report.figures import Figure, Points
from core.report.formatting import field_texts, table_notes
from tests.core.analyses.correlation.reports import control, report_of
from tests.wording import notices

ABC = ("a", "b", "c")


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    a, b, c = rng.normal(size=(3, 80)) + np.outer([0.5, 2, -2], rng.normal(size=80))
    a[:6], b[4:9] = np.nan, np.nan
    return pd.DataFrame({"a": a, "b": b, "c": c}).assign(
        grade=pd.cut(c, 3, labels=["low", "mid", "high"]),
        smoker=np.where(c + rng.normal(size=80) > 0, "yes", "no"),
        town=rng.choice([*"pqr"], 80),
        day=pd.date_range("2020-01-01", periods=80),
    )


def scatter(report):
    figure = next(one for one in report.find(Figure) if one.name.startswith("scatter"))
    return figure, next(mark for mark in figure.marks if isinstance(mark, Points))


def test_pairs_use_their_own_rows_unless_asked_for_complete_ones(frame):
    pairwise = report_of(frame, columns=ABC)
    complete = report_of(frame, control(pairwise, "Complete rows only").toggled(True))
    upper = np.triu_indices(3, 1)
    for report, rows in [(pairwise, frame[[*ABC]]), (complete, frame[[*ABC]].dropna())]:
        table = report.table("correlations")
        assert table["estimate"] == pytest.approx(rows.corr().to_numpy()[upper])
        assert table["covariance"] == pytest.approx(rows.cov().to_numpy()[upper])
        assert report.table("correlation_matrix")["sd"] == pytest.approx(rows.std().tolist())
    assert pairwise.status == "71 to 75 of 80 rows used"
    assert complete.status == "71 of 80 rows used"
    assert "6 in a and 5 in b" in notices(pairwise)["rows_dropped"].message


def test_filtered_rows_take_no_part_and_points_keep_their_rows(frame):
    step = Filter(parse_expression("c > 0", frame.columns.tolist()))
    report = report_of(frame, steps=(step,))
    kept = frame[frame.c > 0].dropna()
    assert report.table("correlations")["estimate"] == pytest.approx([kept.a.corr(kept.b)])
    assert scatter(report)[1].rows.tolist() == kept.index.tolist()


def test_the_strongest_pair_shows_until_any_table_or_the_map_is_clicked(frame):
    report = report_of(frame, columns=ABC)
    assert (scatter(report)[0].x.label, scatter(report)[0].y.label) == ("b", "c")
    tiles = report.find(Figure)[0].marks[0]
    assert tiles.clicked(2, 0).pair == ("a", "c")
    assert report.table("correlation_matrix").clicked(2, "1").pair == ("a", "c")
    assert report.table("correlations").clicked(1, "n").pair == ("a", "c")
    assert tiles.clicked(1, 1) is report.table("correlation_matrix").clicked(0, "mean") is None
    assert control(report, "Swap x and y").action.pair == ("c", "b")


def test_a_pair_or_group_that_has_gone_is_passed_over(frame):
    report = report_of(frame, pair=("a", "gone"), group="gone")
    assert scatter(report)[0].y.label == "b"


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_a_partial_correlation_is_that_of_the_points_drawn(frame, method):
    report = report_of(frame, columns=ABC, controls=("c", "town"), method=method)
    points = scatter(report)[1]
    drawn = stats.pearsonr(points.x, points.y).statistic
    assert report.table("correlations")["estimate"] == pytest.approx([drawn])
    assert report.table("correlations")["df"] == [71 - 2 - 3]
    spec = control(report, "Regress b on a").action.analysis.spec
    assert (spec.outcome, spec.main.predictors) == (Name("b"), ("a", "c", "town"))


def test_two_levels_count_as_0_and_1_and_lead_to_a_logistic_model(frame):
    report = report_of(frame, columns=("c", "smoker"))
    table = report.table("correlations")
    assert table["estimate"][0] == pytest.approx(
        stats.pointbiserialr(frame.smoker == "yes", frame.c).statistic
    )
    assert "smoker is coded 0 for no and 1 for yes." in table.notes
    spec = control(report, "Regress smoker on c").action.analysis.spec
    assert (spec.family, spec.event) == ("binomial", "yes")
    figure, points = scatter(report)
    drawn = np.array(figure.y.categories)[points.y.round().astype(int)]
    assert drawn.tolist() == frame.smoker.tolist()


def test_ordered_categories_need_a_rank_method(frame):
    with pytest.raises(UserError, match="“grade” holds ordered") as refusal:
        report_of(frame, columns=("grade", "day"))
    report = report_of(frame, refusal.value.remedies[0].action)
    expected = stats.spearmanr(frame.grade.cat.codes, np.arange(80)).statistic
    assert report.table("correlations")["estimate"] == pytest.approx([expected])


@pytest.mark.parametrize("name", ["town", "gone"])
def test_an_unusable_column_is_named_and_each_remedy_works(frame, name):
    with pytest.raises(UserError, match=f"“{name}”") as refusal:
        report_of(frame, columns=("a", "b", name))
    for remedy in refusal.value.remedies:
        assert report_of(frame, remedy.action).table("correlations").row_count == 1


def test_gaps_give_their_reasons():
    columns = {"a": [1, 2, 4, 3], "same": [0.1] * 4, "rare": [1, 2, None, None]}
    report = report_of(columns, columns=tuple(columns))
    constant, few, _ = report.table("correlations")["estimate"]
    assert constant == Absent(
        "“same” has the same value in every row used, so it has no correlation."
    )
    assert few.reason.startswith("“a” and “rare” have 2 complete rows in common.")
    assert constant.reason in notices(report)["no_correlation"].message


def test_a_column_that_varies_only_outside_a_pairs_rows_is_not_called_constant():
    report = report_of({"a": [1, 1, 1, 2], "b": [1, 2, 3, None]})
    assert "in every row that it shares with “b”" in notices(report)["no_correlation"].message


def test_the_scatter_matrix_of_many_rows_waits_to_be_asked_for():
    columns = dict(zip(ABC, np.random.default_rng(3).normal(size=(3, 100_001)), strict=True))
    report = report_of(columns, columns=ABC)
    assert len(report.find(Figure)) == 2
    panels = report_of(columns, control(report, "Draw all 100,001 rows").toggled(True)).find(Figure)
    assert len(panels) == 2 + 9
    points = panels[2 + 3].marks[0]  # second row, first column
    np.testing.assert_array_equal([points.x, points.y], [columns["a"], columns["b"]])


def test_the_reading_gives_the_direction_and_claims_no_cause(frame):
    reading = report_of(frame, columns=("b", "c")).find(Text)[0].text
    assert reading.startswith("Rows with higher b tend to have lower c")
    assert "does not show that either causes the other" in reading


def test_holm_is_applied_to_the_stars_too():
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(30, 10)), columns=[*"abcdefghij"])
    for holm in (False, True):
        report = report_of(frame, columns=tuple(frame), holm=holm)
        cells = [
            cell for field in report.table("correlation_matrix").fields for cell in field.cells
        ]
        starred = sum("*" in str(cell) for cell in cells)
        p_values = report.table("correlations")["p_holm" if holm else "p_value"]
        assert starred == sum(p < 0.05 for p in p_values)
        assert bool(starred) != holm


def test_the_strongest_of_many_noise_pairs_is_not_read_as_a_finding():
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(30, 10)), columns=[*"abcdefghij"])
    assert "Among 45 pairs, though" in report_of(frame, columns=tuple(frame)).find(Text)[0].text


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_line_survives_any_units(frame, scale):
    rows = frame.dropna()
    line = scatter(report_of(rows[["b", "c"]] * scale))[0].marks[1]
    assert line.y / scale == pytest.approx(
        np.polyval(np.polyfit(rows.b, rows.c, 1), line.x / scale)
    )


numbers = st.sampled_from([np.nan, 0, 1, 1, 2.5, -3, 1e9])
labels = st.sampled_from([None, "p", "q"])


@settings(max_examples=120)
@given(
    st.lists(st.tuples(numbers, numbers, numbers, labels, labels), min_size=1, max_size=14),
    st.sampled_from(["pearson", "spearman", "kendall"]),
    st.sampled_from([(), ("c",), ("g",), ("c", "g")]),
    st.booleans(),
)
def test_any_small_table_gives_a_report_whose_gaps_are_explained(rows, method, controls, complete):
    frame = pd.DataFrame(rows, columns=[*ABC, "f", "g"]).astype({"f": "str", "g": "str"})
    options = {"method": method, "controls": controls, "complete_rows": complete}
    report = report_of(frame, columns=(*ABC, "f"), group="g", **options)
    for table in report.find(Table):
        if any("–" in field_texts(field) for field in table.shown_fields):
            assert any(note.startswith("–") for note in table_notes(table))
    assert not any("–" in text.text for text in report.find(Text))
