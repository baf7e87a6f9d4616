"""How a penalised model says what it is."""

from core.explain.method import method, plain_method
from core.models.penalised.fit import PenalisedFit
from core.report.formatting import number


@method.register
def _method(fit: PenalisedFit) -> str:
    penalty, settings = fit.shrinkage.penalty, f"lambda = {number(fit.shrinkage.strength)}"
    name = f"a {penalty.kind}"
    if penalty.kind == "elasticnet":
        name, settings = "an elastic-net", f"L1 ratio {number(penalty.l1_ratio)}, {settings}"
    return plain_method(fit, f", under {name} penalty ({settings})")
