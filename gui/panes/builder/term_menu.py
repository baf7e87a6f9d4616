"""What can be done to one predictor."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from core.data.dataset import Column, Kind
from core.formula.forms import Form, Scale, Shape, power
from core.formula.syntax import Expr, Name, Number, column_names, spoken
from core.models import editing
from core.models.design.blueprint import categories
from core.models.group_editing import add_groups
from core.models.suiting import obstacle
from gui.jobs import Lane
from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import add_item
from gui.panes.builder.picker import Picker

_MOST_LEVELS_IN_MENU = 12
_MOST_LEVELS_IN_LIST = 20_000
_FIRST_LEVEL = "First level in use"

_SCALES: dict[Scale, tuple[str, str]] = {
    "log": ("Log", "For values above zero, where percentages matter more than differences"),
    "sqrt": ("Square root", "Draws in large values, more gently than the log; allows zero"),
}
_SHAPES: dict[Shape, tuple[str, str]] = {
    "center": ("Centre", "Subtracts the mean, so that zero stands for a typical value"),
    "scale": ("Standardise", "Centres, and counts in standard deviations"),
}
_CURVES: dict[Shape, tuple[str, str, str, range]] = {
    "ns": ("Natural spline", "A curve, straight at its ends", "{} df", range(2, 9)),
    "bs": ("B-spline", "A curve, free at its ends", "{} df", range(3, 11)),
    "poly": ("Polynomial", "One curve over the whole range", "Degree {}", range(2, 7)),
}


class VariableMenu:
    """Fills a menu with the changes that suit the variable. A ticked item undoes itself."""

    def __init__(self, editor: Editor, owner: QWidget, variable: Expr, corner: QPoint) -> None:
        self._editor, self._owner, self._corner = editor, owner, corner
        self._variable = variable
        self._form = Form.of(variable)
        self._name = spoken(self._form.base)

    def fill(self, menu: QMenu) -> None:
        data, form = self._editor.data, self._form
        if not all(name in data for name in column_names(form.base)):
            return
        column = data[form.base.name] if isinstance(form.base, Name) else None
        if column is None or not column.has_levels:
            self._add_transformations(menu, dates=column is not None and column.kind is Kind.DATE)
        elif form != Form(form.base):  # the column held numbers when it was transformed
            add_item(menu, "Undo the transformation", self._restore)
        if column and (column.has_levels or (form.shape == "factor" and not form.scale)):
            self._add_references(menu, column)
        if column:
            tip = "For many groups, such as schools: a random intercept in place of this term"
            why_not = obstacle(add_groups(self._editor.spec, column.name))
            chosen = partial(self._editor.add_groups, [column.name])
            add_item(menu, "As groups", chosen, None, tip, why_not)

    def _add_transformations(self, menu: QMenu, *, dates: bool) -> None:
        form = self._form
        if form.scale or not (dates or form.shape == "factor"):
            for scale, (title, tip) in _SCALES.items():
                add_item(menu, title, partial(self._rescale, scale), form.scale == scale, tip)
            menu.addSeparator()
        for shape, (title, tip) in _SHAPES.items():
            add_item(menu, title, partial(self._reshape, shape, title), form.shape == shape, tip)
        menu.addSeparator()
        self._add_smooth(menu)
        if form.is_one_column:
            tip = "Adds its square beside it, which allows one bend"
            add_item(menu, "Square", self._square, self._is_squared(), tip)
        for shape, (title, tip, wording, sizes) in _CURVES.items():
            submenu = menu.addMenu(title)
            submenu.menuAction().setToolTip(f"{tip}. Higher numbers allow more bends.")
            submenu.menuAction().setCheckable(True)
            submenu.menuAction().setChecked(form.shape == shape)
            for size in sizes:
                chosen = partial(self._reshape, shape, title, size)
                add_item(submenu, wording.format(size), chosen, self._has(shape, size))
        if form != form.straight:
            add_item(menu, "Straight line", partial(self._reshape, None, "Straight line"))
        menu.addSeparator()
        tip = "Gives each distinct value an effect of its own"
        chosen = partial(self._reshape, "factor", "As categories")
        add_item(menu, "As categories", chosen, form.shape == "factor", tip)

    def _add_smooth(self, menu: QMenu) -> None:
        spec, is_smooth = self._editor.spec, self._form.shape == "s"
        why_not = obstacle(editing.smooth(spec, self._variable))
        tip = "Bends as much as the data support, and no more"
        chosen = partial(self._reshape, "s", "Smooth curve")
        add_item(menu, "Smooth curve", chosen, is_smooth, tip, "" if is_smooth else why_not)

    def _add_references(self, menu: QMenu, column: Column) -> None:
        if not column.has_levels or len(column.levels) > _MOST_LEVELS_IN_MENU:
            add_item(menu, "Reference level…", partial(self._pick_reference, column))
            return
        current = dict(self._editor.spec.references).get(column.name)
        submenu = menu.addMenu("Reference level")
        add_item(submenu, _FIRST_LEVEL, partial(self._refer, None), current is None)
        submenu.addSeparator()
        for level in column.level_names:
            add_item(submenu, level, partial(self._refer, level), level == current)

    def _pick_reference(self, column: Column) -> None:
        data = self._editor.data

        def find_levels() -> Column:
            return categories(self._form.base, data)

        if column.has_levels:
            self._offer_levels(column)
        else:
            jobs = self._editor.state.jobs
            jobs.submit(
                "levels", "Finding levels", find_levels, self._offer_levels, lane=Lane.VIEWS
            )

    def _offer_levels(self, column: Column) -> None:
        if len(column.levels) > _MOST_LEVELS_IN_LIST:
            self._editor.declined.emit(
                f"“{self._name}” has {len(column.levels):,} levels, and at most "
                f"{_MOST_LEVELS_IN_LIST:,} can be listed. Merge some of them first."
            )
            return
        current = dict(self._editor.spec.references).get(self._name)
        levels = dict.fromkeys(column.level_names)
        picker = Picker(self._owner, levels, self._refer, current=current, nothing=_FIRST_LEVEL)
        picker.open_at(self._corner)

    def _has(self, shape: Shape | None, size: int | None) -> bool:
        sizes = () if size is None else (Number(size),)
        return (self._form.shape, self._form.sizes) == (shape, sizes)

    def _is_squared(self) -> bool:
        return (power(self._variable, 2),) in self._editor.spec.main.terms

    def _rescale(self, scale: Scale) -> None:
        undoing = self._form.scale == scale
        spec = editing.rescale(self._editor.spec, self._variable, None if undoing else scale)
        verb = "Drop" if undoing else "Take"
        self._editor.apply(f"{verb} the {_SCALES[scale][0].lower()} of {self._name}", spec)

    def _reshape(self, shape: Shape | None, title: str, size: int | None = None) -> None:
        label = f"{title} {self._name}" if shape in _SHAPES else f"{title} for {self._name}"
        if self._has(shape, size):
            label, shape, size = f"Restore {self._name}", None, None
        self._editor.apply(label, editing.reshape(self._editor.spec, self._variable, shape, size))

    def _restore(self) -> None:
        spec = editing.replace_variable(self._editor.spec, self._variable, self._form.base)
        self._editor.apply(f"Restore {self._name}", spec)

    def _square(self) -> None:
        spec, square = self._editor.spec, power(self._variable, 2)
        if self._is_squared():
            self._editor.apply(f"Remove {spoken(square)}", editing.remove_terms(spec, (square,)))
        else:
            self._editor.apply(f"Add {spoken(square)}", editing.add_square(spec, self._variable))

    def _refer(self, level: str | None) -> None:
        spec = editing.set_reference(self._editor.spec, self._name, level)
        self._editor.apply(f"Set the reference level of {self._name}", spec)
