"""The same regression on changes, for errors that wander."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from core.data.steps import Compute, Lag, Step
from core.formula.syntax import Expr, Name, spoken
from core.models.autoregressive.fit import SerialFit
from core.models.design.blueprint import Quantity
from core.models.spec import Part
from core.project.preparing import unused_name
from core.report.controls import WithSteps


def differenced(fit: SerialFit, taken: Collection[str]) -> WithSteps | None:
    """None unless each term is one number. A trend in time becomes the intercept."""
    spec, terms = fit.asked, fit.design.blueprint.terms
    plain = all(len(t) == 1 and isinstance(t[0], Quantity) and not t[0].basis for t in terms)
    if not plain or spec.outcome is None or not fit.timeline.pace.even:
        return None
    steps: list[Step] = []

    def unused(wanted: str) -> str:
        return unused_name(wanted, [*taken, *(step.new_name or "" for step in steps)])

    def change(expr: Expr) -> Name:
        name = spoken(expr)
        if not isinstance(expr, Name):
            name = unused("_".join(re.findall(r"\w+", name)))
            steps.append(Compute(expr, name))
        lag = Lag(name, unused(f"{name}_change"), "difference", 1, spec.time, spec.series)
        steps.append(lag)
        return Name(lag.name)

    outcome, trend = change(spec.outcome), (Name(spec.time or ""),)
    main = Part(
        tuple((change(term[0]),) for term in spec.main.terms if term != trend),
        offsets=tuple(map(change, spec.main.offsets)),
    )
    return WithSteps(tuple(steps), replace(spec, outcome=outcome, main=main))
