import json
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.dataset import Column, Dataset, Kind
from core.data.source import ImportOptions, Source
from core.data.steps import MissingCodes
from core.errors import UserError
from core.progress import Cancelled, Monitor, monitored
from core.project import parquet, storage
from core.project.starting import new_document
from core.project.storage import load_project, save_project
from core.report.blocks import Notice
from core.report.controls import Button

ROOT = Path(__file__).parents[3]
VERSION_1 = ROOT / "tests" / "fixtures" / "version-1.fitbench"
FIXTURES = sorted(VERSION_1.parent.glob("*.fitbench"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.fitbench"


def document_of(*columns, **details):
    return new_document(Source(Dataset(columns), "Test", **details))


def contents(column):
    if column.has_levels:
        cells = [column.level_names[code] if code >= 0 else None for code in column.values]
    else:
        cells = list(map(repr, column.values))
    levels = column.level_names if column.kind is Kind.CATEGORICAL else None
    return column.name, column.kind, cells, levels, column.label, column.ordered, dict(column.stray)


@st.composite
def tables(draw):
    count = draw(st.integers(0, 12))

    def cells(values):
        return draw(st.lists(values, min_size=count, max_size=count))

    columns = []
    for name in draw(st.lists(st.text(min_size=1), min_size=1, max_size=5, unique=True)):
        kind = draw(st.sampled_from(Kind))
        if kind is Kind.NUMERIC:
            column = Column.of_numbers(name, cells(st.floats()))
        elif kind is Kind.DATE:
            column = Column.of_dates(name, cells(st.none() | st.datetimes()))
        else:
            levels = draw(st.lists(st.text(), max_size=4, unique=True))
            column = Column.of_codes(name, cells(st.integers(-1, len(levels) - 1)), levels, kind)
        stray = {row: draw(st.text()) for row in np.flatnonzero(column.missing())[:2]}
        label, ordered = draw(st.text()), draw(st.booleans())
        columns.append(replace(column, label=label, ordered=ordered, stray=stray))
    return columns


@given(tables())
def test_any_table_comes_back_as_it_was(path, monkeypatch, columns):
    monkeypatch.setattr(parquet, "_CELLS_AT_A_TIME", 5)
    monkeypatch.setattr(parquet, "_LEAST_ROWS_AT_A_TIME", 1)
    save_project(document_of(*columns), path)
    reopened = load_project(path).recipe.source.data
    assert list(map(contents, reopened.columns)) == list(map(contents, columns))


def test_how_the_file_was_read_is_kept_with_its_remedies(path):
    actions = [ImportOptions(sheet="Other"), MissingCodes("x", ("-999",)), ImportOptions()]
    notice = Notice("odd", "Look.", "info", [Button("Mend", action) for action in actions], "Odd")
    details = {"path": "a.xlsx", "options": ImportOptions(sheet="B"), "decisions": ("Sheet B",)}
    details["pasted"] = "x\n1"
    save_project(document_of(Column.of_numbers("x", [1]), notices=(notice,), **details), path)
    source = load_project(path).recipe.source
    assert {key: getattr(source, key) for key in details} == details
    (kept,) = source.notices
    assert (kept.code, kept.message, kept.severity, kept.title) == ("odd", "Look.", "info", "Odd")
    assert [button.action for button in kept.remedies] == actions


def test_other_programs_can_read_the_data():
    with ZipFile(VERSION_1) as archive:
        frame = pd.read_parquet(BytesIO(archive.read("data.parquet")))
    assert frame.loc[1].tolist() == ["008", pd.Timestamp("2024-03-09"), "Clay", 12.0, 3.9, 2.0]


def rewritten(path, change):
    with ZipFile(VERSION_1) as old, ZipFile(path, "w") as new:
        manifest = json.loads(old.read("project.json"))
        change(manifest)
        new.writestr("project.json", json.dumps(manifest))
        new.writestr("data.parquet", old.read("data.parquet"))
    return path


def test_a_newer_version_is_refused_whatever_it_holds(path):
    with pytest.raises(UserError, match=r"work\.fitbench.*newer Fitbench.*Update"):
        load_project(rewritten(path, lambda manifest: manifest.update(version=99, work=None)))


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m.update(format="other"),
        lambda m: m["source"]["columns"].pop(),
        lambda m: m["source"]["columns"][2].update(levels=["clay"]),
        lambda m: m["source"]["columns"][2].update(kind="numeric"),
        lambda m: m["source"]["columns"][3].update(stray={"500": "x"}),
        lambda m: m["work"]["steps"].append({"type": "unheard_of"}),
        lambda m: m["work"]["analyses"][1].update(id=1),
    ],
)
def test_a_manifest_that_does_not_add_up_is_refused(path, change):
    with pytest.raises(UserError, match=r"work\.fitbench.*damaged"):
        load_project(rewritten(path, change))


