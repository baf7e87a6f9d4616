"""Every kind of model opens in the same order, and writes an interval like its estimate."""

from functools import cache

import numpy as np
import pytest

from core.data.source import Source
from core.engine import Engine, Request
from core.models.spec import Penalty
from core.options import Comparison, Model
from core.project.document import Document, Recipe
from core.report.blocks import Field, Notice, Table, Text
from core.report.formatting import field_texts
from core.views import views_of
from tests.core.analyses.test_explanations import MODELS
from tests.frames import dataset_of
from tests.kinds import FRAME
from tests.modelling import spec_of
from tests.validating import document_of, model_of, request_of, tab


def results(spec, frame=FRAME):
    document = Document(Recipe(Source(dataset_of(frame), "Test"))).adding(Model(spec))
    entry = document.entries[-1]
    return Engine().report(Request.of(document, entry, views_of(entry.analysis)[0]))


@cache
def results_of(name):
    return results(MODELS[name])


@pytest.mark.parametrize("name", MODELS)
def test_a_sentence_comes_first_then_the_fit_and_then_the_estimates(name):
    blocks = [block for block in results_of(name).blocks if not isinstance(block, Notice)]
    first, second, *rest = (b for b in blocks if getattr(b, "style", "") != "equation")
    assert isinstance(first, Text)
    assert second.name == "summary"
    assert "coefficients" in [block.name for block in rest if isinstance(block, Table)][:2]
    assert [getattr(block, "text", "") for block in blocks].count(first.text) == 1


def test_an_interval_in_a_strip_says_what_it_is_of():
    summary = results_of("autoregressive").table("summary")
    assert {"Rho 95% low", "Rho 95% high"} <= {field.heading for field in summary.fields}


def test_an_interval_has_the_decimals_of_its_estimate():
    y = 9.9 + np.resize([-3.0, 3.0], len(FRAME))  # the interval is 9.589 to 10.211
    frame = FRAME.assign(y=y)
    table = results(spec_of(frame, "y ~ 1"), frame).table("coefficients")
    texts = {field.key: field_texts(field)[0] for field in table.fields}
    assert [texts[key] for key in ("conf_low", "estimate", "conf_high")] == [
        "9.589",
        "9.900",
        "10.211",
    ]


@pytest.mark.parametrize("name", MODELS)
def test_every_interval_follows_its_own_estimate(name):
    for table in results_of(name).find(Table):
        for field in table.fields:
            if field.key.endswith("_low"):
                low, middle = (
                    np.array([x if isinstance(x, float) else np.nan for x in each.cells])
                    for each in (field, field.decimals_of)
                )
                high = [
                    x if isinstance(x, float) else np.nan for x in table[field.key[:-3] + "high"]
                ]
                assert not ((middle < low) | (middle > high)).any(), (table.name, field.key)


@pytest.mark.parametrize("options", [{}, {"penalty": Penalty(strength=0.05)}])
def test_results_name_a_predictor_that_gives_the_outcome_away(options):
    frame = FRAME.assign(later=3 * (FRAME.won == "yes") + FRAME.z)
    spec = spec_of(frame, "won ~ x + later", family="binomial", **options)
    (notice,) = (n for n in results(spec, frame).find(Notice) if n.code == "gives_outcome_away")
    assert notice.remedies[0].label == "Remove later"
    assert not results_of("logistic").find(Notice)


def test_an_interval_far_from_its_estimate_names_it():
    fields = [
        Field("prediction", "Prediction", [402.54]),
        Field("contribution", "Contribution", [0.0668]),
        Field("conf_low", "95% low", [394.3227], like="prediction"),
    ]
    assert field_texts(Table("scores", "", fields).fields[-1]) == ["394.3"]


def test_the_columns_of_a_validation_share_their_decimals():
    frame = FRAME.assign(score=10 * FRAME.score)
    table = tab(frame, model_of(frame, "score ~ x + z + arm")).table("performance")
    assert len({len(field_texts(field)[0].partition(".")[2]) for field in table.fields[1:]}) == 1


def test_compare_has_no_line_that_is_empty_for_every_model():
    serial = [Model(spec_of(FRAME, f"level ~ {terms}", ar1=True)) for terms in ("x", "x + z")]
    report = Engine().report(request_of(document_of(FRAME, *serial, Comparison()), "comparison"))
    assert list(report.table("side_by_side")["label"][-2:]) == ["Rows", "AIC"]
