"""Opening, saving, closing, recovering and replacing, through the window."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from core.data.source import ImportOptions
from core.data.steps import Rename
from core.project import correcting, storage
from core.project.starting import new_document
from core.project.storage import load_project
from gui import autosave, home
from tests.gui.using import click, dialog, pick_file, press

MARCH = "id,x,y\na,1,2.1\nb,2,3.9\nc,3,60\nd,4,8.2\ne,5,9.7\n"


@pytest.fixture(autouse=True)
def _quick_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 0)


@pytest.fixture
def march(tmp_path):
    (path := tmp_path / "march.csv").write_text(MARCH)
    return path


@pytest.fixture
def edited(window, march, settle):
    """A window with unsaved work: y ~ x."""
    window.files.open(march)
    settle()
    window.state.edit("Model", new_document(window.state.document.recipe.source, "y ~ x"))
    settle()
    return window


def autosaved():
    return list(home.folder().glob("autosave/*/work.json"))


def test_a_dropped_file_opens_with_one_empty_model_and_nothing_to_save(window, march, settle):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(march)])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, mime, *keys))
    settle()
    assert window.windowHandle().title() == "march - Fitbench"
    assert [(e.name, e.analysis.spec.columns) for e in window.state.document.entries] == [
        ("Model 1", ())
    ]
    press(window, "Ctrl+W")
    click(window.welcome, "march.csv")
    settle()
    assert window.close()


def test_a_pasted_table_counts_as_unsaved(window, settle):
    QApplication.clipboard().setText("a\tb\n1\t2\n3\t4\n")
    press(window, "Ctrl+V")
    settle()
    assert window.state.data["b"].values.tolist() == [2, 4]
    assert window.status.saved.text() == "Unsaved changes"


def test_saved_follows_undo_and_redo(edited, tmp_path, settle):
    press(edited, "Ctrl+S")
    pick_file(tmp_path / "study")
    settle()
    assert load_project(tmp_path / "study.fitbench").entries == edited.state.document.entries
    assert (edited.status.saved.text(), autosaved()) == ("Saved", [])
    click(edited.commands.toolbar, "Undo")
    assert edited.status.saved.text() == "Unsaved changes"
    click(edited.commands.toolbar, "Redo")
    assert edited.status.saved.text() == "Saved"
    assert [path.name for path in home.recent_files()] == ["study.fitbench", "march.csv"]


def test_a_project_never_takes_a_data_files_name(edited, tmp_path, settle):
    press(edited, "Ctrl+S")
    pick_file(tmp_path / "study.csv")
    settle()
    assert edited.files.project.name == "study.csv.fitbench"


def test_closing_asks_and_stays_open_until_the_save_has_worked(edited, tmp_path, settle):
    edited.close()
    click(dialog(), "Cancel")
    assert edited.isVisible()
    edited.files.project = tmp_path / "gone" / "study.fitbench"
    edited.close()
    click(dialog(), "Save")
    settle()
    assert edited.isVisible()
    assert "study.fitbench" in edited.banners.message("error")
    click(edited.banners, "Save As…")
    pick_file(tmp_path / "study.fitbench")
    settle()
    assert not edited.isVisible()
    assert load_project(tmp_path / "study.fitbench").entries[0].analysis.spec.columns == ("y", "x")


def test_giving_work_up_removes_its_autosave(edited, qtbot):
    qtbot.waitUntil(lambda: bool(autosaved()))
    edited.close()
    click(dialog(), "Don’t Save")
    assert (edited.isVisible(), autosaved()) == (False, [])


def test_closing_waits_for_a_save_under_way(window, march, tmp_path, settle):
    window.files.open(march)
    settle()
    window.files.save_to(tmp_path / "study.fitbench")
    assert not window.close()
    settle()
    assert not window.isVisible()
    assert load_project(tmp_path / "study.fitbench").recipe.source.data.row_count == 5


def test_a_closed_table_is_let_go(window, march, settle):
    window.files.open(march)
    settle()
    column = weakref.ref(window.state.data["x"])
    window.files.close()
    settle()
    gc.collect()
    assert column() is None


def test_an_edit_made_while_saving_is_still_unsaved(edited, tmp_path, settle):
    edited.files.save_to(tmp_path / "study.fitbench")
    edited.state.perform("Rename", Rename("x", "dose"))
    settle()
    assert edited.files.modified


def test_opening_over_unsaved_work_asks(edited, march, settle):
    work = edited.state.document
    edited.files.open(march)
    settle()
    click(dialog(), "Cancel")
    assert edited.state.document is work
    edited.files.open(march)
    settle()
    click(dialog(), "Don’t Save")
    assert edited.state.current.analysis.spec.columns == ()


def test_reopening_the_project_just_saved_shows_what_was_saved(edited, tmp_path, settle):
    edited.files.save_to(path := tmp_path / "study.fitbench")
    settle()
    edited.state.perform("Rename", Rename("x", "dose"))
    edited.files.open(path)
    settle()
    click(dialog(), "Save")
    settle()
    assert "dose" in edited.state.data


@pytest.mark.parametrize("name", ["bad.fitbench", "bad.xlsx", "absent.fitbench", "absent.csv"])
def test_a_bad_file_is_named_and_leaves_the_work_alone(edited, tmp_path, settle, name):
    if name.startswith("bad"):
        (tmp_path / name).write_bytes(b"PK\x03\x04" + bytes(50))
    work = edited.state.document
    edited.files.open(tmp_path / name)
    settle()
    assert name in edited.banners.message("error")
    assert (edited.state.document, dialog()) == (work, None)


def test_a_file_that_cannot_be_read_offers_other_readings(window, tmp_path, settle):
    (path := tmp_path / "pipes.csv").write_text('size,price\n"wide,2\nnarrow,3\n')
    window.files.open(path)
    settle()
    assert "quot" in window.banners.message("error")
    click(window.banners, "Import Options…")
    settle()
    press(dialog(), "Esc")
    window.files.open(path)
    settle()
    click(window.banners, "Read quotes as plain characters")
    settle()
    assert window.state.data["price"].values.tolist() == [2, 3]


OTHER_WINDOW = """
import sys
from pathlib import Path
from core.data.reading import read_table
from core.project.starting import new_document
from gui import autosave, home
slot, source = autosave.Slot(home.folder() / "autosave" / "other"), read_table(Path(sys.argv[1]))
slot.write(new_document(source), None, "R&D")
slot.write(new_document(source, "x ~ y"), Path(sys.argv[2]), "R&D")
input("autosaved\\n")
"""


def test_work_is_offered_back_after_a_crash_and_not_before(window, march, tmp_path, settle):
    project = tmp_path / "study.fitbench"
    command = [sys.executable, "-c", OTHER_WINDOW, march, project]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as other:
        assert other.stdout.readline() == "autosaved\n"
        assert autosave.abandoned_slots() == []
        other.kill()
    march.unlink()
    window.files.offer_lost_work()
    assert "R&D" in window.banners.message("recovery 0")
    assert autosave.abandoned_slots() == []  # a third window leaves it to this one
    click(window.banners, "Recover")
    settle()
    assert window.state.current.analysis.spec.columns == ("x", "y")
    assert window.state.data["y"].values.tolist() == [2.1, 3.9, 60, 8.2, 9.7]
    assert window.files.modified and autosaved()
    press(window, "Ctrl+S")
    settle()
    assert project.exists() and not autosaved()


def test_autosave_writes_the_data_once(edited, qtbot, monkeypatch):
    qtbot.waitUntil(lambda: bool(autosaved()))
    monkeypatch.delattr(storage, "write_cells")
    edited.state.perform("Rename", Rename("x", "dose"))
    qtbot.waitUntil(lambda: "dose" in autosaved()[0].read_text())


def test_a_failing_autosave_says_so(window, qtbot):
    (home.folder() / "autosave").write_text("in the way")
    QApplication.clipboard().setText("a\tb\n1\t2\n")
    window.files.paste()
    qtbot.waitUntil(lambda: "Autosave is not working" in window.banners.message("autosave"))


def test_replaced_data_runs_again_and_a_correction_follows_its_record(edited, tmp_path, settle):
    state = edited.state
    state.edit("Correct", correcting.correct_cells(state.document, {"y": {2: "6"}}))
    (april := tmp_path / "april.csv").write_text("y,id,x\n12,f,6\n60,c,3\n14.2,g,7\n2.1,a,1\n")
    edited.commands.replace.trigger()
    pick_file(april)
    settle()
    assert state.data["y"].values.tolist() == [12, 6, 14.2, 2.1]
    assert "Everything ran again" in edited.banners.message("replace")
    assert edited.workspace.analyses.report.table("summary")["n"][0] == 4


def test_what_no_longer_fits_is_listed_until_undone(edited, tmp_path, settle):
    edited.state.perform("Rename", Rename("id", "person"))
    (april := tmp_path / "april.csv").write_text("dose,y\n1,2\n2,5\n3,6\n")
    edited.replacer.replace(april)
    settle()
    listed = edited.banners.message("replace")
    assert all(words in listed for words in ("“id”, “x”", "Rename id to person", "Model 1:"))
    click(edited.commands.toolbar, "Undo")
    settle()
    assert (edited.banners.message("replace"), edited.state.data.row_count) == ("", 5)


def test_reading_a_moved_file_another_way_asks_where_it_went(edited, march, settle):
    moved, work = march.rename(march.with_name("moved.csv")), edited.state.document
    edited.state.perform("Read again", ImportOptions(missing=("60",)))
    settle()
    assert edited.state.document is work
    click(edited.banners, "Locate the File…")
    pick_file(moved)
    settle()
    assert edited.state.data["y"].missing_count == 1
    assert edited.state.document.entries == work.entries
