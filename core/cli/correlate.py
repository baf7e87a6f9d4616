"""`fitbench correlate`: the correlations among two or more columns."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from core.cli.common import (
    add_data_arguments,
    add_level_argument,
    add_save_argument,
    analyse,
    open_document,
)
from core.errors import UserError

if TYPE_CHECKING:
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("columns", nargs="+", metavar="COLUMN", help="two or more columns")
    parser.add_argument("--method", choices=("pearson", "spearman", "kendall"), default="pearson")
    parser.add_argument(
        "--control",
        action="append",
        default=[],
        metavar="COLUMN",
        help="give partial correlations, allowing for this column; may be repeated",
    )
    parser.add_argument(
        "--complete-rows", action="store_true", help="use only the rows that have every column"
    )
    parser.add_argument("--holm", action="store_true", help="adjust p for the number of pairs")
    parser.add_argument(
        "--pair",
        nargs=2,
        default=[],
        metavar=("X", "Y"),
        help="the pair to plot and explain (default: the strongest)",
    )
    parser.add_argument("--by", metavar="COLUMN", help="also correlate the pair within each group")
    add_level_argument(parser)
    add_save_argument(parser)


def run(arguments: Namespace) -> Report:
    from core.analyses.correlation.pair import grouping_columns
    from core.analyses.correlation.sample import MOST_GROUPS, correlated
    from core.engine import Engine
    from core.options.correlation import Correlation
    from core.report.formatting import quoted

    analysis = Correlation(
        columns=tuple(arguments.columns),
        method=arguments.method,
        controls=tuple(arguments.control),
        complete_rows=arguments.complete_rows,
        holm=arguments.holm,
        level=arguments.level,
        pair=tuple(arguments.pair),
        group=arguments.by,
    )
    # The window passes over choices that do not apply; typed ones are mistakes.
    names = correlated(analysis)
    if len(names) < 2:
        raise UserError(
            f"A correlation needs two different columns that are not controls, and "
            f"{quoted(analysis.columns)} gives {len(names)}."
        )
    if analysis.pair and len(set(analysis.pair) & set(names)) < 2:
        raise UserError(f"--pair takes two of the correlated columns, not {quoted(analysis.pair)}.")
    document, engine = open_document(arguments), Engine()
    data = engine.prepared(document.recipe).data
    if analysis.group is not None and data[analysis.group].name not in grouping_columns(data):
        raise UserError(f"--by takes 2 to {MOST_GROUPS} groups, which “{analysis.group}” has not.")
    return analyse(arguments, document, analysis, engine)
