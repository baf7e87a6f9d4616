"""The report's controls."""

from collections.abc import Iterator
from typing import cast

from msgspec.structs import replace

from core.analyses.correlation import wording
from core.analyses.correlation.pair import Pair, grouping_columns
from core.data.dataset import Dataset, Kind
from core.formula.syntax import Name
from core.models import editing
from core.models.spec import ModelSpec
from core.options.correlation import Correlation, Method
from core.options.model import Model
from core.report.blocks import Block, Notice
from core.report.controls import Button, Choice, Choices, Control, Controls, NewAnalysis, Toggle
from core.report.formatting import percent, quoted

_LEVELS = (0.9, 0.95, 0.99)


def too_few_columns(analysis: Correlation) -> Iterator[Block]:
    message, remedies = "Choose two or more columns to see how they move together.", []
    if analysis.controls:
        message += f" A control does not count: {quoted(analysis.controls)}."
        remedies.append(Button("Remove the controls", replace(analysis, controls=())))
    yield Notice("too_few_columns", message, "info", remedies)


def for_all_pairs(pair: Pair, data: Dataset) -> Controls:
    analysis = pair.analysis
    several = len(pair.sample.columns) > 2
    candidates = [
        column.name
        for column in data.columns
        if column.name in analysis.controls
        or (column.kind is not Kind.TEXT and (several or column.name not in analysis.pair))
    ]
    controls: list[Control] = [
        Choice(
            "Method",
            {str(method): name for method, name in wording.METHODS.items()},
            analysis.method,
            lambda method: replace(analysis, method=cast("Method", method)),
            "Pearson measures how near the points lie to a straight line. Spearman and Kendall "
            "use only the order of the values, so outliers and steady curves do not upset them.",
        ),
        Choices(
            "Control for",
            {name: name for name in candidates},
            analysis.controls,
            lambda names: replace(analysis, controls=names),
            "Gives partial correlations: what remains once these columns are allowed for.",
        ),
        Choice(
            "Confidence",
            {f"{level}": percent(level) for level in sorted({*_LEVELS, analysis.level})},
            f"{analysis.level}",
            lambda level: replace(analysis, level=float(level)),
            "How often intervals that are found in this way enclose the true correlation.",
        ),
    ]
    if several or analysis.holm:
        controls.append(
            Toggle(
                "Adjust p for many pairs",
                analysis.holm,
                lambda holm: replace(analysis, holm=holm),
                "Among many pairs, some reach p < 0.05 by chance. Holm’s method raises each p to "
                "allow for their number.",
            )
        )
    if several and any(column.missing_count for column in pair.sample.columns):
        controls.append(
            Toggle(
                "Complete rows only",
                analysis.complete_rows,
                lambda complete: replace(analysis, complete_rows=complete),
                "Uses the same rows for all pairs. Otherwise each pair uses every row that it can.",
            )
        )
    return Controls(controls, "correlation")


def for_the_pair(pair: Pair, data: Dataset) -> Controls:
    analysis, controls = pair.analysis, list[Control]()
    if groups := grouping_columns(data):
        controls.append(
            Choice(
                "Colour by",
                {"": "Nothing", **{name: name for name in groups}},
                pair.group.name if pair.group else "",
                lambda name: replace(analysis, group=name or None),
                "Also gives the correlation within each group.",
            )
        )
    controls.append(Button("Swap x and y", pair.showing(*pair.at[::-1])))
    if model := regression(pair):
        x, y = analysis.pair
        controls.append(Button(f"Regress {y} on {x}", model))
    return Controls(controls, "pair")


def regression(pair: Pair, degree: int = 1) -> NewAnalysis | None:
    """The model of y on x and the controls, if y can be an outcome."""
    if not (pair.exists and pair.sample.is_quantity(pair.at[1])):
        return None
    (x, y), levels = pair.analysis.pair, pair.sample.levels[pair.at[1]]
    spec = ModelSpec(Name(y), family="binomial", event=levels[1]) if levels else ModelSpec(Name(y))
    spec = editing.add_predictors(spec, x, *(column.name for column in pair.sample.controls))
    if degree > 1:
        spec = editing.reshape(spec, Name(x), "poly", degree)
    return NewAnalysis(Model(spec, pair.analysis.level))
