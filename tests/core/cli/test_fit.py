"""Each option reaches the model: the numbers are statsmodels' for the same request."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.formula.api import glm, ols, wls

from core.cli import main


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(4)
    x = random.normal(size=120)
    return pd.DataFrame(
        {
            "y": 1 + x + random.normal(size=120),
            "x": x,
            "g": random.choice(["a", "b=c", "d"], 120),
            "w": random.uniform(1, 3, 120),
            "shop": np.arange(120) % 40,
            "count": random.poisson(np.exp(1 + x / 3)),
            "won": np.where(random.logistic(size=120) < x, "up", "down"),
        }
    )


@pytest.fixture
def data(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    return str(tmp_path / "data.csv")


@pytest.fixture
def fit(data, capsys):
    def tables(*arguments):
        assert main(["fit", data, *map(str, arguments), "--format", "json"]) == 0
        named = json.loads(capsys.readouterr().out)["tables"]
        return {name: pd.DataFrame(rows) for name, rows in named.items()}

    return tables


CLOGLOG = sm.families.Binomial(sm.families.links.CLogLog())
PEERS = {
    "y~x": lambda d: ols("y~x", d).fit(),
    "y~x --weights w": lambda d: wls("y~x", d, weights=d.w).fit(),
    "y~x --se HC3": lambda d: ols("y~x", d).fit(cov_type="HC3"),
    "y~x --cluster shop": lambda d: ols("y~x", d).fit(
        cov_type="cluster", cov_kwds={"groups": d.shop}
    ),
    "y~x --hac 2 --time w": lambda d: ols("y~x", d.sort_values("w")).fit(
        cov_type="HAC", cov_kwds={"maxlags": 2, "use_correction": True}
    ),
    "y~g --reference g=b=c": lambda d: ols("y~C(g, Treatment('b=c'))", d).fit(),
    "y~shop --categorical shop": lambda d: ols("y~C(shop)", d).fit(),
    "count~x --family poisson --exposure w": lambda d: glm(
        "count~x", d, family=sm.families.Poisson(), exposure=d.w
    ).fit(),
    "won~x --family binomial --link cloglog --event down": lambda d: glm(
        "won~x", d, family=CLOGLOG
    ).fit(tol=1e-13),
}


@pytest.mark.parametrize("arguments", PEERS)
def test_coefficients_and_errors(fit, frame, arguments):
    ours, peer = fit(*arguments.split())["coefficients"], PEERS[arguments](frame)
    np.testing.assert_allclose(ours["estimate"], peer.params, rtol=1e-5)
    np.testing.assert_allclose(ours["std_error"], peer.bse, rtol=1e-5)


def test_the_seed_decides_the_bootstrap(fit):
    first, again, other = (
        fit("y~x", "--bootstrap", 50, "--seed", seed)["coefficients"]["std_error"].tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_results_diagnostics_rows_and_predictions_come_together(fit, frame, tmp_path):
    new = pd.DataFrame({"x": [0.5, -1.0]})
    new.to_csv(tmp_path / "new.csv", index=False)
    tables = fit("y ~ x + w", "--rows")
    assert {"summary", "coefficients", "terms", "collinearity", "checks"} <= set(tables)
    np.testing.assert_allclose(tables["rows"]["residual"], ols("y ~ x + w", frame).fit().resid)
    ours = fit("y ~ x", "--predict", tmp_path / "new.csv", "--level", 0.9)["predictions"]
    peer = ols("y ~ x", frame).fit().get_prediction(new).conf_int(obs=True, alpha=0.1)
    np.testing.assert_allclose(ours[["pred_low", "pred_high"]], peer)


def test_a_saved_project_reports_the_same(fit, tmp_path, capsys):
    project = tmp_path / "work.fitbench"
    expected = fit("y ~ shop", "--categorical", "shop", "--save", project)["coefficients"]
    assert main(["report", str(project), "--format", "json"]) == 0
    reported = json.loads(capsys.readouterr().out)["tables"]["coefficients"]
    pd.testing.assert_frame_equal(pd.DataFrame(reported), expected)


@pytest.mark.parametrize("padding", ["", "x + " * 100])
def test_a_mistake_in_the_formula_is_pointed_at(data, capsys, padding):
    assert main(["fit", data, f"y ~ {padding}shoop + w"]) == 1
    *_, formula, carets = capsys.readouterr().err.splitlines()
    assert formula[carets.index("^") : len(carets)] == "shoop"
    assert len(formula) < 100


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("~x", "outcome"),
        ("y~x|shop", "brackets"),
        ("count~x|w --family poisson", "--zero-inflated"),
        ("y~x --weights mass", "mass"),
        ("y~x --reference g=a", "not a predictor"),
        ("y~g --reference h=a", "“h”"),
        ("y~g --reference g=zebra", "zebra"),
        ("y~shop --reference shop=3", "--categorical"),
        ("y~x --predict nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_mistake_is_named(data, capsys, arguments, word):
    assert main(["fit", data, *arguments.split()]) == 1
    assert word in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags",
    [
        "--level 95",
        "--level nan",
        "--hac -1",
        "--se HC3 --cluster g",
        "--reference g",
        "--save a.csv",
    ],
)
def test_a_wrong_flag_ends_with_2(data, flags):
    assert main(["fit", data, "y~x", *flags.split()]) == 2


def test_new_rows_are_read_as_the_data_was(fit, frame, tmp_path):
    (tmp_path / "new.csv").write_text("x,shop\n1,7\n-999,7\n")
    reading = ["--categorical", "shop", "--missing-code=-999", "--kind", "y=numeric"]
    ours = fit("y ~ x + shop", *reading, "--predict", tmp_path / "new.csv")["predictions"]
    expected = ols("y ~ x + C(shop)", frame).fit().predict(pd.DataFrame({"x": [1], "shop": [7]}))[0]
    np.testing.assert_allclose(ours["prediction"], [expected, np.nan])
