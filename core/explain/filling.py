"""What a model says about the missing values that it filled in."""

from collections.abc import Iterator

from core.data.dataset import Column, Dataset, Kind
from core.data.values import value_names
from core.formula.evaluate import as_dates
from core.models.design.building import Design
from core.models.design.filling import Fill, indicator_names
from core.report.blocks import Block, Field, Format, Notice, Section, Table
from core.report.formatting import counted, listed

_WORRYING_SHARE = 0.1
_AS_IF_OBSERVED = (
    "Filled values count as if they had been observed: standard errors, p-values and intervals "
    "leave out the uncertainty about them."
)


def used_fills(design: Design) -> list[Fill]:
    return [fill for fill in design.blueprint.fills if fill.count]


def filling_caveat(design: Design) -> str:
    return _AS_IF_OBSERVED if used_fills(design) else ""


def filling_sentences(design: Design) -> str:
    """What was filled with what, and in how many rows."""
    if not (fills := used_fills(design)):
        return ""
    each = (
        f"“{fill.column}” with its {_rule(fill, design.data)} ({_value(fill, design.data)}) in "
        f"{counted(fill.count, 'row')}"
        for fill in fills
    )
    text = f"Missing values were filled in: {listed(each)}."
    if names := indicator_names(fills):
        marks = "An indicator marks" if len(names) == 1 else "Indicators mark"
        text += f" {marks} those rows in the model."
    return text


def filled_values(design: Design) -> Iterator[Notice]:
    if fills := used_fills(design):
        many = max(fill.count for fill in fills) > _WORRYING_SHARE * len(design.sample)
        caution = (
            " With this many filled, coefficients can be biased, and seem surer than they are."
        )
        message = filling_sentences(design) + caution * many
        yield Notice("values_filled", message, "warning" if many else "info")


def fill_section(design: Design) -> Iterator[Block]:
    if not (fills := design.blueprint.fills):
        return
    data = design.data
    fields = [
        Field("column", "Column", [fill.column for fill in fills], Format.TEXT),
        Field("rule", "Filled with", [_rule(f, data).capitalize() for f in fills], Format.TEXT),
        Field("text", "Value", [_value(fill, data) for fill in fills], Format.TEXT),
        Field("value", "Value", [fill.value for fill in fills], shown=False),
        Field(
            "count",
            "Rows filled",
            [fill.count for fill in fills],
            Format.COUNT,
            help="How many missing values were filled in.",
        ),
    ]
    if indicator_names(fills):
        fields.append(Field("indicator", "Indicator", [f.indicator for f in fills], Format.TEXT))
    note = "The values come from the rows in use, and also fill the gaps in new rows."
    table = Table("filled", "What fills each gap", fields, [note])
    yield Section("Values for missing predictors", [table])


def filled_in_new_rows(fills: tuple[Fill, ...], given: Dataset) -> Iterator[Notice]:
    """`given` has the model's kinds of column, and still has its gaps."""
    each = [
        f"“{fill.column}” with {_value(fill, given)} in {counted(count, 'row')}"
        for fill in fills
        if (count := given[fill.column].missing_count)
    ]
    if each:
        message = (
            f"Values that are missing or unreadable were filled in from the training rows: "
            f"{listed(each)}. Those predictions are less sure than they look."
        )
        yield Notice("values_filled", message, "info")


def _rule(fill: Fill, data: Dataset) -> str:
    if not fill.commonest:
        return "median"
    return "commonest level" if data[fill.column].has_levels else "commonest value"


def _value(fill: Fill, data: Dataset) -> str:
    if isinstance(fill.value, str):
        return fill.value
    column = Column.of_numbers(fill.column, [fill.value])
    return value_names(as_dates(column) if data[fill.column].kind is Kind.DATE else column)[0]
