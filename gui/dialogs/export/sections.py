"""Picking and ordering the report's sections, and writing notes between them."""

from dataclasses import replace
from typing import Any

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from core.project.document import Piece
from core.publishing.outline import NOTE, pieces_of, title_of
from gui.state import State
from gui.theme import GAP, TIGHT, scaled
from gui.widgets.layouts import column, row
from gui.widgets.report.parts import tool_button

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Sections(QWidget):
    scope_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.scope = QComboBox()
        self.scope.setAccessibleName("What to export")
        self.scope.setSizeAdjustPolicy(
            self.scope.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        if state.current:
            self.scope.addItem(f"Only “{state.current.name}”", state.current.id)
        self.scope.addItem("The whole project", None)
        self.title = QLineEdit(state.document.outline.title)
        self.title.setAccessibleName("Title")
        self.title.setPlaceholderText(f"Title: {state.document.recipe.source.name}")
        self.list = QListWidget()
        self.list.setAccessibleName("Sections")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up = tool_button("chevron-up", "Move up", lambda: self._move(-1))
        self.down = tool_button("chevron-down", "Move down", lambda: self._move(1))
        self.remove = tool_button("close", "Delete this note", self._remove_note)
        self.add_note = QPushButton("Add a Note", autoDefault=False)
        self.note = QPlainTextEdit(tabChangesFocus=True, placeholderText="Your own words")
        self.note.setFixedHeight(scaled(84))
        self.figures, self.detail = QCheckBox("Figures"), QCheckBox("Folded detail")

        tools = row(None, self.up, self.down, self.remove, spacing=TIGHT)
        tools.addStretch()
        tools.addWidget(self.add_note)
        parts = (self.scope, self.title, self.list, self.note)
        layout = column(self, *parts, spacing=GAP, margins=(0, GAP, 0, 0))
        layout.insertLayout(3, tools)
        layout.addLayout(row(None, self.figures, self.detail))
        for button, keys in ((self.up, "Alt+Up"), (self.down, "Alt+Down")):
            button.setShortcut(keys)

        self._show()
        state.changed.connect(self._show)
        self.scope.currentIndexChanged.connect(self._show)
        self.scope.currentIndexChanged.connect(self.scope_changed)
        self.title.textEdited.connect(lambda text: self._edit("Retitle the report", title=text))
        self.list.itemChanged.connect(self._tick)
        self.list.currentRowChanged.connect(self._show_chosen)
        self.add_note.clicked.connect(self._add_note)
        self.note.textChanged.connect(self._write_note)
        self.figures.toggled.connect(lambda on: self._edit("Choose sections", figures=on))
        self.detail.toggled.connect(lambda on: self._edit("Choose sections", detail=on))

    @property
    def pieces(self) -> list[Piece]:
        return [self._all[place] for place in self._places]

    def _show(self) -> None:
        document, scope = self._state.document, self.scope.currentData()
        self._all = pieces_of(document)
        self._places = [at for at, piece in enumerate(self._all) if scope in (None, piece.entry)]
        with QSignalBlocker(self.list):
            while self.list.count() > len(self._places):
                self.list.takeItem(self.list.count() - 1)
            self.list.addItems([""] * (len(self._places) - self.list.count()))
            for position, piece in enumerate(self.pieces):
                self.list.item(position).setText(self._caption(piece))
                self.list.item(position).setCheckState(_TICKS[piece.included])
        self.figures.setChecked(document.outline.figures)
        self.detail.setChecked(document.outline.detail)
        self._show_chosen()

    def _caption(self, piece: Piece) -> str:
        entry = self._state.document.entry(piece.entry)
        if piece.part == NOTE or entry is None:
            return f"Note: {' '.join(piece.text.split())[:60]}"
        return f"{entry.name}: " * (self.scope.currentData() is None) + title_of(entry, piece)

    def _show_chosen(self) -> None:
        at = self.list.currentRow()
        is_note = at >= 0 and self.pieces[at].part == NOTE
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < len(self._places) - 1)
        self.remove.setVisible(is_note)
        self.note.setVisible(is_note)
        if is_note and self.note.toPlainText() != self.pieces[at].text:
            with QSignalBlocker(self.note):
                self.note.setPlainText(self.pieces[at].text)

    def _edit(self, label: str, **changes: Any) -> None:
        """A run of like changes, as in typing, is undone as one."""
        state = self._state
        changed = replace(
            state.document, outline=structs.replace(state.document.outline, **changes)
        )
        state.edit(label, changed, amend=state.history.undo_label == label)

    def _revise(self, label: str, position: int, **changes: object) -> None:
        pieces, place = list(self._all), self._places[position]
        pieces[place] = structs.replace(pieces[place], **changes)
        self._edit(label, pieces=tuple(pieces))

    def _tick(self, item: QListWidgetItem) -> None:
        included = item.checkState() == Qt.CheckState.Checked
        self._revise("Choose sections", self.list.row(item), included=included)

    def _write_note(self) -> None:
        self._revise("Write a note", self.list.currentRow(), text=self.note.toPlainText())

    def _move(self, by: int) -> None:
        at, pieces = self.list.currentRow(), list(self._all)
        pieces.insert(self._places[at + by], pieces.pop(self._places[at]))
        self._edit("Order the sections", pieces=tuple(pieces))
        self.list.setCurrentRow(at + by)

    def _add_note(self) -> None:
        at, pieces = self.list.currentRow() + 1, list(self._all)
        place = self._places[at - 1] + 1 if at else min(self._places, default=0)
        pieces.insert(place, Piece(NOTE, self.scope.currentData()))
        self._edit("Write a note", pieces=tuple(pieces))
        self.list.setCurrentRow(at)
        self.note.setFocus()

    def _remove_note(self) -> None:
        pieces = list(self._all)
        del pieces[self._places[self.list.currentRow()]]
        self._edit("Delete a note", pieces=tuple(pieces))
