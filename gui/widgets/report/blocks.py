"""A column of blocks. Each keeps its widget from one report to the next, and with it its state."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from core.report.blocks import Block, Notice, Section, Table, Text
from core.report.controls import Controls
from core.report.figures import Figure
from core.report.network import Network
from gui.theme import GAP, MARGIN
from gui.widgets.fold_button import FoldButton
from gui.widgets.layouts import column, row
from gui.widgets.plain import plain_caption
from gui.widgets.report.context import Context
from gui.widgets.report.controls import ControlsView
from gui.widgets.report.notices import NoticeView, PassedChecks
from gui.widgets.report.parts import arrange, numbered, tool_button
from gui.widgets.report.table import TableView

Item = Block | list[Any]
"""A block, or a run of figures or of good notices."""

_LONG_WORD = re.compile(r"\S{50,}")  # a label would cut it off, and not wrap it


class TextView(QLabel):
    def __init__(self, style: str) -> None:
        super().__init__()
        self.setProperty("role", style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        self.setIndent(0)
        self.setMinimumWidth(1)

    def display(self, block: Text) -> None:
        text = _unbroken_terms(block.text) if block.style == "equation" else block.text
        if block.style != "passage":  # which is for pasting
            text = _LONG_WORD.sub(lambda word: word[0].replace("_", "_\N{ZERO WIDTH SPACE}"), text)
        self.setTextFormat(Qt.TextFormat.RichText if block.topical else Qt.TextFormat.PlainText)
        if block.topical:
            topic, colon, rest = escape(text).partition(":")
            lead = f'<b style="font-weight:600">{topic}{colon}</b>'
            text = f'<span style="white-space:pre-wrap">{lead}{rest}</span>'
        self.setText(text)


class PassageView(QWidget):
    """Text that is meant for pasting into a paper."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._text = context, TextView("passage")
        self.copy_button = tool_button("copy", "Copy this text", self._copy)
        layout = row(self, self._text, spacing=GAP)
        layout.addWidget(self.copy_button, 0, Qt.AlignmentFlag.AlignTop)

    def display(self, block: Text) -> None:
        self._text.display(block)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text.text())
        self._context.state.announce("Text copied")


def _unbroken_terms(equation: str) -> str:
    """Lets a line end only between terms, unless a term might not fit on one."""
    terms = re.split(" (?=[+−=] )", equation)
    return " ".join(term.replace(" ", "\N{NBSP}") if len(term) < 50 else term for term in terms)


class SectionView(QWidget):
    """What it holds is built, and kept up to date, only while it is open."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._blocks: Sequence[Block] = ()
        self.header = FoldButton("")
        self.header.setMinimumWidth(1)
        self.header.toggled.connect(self._unfold)
        self._body = BlockColumn(context)
        self._body.setContentsMargins(0, 0, 0, GAP)
        column(self, self.header, self._body, spacing=GAP)

    def display(self, section: Section) -> None:
        self._blocks = section.blocks
        self.header.setText(plain_caption(section.title))
        self._unfold()

    def _unfold(self) -> None:
        is_open = self.header.isChecked()
        if is_open:
            self._body.display(self._blocks)
        self._body.setVisible(is_open)


class BlockColumn(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._views: dict[Hashable, Any] = {}
        self._items: dict[Hashable, Item] = {}
        self._layout = column(self, spacing=MARGIN)

    def display(self, blocks: Sequence[Block], *, complete: bool = True) -> QWidget | None:
        """While more is to come, the old blocks after these stay. Returns the first of those."""
        items = list(_runs(blocks))
        keys = numbered(map(_identity, items))
        old = list(self._views)
        last_kept = max((old.index(key) for key in keys if key in self._views), default=-1)
        outdated = [] if complete else old[last_kept + 1 :]
        views: dict[Hashable, Any] = {}
        for key, item in zip(keys, items, strict=True):
            views[key] = self._views.get(key) or self._make(item)
        self._views = views | {key: self._views[key] for key in outdated}
        arrange(self._layout, list(self._views.values()))
        shown, self._items = self._items, dict(zip(keys, items, strict=True))
        for key, item in self._items.items():
            if shown.get(key) != item:
                views[key].display(item)
        return self._views[outdated[0]] if outdated else None

    def _make(self, item: Item) -> QWidget:
        match item:
            case Table():
                return TableView(self._context, item)
            case Text(style="passage"):
                return PassageView(self._context)
            case Text():
                return TextView(item.style)
            case Notice():
                return NoticeView(item, self._context.perform)
            case Section():
                return SectionView(self._context)
            case Controls():
                return ControlsView(self._context)
            case Network():
                from gui.widgets.diagram.view import DiagramView

                return DiagramView(self._context, item)
            case [Notice(), *_]:
                return PassedChecks(self._context.perform)
        from gui.widgets.plots.grid import FigureGrid  # pyqtgraph loads with the first figure

        return FigureGrid(self._context)


def _run_of(block: Block) -> type | None:
    is_tick = isinstance(block, Notice) and block.severity == "good" and bool(block.title)
    return type(block) if is_tick or type(block) is Figure else None


def _runs(blocks: Sequence[Block]) -> Iterator[Item]:
    for kind, group in groupby(blocks, _run_of):
        run = list(group)
        if kind is Figure or (kind is Notice and len(run) > 1):
            yield run
        else:
            yield from run


def _identity(item: Item) -> object:
    match item:
        case Table():
            return Table, item.name, item.record
        case Text():
            return Text, item.style
        case Notice():
            return Notice, item.code
        case Section():
            return Section, item.title
        case Controls():
            return Controls, item.name
        case Network():
            return Network, item.name
        case [first, *_]:
            return list, type(first)
    raise TypeError(item)
