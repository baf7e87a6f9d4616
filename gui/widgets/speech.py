"""What a screen reader is told of things that are only painted."""

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget


def say(widget: QWidget, text: str) -> None:
    """Spoken once, wherever the focus is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def describe_current(widget: QWidget, text: str) -> None:
    """The part of the widget that the keys are on: spoken now, and on each return to it."""
    if text != widget.accessibleDescription():
        widget.setAccessibleDescription(text)
        if text and widget.hasFocus():
            say(widget, text)
