import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core import cli
from core.options import Correlation, Model
from core.project.storage import load_project, save_project


def month(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=30)
    return pd.DataFrame({"x": x, "y": 2 * x + random.normal(size=30), "g": [1, 2, 3] * 10})


@pytest.fixture
def project(tmp_path, capsys):
    month(1).to_csv(data := tmp_path / "march.csv", index=False)
    path = tmp_path / "study.fitbench"
    assert cli.main(["fit", str(data), "y ~ x + g", "--categorical", "g", "--save", str(path)]) == 0
    capsys.readouterr()
    data.unlink()
    return path


def report(capsys, *arguments):
    assert cli.main(["report", *map(str, arguments), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def assert_fitted_to(frame, coefficients):
    expected = smf.ols("y ~ x + C(g)", frame).fit().params.iloc[[0, 3, 1, 2]]
    assert [row["estimate"] for row in coefficients] == pytest.approx(list(expected))


def test_a_project_is_reported_without_its_data_file(project, capsys):
    assert_fitted_to(month(1), report(capsys, project)["tables"]["coefficients"])


def test_newer_data_is_matched_by_name_and_leaves_the_project_alone(project, tmp_path, capsys):
    month(2)[["g", "y", "x"]].to_excel(april := tmp_path / "april.xlsx", index=False)
    before = project.read_bytes()
    assert_fitted_to(month(2), report(capsys, project, "--data", april)["tables"]["coefficients"])
    assert project.read_bytes() == before


def test_newer_data_without_a_needed_column_is_a_mistake(project, tmp_path, capsys):
    month(2).drop(columns="x").to_csv(april := tmp_path / "april.csv", index=False)
    assert cli.main(["report", str(project), "--data", str(april)]) == 1
    assert "“x”" in capsys.readouterr().err


def test_several_analyses_prefix_their_tables_and_an_unfinished_one_is_noted(project, capsys):
    save_project(load_project(project).adding(Correlation(("x", "y"))).adding(Model()), project)
    result = report(capsys, project)
    assert_fitted_to(month(1), result["tables"]["Model 1/coefficients"])
    (pair,) = result["tables"]["Correlation 1/correlations"]
    assert pair["estimate"] == pytest.approx(month(1).x.corr(month(1).y))
    assert any(notice["message"].startswith("Model 2: ") for notice in result["notices"])
