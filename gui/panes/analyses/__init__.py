"""The analyses as tabs, and the report of the one that is shown."""

from gui.panes.analyses.pane import AnalysesPane

__all__ = ["AnalysesPane"]
