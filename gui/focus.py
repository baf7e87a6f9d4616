"""Tab follows the order in which things are read, and a ring shows where it has gone."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QFileDialog, QWidget

from gui.theme import theme
from gui.widgets.typing import Field

_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class KeyboardFocus(QObject):
    """Serves a window and its dialogs. Qt's own order is that of making, and reports come last."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() in _TABS and isinstance(widget, QWidget) and widget.hasFocus():
            _link_to_neighbours(widget)
            QTimer.singleShot(0, self, _ring_the_focus)
        return False

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused:
            focused.installEventFilter(self)


class FocusRing(QWidget):
    """Lies over a widget for as long as that has the focus. A text field has its own border."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(widget.size())
        widget.installEventFilter(self)
        self.show()

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        elif isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours.accent), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """Itself and all inside it that Tab can reach, in reading order."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    inside = [
        child
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
    ]
    for child in _in_reading_order(inside):
        yield from tab_stops(child)


def focus_next_pane(panes: Sequence[QWidget]) -> None:
    focused = panes[0].window().focusWidget()
    at = next((at for at, pane in enumerate(panes) if pane.isAncestorOf(focused)), -1)
    for pane in [*panes[at + 1 :], *panes[: at + 1]]:
        stops = list(tab_stops(pane))
        if stops:
            usual = pane.focusProxy()
            (usual if usual in stops else stops[0]).setFocus(Qt.FocusReason.TabFocusReason)
            _ring_the_focus()
            return


def _ring_the_focus() -> None:
    widget = QApplication.focusWidget()
    if widget and not isinstance(widget, Field | QAbstractSpinBox):
        rings = widget.findChildren(FocusRing)
        if not any(ring.isVisible() for ring in rings):
            FocusRing(widget)


def _link_to_neighbours(widget: QWidget) -> None:
    if isinstance(widget.window(), QFileDialog):
        return
    stops = list(tab_stops(widget.window()))
    if widget in stops:
        at = stops.index(widget)
        QWidget.setTabOrder(stops[at - 1], widget)
        QWidget.setTabOrder(widget, stops[(at + 1) % len(stops)])


def _in_reading_order(widgets: list[QWidget]) -> list[QWidget]:
    """Cuts along gaps that run right across, or else right down, and each piece likewise."""
    for spans in (
        {widget: (widget.y(), widget.y() + widget.height()) for widget in widgets},
        {widget: (widget.x(), widget.x() + widget.width()) for widget in widgets},
    ):
        pieces: list[list[QWidget]] = []
        reach = 0
        for widget in sorted(widgets, key=spans.__getitem__):
            start, end = spans[widget]
            if not pieces or start >= reach:
                pieces.append([])
            pieces[-1].append(widget)
            reach = max(reach, end)
        if len(pieces) > 1:
            return [widget for piece in pieces for widget in _in_reading_order(piece)]
    return sorted(widgets, key=lambda widget: (widget.y(), widget.x()))
