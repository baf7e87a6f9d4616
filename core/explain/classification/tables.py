"""The confusion table, and the measures of a forecast."""

import math
from collections.abc import Callable
from dataclasses import astuple, replace

from core.arrays import Mask
from core.explain.classification.decision import Decision
from core.explain.classification.risks import Risks
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.controls import SelectRows
from core.report.formatting import percent
from core.stats.classification.curves import auc, average_precision
from core.stats.classification.ranking import rows_of_cell
from core.stats.classification.scores import brier_score, calibration_line, log_loss

_ONE_OUTCOME = "Only one of the two outcomes occurs among these cases."


def confusion_table(decision: Decision, spread: Callable[[Mask], Mask]) -> Table:
    """`spread` turns a mask over the forecast's rows into one over the data's."""
    risks, counts = decision.risks, decision.counts

    def select(row: int, key: str) -> SelectRows | None:
        if key not in ("flagged", "not_flagged"):
            return None
        event, flagged = row == 0, key == "flagged"
        rows = rows_of_cell(risks.forecast, decision.threshold, event=event, flagged=flagged)
        return SelectRows(spread(rows))

    totals, hint = [risks.ranked.event_count, risks.ranked.other_count], "Click to select the rows."
    is_whole = all(count == round(count) for count in astuple(counts))
    format = Format.COUNT if is_whole else Format.NUMBER
    fields = [
        Field("observed", "Observed", [risks.event, risks.other], Format.TEXT),
        Field(
            "flagged",
            "Flagged",
            [counts.caught, counts.false_alarms],
            format,
            f"Predicted to have {risks.event}: at or above the threshold. {hint}",
        ),
        Field(
            "not_flagged",
            "Not flagged",
            [counts.missed, counts.cleared],
            format,
            f"Below the threshold. {hint}",
        ),
        Field("total", "Total", totals, format),
    ]
    notes = [risks.counting] if risks.counting else []
    return Table("confusion", risks.titled("Confusion table"), fields, notes, clicked=select)


def measures_table(decision: Decision, level: float) -> Table:
    """For people, what follows from the threshold. For programs, every main measure."""
    risks, counts = decision.risks, decision.counts

    def rate(key: str, heading: str, value: float, help: str, why: str = _ONE_OUTCOME) -> Field:
        return Field(key, heading, [_known(value, why)], Format.PERCENT, help)

    threshold = _known(decision.threshold, "No threshold flags some cases within this capacity.")
    fields = [
        Field("threshold", "Threshold", [threshold], help="Cases at or above it are flagged."),
        rate("share_flagged", "Flagged", counts.flagged / counts.count, "The share of all cases."),
        rate(
            "sensitivity",
            "Sensitivity",
            counts.sensitivity,
            f"Of the cases with {risks.event}, the share that are flagged.",
        ),
        rate(
            "specificity",
            "Specificity",
            counts.specificity,
            f"Of the cases with {risks.other}, the share that are not flagged.",
        ),
        rate(
            "precision",
            "Precision",
            counts.precision,
            f"Of the flagged cases, the share that have {risks.event}.",
            "No case is flagged, so there is no precision.",
        ),
        rate("accuracy", "Accuracy", counts.accuracy, "The share of cases classed rightly."),
        rate(
            "guessing_accuracy",
            "By always guessing",
            counts.guessing_accuracy,
            f"The accuracy of always guessing {risks.commoner}, which needs no model.",
        ),
        *(replace(field, shown=False) for field in _overall_fields(risks, level)),
    ]
    return Table("classification", risks.titled(f"Flagging {risks.event}"), fields, record=True)


def quality_table(risks: Risks, level: float, *notes: str) -> Table:
    """The measures that need no threshold."""
    intercept, slope = calibration_line(risks.forecast)
    no_line = "Calibration’s intercept and slope need predictions that vary and overlap."
    precision = average_precision(risks.ranked) if risks.ranked.has_both else math.nan
    fields = [
        *_overall_fields(risks, level),
        _score(
            "average_precision",
            "Average precision",
            _known(precision, _ONE_OUTCOME),
            "The area under the precision-recall curve. Chance gives the share of events.",
        ),
        _score(
            "calibration_intercept",
            "Calibration intercept",
            _known(intercept, no_line),
            "Ideally 0. Above 0, the probabilities are too low as a whole; below, too high.",
            Format.STATISTIC,
        ),
        _score(
            "calibration_slope",
            "Calibration slope",
            _known(slope, no_line),
            "Ideally 1. Below 1, the probabilities are too extreme; above, too timid.",
            Format.STATISTIC,
        ),
    ]
    return Table("forecast", risks.titled("Over all thresholds"), fields, notes, record=True)


def auc_limits(risks: Risks, level: float) -> tuple[Cell, Cell]:
    if risks.no_limits:
        return Absent(risks.no_limits), Absent(risks.no_limits)
    why = "AUC’s interval needs two cases of each outcome, and predictions that vary and overlap."
    low, high = auc(risks.ranked).limits(level)
    return _known(low, why), _known(high, why)


def _overall_fields(risks: Risks, level: float) -> list[Field]:
    low, high = auc_limits(risks, level)
    delong = "An end of the AUC’s confidence interval, by DeLong’s method."
    return [
        _score(
            "auc",
            "AUC",
            _known(auc(risks.ranked).estimate, _ONE_OUTCOME),
            f"How often a case with {risks.event} gets a higher probability than a case with "
            f"{risks.other}. Chance gives 0.5.",
        ),
        _score("auc_low", f"AUC {percent(level)} low", low, delong),
        _score("auc_high", f"AUC {percent(level)} high", high, delong),
        Field(
            "brier",
            "Brier score",
            [brier_score(risks.forecast)],
            help="The mean squared gap between probability and outcome. Lower is better.",
        ),
        Field(
            "log_loss",
            "Log loss",
            [_known(log_loss(risks.forecast), "An outcome that was given no chance happened.")],
            help="The mean of −log(the probability given to what happened). Lower is better.",
        ),
    ]


def _score(
    key: str, heading: str, cell: Cell, help: str, format: Format = Format.PROPORTION
) -> Field:
    return Field(key, heading, [cell], format, help)


def _known(value: float, why_not: str) -> Cell:
    return value if math.isfinite(value) else Absent(why_not)
