"""The user's notes on an analysis travel with its report."""

from dataclasses import replace

from core.project.document import Entry
from core.report.blocks import Report, Text


def with_notes(report: Report, entry: Entry) -> Report:
    if not entry.notes.strip():
        return report
    return replace(report, blocks=(*report.blocks, Text("Notes", "heading"), Text(entry.notes)))
