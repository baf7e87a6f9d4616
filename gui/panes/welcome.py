"""The first screen: ways to bring data in, recent files and examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QStackedLayout,
    QTabBar,
    QWidget,
)

from gui import home
from gui.files import Files
from gui.icons import icon
from gui.theme import GAP, MARGIN, WIDE, scaled, set_role
from gui.widgets.layouts import column, row
from gui.widgets.plain import ElidedLabel, plain_label
from gui.widgets.report.parts import Glyph
from resources.examples import EXAMPLES, SHELVES

_MOST_RECENT = 6


class WelcomePane(QScrollArea):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        self._recent = column(None)
        self.shelves = QTabBar(expanding=False)
        self.shelves.setAccessibleName("Examples")
        examples = QStackedLayout()
        self.shelves.currentChanged.connect(examples.setCurrentIndex)

        page = QWidget()
        page.setObjectName("welcome")
        grid = QGridLayout(page)
        grid.setHorizontalSpacing(WIDE)
        grid.setVerticalSpacing(GAP)
        grid.addLayout(_masthead(), 0, 0, 1, 2)
        grid.addWidget(self._drop_zone(), 2, 0, 1, 2)
        lists = ((plain_label("Recent", "section"), self._recent), (self.shelves, examples))
        for place, (title, items) in enumerate(lists):
            grid.addWidget(title, 4, place)
            grid.addLayout(items, 5, place, Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(place, (1, 2)[place])
        for spacer in (1, 3):
            grid.setRowMinimumHeight(spacer, GAP)
        for shelf in SHELVES:
            examples.addWidget(self._shelf(shelf))
            self.shelves.addTab(shelf)

        self.setWidgetResizable(True)
        self.setWidget(QWidget())
        around = QGridLayout(self.widget())
        around.addWidget(page, 1, 1)
        for line, (across, down) in enumerate(((1, 2), (100, 0), (1, 3))):
            around.setColumnStretch(line, across)
            around.setRowStretch(line, down)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(files.paste)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def showEvent(self, event: QShowEvent) -> None:
        while item := self._recent.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        paths = home.recent_files()[:_MOST_RECENT]
        for path in paths:
            act = partial(self._files.open, path)
            self._recent.addWidget(Item("file", path.name, str(path.parent), act))
        if not paths:
            self._recent.addWidget(plain_label("Files you open will be listed here.", "muted"))
        self.setFocus()

    def show_drop(self, hovering: bool) -> None:
        set_role(self._zone, "hovered" if hovering else "")

    def _shelf(self, name: str) -> QWidget:
        shelf = QWidget()
        items = column(shelf)
        for example in (each for each in EXAMPLES if each.shelf == name):
            act = partial(self._files.open_example, example)
            items.addWidget(Item("describe", example.title, example.description, act))
        items.addStretch()
        return shelf

    def _drop_zone(self) -> QFrame:
        choose = QPushButton(icon("open", "on_accent"), " Open a File…")
        choose.setProperty("role", "primary")
        paste = QPushButton(icon("paste"), " Paste a Table")
        start = QPushButton(icon("table"), " New Empty Table")
        choose.clicked.connect(self._files.choose)
        paste.clicked.connect(self._files.paste)
        start.clicked.connect(self._files.new_table)
        buttons = row(None, choose, paste, start, spacing=GAP)
        buttons.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._zone = QFrame()
        self._zone.setObjectName("drop")
        lines = column(self._zone, spacing=GAP, margins=WIDE)
        kinds = "Excel, CSV, OpenDocument, SPSS, Stata, SAS, Parquet or a Fitbench project"
        for label in (plain_label("Drop your data here", "heading"), plain_label(kinds, "muted")):
            lines.addWidget(label, 0, Qt.AlignmentFlag.AlignHCenter)
        lines.addSpacing(GAP)
        lines.addLayout(buttons)
        return self._zone


class Item(QPushButton):
    """A file to open: its name, and a quieter line below."""

    def __init__(self, picture: str, title: str, detail: str, act: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("item")
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: act())
        mark = Glyph(picture, "accent", 20)
        words = column(None, ElidedLabel(title), ElidedLabel(detail, "caption"))
        row(self, mark, spacing=MARGIN, margins=(GAP, GAP - 2, GAP, GAP - 2)).addLayout(words, 1)

    def sizeHint(self) -> QSize:
        return QSize(0, scaled(46))


def _masthead() -> QHBoxLayout:
    purpose = plain_label("Correlation and regression, by pointing.", "muted")
    masthead = row(None, QLabel(pixmap=icon("app").pixmap(56)), spacing=MARGIN)
    masthead.addLayout(column(None, plain_label("Fitbench", "title"), purpose), 1)
    return masthead
