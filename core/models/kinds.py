"""The kinds of model. Nothing outside these records asks for one by name.

A kind's module in `core.models` has an `estimate` that returns its own subclass of `Fit`. For that
class it registers its own version of each `@singledispatch` function that does not hold as it is.
In a package, those of these modules that it needs are always named alike, and `__init__` imports
the ones that register something:

    fit          the subclass
    estimating   `estimate`, with its refusals
    inference    covariance, tests and measures of fit
    rows         fitted values, residuals and leverage
    checks       what the diagnostics measure
    notices      `degeneracies`
    remedies     the buttons that its refusals and notices share
    wording      `method`
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal, get_args

from msgspec.structs import replace

from core.models import editing, kind_nesting, kind_words
from core.models.design.building import Design
from core.models.families import Family
from core.models.fit import Fit
from core.models.joint import Response
from core.models.kind_words import Words
from core.models.spec import ModelSpec
from core.stats.links import Link

Option = Literal["weights", "errors", "firth", "selection", "missing"]
_USUAL_WORDS = Words()


@dataclass(frozen=True)
class ModelKind:
    name: str  # of its module, and of those of its Results and Diagnostics tabs
    feature: str  # what sets it apart, within a sentence
    manual: str  # the page that explains its results
    applies: Callable[[ModelSpec], bool]
    without: Callable[[ModelSpec], ModelSpec]
    takes: tuple[Option, ...] = ()
    families: tuple[str, ...] = ()  # if it does not go with all
    joint: bool = False  # it has several linear predictors, and its module a `response(spec)`
    in_time: bool = False  # each row depends on the one before
    words: Words = _USUAL_WORDS
    nesting: Callable[[ModelSpec, ModelSpec], bool] = lambda smaller, larger: False

    def estimate(self, design: Design, family: Family, link: Link) -> Fit:
        fit: Fit = import_module(f"core.models.{self.name}").estimate(design, family, link)
        return fit


def _of_levels(name: str, feature: str) -> ModelKind:
    return ModelKind(
        name,
        feature,
        "ordered-outcomes.md",
        lambda spec: spec.family == name,
        lambda spec: replace(spec, family=ModelSpec().family, link=None, order=()),
        ("weights", "missing"),
        joint=True,
    )


KINDS = (
    _of_levels("ordinal", "an ordered outcome"),
    _of_levels("multinomial", "an outcome with several levels"),
    ModelKind(
        "mixed",
        "random effects",
        "mixed-models.md",
        lambda spec: bool(spec.main.groupings),
        lambda spec: replace(spec, main=replace(spec.main, groupings=()), reml=True),
        ("weights", "missing"),
        ("gaussian",),
        words=kind_words.MIXED,
        nesting=kind_nesting.mixed,
    ),
    ModelKind(
        "autoregressive",
        "AR(1) errors",
        "time-series.md",
        lambda spec: spec.ar1,
        lambda spec: editing.set_ar1(spec, False),
        ("missing",),
        ("gaussian",),
        in_time=True,
        words=kind_words.AUTOREGRESSIVE,
        nesting=kind_nesting.autoregressive,
    ),
    ModelKind(
        "zeros",
        "a part for zeros",
        "excess-zeros.md",
        lambda spec: spec.zeros is not None,
        lambda spec: replace(spec, zeros=None),
        ("weights", "errors", "missing"),
        ("poisson", "negbin"),
        joint=True,
        words=kind_words.ZEROS,
        nesting=kind_nesting.zeros,
    ),
    ModelKind(
        "additive",
        "smooth curves",
        "smooth-curves.md",
        lambda spec: bool(spec.main.smooths),
        editing.smooths_as_lines,
        ("weights", "errors", "missing"),
        nesting=kind_nesting.additive,
    ),
    ModelKind(
        "penalised",
        "a penalty",
        "penalties.md",
        lambda spec: spec.penalty is not None,
        lambda spec: replace(spec, penalty=None),
        get_args(Option),  # it refuses those that it cannot use in its own words
    ),
)


def kind_of(spec: ModelSpec) -> ModelKind | None:
    """None for a plain linear or generalised linear model."""
    return next((kind for kind in KINDS if kind.applies(spec)), None)


def response_of(spec: ModelSpec) -> Response | None:
    """What a frozen model makes of its linear predictors, if it has several."""
    if (kind := kind_of(spec)) is None or not kind.joint:
        return None
    response: Response = import_module(f"core.models.{kind.name}").response(spec)
    return response


def takes(spec: ModelSpec, option: Option) -> bool:
    return (kind := kind_of(spec)) is None or option in kind.takes


def words_for(spec: ModelSpec) -> Words:
    return kind.words if (kind := kind_of(spec)) else _USUAL_WORDS


def runs_in_time(spec: ModelSpec) -> bool:
    return (kind := kind_of(spec)) is not None and kind.in_time
