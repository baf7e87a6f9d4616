"""A frozen model replays its steps, and its project without rows gives nobody away."""

import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from core.analyses.card import frozen_version
from core.data.fingerprint import fingerprint
from core.data.reading import read_table
from core.data.steps import Compute, Cut, EditLevels, Filter, PutAside, Rename
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.parser import parse_expression
from core.formula.terms import parse_formula
from core.models.scoring.scores import score
from core.models.spec import Errors, ModelSpec
from core.options import Model
from core.options.validation import ValidationOptions
from core.project.correcting import correct_cells, exclude_rows
from core.project.document import Document, Recipe
from core.project.record import Look
from core.project.sharing import without_rows
from core.project.storage import load_project, save_project
from core.report.blocks import Notice
from core.views import views_of
from tests.frames import dataset_of
from tests.validating import document_of, model_of, request_of


@pytest.fixture
def frame():
    random = np.random.default_rng(5)
    frame = pd.DataFrame(random.normal(50, 10, (240, 3)), columns=["y", "w", "age"])
    frame["patient"] = [f"SECRET{row // 3:03}" for row in range(240)]
    frame["ward"] = ["north", "south"] * 118 + ["SECRET ward"] * 4
    return frame


def frozen_from(frame, folder, formula, by="ward"):
    (folder / "SECRET folder").mkdir()
    frame.to_csv(path := folder / "SECRET folder" / "study.csv", index=False)
    names = [*frame, "weight", "relative", "band"]
    steps = (
        Rename("w", "weight"),
        Compute(parse_expression("weight / mean(weight)", names), "relative"),
        Cut("age", "band", "points", points=(50.0,)),
        EditLevels("ward", (("SECRET annex", ("SECRET ward",)),)),
        Filter(parse_expression('patient != "SECRET000"', names)),
    )
    document = Document(Recipe(read_table(path), steps))
    document = correct_cells(document, {"y": {7: "61.23456789"}})
    document = exclude_rows(document, np.array([9]), "SECRET003 withdrew")
    spec = ModelSpec(*parse_formula(formula, names), errors=Errors("cluster", "patient"))
    document = document.recording(Look(spec, document.recipe.steps, "key"))
    model = Model(spec, validation=ValidationOptions(True, by))
    request = Request(document.recipe, model, views_of(model)[0], record=document.record)
    return document.recording(frozen_version(model, Engine().study(request), "First"))


def test_no_cell_correction_fingerprint_or_identifier_is_in_the_file(frame, tmp_path):
    document = frozen_from(frame, tmp_path, "y ~ relative + band + age")
    (frozen,) = document.record.frozen
    digest = fingerprint(document.recipe.source.data)
    assert all(word in repr(frozen) for word in ("SECRET003", "SECRET000", "SECRET annex", digest))
    save_project(without_rows(frozen), tmp_path / "shared.fitbench")
    with ZipFile(tmp_path / "shared.fitbench") as archive:
        text = archive.read("project.json").decode()
        assert len(pd.read_parquet(archive.open("data.parquet"))) == 0
    assert not any(word in text for word in ("SECRET", digest, "61.234", '"records"'))
    numbers = np.array(re.findall(r"\d+\.\d+", text), dtype=float)
    cells = frame[["y", "w", "age"]].to_numpy().ravel()
    assert abs(numbers[:, None] - cells).min() > 1e-7
    assert "north" in text  # the large subgroups stay on its card


@pytest.mark.parametrize("by", ["patient", "age"])
def test_subgroups_that_are_people_or_end_at_their_values_stay_behind(frame, tmp_path, by):
    frame["patient"] = [f"SECRET{row // 22:03}" for row in range(240)]
    (frozen,) = frozen_from(frame, tmp_path, "y ~ weight", by).record.frozen
    assert "name='subgroups'" in repr(frozen.card)
    assert "name='subgroups'" not in repr(without_rows(frozen).record)


def test_it_scores_with_what_the_steps_learnt_and_not_from_the_new_rows(frame, tmp_path):
    (frozen,) = frozen_from(frame, tmp_path, "y ~ relative + band").record.frozen
    save_project(without_rows(frozen), tmp_path / "shared.fitbench")
    (shared,) = load_project(tmp_path / "shared.fitbench").record.frozen
    frame.loc[7, "y"] = 61.23456789
    peer = ols("y ~ w + I(age >= 50)", frame.drop([0, 1, 2, 9])).fit()
    new = frame[["w", "age"]][:20] * 1.5
    found = score(shared, dataset_of(new), "new.csv")
    np.testing.assert_allclose(found.values, peer.predict(new))
    with pytest.raises(UserError, match="no column “w”"):
        score(shared, dataset_of(new[["age"]]), "new.csv")


def test_a_model_with_a_level_for_each_person_is_not_shared(frame, tmp_path):
    (frozen,) = frozen_from(frame, tmp_path, "y ~ patient + age").record.frozen
    with pytest.raises(UserError, match=r"“patient”.*could identify people"):
        without_rows(frozen)


@pytest.mark.parametrize("by", ["ward", "patient"])
def test_the_subgroups_of_the_test_set_name_nobody(frame, by):
    document = document_of(
        frame, model := model_of(frame, "y ~ age", by=by), steps=[PutAside(percent=50)]
    )
    (button,) = Engine().report(request_of(document)).find(Notice)[-1].remedies
    request = request_of(document.recording(button.action.event), "card")
    document = document.recording(frozen_version(model, Engine().study(request), "First"))
    frozen = document.record.version("First")
    (table,) = (x for x in frozen.card[3].items if getattr(x, "name", "") == "test_subgroups")
    assert "SECRET" in repr(table)
    assert "SECRET" not in repr(without_rows(frozen).record)
