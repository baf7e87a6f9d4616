"""Dialogs that grow with the text, as far as the screen allows."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from gui.theme import scaled

_FRAME = QSize(40, 80)


def resize_for_text(dialog: QWidget, usual: QSize) -> None:
    wanted = QSize(scaled(usual.width()), scaled(usual.height()))
    dialog.resize(wanted.boundedTo(dialog.screen().availableSize() - _FRAME))
