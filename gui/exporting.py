"""Sending results to a file or to the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from core.export import EXPORTERS, Exporter, export, exporter_for
from gui.dialogs.saving import ask_for_path
from gui.jobs import Lane

if TYPE_CHECKING:
    from core.report.blocks import Report, Table
    from gui.state import State


def export_report(
    state: State, report: Callable[[Exporter], Report], name: str, usual: Exporter, parent: QWidget
) -> bool:
    """Asks where to, and makes and writes the report on workers. False if the user backs out."""
    source, suffixes = state.document.recipe.source, [each.suffix for each in EXPORTERS]
    if not (path := ask_for_path(parent, source.path, name, usual.label, usual.suffix, suffixes)):
        return False

    def write(made: Report) -> None:
        state.jobs.write_file(
            path,
            "Exporting",
            lambda: export(made, path),
            lambda _: state.announce(f"Exported {path.name}"),
        )

    state.jobs.write_file(
        path, "Exporting", lambda: report(exporter_for(path)), write, Lane.ANALYSIS
    )
    return True


def copy_table(table: Table, markup: str = "") -> None:
    """As rich and plain text, or as "latex" or "markdown". Refuses one too large to paste."""
    from core.export.clipboard import html_table, marked_up, tabbed_text

    contents = QMimeData()
    if not markup:
        contents.setHtml(html_table(table))
    contents.setText(marked_up(table, markup) if markup else tabbed_text(table))
    QApplication.clipboard().setMimeData(contents)
