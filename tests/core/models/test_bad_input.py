import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import UserError
from core.models.spec import Errors
from core.options import Model
from core.report.blocks import Notice, Table
from core.report.formatting import ABSENT, field_texts, why_absent
from core.views import views_of
from tests.modelling import fit_of, report_of, simulated, spec_of


@pytest.fixture
def frame():
    return simulated(40).assign(
        same=0.1,
        empty=np.nan,
        id=[f"case {i}" for i in range(40)],
        zeros=np.arange(40.0),
        endless=[np.inf, *range(39)],
        huge=np.arange(40) * 1e200,
        signed=np.arange(40.0) - 2,
        rare=["lone", *["usual"] * 39],
        twice=lambda f: 2 * f.a - 1,
    )


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ same", {}, "“same”.*same value"),
        ("same ~ a", {}, "“same” is 0.1 in every row"),
        ("y ~ a + empty", {}, "“empty” has no values"),
        ("g ~ a", {}, "“g” holds words"),
        ("y ~ id", {}, "“id”.*identifier"),
        ("y ~ log(zeros)", {}, "“zeros” is zero or negative.*row 1\\b"),
        ("y ~ log(g)", {}, "“g” holds words"),
        ("y ~ a + endless", {}, "“endless” is infinite in row 1\\b"),
        ("endless ~ a", {}, "“endless” is infinite"),
        ("y ~ a + huge", {}, "“huge” are too large"),
        ("y ~ poly(a, 20) + poly(b, 20)", {}, "41 coefficients and only 40 rows"),
        ("y ~ ns(same, 3)", {}, "4 different values, and “same” has 1"),
        ("y ~ a", {"weights": "signed"}, "“signed”.*rows 1 and 2"),
        ("y ~ a", {"errors": Errors("cluster", "same")}, "“same” has a single cluster"),
        ("y ~ a + rare", {"errors": Errors("HC3")}, "HC3.*row 1 "),
    ],
)
def test_refusals_name_the_cause(frame, formula, options, words):
    with pytest.raises(UserError, match=words):
        report_of(frame, Model(spec_of(frame, formula, **options)))


@pytest.mark.parametrize(
    ("formula", "code", "words"),
    [
        ("y ~ a + same", "aliased", "“same”: the same in every row"),
        ("y ~ a + b + twice", "aliased", "“twice”: perfectly collinear with “a”\\."),
        ("twice ~ a + b", "perfect_fit", "“twice” exactly"),
    ],
)
def test_notices_name_the_cause(frame, formula, code, words):
    notices = {notice.code: notice for notice in report_of(frame, formula).find(Notice)}
    assert re.search(words, notices[code].message)


def test_a_reference_level_without_rows_is_replaced(frame):
    frame.loc[frame.g == "g0002", "y"] = np.nan
    report = report_of(frame, Model(spec_of(frame, "y ~ g", references=(("g", "g0002"),))))
    assert list(report.table("coefficients")["term"]) == ["(Intercept)", "g[g0001]", "g[g0003]"]
    assert "reference_replaced" in [notice.code for notice in report.find(Notice)]


def test_rows_of_zero_weight_leave_the_sample(frame):
    weighted = fit_of(frame, "y ~ a", weights="zeros")
    slope, intercept = np.polyfit(frame.a, frame.y, 1, w=np.sqrt(frame.zeros))
    assert weighted.df_residual == 37
    assert weighted.estimates == pytest.approx([intercept, slope])


_numbers = st.sampled_from([0.0, 1.0, 1.0, 2.0, -1.5, 7.25, 1e9, np.nan])
_terms = ["a", "b", "g", "a:g", "a:b", "I(a^2)", "center(b)", "factor(a)", "0", "offset(b)"]


@given(
    st.lists(
        st.tuples(_numbers, _numbers, _numbers, st.sampled_from("pqr")), min_size=1, max_size=9
    ),
    st.lists(st.sampled_from(_terms), min_size=1, max_size=3),
    st.sampled_from(["classical", "HC1", "HC3", "hac", "cluster"]),
)
@settings(max_examples=250)
def test_any_small_table_gives_a_message_or_a_reason_for_every_gap(rows, terms, method):
    frame = pd.DataFrame(rows, columns=["y", "a", "b", "g"])
    model = Model(spec_of(frame, f"y ~ {' + '.join(terms)}", errors=Errors(method, "g")))
    for view in views_of(model):
        try:
            report = report_of(frame, model, view.name)
        except UserError:
            continue
        for field in (field for table in report.find(Table) for field in table.shown_fields):
            for cell, text in zip(field.cells, field_texts(field), strict=True):
                assert text != ABSENT or why_absent(field, cell), field.key
        assert not re.search(r"\b(nan|inf)\b", json.dumps([n.message for n in report.find(Notice)]))
