"""A builder on simulated data, and the gestures that a user makes in it."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.formula.terms import parse_formula
from core.formula.two_parts import whole_formula
from core.models.spec import ModelSpec
from core.options import Model
from gui.panes.builder import BuilderPane
from gui.widgets.column_drag import column_mime

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def patients(rows=60):
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "cost": random.gamma(2, 2, rows),
            "age": random.normal(60, 9, rows),
            "stay": random.gamma(2, 2, rows),
            "ward": random.choice(["East", "North", "R&D"], rows),
            "visits": random.poisson(2, rows),
            "readmitted": random.choice(["No", "Yes"], rows),
            "died": random.integers(0, 2, rows),
            "blood pressure": random.normal(120, 9, rows),
        }
    )


class User:
    def __init__(self, qtbot, pane, state):
        self._qtbot = qtbot
        self.pane, self.state, self.page = pane, state, pane.model_page

    @property
    def model(self):
        return self.state.current.analysis

    @property
    def spec(self):
        return self.model.spec

    @property
    def formula(self):
        """The model's formula, which the formula line must be showing."""
        text = whole_formula(self.spec)
        assert self.page.formula.field.text() == text
        return text

    @property
    def chips(self):
        on_columns = self.pane.columns_page.is_needed
        return (self.pane.columns_page if on_columns else self.page.predictors).chips

    @property
    def popup(self):
        QApplication.processEvents()
        return QApplication.activePopupWidget()

    def click(self, widget, point=None):
        QApplication.processEvents()
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, NO_KEYS, point or widget.rect().center())

    def click_chip(self, text, part="text", chips=None):
        QApplication.processEvents()
        chips = self.chips if chips is None else chips
        rect = chips.chip_rect([chip.text for chip in chips.chips].index(text))
        arrow, cross = chips.buttons(rect)
        points = {"text": rect.topLeft() + QPoint(9, 9), "arrow": arrow.center()}
        self.click(chips.viewport(), points.get(part, cross.center()))

    def menu_items(self):
        return [action.text() for action in self.popup.actions() if action.text()]

    def choose(self, *path):
        menu = self.popup
        for text in path:
            action = next(action for action in menu.actions() if action.text() == text)
            self.click(menu, menu.actionGeometry(action).center())
            if menu := action.menu():
                self._qtbot.waitUntil(menu.isVisible)

    def change_term(self, text, *path, chips=None):
        self.click_chip(text, "arrow", chips)
        self.choose(*path)

    def offered(self):
        names = self.popup.list.model()
        return [names.index(row, 0).data() for row in range(names.rowCount())]

    def pick(self, name):
        view = self.popup.list
        index = view.model().index(self.offered().index(name), 0)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center())

    def drop(self, widget, *names):
        mime = column_mime(names)
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(5, 5), Qt.DropAction.CopyAction, mime, LEFT, NO_KEYS)
            QApplication.sendEvent(widget, event)
            assert event.isAccepted()

    def type(self, widget, text, then=Qt.Key.Key_Return):
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, text)
        if then:
            QTest.keyClick(widget, then)

    def option(self, label):
        if not self.page.options.header.isChecked():
            self.click(self.page.options.header)
        return self.page.options.form.field(label)


@pytest.fixture
def builder(qtbot, state):
    """`builder("y ~ x")` or `builder(analysis, ...)` gives a user at a small builder."""

    def make(*analyses, frame=None):
        frame = patients() if frame is None else frame
        made = state(
            frame,
            *(
                Model(ModelSpec(*parse_formula(each, list(frame)))) if type(each) is str else each
                for each in analyses
            ),
        )
        pane = BuilderPane(made)
        qtbot.addWidget(pane)
        qtbot.addWidget(pane.columns_page)
        pane.resize(270, 400)
        with qtbot.waitActive(pane):
            pane.show()
        return User(qtbot, pane, made)

    yield make
    while popup := QApplication.activePopupWidget():
        popup.close()
