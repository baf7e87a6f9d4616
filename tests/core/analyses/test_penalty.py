import numpy as np
import pandas as pd
import pytest
from msgspec import structs

from core.analyses.rows import row_table
from core.data.source import Source
from core.engine import Engine, Request
from core.models.spec import Errors, Penalty
from core.options import Comparison, Model
from core.options.penalty import PenaltyOptions
from core.project.document import Entry, Recipe
from core.report.blocks import Table
from core.report.formatting import field_texts, table_notes
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, simulated, spec_of

INFERENCE = {"std_error", "statistic", "p_value", "conf_low", "conf_high", "pred_low", "aic"}


def table():
    frame = simulated(120)
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(120, 130))).add_prefix("x")
    return frame.assign(event=1 * (frame.y > frame.y.median()), count=frame.c.round()).join(noise)


def has_numbers(field):
    return any(isinstance(cell, float) and np.isfinite(cell) for cell in field.cells)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ a * g + ns(c, 3)", {"penalty": Penalty(), "weights": "w"}),
        ("log(c) ~ . - y - count", {"penalty": Penalty("ridge", strength=1)}),
        ("y ~ a + g", {"penalty": Penalty(strength=1e6), "errors": Errors("HC3")}),
        ("event ~ a + b + g", {"penalty": Penalty("elasticnet"), "family": "binomial"}),
        ("event ~ x1 + x2", {"penalty": Penalty(strength=9), "family": "binomial"}),
        ("count ~ a + h", {"penalty": Penalty(), "family": "poisson", "exposure": "w"}),
    ],
)
def test_every_tab_works_and_none_has_a_test_or_an_interval(formula, options):
    frame = table()
    model = Model(
        spec_of(frame, formula, **options), intervals="profile", penalty=PenaltyOptions(5)
    )
    own = ("results", "penalty", "diagnostics", "classification", "effects", "predict")
    for view in (view for view in views_of(model) if view.name.startswith(own)):
        tables = report_of(frame, model, view.name).find(Table)
        for found in tables:
            shown = [text for field in found.shown_fields for text in field_texts(field)]
            assert not any("nan" in text.split() for text in [*shown, *table_notes(found)])
        if view.name in ("results.penalised", "effects", "predict"):
            fields = [field for found in tables for field in found.fields if field.key in INFERENCE]
            assert not any(field.shown or has_numbers(field) for field in fields)
            assert any("no standard errors" in " ".join(found.notes) for found in tables)


def test_effects_are_the_shrunken_slopes():
    frame = table()
    spec = spec_of(frame, "y ~ a + b", penalty=Penalty("ridge", strength=0.5))
    x = frame[["a", "b"]]
    z = (x - x.mean()) / x.std(ddof=0)
    slopes = np.linalg.solve(z.T @ z / 120 + 0.5 * np.eye(2), z.T @ frame.y / 120) / x.std(ddof=0)
    found = report_of(frame, Model(spec), "effects")
    assert found.table("marginal_effects")["estimate"] == pytest.approx(slopes.to_numpy())


def test_results_count_the_zeros_and_put_them_last():
    frame = table()
    spec = spec_of(frame, "y ~ . - event", penalty=Penalty(strength=0.3))
    report = report_of(frame, Model(spec), "results.penalised")
    estimates, (kept,) = (
        report.table("coefficients")["estimate"],
        report.table("summary")["nonzero"],
    )
    assert estimates[: kept + 1].all()
    assert len(estimates[kept + 1 :]) > 100
    assert not estimates[kept + 1 :].any()


def test_rows_have_residuals_but_no_leverage():
    rows = row_table(fit_of(table(), "y ~ a + b", penalty=Penalty(strength=0.1)))
    assert [field.key for field in rows.shown_fields if has_numbers(field)] == [
        "fitted",
        "residual",
    ]


def test_a_comparison_neither_ranks_nor_tests_a_penalised_model():
    frame = table()
    plain = spec_of(frame, "y ~ a")
    shrunk = structs.replace(spec_of(frame, "y ~ a + b + g"), penalty=Penalty())
    entries = (Entry(1, "Plain", Model(plain)), Entry(2, "Lasso", Model(shrunk)))
    recipe, (view,) = Recipe(Source(dataset_of(frame), "Test")), views_of(Comparison())
    report = Engine().report(Request(recipe, Comparison(), view, entries))
    models = report.table("models")
    assert "penalised" in models["aic"][1].reason
    assert "penalised" in models["p_value"][1].reason
    assert "nan" not in str(report.table("side_by_side")["model_2"])
