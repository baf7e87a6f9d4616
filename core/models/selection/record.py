"""What a search among terms found, as plain data."""

from typing import NamedTuple

from core.models.spec import Term


class Tried(NamedTuple):
    terms: tuple[Term, ...]
    rank: int
    criterion: float


class Search(NamedTuple):
    models: tuple[Tried, ...]  # the path with the chosen one last, or the best subsets in order
    chosen: Tried
    most_coefficients: int | None  # the cap, where the candidates outnumber the rows
    screened: bool  # only the most promising moves were fitted in full
    unfitted: int  # models that were passed over because they did not converge
