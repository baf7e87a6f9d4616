"""Correlations among a set of columns, with a closer look at one pair of them."""

from collections.abc import Iterator

from core.analyses.correlation import notices, plots, settings, tables, wording
from core.analyses.correlation.pair import Pair
from core.analyses.correlation.sample import correlated, sample_of
from core.options.correlation import Correlation
from core.report.blocks import Block, Notice, Section, Text
from core.study import Study


def answer(analysis: Correlation, study: Study) -> Iterator[Block]:
    if len(correlated(analysis)) < 2:
        yield from settings.too_few_columns(analysis)
        return
    pair = Pair.chosen(analysis, study.data)
    several = len(pair.sample.columns) > 2
    yield settings.for_all_pairs(pair, study.data)
    found = list(notices.about(pair))
    warned = any(notice.severity == "warning" for notice in found)
    if pair.exists:
        yield Text(
            wording.reading(pair) + " Read the warning below before you rely on it." * warned
        )
    if several and study.figures:
        yield plots.heat_map(pair)
    if study.figures:
        yield plots.scatter(pair, warned=warned)
    yield settings.for_the_pair(pair, study.data)
    yield from found
    yield from notices.about_all_pairs(pair)
    yield tables.journal(pair) if several else tables.every_pair(pair)
    if pair.groups:
        yield tables.by_group(pair, pair.groups)


def detail(analysis: Correlation, study: Study) -> Iterator[Block]:
    if len(correlated(analysis)) < 2:
        return
    pair = Pair.chosen(analysis, study.data)
    yield from notices.about_other_pairs(pair)
    if left_out := wording.rows_left_out(pair, study.data):
        yield Notice("rows_dropped", left_out, "info")
    if len(pair.sample.columns) > 2:
        yield Section("Every pair, with intervals and tests", [tables.every_pair(pair)])
        if study.figures:
            yield from plots.scatter_matrix(pair)
    if pair.exists:
        yield wording.worked(pair)


def status(analysis: Correlation, study: Study) -> str:
    if len(correlated(analysis)) < 2:
        return ""
    counts = wording.row_counts(sample_of(analysis, study.data).matrix(analysis.method))
    return f"{counts} of {study.data.row_count:,} rows used"


PARTS = (answer, detail)
