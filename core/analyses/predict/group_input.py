"""The field of a typed case that names its group. Left empty, it stands for a new one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.dataset import Column
from core.data.values import taken, typed_texts
from core.errors import UserError
from core.models.predicting.predictors import Predictor
from core.options import Model
from core.report.controls import Choice, Control, TextInput

_MOST_LISTED_GROUPS = 200


@dataclass(frozen=True)
class GroupInput:
    source: Predictor

    @property
    def name(self) -> str:
        return self.source.name

    @cached_property
    def texts(self) -> list[str]:
        return typed_texts(self.source.groups.values)

    @property
    def typical(self) -> Column:
        known = taken(self.source.groups.values, slice(1))
        return replace(
            known, values=np.array([-1 if known.has_levels else None], known.values.dtype)
        )

    def read(self, text: str) -> Column:
        if text not in self.texts:
            raise UserError(
                f"The model never saw “{text}” in “{self.name}”. Leave it empty for a new group."
            )
        return taken(self.source.groups.values, np.array([self.texts.index(text)]))

    def control(self, value: Column, entered: Callable[[str], Model]) -> Control:
        names = self.texts
        text = "" if value.missing_count else typed_texts(value)[0]
        if len(names) > _MOST_LISTED_GROUPS:
            about = f"A group such as {names[0]}, or nothing for a new one."
            return TextInput(self.name, text, entered, about)
        return Choice(
            self.name,
            {"": "A new one", **{x: x for x in names}},
            text,
            entered,
            help="A known group gets its own effect, and a new one the average.",
        )
