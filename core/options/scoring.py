"""A frozen model, and the file that it is to score."""

from msgspec import Struct

from core.options.predict import NewRows


class Scoring(Struct, frozen=True, omit_defaults=True, tag="scoring"):
    """Its names are those of the scored file, so they do not follow the project's renames."""

    version: str = ""  # the frozen model's name; by default the latest
    file: NewRows | None = None
    decisions: str | None = None  # the column of the decisions that were taken
    acted: str | None = None  # its value for a case that was acted on
    stand_in: bool = False  # a new level is scored as the commonest of training
    highest_first: bool = False
