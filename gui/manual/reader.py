"""One page of the manual, in the window's colours and text size."""

from PySide6.QtCore import QRegularExpression, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from gui.manual.pages import FOLDER, pages
from gui.theme import WIDE, scaled, theme

_HTML, _IMAGE = QTextDocument.ResourceType.HtmlResource, QTextDocument.ResourceType.ImageResource


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("manual")
        self.setAccessibleName("Page of the manual")
        self.document().setDocumentMargin(WIDE)
        self.anchorClicked.connect(self._follow)
        theme.changed.connect(self._restyle)
        self._restyle()

    def go_to(self, address: str) -> None:
        self.setSource(QUrl(f"manual:/{address}"), _HTML)

    def mark(self, words: list[str]) -> None:
        """Highlights them wherever they stand on the page."""
        marks, document = [], self.document()
        pattern = QRegularExpression(
            "|".join(map(QRegularExpression.escape, words)),
            QRegularExpression.PatternOption.CaseInsensitiveOption,
        )
        cursor = document.find(pattern)
        while words and not cursor.isNull():
            mark = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format.setBackground(QColor(255, 180, 84, 110))
            marks.append(mark)
            cursor = document.find(pattern, cursor)
        self.setExtraSelections(marks)

    def loadResource(self, kind: int, url: QUrl | str) -> str | QImage:
        name = QUrl(url).path().lstrip("/")
        if name in pages():
            return pages()[name].html.replace("<table>", '<table cellspacing="0" cellpadding="6">')
        return self._picture(name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        document, page = self.document(), pages().get(self.source().fileName())
        if page and page.pictures and event.size().width() != event.oldSize().width():
            for name in page.pictures:
                document.addResource(
                    _IMAGE, document.baseUrl().resolved(QUrl(name)), self._picture(name)
                )
            document.markContentsDirty(0, document.characterCount())

    def _picture(self, name: str) -> QImage:
        """Shrunk to the page here, as Qt would do it coarsely."""
        picture, ratio = QImage(FOLDER / name), self.devicePixelRatioF()
        width = round(min(picture.width(), self.width() - 4 * WIDE) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, link: QUrl) -> None:
        if (target := self.source().resolved(link)).scheme() == "manual":
            self.setSource(target, _HTML)
        else:
            QDesktopServices.openUrl(target)

    def _restyle(self) -> None:
        colours = theme.colours
        self.document().setDefaultStyleSheet(
            f"h2, h3 {{ margin-top: {scaled(22)}px; }} li {{ margin-bottom: 4px; }}"
            f"a {{ color: {colours.accent}; }}"
            f"table {{ border-collapse: collapse; margin: 12px 0; }}"
            f"th, td {{ border-bottom: 1px solid {colours.border}; }}"
            f"th {{ text-align: left; background: {colours.window}; }}"
            f"code {{ font-size: {scaled(13)}px; }}"
            f"pre {{ background: {colours.window}; white-space: pre-wrap; }}"
        )
        if not self.source().isEmpty():
            self.reload()
