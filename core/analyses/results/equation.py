"""The fitted equation, written out."""

import numpy as np

from core.formula.syntax import spoken
from core.models.fit import Fit
from core.report.blocks import Text
from core.report.formatting import MINUS, capitalised, number
from core.stats.links import IDENTITY

_MOST_SHOWN = 12


def equation(fit: Fit) -> Text:
    estimates = fit.estimates
    estimated = np.flatnonzero(~fit.aliased)
    right = ""
    for column in estimated[:_MOST_SHOWN].tolist():
        value, parameter = float(estimates[column]), fit.parameters[column]
        size = "(no finite value)" if fit.unbounded[column] else number(abs(value))
        right += f" {MINUS if value < 0 else '+'} {size}"
        if parameter.term is not None:
            right += f" × [{parameter.label}]" if any(parameter.labels) else f" × {parameter.label}"
    if len(estimated) > _MOST_SHOWN:
        right += f" + {len(estimated) - _MOST_SHOWN:,} more"
    right += "".join(f" + {spoken(offset)}" for offset in fit.spec.main.offsets)
    if fit.spec.exposure:
        right += f" + log({fit.spec.exposure})"
    right = right[3:] if right.startswith(" + ") else MINUS + right[3:]
    return Text(f"{_left_side(fit)} = {right}", "equation")


def _left_side(fit: Fit) -> str:
    name, event = fit.design.outcome_name, fit.design.outcome.event
    mean = f"predicted {name}" if event is None else f"probability that {name} is {event}"
    if fit.spec.trials:
        mean = f"predicted {name} / {fit.spec.trials}"
    return capitalised(mean) if fit.link is IDENTITY else f"{fit.link.name}({mean})"
