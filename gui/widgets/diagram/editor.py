"""Turns what is done to a diagram, on the canvas or in the builder, into undoable edits."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QInputDialog, QWidget

from core.causal import editing
from core.causal.editing import Place, Role
from core.errors import UserError
from core.options.diagram import Arrow, Diagram
from core.project.document import Document
from core.report.formatting import listed
from gui.state import State


class DiagramEditor(QObject):
    refused = Signal(str)  # why a gesture changed nothing

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self.state, self._widget = state, parent
        self._nudged: tuple[int, Document] | None = None

    @property
    def has_diagram(self) -> bool:
        return self.state.current is not None and isinstance(self.state.current.analysis, Diagram)

    @property
    def diagram(self) -> Diagram:
        entry = self.state.current
        return entry.analysis if entry and isinstance(entry.analysis, Diagram) else Diagram()

    def describe(self, part: int | Arrow) -> str:
        names = self.diagram.names
        return names[part] if isinstance(part, int) else " → ".join(names[id] for id in part)

    def add_columns(self, names: Sequence[str], place: Place | None = None) -> None:
        self._apply(f"Add {listed(names, 3)}", lambda d: editing.add_columns(d, names, place))

    def add_arrow(self, cause: int, effect: int) -> None:
        label = f"Draw {self.describe((cause, effect))}"
        self._apply(label, lambda diagram: editing.add_arrow(diagram, cause, effect))

    def remove(self, *parts: int | Arrow) -> None:
        label = f"Remove {listed(map(self.describe, parts), 3)}"
        self._apply(label, lambda diagram: editing.remove(diagram, *parts))

    def mark(self, role: Role, id: int) -> None:
        self._apply(f"Make {self.describe(id)} the {role}", lambda d: editing.mark(d, role, id))

    def mark_column(self, role: Role, name: str | None) -> None:
        def marked(diagram: Diagram) -> Diagram:
            if name is None:
                return editing.mark(diagram, role, None)
            diagram = editing.add_columns(diagram, [name])
            return editing.mark(diagram, role, diagram.column_ids[name])

        self._apply(f"Unmark the {role}" if name is None else f"Make {name} the {role}", marked)

    def move(self, id: int, place: Place, *, nudge: bool = False) -> None:
        """A run of nudges is undone as one."""
        amend = nudge and self._nudged == (id, self.state.document)
        before = self.state.document
        self._apply(f"Move {self.describe(id)}", lambda d: editing.move(d, id, place), amend=amend)
        if nudge and self.state.document is not before:
            self._nudged = (id, self.state.document)

    def ask_to_add_unmeasured(self, place: Place | None = None) -> None:
        self._ask("Add", "", lambda diagram, name: editing.add_unmeasured(diagram, name, place))

    def ask_to_rename(self, id: int) -> None:
        """A column is renamed with the data, not here."""
        if id not in self.diagram.column_ids.values():
            self._ask("Rename", self.describe(id), lambda d, name: editing.relabel(d, id, name))

    def _ask(self, verb: str, name: str, change: Callable[[Diagram, str], Diagram]) -> None:
        def named(text: str) -> None:
            self._apply(f"{verb} {name or text}", lambda diagram: change(diagram, text))

        dialog = QInputDialog(self._widget)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Unmeasured Variable")
        dialog.setLabelText("Name a variable that matters, but is not in the data:")
        dialog.setOkButtonText(verb)
        dialog.setTextValue(name)
        dialog.textValueSelected.connect(named)
        dialog.open()

    def _apply(
        self, label: str, change: Callable[[Diagram], Diagram], *, amend: bool = False
    ) -> None:
        try:
            if self.has_diagram:
                self.state.perform(label, change(self.diagram), amend=amend)
        except UserError as error:
            self.refused.emit(error.message)
