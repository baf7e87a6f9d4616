"""The menu bar and the toolbar, with the commands on files, edits and analyses."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from gui import home
from gui.menus.clipboard import ClipboardCommands
from gui.menus.commands import Key, add_command
from gui.menus.help import HelpMenu
from gui.menus.toolbar import Toolbar
from gui.menus.view import ViewMenu
from gui.widgets.plain import plain_caption, plain_tooltip, shortened
from resources.examples import EXAMPLES, SHELVES

if TYPE_CHECKING:
    from gui.panes.analyses.entry_tabs import EntryTabs
    from gui.state import State
    from gui.window import Window

# The class in core.options, its caption, its icon and its shortcut.
ANALYSES = (
    ("Model", "Model", "plus", "Ctrl+M"),
    ("Correlation", "Correlation", "plus", "Ctrl+Shift+M"),
    ("Description", "Describe", "describe", ""),
    ("Comparison", "Compare", "table", ""),
    ("Diagram", "Causal Diagram", "diagram", ""),
)


class Actions(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._needing_data: list[QAction] = []
        self._fill_file_menu(window.menuBar().addMenu("&File"))
        self._fill_edit_menu(window.menuBar().addMenu("&Edit"))
        self.data_menu = window.menuBar().addMenu("&Data")
        self._needing_data.append(self.data_menu.menuAction())
        self._fill_analysis_menu(window.menuBar().addMenu("&Analysis"))
        self.view = ViewMenu(window.menuBar().addMenu("&View"), window)
        self._needing_data += self.view.needing_data
        self.help = HelpMenu(window.menuBar().addMenu("&Help"), window)
        self._fill_toolbar()

    def refresh(self) -> None:
        files = self._window.files
        for action in self._needing_data:
            action.setEnabled(files.is_open)
        for action in self._needing_analysis:
            action.setEnabled(files.is_open and self._state.current is not None)
        self.toolbar.setVisible(files.is_open)
        history = self._state.history if files.is_open else None
        _name_step(self.undo, "Undo", history.undo_label if history else None)
        _name_step(self.redo, "Redo", history.redo_label if history else None)

    @property
    def _state(self) -> State:
        assert self._window.files.state
        return self._window.files.state

    @property
    def _tabs(self) -> EntryTabs:
        return self._window.workspace.analyses.entry_tabs

    def _add_dialog(self, menu: QMenu, text: str, opener: str) -> QAction:
        """`opener(state, window)` is in gui.dialogs, and is imported on first use."""
        module, _, function = f"gui.dialogs.{opener}".rpartition(".")

        def show() -> None:
            getattr(import_module(module), function)(self._state, self._window)

        self._needing_data.append(add_command(menu, text, show))
        return self._needing_data[-1]

    def _fill_file_menu(self, menu: QMenu) -> None:
        window, files = self._window, self._window.files
        add_command(menu, "&New Empty Table", files.new_table, "table", Key.New)
        add_command(menu, "New from Clip&board", files.paste, "paste", "Ctrl+Shift+V")
        self.open = add_command(menu, "&Open…", files.choose, "open", Key.Open)
        self.recent = menu.addMenu("Open &Recent")
        menu.aboutToShow.connect(self._list_recent_files)
        examples = menu.addMenu("Open Exa&mple")
        for shelf in SHELVES:
            examples.addSeparator()
            for example in (each for each in EXAMPLES if each.shelf == shelf):
                add_command(examples, example.title, partial(files.open_example, example))
        menu.addSeparator()
        self.save = add_command(menu, "&Save", files.save, "save", Key.Save)
        save_as = add_command(menu, "Save &As…", files.save_as, keys="Ctrl+Shift+S")
        self.replace = add_command(menu, "Replace &Data…", lambda: window.replacer.choose())
        self.export = add_command(menu, "&Export…", window.export, "export", "Ctrl+E")
        self.export_data = self._add_dialog(menu, "Export Da&ta…", "export_data.ask_to_export_data")
        self.scripts = self._add_dialog(menu, "Re&produce in R or Python…", "scripts.show_scripts")
        menu.addSeparator()
        close = add_command(menu, "&Close", files.close, keys="Ctrl+W")
        leave = add_command(menu, "&Quit", window.close, keys="Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        self._needing_data += [self.save, save_as, self.replace, self.export, close]

    def _fill_edit_menu(self, menu: QMenu) -> None:
        window, add = self._window, partial(add_command, menu)
        self.undo = add("&Undo", lambda: self._state.undo(), "undo", Key.Undo)
        self.redo = add("&Redo", lambda: self._state.redo(), "redo", ("Ctrl+Shift+Z", "Ctrl+Y"))
        menu.addSeparator()
        ClipboardCommands(menu, window)
        menu.addSeparator()
        self._needing_data += [
            add("&Find a Variable", lambda: window.workspace.find_variable(), "search", Key.Find),
            add("Find in &Data", lambda: window.workspace.data.begin_finding(), "", "Ctrl+Shift+F"),
            add("Find &Next", lambda: window.workspace.data.find_next(1), keys="F3"),
            add("Find Pre&vious", lambda: window.workspace.data.find_next(-1), keys="Shift+F3"),
        ]

    def _fill_analysis_menu(self, menu: QMenu) -> None:
        add = partial(add_command, menu)
        self.analyses = {
            kind: add(caption, partial(self._add_analysis, kind), picture, keys)
            for kind, caption, picture, keys in ANALYSES
        }
        self._needing_data += [menu.menuAction(), *self.analyses.values()]
        menu.addSeparator()
        self._needing_analysis = [
            add("&Rename", lambda: self._tabs.rename(), "edit"),
            add("D&uplicate", lambda: self._tabs.duplicate(), "copy", "Ctrl+Shift+D"),
            add("C&lose This Analysis", lambda: self._tabs.close_current(), "", "Ctrl+Shift+W"),
        ]
        menu.addSeparator()
        self._needing_analysis += [
            add("&Next Analysis", lambda: self._tabs.step(1), keys="Ctrl+PgDown"),
            add("&Previous Analysis", lambda: self._tabs.step(-1), keys="Ctrl+PgUp"),
            add("Move R&ight", lambda: self._tabs.shift(1), keys="Ctrl+Shift+PgDown"),
            add("Move Le&ft", lambda: self._tabs.shift(-1), keys="Ctrl+Shift+PgUp"),
        ]

    def _fill_toolbar(self) -> None:
        pictured = [self.analyses[kind] for kind, _, icon, _ in ANALYSES if icon != "plus"]
        usual = [self.open, self.save, self.undo, self.redo]
        self.toolbar = toolbar = Toolbar(usual, pictured, [self.export])
        self._window.addToolBar(toolbar)
        toolbar.addActions([self.open, self.save])
        toolbar.addSeparator()
        toolbar.addActions([self.undo, self.redo])
        toolbar.addSeparator()
        toolbar.addActions(list(self.analyses.values()))
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        toolbar.addWidget(gap)
        toolbar.addAction(self.export)
        toolbar.widgetForAction(self.export).setObjectName("export")

    def _list_recent_files(self) -> None:
        self.recent.clear()
        paths = home.recent_files()
        self.recent.setEnabled(bool(paths))
        for path in paths:
            caption = plain_caption(f"{path.name}  —  {path.parent.name}")
            add_command(self.recent, caption, partial(self._window.files.open, path))
        if paths:
            self.recent.addSeparator()
            add_command(self.recent, "Clear This List", partial(home.set_recent_files, []))

    def _add_analysis(self, kind: str) -> None:
        from core import options
        from core.report.controls import NewAnalysis

        self._state.perform(f"Add a {kind.lower()}", NewAnalysis(getattr(options, kind)()))


def _name_step(action: QAction, verb: str, label: str | None) -> None:
    action.setEnabled(label is not None)
    action.setIconText(verb)
    action.setText(f"&{verb}: {plain_caption(shortened(label))}" if label else f"&{verb}")
    action.setToolTip(plain_tooltip(f"{verb}: {label}" if label else verb))
