from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtTest import QTest

from core.views import VIEWS
from gui.dialogs.files import usual_folder
from gui.manual.pages import pages, search
from gui.manual.window import Manual
from gui.menus.commands import caption_of, commands_in
from resources.examples import LATER_PATIENTS
from tests.docs.sources import bold_names, plainly
from tests.gui.using import click, dialog, open_view, pick_file, press


def exists(address):
    name, _, anchor = address.partition("#")
    return name in pages() and anchor in ["", *(s.anchor for s in pages()[name].sections)]


@pytest.fixture
def manual(window):
    press(window, "F1")
    manual = window.findChild(Manual)
    yield manual
    manual.close()


def test_every_menu_path_leads_to_a_command(example):
    commands = {
        tuple(map(plainly, (*path, caption_of(action))))
        for path, action in commands_in(example.menuBar())
    }
    menus = {path[0] for path in commands}
    paths = {path for _, path in bold_names() if len(path) > 1 and path[0] in menus}
    assert len(paths) > 10
    assert paths - {path[:depth] for path in commands for depth in (2, 3)} == set()


def test_every_tab_has_its_page():
    for view in (view for views in VIEWS.values() for view in views):
        assert exists(view.manual), view.name


def test_f1_opens_the_page_for_what_is_in_view(window, manual, settle):
    assert manual.reader.source().fileName() == "window.md"
    click(window.welcome, "Study hours")
    settle()
    open_view(window.workspace.analyses, "Predict")
    settle()
    press(window, "F1")
    assert manual.reader.source().toString().endswith("effects-and-predictions.md#predict")
    assert manual.reader.verticalScrollBar().value() > 0
    assert manual.contents.selectedItems()[0].text(0) == "Predict"
    window.workspace.data.grid.setFocus()
    press(window, "F1")
    assert manual.reader.source().fileName() == "data-grid.md"


def test_the_tutorials_later_files_are_at_hand_but_no_place_to_save(window, settle):
    click(window.welcome, "Hospital readmission")
    settle()
    open_view(window.workspace.analyses, "Predict")
    settle()
    click(window, "Predict for a file…")
    assert Path(dialog().directory().path()) == LATER_PATIENTS[0].parent
    pick_file(LATER_PATIENTS[0])
    settle()
    assert usual_folder() != LATER_PATIENTS[0].parent


def test_a_clicked_link_opens_its_page_and_back_returns(manual):
    reader = manual.reader
    reader.go_to("building-models.md")
    cursor = QTextCursor(reader.document())
    while ".md" not in cursor.charFormat().anchorHref():
        assert cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
    target = QUrl(cursor.charFormat().anchorHref()).fileName()
    reader.setTextCursor(cursor)
    QTest.mouseClick(reader.viewport(), Qt.MouseButton.LeftButton, pos=reader.cursorRect().center())
    assert reader.toPlainText().startswith(pages()[target].title)
    click(manual, "Back")
    assert reader.toPlainText().startswith("Building models")


def test_pictures_show_and_fit_the_page(manual, qtbot):
    reader = manual.reader
    reader.go_to("tutorial.md")
    for width in (1100, 700):
        manual.resize(width, 600)
        qtbot.wait(20)
        picture = reader.document().resource(QTextDocument.ImageResource, QUrl("tutorial/card.png"))
        assert picture.width() > reader.width() / 2
        assert reader.horizontalScrollBar().maximum() == 0


def test_search_opens_the_best_section_and_marks_the_words(manual):
    QTest.keyClicks(manual.search, "SEPARATION")
    assert manual.reader.source().toString().endswith("generalised-models.md#separation")
    marked = {mark.cursor.selectedText().lower() for mark in manual.reader.extraSelections()}
    assert marked == {"separation"}
    assert manual.contents.topLevelItemCount() == len(search("separation")) > 1
    QTest.keyClicks(manual.search, " (*zzz")
    assert manual.nothing.isVisible()
