"""A table of counts is validated and compared as the cases that it counts."""

import numpy as np
import pytest

from core.engine import Engine
from core.models.validation import by_cases
from core.options import Comparison
from core.report.formatting import field_texts
from tests.kinds import FRAME, RATINGS
from tests.validating import document_of, model_of, request_of, tab
from tests.wording import notices

LAYOUT = FRAME.assign(band=np.where(FRAME.x > 0, "upper", "lower"))[
    ["arm", "band", "rating", "won"]
]
KINDS = {
    "rating": {"family": "ordinal", "order": RATINGS},
    "won": {"family": "binomial"},
}


def table_of(outcome):
    return LAYOUT.groupby(["arm", "band", outcome]).size().rename("count").reset_index()


@pytest.mark.parametrize("outcome", KINDS)
@pytest.mark.parametrize("terms", ["arm + band", "band"])
def test_its_validation_is_that_of_a_row_for_each_case(outcome, terms):
    table, formula = table_of(outcome), f"{outcome} ~ {terms}"
    cases = table.loc[table.index.repeat(table["count"])].reset_index(drop=True)
    found = tab(table, model_of(table, formula, by="arm", weights="count", **KINDS[outcome]))
    expected = tab(cases, model_of(cases, formula, by="arm", **KINDS[outcome]))
    for name in ("performance", "subgroups"):
        texts = [[field_texts(f) for f in each.table(name).fields] for each in (found, expected)]
        assert texts[0] == texts[1]
    note = found.table("performance").notes[0]
    assert "stratified" in note and "360 cases" in note


def test_weighted_rows_that_are_single_cases_stay_whole():
    frame = FRAME.assign(weight=5)
    model = model_of(frame, "won ~ x + arm", family="binomial", weights="weight")
    assert tab(frame, model).table("validation")["n"][0] == len(frame)


def test_too_many_cases_are_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(by_cases, "MOST_CASES", 100)
    table = table_of("won")
    report = tab(table, model_of(table, "won ~ band", family="binomial", weights="count"))
    assert "counts 360 cases" in notices(report)["not_validated"].message


def test_compare_counts_and_divides_the_cases():
    table = table_of("won")
    models = [
        model_of(table, f"won ~ {terms}", family="binomial", weights="count")
        for terms in ("band", "band + arm")
    ]
    document = document_of(table, *models, Comparison(validated=True))
    report = Engine().report(request_of(document, "comparison"))
    journal = report.table("side_by_side")
    assert journal["model_1"][journal["label"].index("Cases")] == "360"
    assert list(report.table("cross_validated")["n"]) == [360, 360]
