"""How an additive model says what it is."""

from core.explain.method import errors_used, method, outcome_roles
from core.models.additive.fit import AdditiveFit


@method.register
def _method(fit: AdditiveFit) -> str:
    how = "Additive model"
    if not fit.family.least_squares:
        how += f" ({fit.family.name} family, {fit.link.name} link)"
    how += f", weighted by “{fit.spec.weights}”" * bool(fit.spec.weights)
    sentences = (
        f"{how}, with penalised cubic regression splines whose smoothness was chosen by REML.",
        outcome_roles(fit),
        errors_used(fit),
    )
    return " ".join(filter(None, sentences))
