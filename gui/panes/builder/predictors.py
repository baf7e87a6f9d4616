"""The model's terms as chips, and the gestures that change them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from core.errors import UserError
from core.formula.forms import Form, power_base
from core.formula.syntax import Call, Expr, column_names, spoken
from core.formula.terms import term_label
from core.models import editing
from core.models.spec import Term
from core.report.formatting import listed
from gui.icons import icon
from gui.panes.builder.chips import Chip, ChipList
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.editor import Editor, ZeroEditor
from gui.panes.builder.fields import (
    add_item,
    add_submenu,
    gone,
    heading,
    link,
    new_menu,
    note,
    show_note,
)
from gui.panes.builder.picker import Picker, column_icons
from gui.panes.builder.term_menu import VariableMenu
from gui.theme import TIGHT
from gui.widgets import layouts
from gui.widgets.plain import plain_caption, shortened

_OUTCOME_FIRST = "Choose the outcome first, then the variables that may explain it."

_ZERO_HINTS = {
    "inflated": "Drop what makes an extra zero likelier.",
    "hurdle": "Drop what makes any count likelier.",
}


class Predictors(QWidget):
    def __init__(self, editor: Editor, title: str = "Predictors", lines: int = 2) -> None:
        super().__init__()
        self._editor = editor
        self.add_button = link("Add", "Choose predictors from a list", self._pick)
        self.add_button.setIcon(icon("plus", "accent"))
        self.add_button.setAccessibleName(f"Add to {title}")
        tip = "Lets the effect of each selected term depend on the others (*)"
        self.interact_button = link("Interaction", tip, self._interact)
        self.chips = ChipList(title, menus=True, lines=lines)
        self.message = note()

        layout = layouts.column(self, spacing=TIGHT)
        layout.addLayout(heading(title, self.interact_button, self.add_button))
        layout.addWidget(self.chips, 1)
        layout.addWidget(self.message)

        self.chips.menu_requested.connect(self._open_menu)
        self.chips.removal_requested.connect(self._remove)
        self.chips.addition_requested.connect(self._pick)
        self.chips.itemSelectionChanged.connect(self._follow_selection)
        editor.declined.connect(partial(show_note, self.message))
        ColumnDrop(self.chips.viewport(), self.chips, editor.add_predictors)
        shortcut = QShortcut("*", self.chips, self._interact)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)

    def refresh(self) -> None:
        spec = self._editor.spec
        references = dict(spec.references)
        self.chips.show_chips([self._chip(term, references) for term in spec.main.terms])
        self.chips.show_hint(_OUTCOME_FIRST if spec.outcome is None else "")
        self.interact_button.setVisible(len(spec.main.terms) > 1)
        self._follow_selection()

    def _chip(self, term: Term, references: Mapping[str, str]) -> Chip:
        names = column_names(*term)
        details = []
        if len(term) == 1 and names[0] in references:
            details.append(f"ref. {references[names[0]]}")
        elif len(term) == 1 and isinstance(term[0], Call) and term[0].function == "factor":
            details.append("categories")
        elif len(term) == 1 and Form.of(term[0]).shape == "s":
            details.append("smooth")
        if (penalty := self._editor.spec.penalty) and penalty.spares(term):
            details.append("unpenalised")
        absent = [name for name in names if name not in self._editor.data]
        if absent:
            return Chip(term_label(term), "not in the data", gone(absent[0]))
        return Chip(term_label(term), ", ".join(details))

    def _terms(self, rows: list[int]) -> list[Term]:
        return [self._editor.spec.main.terms[row] for row in rows]

    def _follow_selection(self) -> None:
        ready = len(self.chips.selected_rows()) > 1
        self.interact_button.setProperty("ready", ready)
        self.interact_button.style().polish(self.interact_button)
        show_note(self.message, "")

    def _pick(self) -> None:
        editor = self._editor
        columns = (c for c in editor.data.columns if c.name not in editor.outcome_columns)
        ticked = set(editor.spec.main.predictors)
        Picker(self, column_icons(columns), self._toggle, ticked=ticked).open_below(self.add_button)

    def _toggle(self, name: str) -> None:
        editor = self._editor
        if name in editor.spec.main.predictors:
            editor.apply(f"Remove {name}", editing.remove_predictors(editor.spec, name))
        else:
            editor.add_predictors([name])

    def _remove(self, rows: list[int]) -> None:
        terms = self._terms(rows)
        label = f"Remove {listed(map(term_label, terms), 3)}"
        self._editor.apply(label, editing.remove_terms(self._editor.spec, *terms))

    def _penalise(self, rows: list[int], penalised: bool) -> None:
        terms = self._terms(rows)
        names = listed(map(term_label, terms), 3)
        label = f"Penalise {names}" if penalised else f"Leave {names} unpenalised"
        self._editor.apply(label, editing.set_penalised(self._editor.spec, penalised, *terms))

    def _interact(self) -> None:
        terms = self._terms([0, 1] if self.chips.count() == 2 else self.chips.selected_rows())
        if len(terms) < 2:
            show_note(
                self.message, "Click two or more predictors to select them, then Interaction."
            )
        else:
            self._multiply(*terms)

    def _offer_partners(self, menu: QMenu, term: Term) -> None:
        own = set(column_names(*term))
        others = [x for x in self._editor.spec.main.terms if own.isdisjoint(column_names(*x))]
        if others:
            partners = add_submenu(menu, "Interact with", "Lets its effect depend on another term")
            for other in others:
                add_item(partners, term_label(other), partial(self._multiply, term, other))

    def _multiply(self, *terms: Term) -> None:
        try:
            spec = editing.interact(self._editor.spec, *terms)
        except UserError as error:
            show_note(self.message, error.message)
            return
        label = term_label(tuple(dict.fromkeys(variable for term in terms for variable in term)))
        if spec == self._editor.spec:
            show_note(self.message, f"{label} is in the model already.")
        else:
            self._editor.apply(f"Add {label}", spec)

    def _open_menu(self, row: int, corner: QPoint) -> None:
        menu, selected = new_menu(self), self.chips.selected_rows()
        rows = selected if row in selected else [row]
        variables = self._changeable(self._terms(rows)[0])
        if len(rows) > 1:
            add_item(menu, "Interaction", self._interact)
        elif len(variables) == 1:
            VariableMenu(self._editor, self, variables[0], corner).fill(menu)
        else:
            for variable in variables:
                submenu = menu.addMenu(plain_caption(shortened(spoken(variable))))
                VariableMenu(self._editor, self, variable, corner).fill(submenu)
                submenu.setEnabled(not submenu.isEmpty())
        menu.addSeparator()
        if len(rows) == 1:
            self._offer_partners(menu, self._terms(rows)[0])
        if penalty := self._editor.spec.penalty:
            spared = all(map(penalty.spares, self._terms(rows)))
            tip = "Keeps it in the model at its full size, whatever lambda is"
            add_item(menu, "Leave unpenalised", partial(self._penalise, rows, spared), spared, tip)
        add_item(menu, "Remove", partial(self._remove, rows))
        menu.popup(corner)

    def _changeable(self, term: Term) -> list[Expr]:
        """A square changes with the variable that it is the square of."""
        return list(dict.fromkeys(map(power_base, term)))


class ZeroPredictors(Predictors):
    """There only while the model has a part for zeros."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(ZeroEditor(editor.state, editor), "Zero part", lines=1)

    def refresh(self) -> None:
        zeros = self._editor.spec.zeros
        self.setVisible(zeros is not None)
        if zeros:
            super().refresh()
            self.chips.show_hint(_ZERO_HINTS[zeros.kind])
