"""The options of a penalised model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from core.errors import UserError

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.models.spec import Part, Penalty


def add_penalty_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a penalty").add_argument
    add("--penalty", choices=("ridge", "lasso", "elasticnet"))
    add("--l1-ratio", type=float, metavar="A", help="the elastic net's lasso share (default: 0.5)")
    add(
        "--lambda",
        type=float,
        dest="strength",
        metavar="L",
        help="default: the one with the lowest cross-validated error",
    )
    add("--one-se", action="store_true", help="choose lambda by the one-standard-error rule")
    add("--unpenalised", metavar="TERMS", help='terms to leave unpenalised, as in "age + sex"')


def penalty_of(arguments: Namespace, main: Part, data: Dataset) -> Penalty | None:
    from core.formula.terms import parse_formula, term_name
    from core.models.spec import Penalty

    ratio, strength = arguments.l1_ratio, arguments.strength
    if ratio is not None and arguments.penalty != "elasticnet":
        raise UserError("--l1-ratio needs --penalty elasticnet.")
    if arguments.penalty is None:
        if strength is not None or arguments.one_se or arguments.unpenalised:
            raise UserError("--lambda, --one-se and --unpenalised need --penalty.")
        return None
    if strength is not None and arguments.one_se:
        raise UserError("--one-se chooses lambda, so it does not go with --lambda.")
    spared = parse_formula(f"~ {arguments.unpenalised or 1}", data.names)[1].terms
    for term in spared:
        if set(term) not in map(set, main.terms):
            raise UserError(
                f"--unpenalised names “{term_name(term)}”, which is not in the formula."
            )
    ratio = Penalty().l1_ratio if ratio is None else ratio
    return Penalty(
        arguments.penalty, ratio, strength, "one_se" if arguments.one_se else "best", spared
    )
