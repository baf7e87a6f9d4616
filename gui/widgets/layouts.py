"""Rows and columns of widgets, with no space around them unless it is asked for."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

Box = TypeVar("Box", bound=QBoxLayout)
Margins = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom


def column(
    parent: QWidget | None, *widgets: QWidget, spacing: int = 0, margins: Margins = 0
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parent, widgets, spacing, margins)


def row(
    parent: QWidget | None, *widgets: QWidget, spacing: int = 0, margins: Margins = 0
) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parent, widgets, spacing, margins)


def _filled(
    box: Box, parent: QWidget | None, widgets: tuple[QWidget, ...], spacing: int, margins: Margins
) -> Box:
    if parent is not None:
        parent.setLayout(box)
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for widget in widgets:
        box.addWidget(widget)
    return box
