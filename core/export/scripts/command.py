"""The `fitbench` command for an analysis, quoted for sh, bash and zsh.

No text of the user's goes into a comment, since zsh runs a comment that is pasted into it.
"""

import shlex
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from msgspec import structs

from core.analyses.comparison.lineup import Member
from core.analyses.correlation.pair import grouping_columns
from core.analyses.correlation.sample import correlated
from core.data.dataset import Dataset, Kind
from core.data.reading.codes import has_plain_codes
from core.data.reading.totals import totals_of
from core.export.data import parquet
from core.export.scripts.draft import Draft, NoEquivalent
from core.export.scripts.subject import Subject
from core.export.scripts.variables import time_steps
from core.formula.syntax import column_names
from core.formula.terms import formula_text, term_name
from core.models.family_choice import family_of
from core.models.fit import Fit
from core.models.inference.covariance import lags_of
from core.models.inference.particulars import equations
from core.models.kinds import runs_in_time
from core.models.penalised.fit import PenalisedFit
from core.models.spec import Folds, ModelSpec
from core.options import Comparison, Correlation, Description, Model

Option = tuple[str, object]
_TABS = {
    **{name: name.title() for name in ("results", "diagnostics", "classification", "effects")},
    "predict": "Predict",
    "penalty": "Penalty",
    "validation": "Validate",
    "card": "Model card",
}
_WIDTH = 88


def write_data(data: Dataset, stream: BinaryIO) -> None:
    parquet.write(data, stream, ".parquet")


def refusal(reason: str) -> str:
    return f"{_said(reason)}\nfalse\n"


def write(subject: Subject, draft: Draft) -> None:
    analysis = subject.analysis
    if untidy := [name for name in subject.data.names if name != " ".join(name.split())]:
        raise NoEquivalent(f"Reading a file changes the spaces in “{untidy[0]}”. Rename it.")
    if len(totals_of(subject.data)):
        draft.reading_flags.append("--keep-totals")
    if has_plain_codes(subject.data.columns):
        draft.reading_flags.append("--keep-codes")
    if isinstance(analysis, Description):
        texts = [("kind", f"{c.name}=text") for c in subject.data.columns if c.kind is Kind.TEXT]
        draft.add(_command("describe", draft, analysis.columns, [("by", analysis.by), *texts]))
    elif isinstance(analysis, Correlation):
        draft.add(_correlate(analysis, subject.data, draft))
    elif isinstance(analysis, Comparison):
        _compare(subject.members, analysis.level, draft)
    elif isinstance(analysis, Model):
        fit = subject.members[0].fit
        options = [
            *_model_options(fit, analysis, analysis.level, draft),
            *_threshold(analysis, draft),
        ]
        draft.add(_command("fit", draft, [_formula(fit)], options))
    draft.add(*map(_said, draft.gaps))


def _said(text: str) -> str:
    return f"printf '%s\\n' {shlex.quote(text)} >&2"


def _command(
    name: str,
    draft: Draft,
    words: Sequence[str],
    options: Sequence[Option],
    pair: Sequence[str] = (),
) -> str:
    """Options are joined to their values, which may then start with a hyphen."""
    flags = [
        f"--{flag}" if value is True else f"--{flag}={shlex.quote(str(value))}"
        for flag, value in options
        if value is not None and value is not False
    ]
    flags += [f"--pair {shlex.join(pair)}"] if pair else []
    flags += draft.reading_flags
    given = [draft.data_file, *words]
    if any("\0" in each for each in (*flags, *given)):
        raise NoEquivalent("A name or level holds a null character. Rename it.")
    quoted = list(map(shlex.quote, given))
    hyphened = any(word.startswith("-") for word in given)
    lines = [f"fitbench {name}"]
    for part in [*flags, "--", *quoted] if hyphened else [*quoted, *flags]:
        if len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f" {part}"
        else:
            lines.append(f"    {part}")
    return " \\\n".join(lines)


def _unless(value: object, default: object) -> object:
    return None if value == default else value


def _formula(fit: Fit) -> str:
    return formula_text(fit.asked.outcome, fit.asked.main)


def _references(fit: Fit) -> Iterator[Option]:
    """Those that apply, since the command line refuses the others."""
    chosen = dict(fit.spec.references)
    factors = (
        factor for part in equations(fit).values() for factor in part.design.blueprint.factors
    )
    firsts = ((column_names(f.expr)[0], f.levels[0]) for f in factors)
    for name, level in dict.fromkeys(firsts):
        if chosen.get(name) == level:
            yield "reference", f"{name}={level}"


