"""A correlation's results and methods, in sentences to paste into a paper."""

from collections.abc import Iterator

import numpy as np

from core.analyses.correlation import settings, status, wording
from core.analyses.correlation.pair import Pair
from core.analyses.correlation.sample import correlated
from core.explain.write_up import passages
from core.options.correlation import Correlation
from core.report.blocks import Block
from core.report.formatting import listed, p_value, percent
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_NAMED = 40


def _write_up(analysis: Correlation, study: Study) -> Iterator[Block]:
    if len(correlated(analysis)) < 2:
        yield from settings.too_few_columns(analysis)
        return
    pair = Pair.chosen(analysis, study.data)
    result = _result(pair) if pair.exists else wording.why_none(pair, *pair.at)
    yield from passages(study, [result], _methods(pair, study))


def _result(pair: Pair) -> str:
    analysis, matrix, (x, y) = pair.analysis, pair.matrix, pair.analysis.pair
    n, p = int(matrix.n[pair.at]), pair.p_values[pair.at]
    low, high = pair.inference.low[pair.at], pair.inference.high[pair.at]
    df = "" if analysis.method == "kendall" else f"({n - 2 - int(matrix.controls[pair.at])})"
    facts = [f"{wording.coefficient(pair)}{df} = {wording.r_text(pair.r)}"]
    if not np.isnan(low):
        facts.append(
            f"{percent(analysis.level)} CI [{wording.r_text(low)}, {wording.r_text(high)}]"
        )
    if not np.isnan(p):
        facts.append(p_value(p) + " after Holm’s adjustment" * analysis.holm)
    given = f", controlling for {wording.controls(pair)}" if pair.controlled else ""
    return f"For {x} and {y} (N = {n:,}){given}, {', '.join(facts)}."


def _methods(pair: Pair, study: Study) -> Iterator[str]:
    names = pair.sample.names
    yield wording.rows_left_out(pair, study.data)
    yield f"We correlated {listed(names, _MOST_NAMED)} by {wording.title(pair)}."
    if len(names) > 2:
        shared = pair.analysis.complete_rows
        rows = "the rows complete on all columns" if shared else "its own complete rows"
        yield f"Each pair used {rows} (n = {wording.row_counts(pair.matrix)})."
    yield from wording.coding_notes(pair)
    yield wording.method_note(pair)
    if pair.analysis.holm:
        yield "The p-values were adjusted for the number of pairs by Holm’s method."


PARTS = (_write_up,)
