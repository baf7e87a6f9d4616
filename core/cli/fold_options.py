"""The options that ask for cross-validation, and say how rows are divided."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from core.cli.common import whole_number
from core.errors import UserError

if TYPE_CHECKING:
    from core.models.spec import FoldMethod
    from core.options import Model


def add_fold_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("cross-validation")
    add, either = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--folds", type=whole_number(2), metavar="K", help="cross-validate in so many folds")
    add("--repeats", type=whole_number(1), metavar="R", help="divide the rows afresh so often")
    either("--fold-column", metavar="COLUMN", help="take the folds from this column")
    either("--fold-groups", metavar="COLUMN", help="keep each of its groups in one fold")
    either("--fold-time", metavar="COLUMN", help="train on the past, and test on the future")


def with_folds(model: Model, arguments: Namespace) -> Model:
    from msgspec.structs import replace

    from core.models.editing import set_folds
    from core.models.spec import Folds
    from core.options.validation import ValidationOptions

    columns: dict[FoldMethod, str | None] = {
        "column": arguments.fold_column,
        "grouped": arguments.fold_groups,
        "time": arguments.fold_time,
    }
    named = [method for method, name in columns.items() if name is not None]
    method: FoldMethod = named[0] if named else "automatic"
    if method == "column" and arguments.folds:
        raise UserError("--fold-column brings its own folds, so it does not go with --folds.")
    if method in ("column", "time") and arguments.repeats:
        raise UserError("Those folds are not random, so they do not go with --repeats.")
    count, repeats = arguments.folds or Folds().count, arguments.repeats or 1
    folds = Folds(method, count, repeats, columns.get(method), arguments.seed)
    wanted = bool(arguments.folds or arguments.repeats or method != "automatic")
    return replace(model, spec=set_folds(model.spec, folds), validation=ValidationOptions(wanted))