def _model_options(fit: Fit, model: Model, level: float, draft: Draft) -> list[Option]:
    spec, errors = model.spec, model.spec.errors
    methods: dict[str, list[Option]] = {
        "classical": [],
        **{method: [("se", method)] for method in ("HC0", "HC1", "HC2", "HC3")},
        "cluster": [("cluster", errors.cluster)],
        "hac": [("hac", lags_of(fit))],
        "bootstrap": [("bootstrap", errors.resamples), ("seed", errors.seed)],
    }
    if errors.method not in methods:
        raise NoEquivalent("The command line has no option for these standard errors.")
    return [
        ("family", _unless(spec.family, ModelSpec().family)),
        ("link", fit.link.name if len(fit.family.links) > 1 else None),  # the defaults can differ
        *((key, getattr(spec, key)) for key in ("event", "weights", "trials", "exposure")),
        *_references(fit),
        *methods[errors.method],
        ("time", spec.time or (time_steps(fit).name if runs_in_time(spec) else None)),
        ("firth", spec.firth),
        ("ml", not spec.reml),
        ("ar1", spec.ar1),
        ("series", spec.series),
        *_zeros(spec),
        *(("order", level) for level in spec.order),
        ("missing", _unless(spec.missing, "drop")),
        ("select", spec.selection and spec.selection.criterion),
        ("search", spec.selection and _unless(spec.selection.search, "stepwise")),
        *_penalty(fit, draft),
        ("intervals", _unless(model.intervals, "wald")),
        ("level", _unless(level, 0.95)),
    ]


def _zeros(spec: ModelSpec) -> Iterator[Option]:
    if spec.zeros:
        flag = {"inflated": "zero-inflated", "hurdle": "hurdle"}[spec.zeros.kind]
        yield flag, formula_text(None, spec.zeros.part).removeprefix("~ ")


def _penalty(fit: Fit, draft: Draft) -> Iterator[Option]:
    if not isinstance(fit, PenalisedFit):
        return
    penalty = fit.shrinkage.penalty
    yield "penalty", penalty.kind
    yield "l1-ratio", penalty.l1_ratio if penalty.kind == "elasticnet" else None
    yield (
        "unpenalised",
        " + ".join(map(term_name, filter(penalty.spares, fit.asked.main.terms))) or None,
    )
    if penalty.strength is None and fit.asked.folds == Folds() and fit.asked.errors.seed == 1:
        yield "one-se", penalty.rule == "one_se"
        return
    yield "lambda", fit.shrinkage.strength
    if penalty.strength is None:
        draft.lacks("the choice of lambda in these folds. It is taken as given")


def _threshold(model: Model, draft: Draft) -> Iterator[Option]:
    usual, chosen = Model(), model.classification
    if chosen.rule == "threshold":
        if family_of(model.spec).takes_event:
            yield "threshold", _unless(chosen.threshold, usual.classification.threshold)
        model = structs.replace(model, classification=usual.classification)
    for tab in (tab for tab in _TABS if getattr(model, tab) != getattr(usual, tab)):
        draft.lacks(
            f"the choices on the {_TABS[tab]} tab. `fitbench report` on the project has them"
        )


def _compare(members: Sequence[Member], level: float, draft: Draft) -> None:
    options = [_model_options(member.fit, member.model, level, draft) for member in members]
    shared = list(
        dict.fromkeys(option for own in options for option in own if option[1] is not None)
    )

    def meant_for(member: Member) -> set[Option]:
        predictors = [f"{name}=" for name in member.fit.spec.predictors]
        return {o for o in shared if o[0] != "reference" or str(o[1]).startswith(tuple(predictors))}

    given = ({option for option in own if option[1] is not None} for own in options)
    if all(meant_for(member) == own for member, own in zip(members, given, strict=True)):
        return draft.add(_command("compare", draft, [_formula(m.fit) for m in members], shared))
    for member, own in zip(members, options, strict=True):
        draft.add(_command("fit", draft, [_formula(member.fit)], own))
    return draft.lacks(
        "the tables that compare the models, since their options differ. `fitbench report` on the "
        "project has them"
    )


def _correlate(analysis: Correlation, data: Dataset, draft: Draft) -> str:
    pair = analysis.pair if len(set(analysis.pair) & set(correlated(analysis))) == 2 else ()
    if any(name.startswith("-") for name in pair):
        draft.lacks("the choice of a pair, since --pair takes no name that starts with a hyphen")
        pair = ()
    options = [
        ("method", _unless(analysis.method, "pearson")),
        *(("control", name) for name in analysis.controls),
        ("complete-rows", analysis.complete_rows),
        ("holm", analysis.holm),
        ("by", analysis.group if analysis.group in grouping_columns(data) else None),
        ("level", _unless(analysis.level, 0.95)),
    ]
    return _command("correlate", draft, analysis.columns, options, pair)
