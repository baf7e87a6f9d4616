"""The final test set: putting it aside, and showing it only once a look is on record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np
from msgspec import json

from core.analyses.validate.controls import wanted
from core.cache import remembered
from core.data.dataset import Kind
from core.data.steps.aside import PutAside, rows_aside, usual_start
from core.errors import UserError
from core.explain.classification.decision import Decision
from core.explain.sample import dropped_rows
from core.explain.validation.deciding import decision_of
from core.explain.validation.figures import performance_figures
from core.explain.validation.leaks import is_withheld
from core.explain.validation.levels import confusion_table
from core.explain.validation.measures import risks_of
from core.explain.validation.subgroups import subgroup_blocks
from core.explain.validation.tables import (
    gap_notices,
    performance_table,
    record_table,
    wild_notices,
)
from core.formula.two_parts import whole_formula
from core.models.fit import Fit
from core.models.folds import settled
from core.models.splitting import relatives_split, suited_test_set
from core.models.validation import validation_of
from core.models.validation.final import on_the_test_set, rows_to_test
from core.options import Model
from core.project.record import Look, spoken_time
from core.report.blocks import Block, Field, Format, Notice, Section, Table, Text
from core.report.controls import Action, Button, Choice, Controls, Deferred, Instead, Recorded
from core.report.figures import Figure
from core.report.formatting import counted
from core.stats.classification.thresholds import confusion
from core.study import Study

_MOST_OFFERS = 30


def final_test(model: Model, study: Study) -> Iterator[Block]:
    aside, looks = np.count_nonzero(rows_aside(study.data)), study.record.looks
    prepared = study.prepared
    if aside or looks or study.figures:
        yield Text("Final test", "heading")
    if not aside:
        yield _offers(model, study)
    else:
        done = (each for each in enumerate(study.recipe.steps) if each[0] not in prepared.skipped)
        position, step = next((at, step) for at, step in done if isinstance(step, PutAside))
        yield Text(f"{counted(int(aside), 'row is', 'rows are')} put aside: {step.choice}.")
        if position in prepared.problems:
            yield Notice("test_set_changed", prepared.problems[position])
        try:
            yield from list(_evaluation(model, study, step))
        except UserError as error:
            yield Notice("test_set", error.message, "error", error.remedies, "Test set")
    if looks:
        title = f"{counted(len(looks), 'look')} at a test set in this project"
        yield Section(title, [_looks_table(looks)])


def _offers(model: Model, study: Study) -> Controls:
    data, folds = study.data, settled(model.spec)
    offers: dict[str, tuple[str, Action]] = {"": ("None", model)}
    if folds.method == "time" and not folds.column:
        offers["last"] = "The last 20% of the rows", PutAside("last")
    elif folds.method not in ("time", "grouped"):  # for those it would flatter the model
        offers["random"] = "20% of the rows, at random", PutAside()

    def latest(name: str) -> Deferred:
        return Deferred(lambda: PutAside("time", name, start=usual_start(data[name])))

    dates = [column.name for column in data.columns if column.kind is Kind.DATE]
    groups = [column.name for column in data.columns if column.has_levels]
    if folds.column and folds.method == "time":
        dates.insert(0, folds.column)
    elif folds.column and folds.method == "grouped":
        groups = [folds.column]
    for name in dates[:_MOST_OFFERS]:
        offers[f"time {name}"] = f"The latest 20% by {name}", latest(name)
    for name in groups[:_MOST_OFFERS]:
        if name == folds.column or name not in model.spec.columns:
            offers[f"group {name}"] = f"20% of the groups in {name}", PutAside("grouped", name)
    help = (
        "Its rows stay out of every analysis until you ask for the final evaluation. Do this "
        "before you choose a model. To change the share or the date, edit the step."
    )
    titles = {key: title for key, (title, _) in offers.items()}
    return Controls([Choice("Put aside", titles, "", lambda key: offers[key][1], help)], "aside")


def _flattery(split: str, model: Model, study: Study, step: PutAside, *more: Button) -> Notice:
    def redrawn() -> Instead:
        return Instead(step, suited_test_set(model.spec, study.data, step.percent))

    in_time = settled(model.spec).method == "time"
    label = f"Put {'the latest rows' if in_time else 'whole groups'} aside instead"
    return Notice(
        "leakage",
        f"The test set splits {split}, so the model has learnt from close relatives of its rows, "
        "and figures from it would be too good.",
        remedies=[Button(label, Deferred(redrawn)), *more],
    )


def _evaluation(model: Model, study: Study, step: PutAside) -> Iterator[Block]:
    fit, looks = study.fit(model.spec), study.record.looks
    sample, chosen = rows_to_test(model.spec, study.data), decision_of(model, study)
    of_model = _digest(fit) + _hashed(model.spec)
    of_rule = of_model + _hashed((model.classification, chosen and f"{chosen.threshold:.9g}"))
    of_groups = of_rule + _hashed(by := model.validation.by)
    look = Recorded(Look(model.spec, study.recipe.steps, of_groups), then=wanted(model))

    def seen(key: str) -> bool:
        return any(each.key.startswith(key) for each in looks)

    if split := relatives_split(model.spec, step, study.data):
        if not seen(of_model):
            yield _flattery(split, model, study, step, Button("Evaluate all the same", look))
            return
        yield _flattery(split, model, study, step)
    if not seen(of_model):
        before = f" It has had {counted(len(looks), 'look')}, none with this model." * bool(looks)
        message = f"Look once the model is final. Each look is recorded for good.{before}"
        yield Notice("test_set", message, "info", [Button("Evaluate on the test set", look)])
        return
    scored, gaps = on_the_test_set(fit, study.data, sample)
    yield from (replace(notice, title="Test set") for notice in dropped_rows(sample))
    yield from gap_notices(gaps, study.data.row_count)
    yield from wild_notices(scored)
    tally = f"{counted(len(scored), 'row')} tested. Looks so far: {len(looks)}."
    folded = [] if is_withheld(model, study) else [validation_of(model.spec, study).scored]
    table = performance_table(scored, model.level, *folded, name="test_performance", notes=[tally])
    yield replace(table, title=f"{table.title} in the test set")
    if len(looks) > 1:
        yield Notice(
            "test_set_reused",
            f"There have been {len(looks)} looks. Whatever was chosen after the first may be "
            "fitted to the test set, so report them all.",
        )
    decision = None
    if chosen:
        risks = risks_of(scored)
        counts = confusion(risks.ranked, chosen.threshold)
        decision = Decision(risks, chosen.options, chosen.threshold, counts)
        if not seen(of_rule):
            message = "The threshold has changed since. To try it there takes another look."
            yield Notice("test_set", message, "info", [Button("Evaluate this threshold", look)])
            return
    yield record_table(scored, model.level, decision, "test")
    if scored.levels:
        yield _of_the_test(confusion_table(scored, study.data.row_count))
    if study.figures:
        yield from map(_of_the_test, performance_figures(scored, model.level, decision))
        yield Text(
            "To score new files with this model, freeze it on its Model card tab.", "caption"
        )
    if by is None or by not in study.data:
        return
    if seen(of_groups):
        threshold = decision.threshold if decision else None
        groups = subgroup_blocks(scored, study.data[by], model.level, threshold, figures=False)
        yield from (_of_the_test(block) for block in groups if not isinstance(block, Text))
    else:
        message = f"To see the test set by “{by}” takes another look."
        yield Notice("test_set", message, "info", [Button("Evaluate these subgroups", look)])


def _of_the_test(block: Block) -> Block:
    """Under another name than its out-of-fold twin."""
    if isinstance(block, Section):
        inner = list(map(_of_the_test, block.blocks))
        return replace(block, title=f"{block.title} (test set)", blocks=inner)
    return replace(block, name=f"test_{block.name}") if isinstance(block, Table | Figure) else block


@remembered
def _digest(fit: Fit) -> str:
    """Of the model's columns and of which rows are omitted, so other edits hide no result."""
    digest, data = sha256(), fit.design.data
    for values in (*(c.values for c in data.columns), *(o.rows for o in data.omissions)):
        digest.update(np.ascontiguousarray(values).view(np.uint8).data)
    return digest.hexdigest()[:16]


def _hashed(value: object) -> str:
    return sha256(json.encode(value)).hexdigest()[:16]


def _looks_table(looks: Sequence[Look]) -> Table:
    formulas = [whole_formula(look.spec) for look in looks]
    steps = ([s.choice for s in look.steps if isinstance(s, PutAside)] for look in looks)
    fields = [
        Field("when", "When", [spoken_time(look.when) for look in looks], Format.TEXT),
        Field("model", "Model", formulas, Format.TEXT),
        Field("test_set", "Test set", ["".join(own[:1]) for own in steps], Format.TEXT),
    ]
    return Table("looks", "Looks at the test set", fields)
