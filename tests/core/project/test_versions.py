"""Projects of every version keep opening, and keep their meaning."""

import json
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

from core import cli
from core.analyses.card import frozen_version
from core.analyses.scoring.subject import read_for
from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.source import ImportOptions
from core.engine import Engine, Request
from core.models.kinds import KINDS, kind_of
from core.models.scoring.scores import score
from core.project import storage
from core.project.manifest import VERSION
from core.project.replacing import read_like
from core.project.rereading import reread
from core.project.starting import new_document
from core.project.storage import load_project, open_project, save_project
from core.report.blocks import Notice
from core.views import views_of

FOLDER = Path(__file__).parents[2] / "fixtures"
FIXTURES = sorted(FOLDER.glob("version-*.fitbench"))
VERSION_1, MODELS_1, VERSION_2 = (
    FOLDER / f"version-{name}.fitbench" for name in ("1", "1-models", "2")
)
every_fixture = pytest.mark.parametrize("stored", FIXTURES, ids=lambda path: path.stem)


def manifest_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def frame_of(path):
    with ZipFile(path) as archive:
        return pd.read_parquet(BytesIO(archive.read("data.parquet")))


def holds_all_of(new, old):
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


def test_every_version_has_a_fixture():
    assert {manifest_of(path)["version"] for path in FIXTURES} == set(range(1, VERSION + 1))


def test_every_kind_of_model_is_frozen_in_a_fixture():
    models = (model for path in FIXTURES for model in load_project(path).record.frozen)
    assert {kind_of(model.equation.spec) for model in models} >= set(KINDS)


@every_fixture
def test_nothing_is_lost_by_opening_and_saving(stored, tmp_path):
    document, showing = open_project(stored)
    save_project(document, tmp_path / "again.fitbench", showing)
    new, old = manifest_of(tmp_path / "again.fitbench"), manifest_of(stored)
    assert new["version"] == VERSION
    assert holds_all_of(new, {key: old[key] for key in old.keys() - {"version", "written_by"}})
    pd.testing.assert_frame_equal(frame_of(tmp_path / "again.fitbench"), frame_of(stored))


@every_fixture
def test_every_step_and_analysis_still_runs(stored):
    document, engine = load_project(stored), Engine()
    assert not engine.prepared(document.recipe).problems
    for entry in document.entries:
        report = engine.report(Request.of(document, entry, views_of(entry.analysis)[0]))
        assert report.blocks
        assert not [notice for notice in report.find(Notice) if notice.severity == "error"]


def test_a_version_1_file_gives_the_same_numbers():
    document, engine = load_project(VERSION_1), Engine()
    assert document.entries[0].notes == "Rain & soil <2024>"
    model, correlation, _ = (
        engine.report(Request.of(document, entry, views_of(entry.analysis)[0]))
        for entry in document.entries
    )
    in_use = pd.DataFrame(
        {
            "soil": ["clay", "clay", "sand", "loam", "clay", "sand", "loam", "clay"],
            "rain": [10.5, 12, 8.5, 15, 9, 11, 13.5, 16],
            "harvest": [3.1, 3.9, 2.0, 5.2, 2.8, 2.9, 4.6, 5.0],
        }
    )
    expected = smf.ols("harvest ~ np.log(rain) + C(soil, Treatment('sand'))", in_use).fit()
    low = model.table("coefficients")["conf_low"]
    assert list(low) == pytest.approx(expected.conf_int(0.1)[0].iloc[[0, 3, 1, 2]].tolist())
    r = correlation.table("correlations")["estimate"][0]
    assert r == pytest.approx(in_use.rain.corr(in_use.harvest))


def test_a_model_frozen_in_version_1_scores_as_it_was_fitted(tmp_path, capsys):
    frame = frame_of(MODELS_1)
    frame.to_parquet(tmp_path / "rows.parquet")
    knots = np.quantile(frame.age, [0, 0.5, 1])
    cubes = np.maximum(frame.age.to_numpy()[:, None] - knots, 0) ** 3
    frame["bend"] = cubes[:, 0] / (knots[2] - knots[0]) - cubes[:, 1] / (knots[2] - knots[1])
    frame["event"] = (frame.readmitted == "Yes").astype(int)
    expected = smf.logit("event ~ age + bend + length_of_stay + diagnosis", frame).fit(disp=0)
    cli.main(["score", str(MODELS_1), str(tmp_path / "rows.parquet"), "--format", "json"])
    scored = json.loads(capsys.readouterr().out)["tables"]["predictions"]
    assert [row["prediction"] for row in scored] == pytest.approx(expected.predict())


def means(frozen, document):
    return score(frozen, document.recipe.source.data, "Rows").found.means


