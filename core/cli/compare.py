"""`fitbench compare`: several models side by side, on the rows that all can use."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from core.cli.common import add_data_arguments, add_save_argument, analyse, open_document
from core.cli.model_options import add_model_options, models
from core.errors import UserError

if TYPE_CHECKING:
    from core.report.blocks import Report


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("first", metavar="FORMULA", help='as in "sales ~ tv"')
    parser.add_argument(
        "others", nargs="+", metavar="FORMULA", help="each is tested against the one before"
    )
    add_model_options(parser)
    add_save_argument(parser)


def run(arguments: Namespace) -> Report:
    from core.analyses.comparison.lineup import lineup
    from core.analyses.comparison.validated import validations
    from core.engine import Engine, Request
    from core.options import Comparison
    from core.report.blocks import Text
    from core.views import views_of

    document, engine = open_document(arguments), Engine()
    formulas = [arguments.first, *arguments.others]
    for model in models(arguments, formulas, engine.prepared(document.recipe).data):
        document = document.adding(model)
    comparison = Comparison(level=arguments.level, validated=model.validation.wanted)
    request = Request(document.recipe, comparison, views_of(comparison)[0], document.entries)
    for name, error in lineup(comparison, engine.study(request)).failures:
        raise UserError(f"{name}: {error.message}")  # a script must not miss a model unawares
    if comparison.validated:
        study = engine.study(request)
        validations(lineup(comparison, study).members, study)  # so that a failure ends the run
    report = analyse(arguments, document, comparison, engine)
    key = (Text(f"{e.name}: {text}") for e, text in zip(document.entries, formulas, strict=True))
    return replace(report, blocks=[*key, *report.blocks])
