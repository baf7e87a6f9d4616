"""`fitbench fit`: one model, with its results and diagnostics."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.cli.common import (
    add_data_arguments,
    add_save_argument,
    analyse,
    open_document,
)
from core.cli.model_options import add_model_options, models
from core.errors import UserError

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.engine import Engine
    from core.models.spec import ModelSpec
    from core.options import Model
    from core.project.document import Document
    from core.report.blocks import Block, Report
    from core.study import Study


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("formula", metavar="FORMULA", help='as in "sales ~ tv + log(price)"')
    add_model_options(parser)
    extras = parser.add_argument_group("further results")
    extras.add_argument("--rows", action="store_true", help="each row's fit and influence")
    extras.add_argument("--predict", type=Path, metavar="FILE", help="predictions for new rows")
    extras.add_argument(
        "--threshold",
        type=_probability,
        metavar="P",
        help="an event is predicted at or above this probability (default: 0.5)",
    )
    extras.add_argument("--by", metavar="COLUMN", help="cross-validate, and report each subgroup")
    extras.add_argument(
        "--count-models",
        action="store_true",
        help="Poisson, negative binomial, zero-inflated and hurdle models side by side",
    )
    add_save_argument(parser)
    parser.add_argument("--name", help="of the model that --save freezes (default: Version 1)")


def run(arguments: Namespace) -> Report:
    from core.engine import Engine

    if arguments.name is not None and not arguments.save:
        raise UserError("--name names the model that --save freezes, so it needs --save.")
    document, engine = open_document(arguments), Engine()
    model = _model(arguments, engine.prepared(document.recipe).data)
    if model.validation.wanted:
        _require_validation(engine, document, model)
    further = list(_further_blocks(arguments, engine, document, model.spec))  # before any saving
    if arguments.count_models:
        further += _count_models(engine, document, model)
    if arguments.save:
        document = _with_frozen(engine, document, model, arguments.name or "")
    report = analyse(arguments, document, model, engine)
    return replace(report, blocks=[*report.blocks, *further])


def _model(arguments: Namespace, data: Dataset) -> Model:
    from msgspec import structs

    from core.models.family_choice import family_of
    from core.options.validation import ValidationOptions

    (model,) = models(arguments, [arguments.formula], data)
    if arguments.by is not None:
        by = ValidationOptions(wanted=True, by=data[arguments.by].name)
        model = structs.replace(model, validation=by)
    if arguments.threshold is None:
        return model
    if not family_of(model.spec).takes_event:
        raise UserError(
            f"The {model.spec.family} family predicts no event, so it takes no threshold."
        )
    options = structs.replace(model.classification, threshold=arguments.threshold)
    return structs.replace(model, classification=options)


def _study(engine: Engine, document: Document, model: Model) -> Study:
    from core.engine import Request
    from core.views import views_of

    return engine.study(Request(document.recipe, model, views_of(model)[0]))


def _require_validation(engine: Engine, document: Document, model: Model) -> None:
    """The tab shows a failure as a notice, which a script could miss."""
    from core.models.validation import validation_of

    validation_of(model.spec, _study(engine, document, model))


def _count_models(engine: Engine, document: Document, model: Model) -> Sequence[Block]:
    from core.engine import Request
    from core.views import views_of

    for view in views_of(model):
        if view.name == "comparison.counts":
            return engine.report(Request(document.recipe, model, view, figures=False)).blocks
    raise UserError("--count-models needs a family for counts, such as --family poisson.")


def _with_frozen(engine: Engine, document: Document, model: Model, name: str) -> Document:
    from core.analyses.card import frozen_version

    study = _study(engine, document, model)
    return document.recording(frozen_version(model, study, name, validated=model.validation.wanted))


def _further_blocks(
    arguments: Namespace, engine: Engine, document: Document, spec: ModelSpec
) -> Iterator[Block]:
    prepared = engine.prepared(document.recipe)
    if arguments.rows:
        from core.analyses.rows import row_table

        yield row_table(engine.fit(prepared.data, spec))
    if arguments.predict:
        from core.analyses.predict import for_source, read_new_rows

        new = read_new_rows(document.recipe.source, arguments.predict)
        yield from for_source(engine.fit(prepared.data, spec), prepared, new, arguments.level)


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"“{text}” is not a probability from 0 to 1")
