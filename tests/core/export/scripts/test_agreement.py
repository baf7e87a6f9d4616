"""The scripts are run, and statsmodels and R must arrive at our numbers."""

import json
import os
import runpy
import shlex
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.cli import main
from core.explain.reported import reported
from core.export.scripts import save_script, script_for
from core.export.scripts.subject import KNOWN_OPTIONS
from core.models.inference.particulars import particulars
from core.models.spec import ModelSpec
from core.project.storage import save_project
from tests.core.export.scripts.cases import (
    CASES,
    COMPARISONS,
    CORRELATIONS,
    KINDS,
    LEVELS,
    MODELS,
    ODD,
    document_of,
    model,
    our_tables,
    subject,
)

pytestmark = pytest.mark.xdist_group("scripts")
RESULTS = (
    *("coefficients", "fit_summary", "overall_test", "term_tests", "nested_tests", "models"),
    *(
        "correlations",
        "by_group",
        "numbers",
        "dates",
        "counts",
        "smooths",
        "same_maximum",
        "thresholds",
    ),
)
PENALISED = {"lasso", "ridge", "net", "rates", "folded"}
IN_R_ALONE = {"crossed", "smooth", "smooth_by", "smooth_apart", "smooth_events"}
APART = {"unlike", "both_filled", "by_rho"}
REFUSED = {
    ".py": {"firth", "firth_poisson", "separated", "partial_kendall", *PENALISED, *IN_R_ALONE},
    ".R": {"separated", "partial_kendall"},
}
TOLD_OF_A_GAP = {
    ".py": {"collinear", "selected", "by_ml", *KINDS},
    ".R": {
        *("collinear", "selected", "bootstrap", "resampled", "firth", "firth_poisson"),
        "lasso",
        "folded",
        *KINDS,
    },
    ".sh": {"folded", *APART},
}
INFERENCE = {"std_error", "statistic", "p_value", "conf_low", "conf_high"}
PARTLY = {
    "collinear": set(),
    **{f"{name}.R": INFERENCE for name in (*PENALISED, "bootstrap")},
    "resampled.R": INFERENCE,
    "firth.R": INFERENCE - {"std_error"},
    "firth_poisson.R": INFERENCE - {"std_error"},
}
RUN_IN_R = """
if (!requireNamespace("jsonlite", quietly = TRUE)) quit(status = 9)
plain <- function(x) {
    if (is.matrix(x)) return(list(levels = rownames(x), all = x[, ncol(x)]))
    if (is.list(x) && !is.data.frame(x)) lapply(x, plain) else as.list(x)
}
found <- sapply(Sys.glob("*.R"), simplify = FALSE, function(script) tryCatch({
    capture.output(suppressMessages(source(script, scope <- new.env())))
    plain(mget(intersect(commandArgs(TRUE), ls(scope)), scope))
}, packageNotFoundError = function(e) list(lacks = e$package),
    error = function(e) list(error = conditionMessage(e))))
jsonlite::write_json(found, "found.json", digits = NA, na = "null")
"""


def agree(theirs, ours, what, tolerance=5e-5):
    theirs, ours = np.array(theirs, float), np.array(ours, float)
    if "p_" in what:  # a small p-value magnifies the last digits of its statistic
        theirs, ours = (np.log(np.maximum(p, 1e-250)) - 1 for p in (theirs, ours))
    assert theirs.shape == ours.shape, what
    np.testing.assert_allclose(theirs, ours, rtol=tolerance, atol=1e-9, err_msg=what)


def check_coefficients(found, ours, absent=frozenset()):
    """R orders the columns of an interaction in its own way, so both are sorted."""
    theirs = pd.DataFrame(found).sort_values("estimate")
    ours = pd.DataFrame(ours).dropna(subset="estimate").sort_values("estimate")
    assert INFERENCE - set(theirs) == absent
    for key in theirs:
        agree(theirs[key], ours[key], key)


def check_model(found, ours, absent):
    check_coefficients(found["coefficients"], ours["coefficients"], absent or set())
    summary = ours["summary"]
    shared = set(summary) & set(found["fit_summary"])
    existing = {key for key, (value,) in summary.items() if isinstance(value, float) and value > 0}
    assert absent or existing & {"aic", "r_squared", "deviance", "theta"} <= shared
    for key in shared:
        agree(found["fit_summary"][key], summary[key], key)
    if "terms" in ours and not absent:
        agree(found["overall_test"]["p_value"], summary["p_value"], "overall p_value")
    if "terms" in ours and absent is None:
        for key in ("df", "statistic", "p_value"):
            agree(found["term_tests"][key], ours["terms"][key], f"term {key}")


