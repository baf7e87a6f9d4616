"""The Export dialog: what goes in, in which style, and how it will look."""

from gui.dialogs.export.dialog import ExportDialog

__all__ = ["ExportDialog"]
