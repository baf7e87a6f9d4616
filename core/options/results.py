"""The choices on a model's Results tab."""

from msgspec import Struct

from core.models.spec import Term


class Hypothesis(Struct, frozen=True, omit_defaults=True):
    """That one coefficient has a certain value."""

    term: Term = ()  # empty for the intercept
    labels: tuple[str, ...] = ()  # for each variable of the term, the level or the basis function
    value: float = 0.0  # on the scale of the link


class ResultOptions(Struct, frozen=True, omit_defaults=True):
    hypothesis: Hypothesis | None = None
    plot_standardised: bool = False
