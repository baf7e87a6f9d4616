"""The menus and the toolbar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from gui import home
from gui.dialogs.help import show_about, show_log
from gui.icons import icon
from gui.theme import APPEARANCES, theme
from gui.widgets.plain import plain_caption, plain_tooltip, shortened
from gui.widgets.typing import finish_typing
from resources.examples import EXAMPLES, SHELVES

if TYPE_CHECKING:
    from gui.state import State
    from gui.window import Window

Key = QKeySequence.StandardKey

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
        edit = window.menuBar().addMenu("&Edit")
        self.undo = self._add(edit, "&Undo", lambda: self._state.undo(), "undo", Key.Undo)
        self.redo = self._add(edit, "&Redo", lambda: self._state.redo(), "redo", Key.Redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addSeparator()
        find = self._add(
            edit, "&Find a Variable", lambda: window.workspace.find_variable(), "search", Key.Find
        )
        self._needing_data.append(find)
        self.data_menu = window.menuBar().addMenu("&Data")
        self._needing_data.append(self.data_menu.menuAction())
        analysis = window.menuBar().addMenu("&Analysis")
        self.analyses = {
            kind: self._add(analysis, caption, partial(self._add_analysis, kind), picture, keys)
            for kind, caption, picture, keys in ANALYSES
        }
        self._needing_data += [analysis.menuAction(), *self.analyses.values()]
        self._fill_view_menu(window.menuBar().addMenu("&View"))
        help_menu = window.menuBar().addMenu("&Help")
        self.log = self._add(help_menu, "Show &Log", partial(show_log, window))
        self._add(help_menu, "&About Fitbench", partial(show_about, window))
        self._fill_toolbar()

    def refresh(self) -> None:
        files = self._window.files
        for action in self._needing_data:
            action.setEnabled(files.is_open)
        self.toolbar.setVisible(files.is_open)
        history = self._state.history if files.is_open else None
        _name_step(self.undo, "Undo", history.undo_label if history else None)
        _name_step(self.redo, "Redo", history.redo_label if history else None)

    @property
    def _state(self) -> State:
        assert self._window.files.state
        return self._window.files.state

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        picture: str = "",
        keys: str | Key = "",
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(keys))
        action.setIconText(action.iconText().removesuffix("…"))
        if picture:
            action.setIcon(icon(picture))
        if keys:
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({shortcut})")
        return action

    def _add_dialog(self, menu: QMenu, text: str, opener: str) -> QAction:
        """`opener(state, window)` is in gui.dialogs, and is imported on first use."""
        module, _, function = f"gui.dialogs.{opener}".rpartition(".")

        def show() -> None:
            getattr(import_module(module), function)(self._state, self._window)

        self._needing_data.append(self._add(menu, text, show))
        return self._needing_data[-1]

    def _fill_file_menu(self, menu: QMenu) -> None:
        window, files = self._window, self._window.files
        self._add(menu, "&New Empty Table", files.new_table, "table", Key.New)
        self._add(menu, "New from Clip&board", files.paste, "paste", "Ctrl+Shift+V")
        self.open = self._add(menu, "&Open…", files.choose, "open", Key.Open)
        self.recent = menu.addMenu("Open &Recent")
        menu.aboutToShow.connect(self._list_recent_files)
        examples = menu.addMenu("Open Exa&mple")
        for shelf in SHELVES:
            examples.addSeparator()
            for example in (each for each in EXAMPLES if each.shelf == shelf):
                self._add(examples, example.title, partial(files.open_example, example))
        menu.addSeparator()
        self.save = self._add(menu, "&Save", files.save, "save", Key.Save)
        save_as = self._add(menu, "Save &As…", files.save_as, keys="Ctrl+Shift+S")
        self.replace = self._add(menu, "Replace &Data…", lambda: window.replacer.choose())
        self.export = self._add(menu, "&Export…", window.export, "export", "Ctrl+E")
        self.export_data = self._add_dialog(menu, "Export Da&ta…", "export_data.ask_to_export_data")
        self.scripts = self._add_dialog(menu, "Re&produce in R or Python…", "scripts.show_scripts")
        menu.addSeparator()
        close = self._add(menu, "&Close", files.close, keys="Ctrl+W")
        self._add(menu, "&Quit", window.close, keys="Ctrl+Q")
        self._needing_data += [self.save, save_as, self.replace, self.export, close]

    def _fill_view_menu(self, menu: QMenu) -> None:
        self.show_data = menu.addAction("Show &Data")
        self.show_data.setShortcut("Ctrl+J")
        self.show_data.setCheckable(True)
        self.show_data.setChecked(True)
        self._needing_data.append(self.show_data)
        self._add_dialog(menu, "Table &Style…", "table_style.ask_for_style")
        menu.addSeparator()
        group = QActionGroup(menu)
        self.appearances = {
            appearance: group.addAction(self._add(menu, caption, partial(_set_theme, appearance)))
            for appearance, caption in APPEARANCES.items()
        }
        for appearance, action in self.appearances.items():
            action.setCheckable(True)
            action.setChecked(appearance == theme.appearance)

    def _fill_toolbar(self) -> None:
        self.toolbar = toolbar = self._window.addToolBar("Toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(24, 18))  # the spare width parts icon from caption
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.toggleViewAction().setVisible(False)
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
            self._add(self.recent, caption, partial(self._window.files.open, path))
        self.recent.addSeparator()
        self._add(self.recent, "Clear This List", partial(home.set_recent_files, []))

    def _add_analysis(self, kind: str) -> None:
        from core import options
        from core.report.controls import NewAnalysis

        self._state.perform(f"Add a {kind.lower()}", NewAnalysis(getattr(options, kind)()))


def _name_step(action: QAction, verb: str, label: str | None) -> None:
    action.setEnabled(label is not None)
    action.setIconText(verb)
    action.setText(f"&{verb}: {plain_caption(shortened(label))}" if label else f"&{verb}")
    action.setToolTip(plain_tooltip(f"{verb}: {label}" if label else verb))


def _set_theme(appearance: str) -> None:
    home.settings().setValue("appearance", appearance)
    theme.apply(appearance)
