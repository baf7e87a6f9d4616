"""The dialogs that add and edit preparation steps, and the actions that open them."""

from gui.dialogs.prepare.actions import ask_to_exclude, column_actions, data_actions
from gui.dialogs.prepare.dialog import edit_step

__all__ = ["ask_to_exclude", "column_actions", "data_actions", "edit_step"]
