"""The list of columns that analyses are built from."""

from gui.panes.variables.pane import VariablesPane

__all__ = ["VariablesPane"]
