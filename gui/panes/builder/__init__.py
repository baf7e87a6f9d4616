"""The pane in which a model is built by pointing."""

from gui.panes.builder.pane import BuilderPane

__all__ = ["BuilderPane"]
