import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core.explain.giveaways import giveaway_notices
from core.formula.terms import parse_formula
from core.models.fitting import fit_model
from core.models.spec import ModelSpec
from tests.frames import dataset_of

RANDOM = np.random.default_rng(3)
Y = (RANDOM.random(900) < 0.15).astype(int)
NOISE = RANDOM.normal(size=900)


def notices(x, **options):
    data = dataset_of(pd.DataFrame({"y": Y, "x": x, "noise": NOISE}))
    spec = ModelSpec(*parse_formula("y ~ x * noise", data.names), family="binomial", **options)
    return list(giveaway_notices(fit_model(data, spec).design))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_number_that_tells_the_outcome_is_named_with_its_auc(sign):
    x = 3 * Y + RANDOM.normal(size=900)
    (notice,) = notices(sign * x)
    assert f"(AUC about {roc_auc_score(Y, x):.2f})" in notice.message
    assert notice.remedies[0].action.main.predictors == ("noise",)


def test_a_status_that_tells_the_outcome_is_named():
    assert notices(np.where(Y, "written off", RANDOM.choice(["paid", "open"], 900)))


def test_a_value_that_only_events_have_is_named():
    (notice,) = notices(np.where(Y, RANDOM.normal(size=900), np.nan), missing="indicators")
    assert "“x missing”" in notice.message


def test_a_strong_predictor_or_one_of_many_levels_is_no_suspect():
    assert not notices(1.5 * Y + RANDOM.normal(size=900))
    assert not notices([f"branch {each // 2}" for each in range(900)])
