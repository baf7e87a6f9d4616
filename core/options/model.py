"""A model, and how its results are to be shown."""

from typing import Literal

from msgspec import Struct

from core.models.spec import ModelSpec
from core.options.card import CardOptions
from core.options.classification import ClassificationOptions
from core.options.diagnostics import DiagnosticOptions
from core.options.effects import EffectOptions
from core.options.penalty import PenaltyOptions
from core.options.predict import PredictOptions
from core.options.results import ResultOptions
from core.options.validation import ValidationOptions


class Model(Struct, frozen=True, omit_defaults=True, tag="model"):
    spec: ModelSpec = ModelSpec()
    level: float = 0.95
    intervals: Literal["wald", "profile"] = "wald"
    results: ResultOptions = ResultOptions()
    diagnostics: DiagnosticOptions = DiagnosticOptions()
    classification: ClassificationOptions = ClassificationOptions()
    effects: EffectOptions = EffectOptions()
    predict: PredictOptions = PredictOptions()
    card: CardOptions = CardOptions()
    validation: ValidationOptions = ValidationOptions()
    penalty: PenaltyOptions = PenaltyOptions()
