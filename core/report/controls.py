"""The parts of a report that the user can act on. Only the screen shows them.

Each says what acting on it would do, as a value; the window turns that into one undoable edit.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from core.arrays import Mask
    from core.data.source import ImportOptions
    from core.data.steps import Step
    from core.models.spec import ModelSpec
    from core.options import Analysis
    from core.project.record import Event
    from core.study import Study


@dataclass(frozen=True)
class NewAnalysis:
    analysis: Analysis


@dataclass(frozen=True)
class Revised:
    """Replaces other analyses than the one that is shown, by their entries' ids."""

    analyses: Mapping[int, Analysis]


@dataclass(frozen=True)
class WithSteps:
    """Adds the steps, and puts in a model that uses their columns."""

    steps: tuple[Step, ...]
    spec: ModelSpec


@dataclass(frozen=True)
class Instead:
    """Puts one step in the place of another."""

    old: Step
    new: Step


@dataclass(frozen=True)
class SelectRows:
    rows: Mask


@dataclass(frozen=True)
class Deferred:
    """An action that takes work to make. It is made on the worker, and only if it is chosen."""

    make: Callable[[], Action]


@dataclass(frozen=True)
class Afresh:
    """Deferred, and made from the analysis as it stands, which may be ahead of its report."""

    make: Callable[[Any, Study], Action]


@dataclass(frozen=True)
class Recorded:
    """Adds to the project's record, which undo does not touch."""

    event: Event
    then: Action | None = None


@dataclass(frozen=True)
class SaveAs:
    """Asks where to write a file, and writes it on the worker."""

    suggestion: str
    suffix: str
    write: Callable[[Path], None]
    spared: tuple[str, ...] = ()  # files that it must not replace, beside the project and its data


Action: TypeAlias = (
    "Analysis | ModelSpec | NewAnalysis | Step | ImportOptions | SelectRows | Deferred"
    " | Afresh | Recorded | SaveAs | WithSteps | Revised | Instead"
)
"""An analysis or a spec replaces the one that is shown; a step is added; import options reread."""


@dataclass(frozen=True, eq=False)
class Button:
    label: str
    action: Action


@dataclass(frozen=True, eq=False)
class Choice:
    label: str
    options: Mapping[str, str]  # value -> what the user reads
    value: str
    chosen: Callable[[str], Action]
    help: str = ""


@dataclass(frozen=True, eq=False)
class Choices:
    """Any number of the options."""

    label: str
    options: Mapping[str, str]
    values: Sequence[str]
    chosen: Callable[[tuple[str, ...]], Action]
    help: str = ""


@dataclass(frozen=True, eq=False)
class Toggle:
    label: str
    value: bool
    toggled: Callable[[bool], Action]
    help: str = ""


@dataclass(frozen=True, eq=False)
class TextInput:
    label: str
    value: str
    entered: Callable[[str], Action]  # may raise UserError, which is shown beside the field
    help: str = ""


@dataclass(frozen=True, eq=False)
class TextArea:
    """Prose of several lines."""

    label: str
    value: str
    entered: Callable[[str], Action]
    help: str = ""  # shown in it while it is empty


@dataclass(frozen=True, eq=False)
class FileInput:
    """A button that asks for a data file."""

    label: str
    chosen: Callable[[str], Action]
    help: str = ""


Control = Button | Choice | Choices | Toggle | TextInput | TextArea | FileInput


@dataclass(frozen=True, eq=False)
class Controls:
    """One row of controls, which wraps when space is short."""

    controls: Sequence[Control]
    name: str = ""
