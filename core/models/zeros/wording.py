"""How a model with a part for zeros says what it is."""

from core.explain.filling import filling_caveat
from core.explain.method import errors_used, method, outcome_roles, weighted_by
from core.models.inference.covariance import covariance
from core.models.zeros.fit import ZerosFit
from core.models.zeros.inference import ReportedPart
from core.report.formatting import paragraph


@method.register
def _method_of_part(part: ReportedPart) -> str:
    return part.meaning


@method.register
def _method(fit: ZerosFit) -> str:
    weights = weighted_by(fit)
    classical = (
        "Standard errors are from the observed information of both parts"
        f"{' and theta' * fit.family.extra_parameters}. {filling_caveat(fit.design)}"
    )
    return paragraph(
        f"{fit.kind.title} {fit.family.in_words} model by maximum likelihood{weights}, with the "
        f"log link for the count and the logit link for the odds of {fit.kind.event}.",
        outcome_roles(fit),
        errors_used(fit) if covariance(fit).robust else classical.strip(),
    )
