import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from core.project.storage import load_project, save_project
from core.report.style import PRESETS, STANDARD
from gui.dialogs.export import ExportDialog
from gui.widgets.report.blocks import PassageView
from gui.widgets.report.table import TableView
from resources.examples import EXAMPLES
from tests.core.export.readers import html_tables, word_tables


@pytest.fixture
def opened(window, settle):
    window.files.open_example(EXAMPLES[1])
    settle()
    return window


@pytest.fixture
def saved_as(monkeypatch, settle, tmp_path):
    def save(dialog, name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        dialog.button.click()
        settle()
        return (tmp_path / name).read_bytes()

    return save


def coefficients(window):
    views = window.workspace.analyses.page.findChildren(TableView)
    return next(view for view in views if view.body.table.name == "coefficients")


def act(view, text):
    next(action for action in view.actions() if action.text() == text).trigger()


def test_sections_are_picked_ordered_and_annotated(opened, qtbot, settle, saved_as, tmp_path):
    opened.commands.export.trigger()
    dialog = opened.findChild(ExportDialog)
    sections, items = dialog.sections, dialog.sections.list
    sections.figures.click()
    items.findItems("Diagnostics", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.Unchecked)
    items.setCurrentItem(items.findItems("Write-up", Qt.MatchFlag.MatchExactly)[0])
    while sections.up.isEnabled():
        sections.up.click()
    sections.add_note.click()
    qtbot.keyClicks(sections.note, "<b>Mine</b>")
    qtbot.waitUntil(lambda: "<b>Mine</b>" in dialog.page.toPlainText())
    page = saved_as(dialog, "out.html").decode()
    places = [page.index(text) for text in ("We regressed", "&lt;b&gt;Mine", "Coefficients for")]
    assert places == sorted(places)
    assert "Verdicts" not in page and "<img" not in page
    save_project(opened.state.document, tmp_path / "p.fitbench")
    assert load_project(tmp_path / "p.fitbench").outline == opened.state.document.outline


def test_a_style_reaches_the_screen_the_clipboard_and_the_file(opened, qtbot, settle, saved_as):
    opened.commands.export.trigger()
    dialog = opened.findChild(ExportDialog)
    dialog.style_form.choices["Preset"].textActivated.emit("APA 7")
    assert opened.state.document.style == PRESETS["apa"]
    dialog.sections.figures.click()
    assert "< .001" in str(word_tables(saved_as(dialog, "out.docx")))
    for text, mark in (("Copy Table", "\t< .001"), ("Copy as LaTeX", r"\textless{} .001")):
        act(coefficients(opened), text)
        assert mark in QApplication.clipboard().text()
    act(coefficients(opened), "Copy as Markdown")
    assert "< .001 |" in QApplication.clipboard().text()
    opened.state.undo()
    opened.state.undo()
    assert opened.state.document.style == STANDARD
    QApplication.clipboard().clear()


def test_one_table_is_exported_alone(opened, saved_as):
    act(coefficients(opened), "Export Table…")
    (table,) = html_tables(saved_as(opened.findChild(ExportDialog), "one.html"))
    assert [row[0] for row in table] == ["Term", "Intercept", "study_hours"]


def test_nothing_ticked_is_explained(opened, qtbot):
    opened.commands.export.trigger()
    dialog = opened.findChild(ExportDialog)
    for row in range(dialog.sections.list.count()):
        dialog.sections.list.item(row).setCheckState(Qt.Unchecked)
    qtbot.waitUntil(lambda: "Tick at least one" in dialog.page.toPlainText())
    assert not dialog.button.isEnabled()
    dialog.reject()


def test_the_results_sentence_is_copied(opened, settle):
    pane = opened.workspace.analyses
    titles = [pane.view_tabs.tabText(at) for at in range(pane.view_tabs.count())]
    pane.view_tabs.setCurrentIndex(titles.index("Write-up"))
    settle()
    pane.page.findChildren(PassageView)[0].copy_button.click()
    assert "F(1, 118) = " in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_a_preview_is_no_file_that_quitting_would_lose(opened):
    opened.commands.export.trigger()
    assert [job.label for job in opened.jobs.announced] == ["Working out the preview"]
    assert not opened.jobs.exports
    opened.findChild(ExportDialog).reject()
