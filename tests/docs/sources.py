"""The manual's text, and the code to hold it against."""

import ast
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}
_FOR_DEVELOPERS = ("CHANGELOG", "architecture", "development", "performance", "project-format")
MANUAL = [name for name in PAGES if Path(name).stem not in (*_FOR_DEVELOPERS, "README")]


@cache
def source_nodes(package):
    paths = (ROOT / package).rglob("*.py")
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def source_texts(package):
    constants = (node.value for node in source_nodes(package) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def plainly(caption):
    return caption.replace("&", "").replace("’", "'").removesuffix("…")


def bold_names():
    """Each with its page, as a path such as ("File", "Save")."""
    for name in MANUAL:
        for bold in re.findall(r"\*\*(.+?)\*\*", " ".join(PAGES[name].split())):
            yield name, tuple(map(plainly, bold.split(" ▸ ")))
