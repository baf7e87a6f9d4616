"""`fitbench score`: predictions from a frozen model, and drift."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.output import audience
from core.errors import UserError

if TYPE_CHECKING:
    from core.models.scoring.frozen import Frozen
    from core.project.record import Record
    from core.report.blocks import Block, Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="holds a frozen model")
    parser.add_argument("data", type=Path, metavar="DATA", help="the file to score")
    parser.add_argument("--model", metavar="NAME", help="which one, if the project holds several")
    parser.add_argument("--decisions", metavar="COLUMN", help="what was done, to count overrides")
    parser.add_argument(
        "--acted", metavar="VALUE", help="the decision that means acted on (default: 1, true, yes)"
    )
    parser.add_argument(
        "--new-levels",
        choices=("unscored", "commonest"),
        default="unscored",
        help="leave rows with a new level unscored (default), or take the commonest of training",
    )
    parser.add_argument(
        "--log",
        action="store_true",
        help="add this run to the project, which is otherwise only read",
    )


def run(arguments: Namespace) -> Report:
    from core.analyses.scoring import drift, performance, scores
    from core.analyses.scoring.subject import read_for, rows_scored, run_of
    from core.models.scoring.follow_up import decisions, outcomes
    from core.models.scoring.scores import score
    from core.options import Scoring
    from core.project.storage import load_project, save_project
    from core.report.blocks import Notice, Report

    if arguments.acted is not None and arguments.decisions is None:
        raise UserError("--acted needs --decisions, the column that holds it.")
    document = load_project(arguments.project)
    frozen, figures = _chosen(document.record, arguments), audience(arguments).figures
    new = read_for(frozen, arguments.data)
    stand_in = arguments.new_levels == "commonest"
    found = score(frozen, new.data, arguments.data.name, stand_in=stand_in)
    blocks: list[Block] = [
        *(replace(notice, remedies=()) for notice in new.notices),
        *scores.notices(found),
        *scores.stand_in_notices(found),
        scores.reading(found),
        table := scores.predictions(found),
        *drift.blocks(found, figures=figures),
    ]
    if outcomes(found).known or outcomes(found).problems:
        blocks += performance.old_rows(found, document.recipe)
        blocks += performance.blocks(found, figures=figures)
    if arguments.decisions is not None:
        taken = decisions(found, arguments.decisions, arguments.acted)
        blocks += performance.override_blocks(found, taken)
    if arguments.log:
        choices = Scoring(decisions=arguments.decisions, acted=arguments.acted)
        save_project(document.recording(run_of(found, choices)), arguments.project)
    if arguments.output and arguments.output.suffix.lower() == ".csv" and not arguments.format:
        for notice in (b for b in blocks if isinstance(b, Notice) and b.severity != "good"):
            print(f"fitbench: {notice.message}", file=sys.stderr)
        blocks = [table]  # a plain rectangle, for the next program to read
    return Report(f"{frozen.name}: {new.name}", blocks, rows_scored(found))


def _chosen(record: Record, arguments: Namespace) -> Frozen:
    from core.report.formatting import listed

    project = arguments.project.name
    if not record.frozen:
        raise UserError(
            f"“{project}” holds no frozen model. Freeze one on its Model card tab, or with "
            "`fitbench fit --save`."
        )
    if arguments.model is None and len(record.frozen) > 1:
        names = listed((f"“{name}”" for name in record.names), 50)
        raise UserError(f"“{project}” holds {names}. Choose one with --model.")
    return record.version(arguments.model or "")
