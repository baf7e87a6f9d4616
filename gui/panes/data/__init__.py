"""The data grid."""

from gui.panes.data.pane import DataPane

__all__ = ["DataPane"]
