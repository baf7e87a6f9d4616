"""The folded Options, whose header sums up whatever is not the default."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import note, show_note
from gui.panes.builder.option_settings import option_settings
from gui.panes.builder.settings_form import SettingsForm
from gui.theme import GAP, TIGHT, set_role
from gui.widgets import layouts
from gui.widgets.fold_button import FoldButton
from gui.widgets.plain import plain_tooltip, shortened


class Options(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.header = FoldButton("Options")
        self.header.setObjectName("builder-options")
        self.header.setToolTip(plain_tooltip("Standard errors, groups, time, a penalty and more"))
        self.summary = note()
        self.form = SettingsForm(editor, explained=True)
        self.form.setContentsMargins(0, 0, 0, GAP)

        line = layouts.row(None, spacing=TIGHT)
        line.addWidget(self.header, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        line.addWidget(self.summary, 1)
        layout = layouts.column(self, spacing=TIGHT)
        layout.addLayout(line)
        layout.addWidget(self.form)
        self.refresh()  # its fields must exist now to take their place in the tab order
        self.form.hide()
        self.header.toggled.connect(self.form.setVisible)

    def refresh(self) -> None:
        settings = list(option_settings(self._editor.model, self._editor.data))
        self.form.show_settings(settings)
        shown = [setting for setting in settings if setting.shown]
        data = self._editor.data
        lost = [s.value for s in shown if s.names_column and s.value not in data]
        parts = [f"{name} is not in the data" for name in lost] or [s.summary for s in shown]
        show_note(self.summary, ", ".join(shortened(part) for part in parts if part))
        set_role(self.summary, "error" if lost else "caption")
