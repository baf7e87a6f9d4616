"""Drawing a diagram by mouse and keyboard. It shows the document, and never waits for a report."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from core.causal import editing
from core.causal.drawing import figure_of
from core.errors import UserError
from core.report.network import place_at
from gui.state import State
from gui.theme import theme
from gui.widgets.column_drag import dragged_columns
from gui.widgets.diagram.editor import DiagramEditor
from gui.widgets.diagram.painting import Layout, Part
from gui.widgets.plain import plain_tooltip
from gui.widgets.shorthand import ENTER
from gui.widgets.speech import describe_current

Key = Qt.Key
_NUDGES = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_NUDGE = 10
_LEAST_DRAG = 4
_EMPTY = "Drop variables here, or double-click them in the list"
_HINTS = {
    "nothing": "For an arrow, point at a variable and drag its dot · Right-click for more",
    "variable": "Enter starts an arrow · E: exposure · O: outcome · Delete · Space: next",
    "arrow": "Delete removes this arrow · Space: next",
    "pulling": "Point at its effect, or choose with Space and press Enter · Esc cancels",
}


class DiagramCanvas(QWidget):
    said = Signal(str, bool)  # a hint, or with True the reason for a refusal

    def __init__(self, state: State) -> None:
        super().__init__()
        self.editor = DiagramEditor(state, self)
        self.selected: Part | None = None
        self._hovered: Part | None = None
        self._source: int | None = None  # of the arrow that is being drawn
        self._aim: int | QPointF | None = None
        self._refusal = ""
        self._roles: Mapping[str, str] = {}
        self._grip: tuple[int, QPointF, QPointF] | None = None  # a variable, the press, its middle
        self._moved_to: editing.Place | None = None
        self.setAccessibleName("Causal diagram")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.editor.refused.connect(self._refuse)
        state.changed.connect(self._follow)
        state.data_changed.connect(self._follow)
        self._lay_out()

    def start_afresh(self) -> None:
        """Ends any gesture, since what it held may be gone."""
        self._source = self._aim = self._grip = self._moved_to = None
        self._lay_out()
        parts = self._parts
        self._hovered = self._hovered if self._hovered in parts else None
        self.select(self.selected if self.selected in parts else None)

    def show_roles(self, roles: Mapping[str, str]) -> None:
        """They come with the report, since finding them can take time."""
        self._roles = roles
        self._lay_out()

    def select(self, part: Part | None) -> None:
        self.selected = part
        describe_current(self, "" if part is None else self.editor.describe(part))
        self._refuse("")

    def start_arrow(self, source: int) -> None:
        self._source, self._aim = source, None
        self.select(source)

    def place_of(self, point: QPointF) -> editing.Place:
        return place_at(point.x(), point.y(), self.width(), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, layout = theme.colours, self.shown
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.border))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            if not layout.boxes:
                painter.setPen(QColor(colours.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _EMPTY)
            layout.paint(painter, [self.selected, self._aim])
            if self._source is None:
                for id in layout.boxes.keys() & {self._hovered, self.selected}:
                    layout.paint_handle(painter, id)
            elif self._aim is not None:
                colour = colours.error if self._refusal else colours.accent
                layout.paint_pull(painter, self._source, self._aim, colour)

    def showEvent(self, event: QShowEvent) -> None:
        self.start_afresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.start_afresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton:
            self.start_afresh()
        elif self._source is not None:
            self._aim_at(point)
            self._finish_arrow()
        elif (id := self._handle_at(point)) is not None:
            self.start_arrow(id)
        else:
            self.select(part := self.shown.part_at(point))
            if isinstance(part, int):
                self._grip = (part, point, QPointF(*self.shown.boxes[part].centre))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._source is not None:
            self._aim_at(point)
        elif self._grip:
            _, pressed, middle = self._grip
            if self._moved_to or (point - pressed).manhattanLength() >= _LEAST_DRAG:
                self._moved_to = self.place_of(middle + point - pressed)
                self._lay_out()
        else:
            handle = self._handle_at(point)
            part = self._hovered = self.shown.part_at(point) if handle is None else handle
            shapes = Qt.CursorShape
            over = shapes.OpenHandCursor if isinstance(part, int) else shapes.ArrowCursor
            self.setCursor(over if handle is None else shapes.CrossCursor)
            self.setToolTip("" if part is None else plain_tooltip(self.editor.describe(part)))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, place = self._grip, self._moved_to
        self._grip = self._moved_to = None
        if grip and place:
            self.editor.move(grip[0], place)
        elif self._source is not None and not self._is_on(self._source, event.position()):
            self._aim_at(event.position())
            self._finish_arrow()  # after a mere click on the dot, the next click ends it

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        part = self.shown.part_at(event.position())
        if part is None and self._source is None:
            self.editor.ask_to_add_unmeasured(self.place_of(event.position()))
        elif isinstance(part, int):
            self.editor.ask_to_rename(part)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, part, editor = Key(event.key()), self.selected, self.editor
        enter = key in ENTER
        if key == Key.Key_Space:
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif key == Key.Key_Escape:
            self.selected = None
            self.start_afresh()
        elif enter and self._source is not None:
            self._finish_arrow()
        elif key in (Key.Key_Delete, Key.Key_Backspace) and part is not None:
            editor.remove(part)
        elif not isinstance(part, int):
            event.ignore()
        elif key in _NUDGES:
            middle = QPointF(*self.shown.boxes[part].centre) + QPointF(*_NUDGES[key]) * _NUDGE
            editor.move(part, self.place_of(middle), nudge=True)
        elif enter:
            self.start_arrow(part)
        elif key == Key.Key_F2:
            editor.ask_to_rename(part)
        elif key in (Key.Key_E, Key.Key_O):
            editor.mark("exposure" if key == Key.Key_E else "outcome", part)
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(dragged_columns(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.editor.add_columns(dragged_columns(event.mimeData()), self.place_of(event.position()))

    @property
    def _parts(self) -> list[Part]:
        return [*self.shown.boxes, *self.shown.arrows]

    def _follow(self) -> None:
        if self.isVisible():
            self.start_afresh()

    def _lay_out(self) -> None:
        diagram = self.editor.diagram
        if self._grip and self._moved_to:
            diagram = editing.move(diagram, self._grip[0], self._moved_to)
        self.shown = Layout(figure_of(diagram, self.editor.state.data, self._roles), self)
        self.update()

    def _handle_at(self, point: QPointF) -> int | None:
        return next((id for id in self.shown.boxes if self.shown.handle(id).contains(point)), None)

    def _is_on(self, id: int, point: QPointF) -> bool:
        return id in (self._handle_at(point), self.shown.node_at(point))

    def _step(self, by: int) -> None:
        """To the next thing to select, or the next variable to aim at."""
        pulling = self._source is not None
        parts = [id for id in self.shown.boxes if id != self._source] if pulling else self._parts
        now = self._aim if pulling else self.selected
        at = next((at for at, part in enumerate(parts) if part == now), -1 if by > 0 else 0)
        if parts:
            part = parts[(at + by) % len(parts)]
            self._take_aim(part) if pulling and isinstance(part, int) else self.select(part)

    def _aim_at(self, point: QPointF) -> None:
        id = self.shown.node_at(point)
        self._take_aim(point if id is None or id == self._source else id)

    def _take_aim(self, aim: int | QPointF) -> None:
        """An arrow that would be refused says so before it is let go."""
        self._aim, reason = aim, ""
        if isinstance(aim, int) and self._source is not None:
            try:
                editing.add_arrow(self.editor.diagram, self._source, aim)
            except UserError as error:
                reason = error.message
        self._refuse(reason)

    def _finish_arrow(self) -> None:
        source, aim = self._source, self._aim
        self.start_afresh()
        if source is not None and isinstance(aim, int):
            self.editor.add_arrow(source, aim)

    def _refuse(self, reason: str) -> None:
        """Without a reason, says what can be done next."""
        self._refusal = reason
        kind = {int: "variable", tuple: "arrow"}.get(type(self.selected), "nothing")
        self.said.emit(reason or _HINTS[kind if self._source is None else "pulling"], bool(reason))
        self.update()
