"""The Model card tab: the model documented, and frozen as a named version."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from msgspec import structs

from core.explain.card import INTENDED_USE, card_of, shown, threshold_of
from core.explain.sample import status
from core.formula.two_parts import whole_formula
from core.models.scoring.freezing import freeze
from core.models.scoring.frozen import Frozen
from core.options import Model, Scoring
from core.project.record import Record, spoken_time
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.report.controls import (
    Afresh,
    Button,
    Controls,
    NewAnalysis,
    Recorded,
    TextArea,
    TextInput,
)
from core.study import Study

__all__ = ["PARTS", "frozen_version", "status"]


def frozen_version(model: Model, study: Study, name: str, *, validated: bool = True) -> Frozen:
    fit, name = study.fit(model.spec), _settled(name, study.record)
    study.record.check_unused(name)
    threshold = threshold_of(model, study, validated=validated)
    card = card_of(model, study, validated=validated)
    return freeze(name, fit, study.recipe.source, study.prepared, threshold, card)


def _settled(name: str, record: Record) -> str:
    names = (f"Version {number}" for number in count(len(record.frozen) + 1))
    return name.strip() or next(x for x in names if x not in record.names)


def _freezing(model: Model, study: Study) -> Recorded:
    frozen = frozen_version(model, study, model.card.version)
    return Recorded(frozen, NewAnalysis(Scoring(frozen.name)))


def _writing(model: Model, field: str, text: str) -> Model:
    return structs.replace(model, card=structs.replace(model.card, **{field: text}))


def _controls(model: Model, study: Study) -> Iterator[Block]:
    study.fit(model.spec)  # a model that cannot be fitted has no card
    about = "Freezing keeps the model and this card as they are now, to score new files with."
    proposed = _settled(model.card.version, study.record)
    name = TextInput("Name", proposed, partial(_writing, model, "version"), about)
    yield Controls([name, Button("Freeze this model", Afresh(_freezing))], "freezing")
    areas = [
        TextArea(topic, getattr(model.card, field), partial(_writing, model, field), question)
        for field, (topic, question) in INTENDED_USE.items()
    ]
    yield Section("Write down its intended use", [Controls(areas, "intended_use")])


def _card(model: Model, study: Study) -> Iterator[Block]:
    yield from shown(card_of(model, study))
    yield Text("Versions", "heading")
    yield _versions(study.record) if study.record.frozen else Text("None has been frozen yet.")


def _versions(record: Record) -> Table:
    specs = [frozen.equation.spec for frozen in record.frozen]
    fields = [
        Field("name", "Name", record.names, Format.TEXT, "Click to score a file with it."),
        Field("frozen", "Frozen on", [spoken_time(x.when) for x in record.frozen], Format.TEXT),
        Field("formula", "Formula", [whole_formula(x) for x in specs], Format.TEXT),
    ]
    return Table(
        "versions",
        "Frozen models in this project",
        fields,
        clicked=lambda row, _: NewAnalysis(Scoring(record.names[row])),
    )


PARTS = (_controls, _card)