def test_models_frozen_in_version_2_score_as_their_tabs_would_today():
    document, engine = load_project(VERSION_2), Engine()
    for frozen, entry in zip(document.record.frozen, document.entries, strict=False):
        study = engine.study(Request.of(document, entry, views_of(entry.analysis)[0]))
        afresh = frozen_version(entry.analysis, study, "Afresh", validated=False)
        np.testing.assert_allclose(
            means(frozen, document), means(afresh, document), 1e-4, 1e-5, err_msg=frozen.name
        )


def test_models_frozen_in_version_2_score_as_statsmodels_does():
    document, frame = load_project(VERSION_2), frame_of(VERSION_2)
    rank = frame.rating.map({"poor": 0, "fair": 1, "good": 2}).astype(int)
    ordinal = OrderedModel(rank, frame[["x", "z"]], distr="logit").fit(method="bfgs", disp=0)
    mixed = smf.mixedlm("score ~ x", frame, groups="site", re_formula="~x").fit()
    for name, expected in (("Ordinal", ordinal.predict().T), ("Mixed", mixed.fittedvalues)):
        found = means(document.record.version(name), document)
        np.testing.assert_allclose(np.squeeze(found), expected, atol=1e-3)


UNTIDY = (
    "shop,price,sales,staff\n"
    "a,$3,10,1\nb,€4,12,2\nc,$6,19,?x\nd,€5,13,4\ne,$8,25,3\nf,$2,9,2\ng,€7,20,5\n"
    "Total,$35,108,17\n"
)


@pytest.fixture
def untidy(tmp_path):
    (tmp_path / "shops.csv").write_text(UNTIDY, "utf-8")
    return tmp_path / "shops.csv"


def saved_as_version_1(table, monkeypatch):
    """As its reader left it: with the total, numbers for prices, a notice, and no choices."""
    options = ImportOptions(drop_totals=False).with_column("price", kind="numeric")
    source = read_table(table, options)
    said = {notice.code: notice for notice in read_table(table).notices}
    units = Notice("mixed_units", "“price” mixes $ and €. Its numbers were read as they stand.")
    source = replace(source, options=ImportOptions(), notices=(units, said["stray_cells"]))
    document = new_document(source, "sales ~ price")
    model = document.entries[0].analysis
    study = Engine().study(Request(document.recipe, model, views_of(model)[0]))
    document = document.recording(frozen_version(model, study, "First", validated=False))
    with monkeypatch.context() as patch:
        patch.setattr(storage, "VERSION", 1)
        save_project(document, table.with_suffix(".fitbench"))
    return load_project(table.with_suffix(".fitbench"))


def test_a_version_1_project_reads_files_as_it_did(untidy, monkeypatch):
    document = saved_as_version_1(untidy, monkeypatch)
    source = document.recipe.source
    remedy = source.notices[1].remedies[0].action
    for again in (
        read_like(source, untidy),
        reread(source, remedy).source,
        read_for(document.record.version("First"), untidy),
    ):
        assert (again.data.row_count, again.data["price"].kind) == (8, Kind.NUMERIC)


def test_version_1_choices_are_left_alone(untidy, tmp_path, monkeypatch):
    chosen = ImportOptions(drop_totals=True).with_column("price", kind="categorical")
    monkeypatch.setattr(storage, "VERSION", 1)
    save_project(new_document(read_table(untidy, chosen)), tmp_path / "work.fitbench")
    assert load_project(tmp_path / "work.fitbench").recipe.source.options == chosen.but(
        keep_codes=True, keep_tables=True
    )


def test_version_1_goes_on_reading_codes_and_lower_tables(tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n" + "1,2\n3,5\n" * 6 + "4,-999\n\nlow,high\n7,8\n")
    monkeypatch.setattr(storage, "VERSION", 1)
    whole = read_table(path, ImportOptions(keep_codes=True, keep_tables=True))
    save_project(new_document(replace(whole, options=ImportOptions())), tmp_path / "work.fitbench")
    again = read_like(load_project(tmp_path / "work.fitbench").recipe.source, path)
    assert again.data["y"].values[[12, -1]].tolist() == [-999, 8]


def test_a_project_of_this_version_is_not_converted(untidy, tmp_path):
    untidy.write_text(UNTIDY.replace("Total,$35,108,17", "Total,$1,11,1\nh,$2,8,1"), "utf-8")
    source = read_table(untidy)
    assert {"totals_row", "mixed_units"} <= {notice.code for notice in source.notices}
    save_project(new_document(source), tmp_path / "work.fitbench")
    assert load_project(tmp_path / "work.fitbench").recipe.source.options == ImportOptions()
