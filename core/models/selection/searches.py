"""Ways through the subsets of terms. None ever leaves an interaction without its main effects."""

import math
from bisect import insort

from core.models.selection.candidates import Chosen
from core.models.selection.judges import Judge, Verdict
from core.progress import stage

BEST_SUBSETS = 10
_USUAL_STEPS = 8  # after which the progress bar is half full


def stepwise(judge: Judge, search: str, most: int | None) -> list[Chosen]:
    """The path. With `most`, no model has more coefficients, or predicts every row perfectly."""
    candidates, limit = judge.candidates, most or math.inf
    adds, drops = search != "backward", search != "forward"
    # From the top, a search also finds interactions whose main effects show nothing alone.
    from_all = not adds or (drops and not most and _is_sound(judge.verdict(candidates.all)))
    path = [candidates.all if from_all else frozenset()]
    while math.isfinite(judge.verdict(here := path[-1]).criterion):
        moves = candidates.droppable(here) * drops + candidates.addable(here) * adds
        with stage(len(path) / (len(path) + _USUAL_STEPS), 1.0):
            options = [here ^ {at} for at in moves and judge.promising(here, moves, limit)]
            verdicts = [judge.verdict(option, here) for option in options]
        allowed = [
            option
            for option, verdict in zip(options, verdicts, strict=True)
            if verdict.rank <= limit and not (most and verdict.separated)
        ]
        if (best := min([here, *allowed], key=lambda each: _merit(judge, each))) == here:
            break
        path.append(best)
    return path


def best_subsets(judge: Judge) -> list[Chosen]:
    """By branch and bound: no subset of a model has a higher likelihood than it has itself."""
    candidates = judge.candidates
    best: list[Chosen] = []

    def visit(here: Chosen, free: Chosen) -> None:
        """`here`, and whatever is left of it without some of the `free` terms."""
        criterion, rank, _ = judge.verdict(here)
        if criterion < math.inf:
            insort(best, here, key=lambda each: (*_merit(judge, each), sorted(each)))
            del best[BEST_SUBSETS:]
        saving = judge.price * min(len(candidates.columns(free)), rank - 1)
        worst = judge.verdict(best[-1]).criterion if len(best) == BEST_SUBSETS else math.inf
        if criterion == math.inf or criterion - saving <= worst:
            gone = {at: candidates.resting_on(at, here) for at in sorted(free)}
            # The terms that matter most head the largest branches, which the bound then cuts.
            order = sorted(
                (at for at in gone if gone[at] <= free),
                key=lambda at: judge.verdict(here - gone[at], here).criterion,
            )
            for place, at in enumerate(order):
                if gone[at] <= (later := frozenset(order[: place + 1])):
                    with stage(place / len(order), (place + 1) / len(order)):
                        visit(here - gone[at], later - gone[at])

    visit(candidates.all, candidates.all)
    return best


def _is_sound(verdict: Verdict) -> bool:
    return math.isfinite(verdict.criterion) and not verdict.separated


def _merit(judge: Judge, chosen: Chosen) -> tuple[float, int]:
    """Lower is better. Of two that differ only by rounding, the one with fewer terms wins."""
    return round(judge.verdict(chosen).criterion, 7), len(chosen)
