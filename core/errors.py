"""The one exception that is meant for the user's eyes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from core.report.controls import Button


class UserError(Exception):
    """A mistake in the data, the model or a file. The message names it and says what to do."""

    def __init__(
        self,
        message: str,
        *,
        remedies: tuple[Button, ...] = (),
        span: tuple[int, int] | None = None,
        severity: Literal["info", "error"] = "error",
    ) -> None:
        super().__init__(message)
        self.message = message
        self.remedies = remedies
        self.span = span  # the characters at fault, when the mistake is in typed text
        self.severity = severity  # "info" when the user has only not finished choosing
