"""The groups of a mixed model as chips. The section is there only while the model has some."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from core.formula.forms import Form
from core.formula.syntax import column_names, spoken
from core.models import group_editing
from core.models.group_editing import Flag
from core.models.spec import Grouping, ModelSpec
from core.report.formatting import listed
from gui.icons import icon
from gui.panes.builder.chips import Chip, ChipList
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import add_item, add_submenu, gone, heading, link, new_menu
from gui.panes.builder.picker import Picker, column_icons
from gui.theme import TIGHT
from gui.widgets import layouts

_FLAGS: dict[Flag, tuple[str, str]] = {
    "intercept": ("Random intercept", "Each group has a level of its own"),
    "correlated": ("Correlated effects", "A group’s level and its slopes may go together"),
}


class Groups(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        tip = "Choose further columns that name groups, such as classes as well as schools"
        self.add_button = link("Add", tip, self._pick)
        self.add_button.setIcon(icon("plus", "accent"))
        self.add_button.setAccessibleName("Add groups")
        self.chips = ChipList("Groups", menus=True, lines=1)

        layout = layouts.column(self, spacing=TIGHT)
        layout.addLayout(heading("Groups (random effects)", self.add_button))
        layout.addWidget(self.chips)
        self.chips.menu_requested.connect(self._open_menu)
        self.chips.removal_requested.connect(self._remove_rows)
        self.chips.addition_requested.connect(self._pick)
        ColumnDrop(self.chips.viewport(), self.chips, editor.add_groups)

    @property
    def _groupings(self) -> tuple[Grouping, ...]:
        return self._editor.spec.main.groupings

    def refresh(self) -> None:
        self.setVisible(bool(self._groupings))
        self.chips.show_chips([self._chip(grouping) for grouping in self._groupings])

    def _chip(self, grouping: Grouping) -> Chip:
        for name in column_names(*grouping.by, *grouping.slopes):
            if name not in self._editor.data:
                return Chip(_label(grouping), "not in the data", gone(name))
        effects = [f"slope {spoken(slope)}" for slope in grouping.slopes] or ["intercept"]
        effects += ["no intercept"] * (not grouping.intercept)
        effects += ["uncorrelated"] * (not grouping.correlated)
        return Chip(_label(grouping), ", ".join(effects))

    def _pick(self) -> None:
        editor = self._editor
        columns = (c for c in editor.data.columns if c.name not in editor.outcome_columns)
        ticked = column_names(*(grouping.by[-1] for grouping in self._groupings))
        Picker(self, column_icons(columns), self._toggle, ticked=ticked).open_below(self.add_button)

    def _toggle(self, name: str) -> None:
        if own := [each for each in self._groupings if name in column_names(each.by[-1])]:
            self._remove(*own)
        else:
            self._editor.add_groups([name])

    def _remove_rows(self, rows: list[int]) -> None:
        self._remove(*(self._groupings[row] for row in rows))

    def _remove(self, *groupings: Grouping) -> None:
        label = f"Remove the groups of {listed(map(_label, groupings), 3)}"
        self._editor.apply(label, group_editing.remove_groups(self._editor.spec, *groupings))

    def _open_menu(self, row: int, corner: QPoint) -> None:
        menu, grouping = new_menu(self), self._groupings[row]
        self._add_slopes(menu, grouping)
        self._add_nesting(menu, grouping)
        menu.addSeparator()
        why_not = "" if grouping.slopes else "Add a random slope first."
        for flag, (title, tip) in _FLAGS.items():
            toggled = group_editing.toggle(self._editor.spec, grouping, flag)
            chosen = partial(self._change, grouping, toggled)
            add_item(menu, title, chosen, getattr(grouping, flag), tip, why_not)
        menu.addSeparator()
        add_item(menu, "Remove", partial(self._remove, grouping))
        menu.popup(corner)

    def _add_slopes(self, menu: QMenu, grouping: Grouping) -> None:
        spec = self._editor.spec
        fixed = (Form.of(term[0]).straight.variable for term in spec.main.terms if len(term) == 1)
        variables = dict.fromkeys([*fixed, *grouping.slopes])
        tip = "Lets a predictor’s effect differ from group to group"
        why_not = "" if variables else "Add a predictor first."
        submenu = add_submenu(menu, "Random slope", tip, why_not)
        for variable in variables:
            varies = variable in grouping.slopes
            changed = group_editing.set_slope(spec, grouping, variable, not varies)
            add_item(submenu, spoken(variable), partial(self._change, grouping, changed), varies)

    def _add_nesting(self, menu: QMenu, grouping: Grouping) -> None:
        others = {each.by: each for each in self._groupings if grouping.by[-1] not in each.by}
        tip = "For names that recur, as when every school has its own class A"
        why_not = "" if others or grouping.by[1:] else "Add the larger groups first."
        submenu = add_submenu(menu, "Nested within", tip, why_not)
        for by, outer in {(): None, **others}.items():
            nested = group_editing.nest(self._editor.spec, grouping, outer)
            title = _label(outer) if outer else "Nothing (crossed)"
            add_item(
                submenu, title, partial(self._change, grouping, nested), grouping.by[:-1] == by
            )

    def _change(self, grouping: Grouping, spec: ModelSpec) -> None:
        self._editor.apply(f"Change the random effects of {_label(grouping)}", spec)


def _label(grouping: Grouping) -> str:
    return " in ".join(map(spoken, reversed(grouping.by)))
