"""The settings that depend on the model's family, each shown only where it is taken."""

from collections.abc import Iterator
from dataclasses import replace as altered

from msgspec.structs import replace

from core.data.dataset import Dataset, Kind
from core.formula.syntax import Name
from core.models import editing
from core.models.families import FAMILIES
from core.models.family_choice import family_of, set_family, takes_profile
from core.models.kinds import kind_of
from core.models.outcome import default_event
from core.models.outcome_traits import levels_in_use, two_values
from core.models.spec import ModelSpec
from core.models.suiting import obstacle, suits_family
from core.options.model import Model
from gui.panes.builder.settings import NUMBERS, Either, InOrder, OneColumn, OneOf, Setting, Tick

_LINKS = {
    "identity": ("Identity", "Effects add to the mean."),
    "log": ("Log", "Effects multiply the mean, and are read as ratios."),
    "inverse": ("Inverse", "Effects add to one over the mean."),
    "logit": ("Logit", "Effects multiply the odds, and are read as odds ratios."),
    "probit": ("Probit", "Effects shift a hidden normal score. Fits much as the logit does."),
    "cloglog": ("Compl. log-log", "Lopsided: suits an event that may strike at any time."),
}
_AS_USUAL = "usual"
_ZEROS = {
    _AS_USUAL: ("As other counts", "With many more zeros than expected, give them their own part."),
    "inflated": ("Zero-inflated", "Some rows could never have a count; others are zero by chance."),
    "hurdle": ("Hurdle", "One part decides whether there is any count, and another how large."),
}
_INTERVALS = {
    "wald": ("Wald", "Symmetric about the estimate, and quick."),
    "profile": ("Profile likelihood", "More accurate with few rows or events, and slower."),
}


def outcome_settings(model: Model, data: Dataset) -> Iterator[Setting]:
    """Those that say what is being modelled, and so are never folded away."""
    spec, family = model.spec, family_of(model.spec)
    yield Setting(
        "Family",
        OneOf({name: (each.title, each.help) for name, each in FAMILIES.items()}),
        family.name,
        lambda name: set_family(model, name),
        family.help,
        shown=spec.outcome is not None,
    )
    levels = two_values(spec, data) if family.takes_event and not spec.trials else None
    yield Setting(
        "Event",
        Either(levels or ()),
        levels and (default_event(levels) if spec.event is None else spec.event),
        lambda level: replace(spec, event=level),
        "The value whose probability is modelled. Click to take the other.",
        shown=levels is not None,
    )
    yield from _level_settings(spec, data)
    trials = _trials(spec, data, required=levels is None)
    yield altered(trials, shown=trials.shown and levels is None)
    yield Setting(
        "Exposure",
        OneColumn("None", NUMBERS),
        spec.exposure,
        lambda name: replace(spec, exposure=name),
        "The time or size over which each count arose. With it, rates are modelled.",
        shown=family.takes_exposure and bool(spec.exposure or not spec.main.offsets),
    )
    with_zeros = editing.set_zeros(spec, "inflated")
    zeros = spec.zeros.kind if spec.zeros else _AS_USUAL
    yield Setting(
        "Zeros",
        OneOf(_ZEROS),
        zeros,
        lambda kind: editing.set_zeros(spec, None if kind == _AS_USUAL else kind),
        _ZEROS[zeros][1],
        shown=spec.zeros is not None or suits_family(with_zeros),
        obstacle="" if spec.zeros else obstacle(with_zeros),
    )


def family_options(model: Model, data: Dataset) -> Iterator[Setting]:
    spec, family = model.spec, family_of(model.spec)
    links = {name: _LINKS.get(name, (name, "")) for name in family.links}
    link = spec.link if spec.link in links else family.links[0]
    yield Setting(
        "Link",
        OneOf(links),
        link,
        lambda name: replace(spec, link=name),
        links[link][1],
        f"{link} link" if link != family.links[0] else "",
        shown=len(links) > 1 and (spec.penalty is None or link != family.links[0]),
    )
    yield Setting(
        "Intervals",
        OneOf(_INTERVALS),
        model.intervals,
        lambda method: replace(model, intervals=method),
        _INTERVALS[model.intervals][1],
        "profile intervals" if model.intervals != Model().intervals else "",
        shown=takes_profile(spec),
    )
    yield Setting(
        "Firth’s method",
        Tick(),
        spec.firth,
        lambda on: replace(spec, firth=on),
        "Keeps estimates finite when a predictor separates the outcomes, and lessens their bias.",
        "Firth" if spec.firth else "",
        shown=family.takes_firth and (kind_of(spec) is None or spec.firth),
        subject="Firth’s method",
    )
    # Zeros and ones are seldom events out of trials, so for them the offer is folded away.
    trials = _trials(spec, data, required=False)
    yield altered(trials, shown=trials.shown and not spec.trials and bool(two_values(spec, data)))


def _level_settings(spec: ModelSpec, data: Dataset) -> Iterator[Setting]:
    family = family_of(spec)
    levels = levels_in_use(spec, data).several if family.has_levels else ()
    order = tuple(dict.fromkeys([*(level for level in spec.order if level in levels), *levels]))
    yield Setting(
        "Order",
        InOrder(),
        order,
        lambda arranged: replace(spec, order=arranged),
        "The levels from lowest to highest. Click to arrange them.",
        shown=bool(order) and family.ordered,
        subject="the order of the levels",
    )
    yield Setting(
        "Baseline",
        OneOf({level: (level, "") for level in levels}),
        next(iter(order), None),
        lambda level: replace(spec, order=(level,)),
        "The level with which each of the others is compared.",
        shown=bool(order) and not family.ordered,
    )


def _trials(spec: ModelSpec, data: Dataset, *, required: bool) -> Setting:
    name = spec.outcome.name if isinstance(spec.outcome, Name) else ""
    counts = name in data and data[name].kind is Kind.NUMERIC
    return Setting(
        "Trials",
        OneColumn("One for each row", NUMBERS, required),
        spec.trials,
        lambda name: replace(spec, trials=name),
        "When the outcome counts events: the number of tries in each row.",
        shown=family_of(spec).takes_trials and (counts or spec.trials is not None),
    )
