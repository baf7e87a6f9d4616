"""What a launcher starts, and the picture that it shows."""

import sys
from pathlib import Path

from gui.icons import icon
from gui.theme import RESOURCES

SUMMARY = "Correlation, regression and generalised linear models"
# Not resolved: a virtual environment's Python is a link, and only finds its libraries as one.
COMMAND = (sys.executable, str(RESOURCES.parent / "main.py"))


def write_icon(path: Path) -> None:
    """As .ico or .icns, with every size that the format holds."""
    from PIL import Image

    picture = icon("app").pixmap(1024).toImage()
    picture.convertTo(picture.Format.Format_RGBA8888)
    path.parent.mkdir(parents=True, exist_ok=True)
    size = picture.width(), picture.height()
    Image.frombytes("RGBA", size, bytes(picture.constBits())).save(path)