def check_kind(name, found, ours):
    """Each program searches for the maximum in its own way, so fewer digits agree."""
    member = subject(CASES[name]).members[0]
    rows = pd.DataFrame(reported(member.fit, 0.95, "wald")).sort_values("estimate")
    rows = rows.rename(columns={"error": "std_error", "low": "conf_low", "high": "conf_high"})
    theirs = pd.DataFrame(found["coefficients"]).sort_values("estimate")
    assert len(theirs) == len(rows)
    for key in set(theirs) & {"estimate", "std_error", "conf_low", "conf_high"}:
        assert (abs(theirs[key].values - rows[key].values) < 2e-3 * rows.std_error.values).all(), (
            key
        )
    shared = set(ours["summary"]) & set(found["fit_summary"])
    assert {"n", "aic"} <= shared
    for key in shared:
        agree(found["fit_summary"][key], ours["summary"][key], key, 5e-4)
    further = [each.value for each in particulars(member.fit)]
    if "smooths" in found:
        agree(found["smooths"]["edf"], further, "edf", 2e-3)
    if "thresholds" in found:
        agree(np.ravel(list(found["thresholds"].values())), further, "thresholds", 1e-3)


def check(name, suffix, found):
    ours = our_tables(CASES[name])
    if name in MODELS:
        check_model(found, ours, PARTLY.get(name, PARTLY.get(name + suffix)))
    elif name in KINDS:
        check_kind(name, found, ours)
    elif name in COMPARISONS:
        summaries = [each["fit_summary"] for each in found["models"].values()]
        for key in ("n", "aic", "bic"):
            agree([each[key][0] for each in summaries], ours["models"][key], key)
        for key in ("df", "statistic", "p_value"):
            agree(found["nested_tests"][key], ours["models"][key][1:], key)
    elif name in CORRELATIONS:
        for key in set(found["correlations"]) - {"x", "y"}:
            agree(found["correlations"][key], ours["correlations"][key], key, 1e-9)
        assert ("p_holm" in found["correlations"]) == CASES[name].holm
        for key in ("n", "estimate", "conf_low") if CASES[name].group else ():
            firsts = [group[key][0] for group in found["by_group"].values()]
            agree(firsts, ours["correlations_by_group"][key], key, 1e-9)
    else:
        for key in set(found["numbers"]) - {"column", "group"}:
            agree(found["numbers"][key], ours["numbers"][key], key, 1e-12)
        for theirs, key in (("min", "earliest"), ("median", "median"), ("max", "latest")):
            moments = (map(pd.Timestamp, x) for x in (found["dates"][theirs], ours["dates"][key]))
            assert all(abs(a - b).total_seconds() <= 1 for a, b in zip(*moments, strict=True))
        counts = found["counts"].values()
        assert [level for each in counts for level in each["levels"]] == ours["levels"]["level"]
        assert [count for each in counts for count in each["all"]] == ours["levels"]["count"]


def as_r_gives_it(key, value):
    if key == "models":
        return {
            name: {"fit_summary": as_r_gives_it("", m["fit_summary"])} for name, m in value.items()
        }
    if key == "counts":
        return {
            name: {"levels": list(t.index), "all": list(t["(all)"])} for name, t in value.items()
        }
    if key == "thresholds":
        return dict(enumerate(value))
    if key == "by_group":
        return {name: rows.to_dict("list") for name, rows in value.groupby(level=0)}
    return (value.to_frame().T if isinstance(value, pd.Series) else value).to_dict("list")


@pytest.mark.parametrize("name", CASES)
def test_python_agrees(name, tmp_path, monkeypatch, capsys):
    script = save_script(subject(CASES[name]), tmp_path / f"{name}.py")
    monkeypatch.chdir(tmp_path)
    if name in REFUSED[".py"]:
        with pytest.raises(SystemExit, match="Nothing is reproduced"):
            runpy.run_path(f"{name}.py")
        return
    with warnings.catch_warnings(action="ignore"):
        scope = runpy.run_path(f"{name}.py")
    check(name, ".py", {key: as_r_gives_it(key, scope[key]) for key in RESULTS if key in scope})
    printed = capsys.readouterr().out
    assert bool(script.gaps) == (name in TOLD_OF_A_GAP[".py"]) and all(
        gap in printed for gap in script.gaps
    )


