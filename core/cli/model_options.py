"""The options that describe a model, which `fit` and `compare` share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.cli.common import add_level_argument, whole_number
from core.cli.fold_options import add_fold_options, with_folds
from core.cli.formulas import typed_formula, typed_reference
from core.cli.penalty_options import add_penalty_options, penalty_of
from core.errors import UserError
from core.models.family_names import FAMILY_NAMES

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.models.spec import Errors, Selection, Zeros
    from core.options import Model

LINK_NAMES = ("logit", "probit", "cloglog", "log", "inverse", "identity")


def add_model_options(parser: ArgumentParser) -> None:
    _add_model_arguments(parser)
    _add_further_models(parser)
    _add_inference_arguments(parser)
    add_penalty_options(parser)
    add_fold_options(parser)


def _add_model_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add(
        "--reference",
        type=_assignment,
        action="append",
        default=[],
        metavar="COLUMN=LEVEL",
        help="the level that the others are compared with; may be repeated",
    )
    add("--family", choices=FAMILY_NAMES, default="gaussian", help="default: gaussian")
    add("--link", choices=LINK_NAMES, help="default: logit or log; inverse for gamma, as in R")
    add("--event", metavar="LEVEL", help="the outcome that counts as 1")
    add("--weights", metavar="COLUMN", help="precision weights")
    add("--trials", metavar="COLUMN", help="binomial denominators")
    add("--exposure", metavar="COLUMN", help="time or size at risk, whose log is the offset")
    add("--firth", action="store_true", help="Firth's method, for separation")
    add(
        "--missing",
        choices=("drop", "median", "indicators"),
        default="drop",
        help="rows that lack a predictor are left out (default), or filled with its median or "
        "commonest level; indicators also marks them",
    )
    add("--select", choices=("aic", "bic"), help="choose among the formula's terms")
    add(
        "--search",
        choices=("stepwise", "forward", "backward", "subsets"),
        help="how --select searches (default: stepwise)",
    )


def _add_further_models(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("further models; the formula also takes s(x) and (1 | group)")
    add = group.add_argument
    add("--ml", action="store_true", help="fit a mixed model by maximum likelihood, not REML")
    add("--ar1", action="store_true", help="errors that follow one another, in --time order")
    add("--series", metavar="COLUMN", help="with --ar1, tells several series apart")
    either = group.add_mutually_exclusive_group().add_argument
    either("--zero-inflated", metavar="TERMS", help="predictors of extra zeros; 1 for none")
    either("--hurdle", metavar="TERMS", help="predictors of a count above zero; 1 for none")
    add(
        "--order",
        metavar="LEVEL",
        action="append",
        default=[],
        help="the outcome's levels, repeated, with the lowest or the baseline first",
    )


def _add_inference_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("standard errors and intervals")
    either = group.add_mutually_exclusive_group().add_argument
    either("--se", choices=("classical", "HC0", "HC1", "HC2", "HC3"), help="HC: robust errors")
    either("--cluster", metavar="COLUMN", help="errors clustered by this column")
    either("--hac", type=whole_number(0), metavar="LAGS", help="Newey-West errors")
    either("--bootstrap", type=whole_number(2), metavar="RESAMPLES", help="bootstrap errors")
    add = group.add_argument
    add(
        "--seed",
        type=whole_number(0),
        default=1,
        help="of the bootstrap and the folds (default: 1)",
    )
    add("--time", metavar="COLUMN", help="the rows' order for --hac and Durbin-Watson")
    add("--intervals", choices=("wald", "profile"), default="wald", help="default: wald")
    add_level_argument(group)


def models(arguments: Namespace, formulas: Sequence[str], data: Dataset) -> list[Model]:
    from core.models.families import FAMILIES
    from core.models.spec import ModelSpec
    from core.options import Model

    parsed = [typed_formula(formula, data) for formula in formulas]
    zeros = _zeros(arguments, data)
    further = [zeros.part] if zeros else []
    parts = [*(main for _, main in parsed), *further]
    references = dict(typed_reference(text, data, parts) for text in arguments.reference)
    specs = (
        ModelSpec(
            outcome,
            main,
            references=tuple(
                pair
                for pair in references.items()
                if any(pair[0] in part.predictors for part in (main, *further))
            ),
            family=arguments.family,
            link=arguments.link or FAMILIES[arguments.family].typed_link,
            event=arguments.event,
            weights=arguments.weights,
            trials=arguments.trials,
            exposure=arguments.exposure,
            errors=_errors(arguments),
            time=arguments.time,
            firth=arguments.firth,
            missing=arguments.missing,
            selection=_selection(arguments),
            penalty=penalty_of(arguments, main, data),
            reml=not arguments.ml,
            ar1=arguments.ar1,
            series=arguments.series,
            zeros=zeros,
            order=tuple(arguments.order),
        )
        for outcome, main in parsed
    )
    return [
        with_folds(Model(spec, arguments.level, arguments.intervals), arguments) for spec in specs
    ]


def _zeros(arguments: Namespace, data: Dataset) -> Zeros | None:
    from core.formula.terms import parse_formula
    from core.models.spec import Zeros

    terms = arguments.zero_inflated if arguments.hurdle is None else arguments.hurdle
    if terms is None:
        return None
    _, part = parse_formula(f"~ {terms}", data.names)
    return Zeros("inflated" if arguments.hurdle is None else "hurdle", part)


def _selection(arguments: Namespace) -> Selection | None:
    from core.models.spec import Selection

    if arguments.select is None:
        if arguments.search:
            raise UserError("--search needs --select aic or --select bic.")
        return None
    return Selection(arguments.select, arguments.search or Selection().search)


def _errors(arguments: Namespace) -> Errors:
    from core.models.spec import Errors

    if arguments.cluster is not None:
        return Errors("cluster", cluster=arguments.cluster)
    if arguments.hac is not None:
        return Errors("hac", lags=arguments.hac)
    if arguments.bootstrap is not None:
        return Errors("bootstrap", resamples=arguments.bootstrap, seed=arguments.seed)
    return Errors(arguments.se or "classical")


def _assignment(text: str) -> str:
    if "=" not in text:
        raise ArgumentTypeError(f"“{text}” is not of the form COLUMN=LEVEL")
    return text
