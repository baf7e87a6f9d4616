import json

import pytest
from sklearn.linear_model import ElasticNet

from core.cli import main
from tests.modelling import simulated


@pytest.fixture
def fit(tmp_path, capsys):
    frame = simulated(90)[["y", "a", "b", "c"]]
    frame.assign(fold=frame.index % 3).to_csv(tmp_path / "data.csv", index=False)

    def run(formula, options):
        status = main(
            ["fit", str(tmp_path / "data.csv"), formula, "--format=json", *options.split()]
        )
        out, err = capsys.readouterr()
        return err if status else json.loads(out)["tables"]

    return run


def test_a_given_elastic_net_is_scikit_learns(fit):
    frame = simulated(90)
    x = frame[["a", "b"]]
    peer = ElasticNet(0.3, l1_ratio=0.8, tol=1e-12).fit(x / x.std(ddof=0), frame.y)
    tables = fit("y ~ a + b", "--penalty elasticnet --l1-ratio 0.8 --lambda 0.3")
    estimates = [row["estimate"] for row in tables["coefficients"]]
    assert estimates == pytest.approx([peer.intercept_, *peer.coef_ / x.std(ddof=0)])


def test_the_fold_column_tunes_and_is_no_predictor(fit):
    tables = fit("y ~ .", "--penalty lasso --fold-column fold --one-se --unpenalised c")
    states = {row["term"]: row["state"] for row in tables["coefficients"]}
    assert list(states) == ["(Intercept)", "a", "b", "c"]
    assert states["c"] == "Not penalised"
    assert tables["summary"][0]["lambda"] == tables["lambdas"][1]["lambda"]


def test_the_seed_reaches_the_folds(fit):
    first, second = (fit("y ~ a + b", f"--penalty ridge --seed {seed}") for seed in (1, 2))
    assert first["lambdas"] != second["lambdas"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lambda 1", "need --penalty"),
        ("--penalty lasso --l1-ratio 0.5", "needs --penalty elasticnet"),
        ("--penalty lasso --lambda nan", "above zero"),
        ("--penalty lasso --unpenalised c", "“c”, which is not in the formula"),
    ],
)
def test_options_that_do_not_fit_are_refused(fit, options, message):
    assert message in fit("y ~ a + b", options)
