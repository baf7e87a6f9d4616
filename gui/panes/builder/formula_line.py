"""The model as text, which follows the builder and can be typed over."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTextEdit, QWidget

from core.errors import UserError
from core.formula.two_parts import whole_formula
from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import note, show_note
from gui.theme import TIGHT, set_role
from gui.widgets import layouts
from gui.widgets.mistakes import marked
from gui.widgets.plain import plain_tooltip
from gui.widgets.shorthand import ENTER

_LEAVING = (
    Qt.FocusReason.MouseFocusReason,
    Qt.FocusReason.TabFocusReason,
    Qt.FocusReason.BacktabFocusReason,
)


class _Mirrored(NamedTuple):
    entry_id: int | None
    formula: str


class FormulaLine(QWidget):
    """What is typed but not yet entered is kept until its own model's formula changes."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._mirrored = _Mirrored(None, "")
        self._drafts: dict[_Mirrored, str] = {}
        self.field = _Field(self)
        self.message = note("error")
        layout = layouts.column(self, spacing=TIGHT)
        layout.addWidget(self.message)
        layout.addWidget(self.field)
        self.field.textChanged.connect(self._unmark)
        editor.state.loaded.connect(self._forget)

    @property
    def is_draft(self) -> bool:
        return self.field.text() != self._mirrored.formula

    def refresh(self) -> None:
        entry, spec = self._editor.state.current, self._editor.spec
        wanted = _Mirrored(entry.id if entry else None, whole_formula(spec))
        if wanted == self._mirrored:
            return
        if self.is_draft and wanted.entry_id != self._mirrored.entry_id:
            self._drafts[self._mirrored] = self.field.text()
        self._mirrored = wanted
        self.field.setPlainText(self._drafts.pop(wanted, wanted.formula))

    def enter(self) -> None:
        if not self.is_draft:
            return
        try:
            self._editor.set_formula(self.field.text())
        except UserError as error:
            self._mark(error)
        else:
            self.revert()

    def revert(self) -> None:
        self.field.setPlainText(self._mirrored.formula)
        self.field.moveCursor(self.field.textCursor().MoveOperation.End)

    def _forget(self) -> None:
        self._drafts.clear()
        self.revert()

    def _mark(self, error: UserError) -> None:
        show_note(self.message, error.message)
        set_role(self.field, "error")
        if error.span is None:
            return
        mark, cursor = marked(self.field.document(), *error.span), self.field.textCursor()
        cursor.setPosition(mark.cursor.selectionEnd())
        self.field.setTextCursor(cursor)
        self.field.setExtraSelections([mark])

    def _unmark(self) -> None:
        if self.message.text():
            show_note(self.message, "")
            set_role(self.field, "")
            self.field.setExtraSelections([])


class _Field(QTextEdit):
    def __init__(self, line: FormulaLine) -> None:
        super().__init__()
        self._line = line
        self._most_lines = 3
        self.setObjectName("formula")
        self.setAccessibleName("Formula")
        self.setPlaceholderText("Or type a formula: y ~ a + b")
        self.setToolTip(plain_tooltip("The model in R’s notation. Enter applies, Esc reverts."))
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    def text(self) -> str:
        """Unlike `toPlainText`, this keeps the no-break spaces that a column's name may hold."""
        return self.document().toRawText().replace("\u2029", "\n")

    def limit_lines(self, most: int) -> None:
        self._most_lines = most
        self._fit_height()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            if any(map(event.matches, keys)) and not self._line.is_draft:
                return False  # with nothing typed, these are the window's undo and redo
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._line.enter()
        elif event.key() == Qt.Key.Key_Escape:
            self._line.revert()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() in _LEAVING:
            self._line.enter()

    def _fit_height(self) -> None:
        line = self.fontMetrics().lineSpacing() + 1
        text = min(max(self.document().size().height(), line + 1), self._most_lines * line + 2)
        margins = self.contentsMargins()
        self.setFixedHeight(round(text) + margins.top() + margins.bottom())
