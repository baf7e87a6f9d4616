"""How often each term is selected across resamples."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from core.formula.terms import term_label, term_name
from core.models.fit import Fit
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.refits import resampled_groups, selection_shares
from core.options import Model
from core.options.penalty import PenaltyOptions
from core.report.blocks import Block, Field, Format, Table
from core.report.controls import Choice, Controls
from core.report.figures import Axis, Bars, Figure
from core.report.formatting import number

_OFFERED = (100, 500)
_MOST_BARS = 15


def blocks(model: Model, fit: Fit, figures: bool) -> Iterator[Block]:
    found, resamples = shrinkage_of(fit), model.penalty.resamples
    if not found.penalty.lasso_share:
        return  # ridge keeps every term
    choice = Choice(
        "How often is each term selected?",
        {"0": "Not counted", **{f"{count}": f"In {count} resamples" for count in _OFFERED}},
        f"{resamples}",
        lambda count: replace(model, penalty=PenaltyOptions(int(count))),
        "Refits the model to resampled rows, to show which selections could be luck.",
    )
    yield Controls([choice], "selection")
    if not resamples:
        return
    shares, terms = selection_shares(fit, resamples), fit.spec.main.terms
    order = [i for i in np.argsort(-shares, kind="stable") if not found.penalty.spares(terms[i])]
    labels, shares = [term_label(terms[i]) for i in order], shares[order]
    if figures:
        top = shares[:_MOST_BARS]
        yield Figure(
            "selection",
            "How often each term is selected" + f" (top {_MOST_BARS})" * (len(top) < len(shares)),
            Axis("Resamples (%)", limits=(0.0, 100.0)),
            Axis(categories=labels[:_MOST_BARS]),
            [Bars(np.arange(len(top), dtype=np.float64), 100 * top, along="y")],
            help="A term that comes and goes is weak, or has a correlated one to stand in for it.",
            size="full",
        )
    now = ["Yes" if found.standardised[fit.design.matrix.spans[i]].any() else "No" for i in order]
    fields = [
        Field("term", "Term", [term_name(terms[i]) for i in order], Format.TEXT, shown=False),
        Field("label", "Term", labels, Format.TEXT),
        Field(
            "share",
            "Selected",
            shares,
            Format.PERCENT,
            help="How often the term was kept when the rows were resampled.",
        ),
        Field("kept", "In this fit", now, Format.TEXT),
    ]
    groups = resampled_groups(fit.spec)
    note = (
        f"{resamples:,} bootstrap resamples of {f'the groups in “{groups}”' if groups else 'rows'} "
        f"(seed {fit.spec.folds.seed}), each fitted at lambda = {number(found.strength)}. A term "
        "counts if any of its coefficients is not zero. These shares are not p-values."
    )
    yield Table("selection", "Selection across resamples", fields, [note])
