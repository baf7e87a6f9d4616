import json

import pytest
import statsmodels.api as sm
from statsmodels.formula.api import glm

from core.cli import main
from core.options import Comparison, Model
from core.project.storage import load_project
from tests.modelling import simulated

FRAME = simulated().assign(won=lambda frame: (frame.y > frame.y.median()) * 1)


@pytest.fixture
def data(tmp_path):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    return str(tmp_path / "data.csv")


def test_the_options_reach_every_model_and_the_project(data, tmp_path, capsys):
    formulas, project = ["won ~ a", "won ~ a + h"], tmp_path / "both.fitbench"
    options = ["--family", "binomial", "--reference", "h=h2", "--save", str(project)]
    assert main(["compare", data, *formulas, *options, "--format", "json"]) == 0
    tables = json.loads(capsys.readouterr().out)["tables"]
    small, large = (glm(f, FRAME, family=sm.families.Binomial()).fit() for f in formulas)
    assert tables["models"][1]["statistic"] == pytest.approx(small.deviance - large.deviance)
    assert [row["term"] for row in tables["coefficients"]][-2:] == ["h[h0]", "h[h1]"]
    kinds = [type(entry.analysis) for entry in load_project(project).entries]
    assert kinds == [Model, Model, Comparison]


def test_a_model_that_cannot_be_fitted_is_a_mistake(data, capsys):
    assert main(["compare", data, "y ~ a", "y ~ a + b", "y ~ log(y)"]) == 1
    assert "Model 3: log(y)" in capsys.readouterr().err
    assert main(["compare", data, "y ~ a"]) == 2


def test_fit_takes_a_threshold_for_events_only(data, capsys):
    logistic = ["fit", data, "won ~ b", "--family", "binomial", "--format", "json"]
    assert main([*logistic, "--threshold", "0.3"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["tables"]["classification"]
    risks = glm("won ~ b", FRAME, family=sm.families.Binomial()).fit().fittedvalues
    assert found["sensitivity"] == pytest.approx((risks[FRAME.won == 1] >= 0.3).mean())
    assert main([*logistic, "--threshold", "30"]) == 2
    assert main(["fit", data, "y ~ b", "--threshold", "0.3"]) == 1
