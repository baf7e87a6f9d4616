"""How an additive model says what it is."""

from core.explain.method import errors_used, method, outcome_roles, weighted_by
from core.models.additive.fit import AdditiveFit
from core.report.formatting import paragraph


@method.register
def _method(fit: AdditiveFit) -> str:
    how = "Additive model"
    if not fit.family.least_squares:
        how += f" ({fit.family.title}, with the {fit.link.name} link)"
    splines = "with penalised cubic regression splines whose smoothness was chosen by REML"
    return paragraph(f"{how}{weighted_by(fit)}, {splines}.", outcome_roles(fit), errors_used(fit))
