"""The verdict on a linear model of an outcome that takes only a few values."""

from core.models.family_choice import switch_to
from core.models.fit import Fit
from core.models.outcome_traits import rating_levels
from core.report.blocks import Notice
from core.report.formatting import listed


def few_values(fit: Fit) -> Notice | None:
    if not fit.family.least_squares or not (levels := rating_levels(fit.asked, fit.design.data)):
        return None
    remedies = switch_to(fit.asked, "ordinal")
    if levels[0] == "0":
        remedies += switch_to(fit.asked, "poisson")
    return Notice(
        "few_values",
        f"“{fit.design.outcome_name}” takes only the values {listed(levels, len(levels))}. A "
        "linear model takes the steps between them to be equal, and can predict beyond them. An "
        "ordinal model suits a rating, and a multinomial model suits codes without an order.",
        "warning",
        [*remedies, *switch_to(fit.asked, "multinomial")],
        "The outcome has few values",
    )
