"""The ending of a file's name picks what is written into it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from core.errors import UserError


class _Suffixed(Protocol):
    @property
    def suffix(self) -> str: ...


Choice = TypeVar("Choice", bound=_Suffixed)


def by_ending(path: Path, choices: Sequence[Choice], what: str = "format") -> Choice:
    for choice in choices:
        if choice.suffix.lower() == path.suffix.lower():
            return choice
    suffixes = ", ".join(choice.suffix for choice in choices)
    raise UserError(f"The ending of “{path.name}” picks the {what}. Use one of {suffixes}.")
