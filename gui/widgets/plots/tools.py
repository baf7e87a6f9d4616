"""The buttons that appear on the plot under the pointer, and the menu with the same commands."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QToolTip, QWidget

from gui.icons import icon
from gui.widgets.layouts import row
from gui.widgets.menus import below, passing_menu
from gui.widgets.plain import plain_tooltip
from gui.widgets.plots.plot import ZOOM_STEP, Plot
from gui.widgets.report.parts import tool_button
from gui.widgets.speech import say

Command = Callable[[Plot], None]


class PlotTools(QFrame):
    """One set serves all the plots of a grid."""

    def __init__(self, grid: QWidget, plot: Plot, enlarge: Command, export: Command) -> None:
        super().__init__(grid)
        self.plot = plot
        self.setProperty("role", "surface")
        self.help = tool_button("info", "How to read this plot", self._explain)
        self.pan = tool_button("pan", "Drag to pan (or drag with the right button)", self._pan)
        self.pan.setCheckable(True)
        self.zoom_in = tool_button(
            "zoom-in", "Zoom in (Ctrl+wheel or +)", lambda: self.plot.zoom(ZOOM_STEP)
        )
        self.zoom_out = tool_button(
            "zoom-out", "Zoom out (Ctrl+wheel or −)", lambda: self.plot.zoom(1 / ZOOM_STEP)
        )
        self.reset = tool_button(
            "zoom-reset", "Reset the view (double-click or 0)", lambda: self.plot.reset_view()
        )
        self.enlarge = tool_button("enlarge", "", lambda: enlarge(self.plot))
        self.copy = tool_button(
            "copy", "Copy as an image (Ctrl+C)", lambda: self.plot.copy_requested.emit(self.plot)
        )
        self.export = tool_button("export", "Export as PNG, SVG or PDF…", lambda: export(self.plot))
        layout = row(self)
        viewing = (self.help, self.pan, self.zoom_in, self.zoom_out, self.reset)
        for button in (*viewing, self.copy, self.export, self.enlarge):
            button.setFixedSize(24, 24)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the plot's menu has them all
            layout.addWidget(button)
        self.hide()

    def attach(self, plot: Plot, *, enlarged: bool) -> None:
        self.plot = plot
        roomy = enlarged or plot.figure.size != "small"
        for button in (self.pan, self.zoom_in, self.zoom_out, self.copy):
            button.setVisible(roomy)
        self.help.setVisible(roomy and bool(plot.figure.help))
        self.help.setToolTip(plain_tooltip(plot.figure.help))
        self.pan.setChecked(plot.panning)
        self.reset.setVisible(roomy or plot.zoomed)
        self.reset.setEnabled(plot.zoomed)
        self.enlarge.setIcon(
            icon("shrink" if enlarged else "enlarge", "accent" if enlarged else "muted")
        )
        tip = "Back to the usual size (Esc)" if enlarged else "Enlarge this plot (Enter)"
        self.enlarge.setToolTip(tip)
        self.enlarge.setAccessibleName(tip)
        self.adjustSize()
        self.move(plot.geometry().right() - self.width() - 6, plot.y())
        self.raise_()
        self.setVisible(not plot.figure.absent)

    def show_menu(self, position: QPoint, *, enlarged: bool) -> None:
        plot, menu = self.plot, passing_menu(self)
        size = "Back to the Usual Size\tEsc" if enlarged else "Enlarge\tEnter"
        menu.addAction(self.enlarge.icon(), size, self.enlarge.click)
        menu.addAction(self.zoom_in.icon(), "Zoom In\t+", self.zoom_in.click)
        menu.addAction(self.zoom_out.icon(), "Zoom Out\t−", self.zoom_out.click)
        menu.addAction(self.reset.icon(), "Reset the View\t0", plot.reset_view).setEnabled(
            plot.zoomed
        )
        menu.addSeparator()
        menu.addAction(self.copy.icon(), "Copy as an Image\tCtrl+C", self.copy.click)
        menu.addAction(self.export.icon(), "Export Figure…", self.export.click)
        if plot.figure.help:
            menu.addAction(self.help.icon(), "How to Read This Plot", self._explain)
        if plot.content.linked:
            menu.addSeparator()
            menu.addAction("Select All Points\tCtrl+A", plot.select_all)
            clear = menu.addAction("Clear the Selection\tEsc", plot.clear_selection)
            clear.setEnabled(bool(plot.context.state.selection.any()))
        menu.popup(position)

    def _pan(self) -> None:
        self.plot.panning = self.pan.isChecked()

    def _explain(self) -> None:
        corner = below(self.help)
        QToolTip.showText(corner, self.help.toolTip(), self.help)
        say(self.plot, self.plot.figure.help)
