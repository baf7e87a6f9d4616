"""The list of preparation steps."""

from gui.panes.steps.pane import StepsPane

__all__ = ["StepsPane"]
