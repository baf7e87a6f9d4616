"""The user's own notes on the current analysis."""

from msgspec import structs
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from gui.state import State
from gui.theme import MARGIN
from gui.widgets.fold_button import FoldButton
from gui.widgets.layouts import column


class NotesPane(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._state = state
        self._entry_id: int | None = None
        self.fold = FoldButton("Notes")
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setAccessibleName("Notes")
        self.editor.setPlaceholderText("Why this analysis, and what you make of it")
        self.editor.hide()
        column(self, self.fold, self.editor)
        self.editor.document().setDocumentMargin(MARGIN / 2)
        self.fold.toggled.connect(self.editor.setVisible)
        self.fold.clicked.connect(lambda unfolded: unfolded and self.editor.setFocus())
        self.editor.textChanged.connect(self._record)
        state.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        entry = self._state.current
        self.setEnabled(entry is not None)
        if entry and (entry.notes != self.editor.toPlainText() or entry.id != self._entry_id):
            self._entry_id = entry.id
            with QSignalBlocker(self.editor):
                self.editor.setPlainText(entry.notes)
            self.fold.setChecked(bool(entry.notes))

    def _record(self) -> None:
        if entry := self._state.current:
            label = f"Edit the notes on {entry.name}"
            noted = structs.replace(entry, notes=self.editor.toPlainText())
            typing_on = self._state.history.undo_label == label
            self._state.edit(label, self._state.document.with_entry(noted), amend=typing_on)
