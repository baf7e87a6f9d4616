"""The table of predictions, and the notices that go with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Mask
from core.data.dataset import Dataset, Kind
from core.data.values import value_names
from core.explain.after_selection import marked_table
from core.explain.columns import column_field
from core.explain.estimates import (
    limits_named,
    predictions_title,
    with_inference,
)
from core.explain.filling import filled_in_new_rows
from core.explain.method import errors_used
from core.explain.predictions import group_fields, kind_notes, level_fields, limited, zero_fields
from core.models.fit import Fit
from core.models.predicting.columns import conformed, helpful_columns, retyped
from core.models.predicting.prediction import Prediction, predict
from core.models.predicting.predictors import predictors
from core.models.predicting.scales import Scale, response_scale
from core.models.predicting.transformed import natural_scale, original_scale, smearing_factor
from core.models.predicting.unusual import unusual_combinations
from core.report.blocks import Block, Field, Format, Notice, Table
from core.report.formatting import number, percent, row_list


def predictions(fit: Fit, data: Dataset, level: float) -> Iterator[Block]:
    forecast = Forecast(fit, data, level)
    yield from forecast.notices()
    first = data.columns[:1]
    yield forecast.table([column.name for column in first if column.kind is Kind.TEXT])


@dataclass(frozen=True, eq=False)
class Forecast:
    fit: Fit
    given: Dataset
    level: float
    noun: str = "row"

    @cached_property
    def data(self) -> Dataset:
        return conformed(self.fit, self.given)

    @cached_property
    def found(self) -> Prediction:
        return predict(self.fit, self.data)

    @cached_property
    def faults(self) -> dict[str, Mask]:
        return self.found.all_faults

    @cached_property
    def unusual(self) -> Mask:
        rows = unusual_combinations(self.fit, self.data)
        for explained in (*self.found.outside.values(), *self.faults.values()):
            rows &= ~explained
        return rows

    def notices(self) -> Iterator[Notice]:
        fills = self.fit.design.blueprint.fills
        yield from filled_in_new_rows(fills, retyped(self.fit, self.given) if fills else self.given)
        beyond = [
            f"In {self._named(rows)}, “{name}” lies outside the range that was fitted "
            f"({' to '.join(self._range_texts(name))})."
            for name, rows in self.found.outside.items()
        ]
        if self.unusual.any():
            beyond.append(
                f"In {self._named(self.unusual)}, each value is within its range, but together "
                "they are unlike any row that was fitted."
            )
        if beyond:
            yield Notice("extrapolation", " ".join([*beyond, "The model may not hold there."]))
        if reasons := [f"{self._named(rows)}: {why}." for why, rows in self.faults.items()]:
            yield Notice("not_predicted", " ".join(f"No prediction for {r}" for r in reasons))

    def table(self, leading: Sequence[str] = ()) -> Table:
        """`leading` names the columns that tell the rows apart, which go before the answers."""
        fit, data, scale = self.fit, self.data, natural_scale(self.fit)
        transformed = original_scale(fit) is not None
        fields = [
            Field(
                "row",
                self.noun.capitalize(),
                np.arange(1, data.row_count + 1),
                Format.COUNT,
                help="Its place in the list.",
            ),
            *(column_field(data[name]) for name in leading),
        ]
        if scale.levels:
            answers, limits = level_fields(self.found, self.level)
        else:
            answers, limits = self._fields(scale, "original_" * transformed, ""), []
        if factor := smearing_factor(fit):
            means = factor * np.asarray(answers[0].cells)
            answers.append(Field("original_mean", "Mean", means, absent=answers[0].absent))
        fields += [*answers, *zero_fields(self.found, self.level), *group_fields(self.found)]
        if (remarks := self._remarks()) is not None:
            fields.append(Field("note", "Note", remarks, Format.TEXT))
        inputs = (name for name in helpful_columns(fit) if name in data and name not in leading)
        fields += [column_field(data[name]) for name in inputs]
        if transformed:
            own = response_scale(fit)
            middle, *ends = self._fields(own, "", f"{own.subject}: ")
            fields += [replace(middle, heading=own.subject), *ends]
        fields += limits
        table = Table(
            "predictions", predictions_title(scale), fields, [" ".join(self._notes()).strip()]
        )
        return marked_table(table) if fit.asked.follows_selection else table

    def _fields(self, scale: Scale, prefix: str, lead: str) -> list[Field]:
        found, share = self.found, percent(self.level)
        middle, *ends = limited(found, scale, found.on(scale)[0], self.level, prefix + "{}", lead)
        fields, absent = [middle, *with_inference(self.fit, *ends)], middle.absent
        if self.found.new_row:
            _, low, high = scale.with_limits(self.found.new_row, self.level)
            about = f"The {share} prediction interval: where a single new case is likely to lie."
            if (np.isnan(self.found.new_row.errors) & found.predicted).any():
                absent = f"One case’s interval needs its weight “{self.fit.spec.weights}”, above 0."
            fields += [
                Field(
                    f"{prefix}pred_{end}", f"{lead}One case {end}", cells, help=about, absent=absent
                )
                for end, cells in (("low", low), ("high", high))
            ]
        return fields

    def _notes(self) -> Iterator[str]:
        fit, share, original = self.fit, percent(self.level), original_scale(self.fit)
        centre = "median" if original and original.median else "mean"
        yield from kind_notes(self.found)
        if not (fit.no_inference or fit.design.outcome.levels):
            yield f"The {limits_named(fit, self.level)} are for the {centre} of all such cases."
        if self.found.new_row:
            weights = fit.spec.weights
            spread = f"a variance that is constant but for the weight “{weights}”"
            robust = (
                "" if fit.spec.errors.method == "classical" else ", whatever the standard errors"
            )
            yield (
                f"Those for one case ({share} prediction interval) assume normal errors with "
                f"{spread if weights else 'constant spread'}{robust}."
            )
        if original and original.median:
            yield f"Undoing {fit.design.outcome_name} gives the median, not the mean."
        if factor := smearing_factor(fit):
            yield f"The mean is the median times {number(factor)} (Duan’s smearing estimate)."
        yield errors_used(fit)

    def _remarks(self) -> NDArray[Any] | None:
        """For each row, why it has no prediction or a doubtful one."""
        outside, remarks = self.found.outside, np.full(self.data.row_count, "", dtype=object)
        if not (outside or self.faults or self.unusual.any()):
            return None
        for name, rows in outside.items():
            remarks[rows] = f"Outside the range of {name}"
        several = np.sum(list(outside.values()), axis=0) > 1
        remarks[several] = "Outside several ranges"
        remarks[self.unusual] = "Unusual combination"
        for reason, rows in self.faults.items():
            remarks[rows] = reason
        return remarks

    def _range_texts(self, name: str) -> list[str]:
        predictor = predictors(self.fit)[name]
        return value_names(predictor.at(predictor.range))

    def _named(self, rows: Mask) -> str:
        positions = row_list(np.flatnonzero(rows))
        return f"new {positions}" if self.noun == "row" else positions.replace("row", self.noun)