def test_too_large_a_manifest_is_refused(monkeypatch):
    monkeypatch.setitem(storage.MOST_UNPACKED_BYTES, "project.json", 100)
    with pytest.raises(UserError, match="larger than"):
        load_project(VERSION_1)


def test_too_large_a_table_is_refused(monkeypatch):
    monkeypatch.setattr("core.data.reading.limits.MAX_ROWS", 5)
    with pytest.raises(UserError, match=r"version-1\.fitbench” has 12 rows"):
        load_project(VERSION_1)


@given(st.data())
def test_damage_is_refused_or_harmless(path, data):
    stored = data.draw(st.sampled_from(FIXTURES))
    content = bytearray(stored.read_bytes())
    place = data.draw(st.integers(-200, len(content) - 1))
    if data.draw(st.booleans()):
        del content[place:]
    else:
        content[place] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content)
    try:
        opened = load_project(path)
    except UserError as error:
        assert "work.fitbench" in error.message
    else:
        whole = load_project(stored)
        assert (opened.entries, opened.recipe.steps) == (whole.entries, whole.recipe.steps)
        assert opened.record == whole.record
        for got, wanted in zip(
            *(d.recipe.source.data.columns for d in (opened, whole)), strict=True
        ):
            assert contents(got) == contents(wanted)


def test_a_cancelled_save_leaves_the_earlier_project(path):
    save_project(document_of(Column.of_numbers("x", [1])), path)
    before = path.read_bytes()
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        save_project(document_of(Column.of_numbers("x", [2])), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


LARGE_SAVE = """
import sys, numpy as np
from pathlib import Path
from core.data.dataset import Column, Dataset
from core.data.source import Source
from core.project import parquet, starting, storage
noise = Column.of_numbers("x", np.random.default_rng(1).random(200_000))
document = starting.new_document(Source(Dataset((noise,)), "Large"))
parquet._CELLS_AT_A_TIME = 50_000
"""
PAUSE_HALF_WAY = """
parquet.checkpoint = lambda done: done >= 0.5 and input("half way\\n")
storage.save_project(document, Path(sys.argv[1]))
"""
RUN_OUT_OF_ROOM = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
storage.save_project(document, Path(sys.argv[1]))
"""


def test_killing_the_process_in_the_middle_of_saving_leaves_the_earlier_project(path):
    save_project(document_of(Column.of_numbers("x", [1, 2, 3])), path)
    command = [sys.executable, "-c", LARGE_SAVE + PAUSE_HALF_WAY, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as saving:
        assert saving.stdout.readline() == "half way\n"
        saving.kill()
    assert max(file.stat().st_size for file in path.parent.iterdir()) > 500_000
    assert load_project(path).recipe.source.data["x"].values.tolist() == [1, 2, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="has no limit on the size of files to set")
def test_running_out_of_room_is_explained_and_leaves_the_earlier_project(path):
    save_project(document_of(Column.of_numbers("x", [1, 2, 3])), path)
    command = [sys.executable, "-c", LARGE_SAVE + RUN_OUT_OF_ROOM, path]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, errors="replace").stderr
    assert "UserError" in said.splitlines()[-1]
    assert "could not be written" in said.splitlines()[-1]
    assert list(path.parent.iterdir()) == [path]
    assert load_project(path).recipe.source.data["x"].values.tolist() == [1, 2, 3]