@pytest.fixture(scope="module")
def from_r(tmp_path_factory):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    folder = tmp_path_factory.mktemp("r")
    scripts = {
        name: save_script(subject(case), folder / f"{name}.R") for name, case in CASES.items()
    }
    (folder / "run").write_text(RUN_IN_R)
    ran = subprocess.run(["Rscript", "run", *RESULTS], cwd=folder, capture_output=True, text=True)
    if ran.returncode == 9:
        pytest.skip("R lacks jsonlite")
    assert ran.returncode == 0, ran.stderr
    assert not (folder / "pwned").exists()
    return scripts, json.loads((folder / "found.json").read_text("utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_r_agrees(name, from_r):
    script, found = from_r[0][name], from_r[1][f"{name}.R"]
    if "lacks" in found:
        pytest.skip(f"R lacks {found['lacks'][0]}")
    if name in REFUSED[".R"]:
        assert found["error"][0].startswith("Nothing is reproduced")
        return
    assert "error" not in found, found["error"]
    check(name, ".R", found)
    assert name not in KINDS or np.all(found["same_maximum"])
    assert bool(script.gaps) == (name in TOLD_OF_A_GAP[".R"])


def words_of(path):
    """As a real shell splits each command, where there is one."""
    if os.name != "posix":
        return [
            shlex.split(each.replace("\\\n", ""))[1:] for each in path.read_text().split("\n\n")
        ]
    program = "fitbench() { printf '%s\\0' \"$@\"; printf '\\1'; }; . \"$0\""
    ran = subprocess.run(["sh", "-c", program, path], cwd=path.parent, capture_output=True)
    return [call.split("\0")[:-1] for call in ran.stdout.decode().split("\1")[:-1]]


@pytest.mark.parametrize("name", CASES)
def test_the_command_agrees(name, tmp_path, monkeypatch, capfd):
    script = save_script(subject(CASES[name]), tmp_path / f"{name}.sh")
    monkeypatch.chdir(tmp_path)
    calls = [
        words for words in words_of(tmp_path / f"{name}.sh") if f"{name} data.parquet" in words
    ]
    if name == "broken":
        assert not calls and "Rename it" in script.gaps[0]
        return
    assert len(calls) == 1 + (name in APART)
    assert bool(script.gaps) == (name in TOLD_OF_A_GAP[".sh"])
    assert main([calls[-1][0], "--format=json", *calls[-1][1:]]) == 0
    assert not (tmp_path / "pwned").exists()
    printed = json.loads(capfd.readouterr().out)["tables"]
    ours = our_tables(CASES[name][-1] if len(calls) > 1 else CASES[name])
    shared = {"coefficients", "summary", "models", "correlations", "numbers", "levels"} & set(ours)
    assert shared
    for table in shared:
        rows = printed[table] if isinstance(printed[table], list) else [printed[table]]
        for key in set(ours[table]) & set(rows[0]):
            for row, cell in zip(rows, ours[table][key], strict=True):
                if isinstance(cell, str):
                    assert row[key] == cell or key == "model"
                else:
                    agree(row[key], cell, key, 1e-7)


def test_awkward_text_is_still_to_be_read_in_the_scripts(tmp_path):
    for suffix in (".R", ".py"):
        text = save_script(subject(MODELS["awkward"]), tmp_path / f"a{suffix}").text
        assert f'"{LEVELS[3]}"' in text and "中文" in text and ODD not in text


@pytest.mark.parametrize("suffix", [".R", ".py", ".sh"])
def test_an_option_that_the_writers_do_not_know_stops_the_script(suffix, monkeypatch):
    monkeypatch.setitem(KNOWN_OPTIONS, ModelSpec, KNOWN_OPTIONS[ModelSpec].replace("weights", ""))
    assert script_for(subject(MODELS["HC3"]), Path(f"a{suffix}")).data
    script = script_for(subject(MODELS["HC2"]), Path(f"a{suffix}"))
    assert script.data is None and "“weights”" in script.gaps[0] and script.gaps[0] in script.text


def test_a_function_without_an_equivalent_is_named():
    script = script_for(subject(model("y ~ row_mean(a, b)")), Path("a.R"))
    assert script.data is None and "row_mean(a, b)" in script.gaps[0]


def test_the_script_command_writes_the_data_beside_the_script(tmp_path, capfd):
    save_project(document_of(COMPARISONS["by_f"]), project := tmp_path / "p.fitbench")
    command = ["script", str(project), str(tmp_path / "one.R")]
    assert main(command) == 1
    assert "“Model 1”, “Model 2” and “Comparison 1”" in capfd.readouterr().err
    assert main([*command, "--analysis", "Model 1"]) == 0
    assert "lm(y ~ a, data = d)" in (tmp_path / "one.R").read_text("utf-8")
    assert pd.read_csv(tmp_path / "one data.csv").shape == (160, 2)
