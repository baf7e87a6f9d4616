"""The manual's own window: contents or search results, beside the page."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QSplitter, QTreeWidgetItem, QWidget

from gui.manual.pages import pages, search
from gui.manual.reader import Reader
from gui.theme import GAP, TIGHT, scaled
from gui.widgets.layouts import column, row
from gui.widgets.listing import SearchField, plain_tree
from gui.widgets.plain import plain_label
from gui.widgets.report.parts import tool_button
from gui.widgets.sizing import resize_for_text

_ADDRESS = Qt.ItemDataRole.UserRole


def show_manual(parent: QWidget, address: str) -> None:
    """There is one, and it stays open beside the work."""
    manual = parent.findChild(Manual) or Manual(parent)
    manual.search.clear()
    manual.show()
    manual.reader.go_to(address)
    manual.raise_()
    manual.activateWindow()


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Fitbench Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.reader, self.contents = Reader(), plain_tree("Contents")
        self.search = SearchField("Search the manual", self.contents)
        self.nothing = plain_label("No page has all these words.", "muted", wrap=True)
        back = tool_button("chevron-left", "Back", self.reader.backward)
        forward = tool_button("chevron-right", "Forward", self.reader.forward)
        for button, available, keys in (
            (back, self.reader.backwardAvailable, QKeySequence.StandardKey.Back),
            (forward, self.reader.forwardAvailable, QKeySequence.StandardKey.Forward),
        ):
            button.setEnabled(False)
            available.connect(button.setEnabled)
            QShortcut(keys, self).activated.connect(button.click)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)

        side, both = QWidget(), QSplitter(childrenCollapsible=False, handleWidth=1)
        lines = column(side, self.nothing, self.contents, spacing=GAP, margins=GAP)
        lines.insertLayout(0, row(None, back, forward, self.search, spacing=TIGHT))
        both.addWidget(side)
        both.addWidget(self.reader)
        both.setStretchFactor(1, 1)
        column(self, both)
        resize_for_text(self, QSize(1100, 760))
        both.setSizes([scaled(290), self.width() - scaled(290)])

        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self.reader.setFocus)
        self.contents.currentItemChanged.connect(self._open)
        self.contents.itemClicked.connect(self._open)
        self.reader.sourceChanged.connect(self._follow_page)
        self.search.setFocus()
        self._list()

    def _list(self) -> None:
        query, tree = self.search.text().strip(), self.contents
        with QSignalBlocker(tree):
            tree.clear()
        tree.setRootIsDecorated(not query)
        if query:
            for section in search(query):
                titles = dict.fromkeys([section.title, pages()[section.page].title])
                _add(tree.invisibleRootItem(), "  ·  ".join(titles), section.address)
            if first := tree.topLevelItem(0):
                tree.setCurrentItem(first)
        else:
            for page in pages().values():
                chapter = _add(tree.invisibleRootItem(), page.title, page.name)
                for section in page.sections[1:]:
                    _add(chapter, section.title, section.address)
        self.nothing.setVisible(not tree.topLevelItemCount())
        self._follow_page(self.reader.source())

    def _open(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.reader.go_to(item.data(0, _ADDRESS))

    def _follow_page(self, source: QUrl) -> None:
        words = self.search.text().split()
        self.reader.mark(words)
        if words or source.fileName() not in pages():
            return
        chapter = self.contents.topLevelItem(list(pages()).index(source.fileName()))
        anchors = [section.anchor for section in pages()[source.fileName()].sections[1:]]
        assert chapter
        within = source.fragment() in anchors and chapter.child(anchors.index(source.fragment()))
        with QSignalBlocker(self.contents):
            self.contents.setCurrentItem(within or chapter)


def _add(parent: QTreeWidgetItem, title: str, address: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [title])
    item.setData(0, _ADDRESS, address)
    item.setToolTip(0, title)
    return item
