"""The heading of something that can be folded away."""

from PySide6.QtWidgets import QPushButton

from gui.icons import icon


class FoldButton(QPushButton):
    """Checked while what it heads is shown."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.setCheckable(True)
        self.setProperty("role", "fold")
        self.toggled.connect(self._point)
        self._point(False)

    def _point(self, unfolded: bool) -> None:
        self.setIcon(icon("chevron-down" if unfolded else "chevron-right", "muted"))
