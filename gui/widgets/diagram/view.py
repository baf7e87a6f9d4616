"""A diagram in its report: the canvas, its menu, and a line that says what to do."""

from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QWidget

from core.report.network import Network
from gui.dialogs.export_figure import FigureDialog, copy_figure
from gui.theme import TIGHT, set_role
from gui.widgets.diagram.canvas import DiagramCanvas
from gui.widgets.layouts import column, row
from gui.widgets.menus import passing_menu
from gui.widgets.report.context import Context
from gui.widgets.report.parts import paragraph, tool_button

_SHARE_OF_PAGE = 0.55


class DiagramView(QWidget):
    def __init__(self, context: Context, figure: Network) -> None:
        super().__init__()
        self._context, self._figure = context, figure
        self.canvas = DiagramCanvas(context.state)
        self.canvas.said.connect(self._say)
        self.hint = paragraph()
        copy = tool_button("copy", "Copy as an image", self._copy)
        export = tool_button("export", "Export as PNG, SVG or PDF…", self._export)
        below = row(None, self.hint, copy, export)
        below.setStretch(0, 1)
        column(self, self.canvas, spacing=TIGHT).addLayout(below)
        context.page_resized.connect(self._fit_page)

    def display(self, figure: Network) -> None:
        self._figure = figure
        self.canvas.show_roles(figure.roles)
        self._fit_page()

    def _fit_page(self) -> None:
        share = round(_SHARE_OF_PAGE * self._context.page.viewport().height())
        self.canvas.setFixedHeight(max(share, self._figure.least_height))

    def _say(self, text: str, refused: bool) -> None:
        self.hint.setText(text)
        set_role(self.hint, "error" if refused else "caption")

    def _copy(self) -> None:
        copy_figure(self._context.state, self._figure)

    def _export(self) -> None:
        FigureDialog(self._context.state, self._figure, [], self.window()).open()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        canvas, editor, menu = self.canvas, self.canvas.editor, passing_menu(self)
        point = canvas.mapFrom(self, event.pos())
        if event.reason() != QContextMenuEvent.Reason.Keyboard:
            canvas.select(canvas.shown.part_at(QPointF(point)))
        part = canvas.selected
        if isinstance(part, int):
            menu.addAction("Draw an Arrow from Here\tEnter", partial(canvas.start_arrow, part))
            menu.addAction("Make It the Exposure\tE", partial(editor.mark, "exposure", part))
            menu.addAction("Make It the Outcome\tO", partial(editor.mark, "outcome", part))
            if part not in editor.diagram.column_ids.values():
                menu.addAction("Rename…\tF2", partial(editor.ask_to_rename, part))
        if part is not None:
            menu.addAction("Remove\tDelete", lambda: editor.remove(part))
        else:
            place = canvas.place_of(QPointF(point))
            menu.addAction(
                "Add an Unmeasured Variable…", lambda: editor.ask_to_add_unmeasured(place)
            )
            menu.addSeparator()
            menu.addAction("Copy as an Image", self._copy)
            menu.addAction("Export Figure…", self._export)
        editor.state.changed.connect(menu.close)  # what it was about may be gone
        menu.popup(canvas.mapToGlobal(point))
