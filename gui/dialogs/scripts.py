"""The current analysis as an R script, a Python script and a command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QApplication,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from core.errors import UserError
from core.export.scripts import LANGUAGES, Language, Script, save_script, script_for
from core.files import as_file_name
from gui.dialogs.saving import ask_for_path
from gui.state import State
from gui.theme import GAP, MARGIN, scaled, set_role
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label
from gui.widgets.sizing import resize_for_text

if TYPE_CHECKING:
    from core.export.scripts.subject import Subject
    from core.project.document import Entry

_CHANNEL = "script"


class ScriptsDialog(Dialog):
    def __init__(self, state: State, entry: Entry, parent: QWidget) -> None:
        super().__init__(parent, f"Reproduce “{entry.name}”")
        self._state, self._entry = state, entry
        self._subject: Subject | None = None
        self._stem = as_file_name(entry.name) or "Analysis"
        self.languages = QTabBar(expanding=False, drawBase=False)
        self.languages.setAccessibleName("Language")
        for language in LANGUAGES:
            self.languages.addTab(language.label)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Script")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(scaled(12))
        self.text.setFont(font)
        self.note = plain_label(wrap=True)
        self.copy = self.add_button("Copy", self._copy)
        self.save = self.add_primary("Save with Data…", self._save)
        column(
            self, self.languages, self.text, self.note, self.buttons, spacing=GAP, margins=MARGIN
        )
        resize_for_text(self, QSize(860, 560))
        self.languages.currentChanged.connect(self._write)
        self._write()

    def done(self, result: int) -> None:
        self._state.jobs.drop(_CHANNEL)
        super().done(result)

    @property
    def _language(self) -> Language:
        return LANGUAGES[self.languages.currentIndex()]

    def _write(self) -> None:
        engine, document, entry = self._state.engine, self._state.document, self._entry
        known, path = self._subject, Path(self._stem + self._language.suffix)

        def work() -> tuple[Subject, Script]:
            from core.export.scripts.subject import subject_of  # brings scipy

            subject = known or subject_of(engine, document, entry)
            return subject, script_for(subject, path)

        self._show("", "Writing the script…", "muted")
        self._state.jobs.submit(
            _CHANNEL,
            "Writing the script",
            work,
            self._adopt,
            failed=lambda error: self._show("", error.message, "error"),
            cancelled=self.reject,
        )

    def _adopt(self, result: tuple[Subject, Script]) -> None:
        self._subject, script = result
        data = self._language.data_path(Path(self._stem + self._language.suffix))
        reads = f"It reads “{data.name}”, which is written beside it when you save."
        self._show(
            script.text, " ".join(script.gaps) or reads, "warning" if script.gaps else "muted"
        )
        self.save.setEnabled(script.data is not None)

    def _show(self, text: str, note: str, role: str) -> None:
        self._script = text  # the editor would change non-breaking spaces
        self.text.setPlainText(text)
        self.note.setText(note)
        set_role(self.note, role)
        self.copy.setText("Copy")
        for button in (self.copy, self.save):
            button.setEnabled(bool(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._script)
        self.copy.setText("Copied")

    def _save(self) -> None:
        state, language, subject = self._state, self._language, self._subject
        source, suffix = state.document.recipe.source.path, language.suffix
        path = ask_for_path(
            self, source, self._stem, language.label, suffix, [suffix], language.data_path
        )
        if path and subject:
            state.jobs.write_file(
                path,
                "Saving",
                lambda: save_script(subject, path),
                lambda _: state.announce(f"Saved {path.name} and {language.data_path(path).name}"),
            )
            self.accept()


def show_scripts(state: State, parent: QWidget) -> None:
    if state.current:
        ScriptsDialog(state, state.current, parent).open()
    else:
        state.jobs.failed.emit(UserError("Add an analysis to reproduce.", severity="info"))
