"""What the tabs that all kinds of model share say differently of one kind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    r_squared: str = ""  # what its R² is called, if not as its family's
    everywhere: str = "every row"  # where an intercept alone holds
    main_part: str = ""  # leads the coefficients of its main equation
    where_separated: str = ""  # completes "less the rows that separation affects"
    on_effects: str = ""
    on_predictions: str = ""
    on_validation: str = ""


MIXED = Words(
    r_squared="Marginal R²",
    everywhere="an average group",
    on_effects="This is for an average group, whose random effects are zero.",
    on_validation="A group’s own effects are used only if its fold trained on some of its rows.",
)
AUTOREGRESSIVE = Words(
    on_predictions="No error is carried over from the last rows that were fitted: each prediction "
    "is the trend alone, and the interval for one case allows for the errors’ whole spread. "
    "Just "
    "after the last row, the outcome tends to stay on that row’s side of the trend."
)
ZEROS = Words(
    r_squared="McFadden's R²",
    main_part="In the count part",
    where_separated=" in the part where it arises",
)
