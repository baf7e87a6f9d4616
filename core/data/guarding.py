"""The apostrophe that keeps a spreadsheet from running text as a formula."""

import re

_RUNNABLE = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def inert(text: str) -> str:
    """Text that only looks guarded is guarded too, so that all of it can be read back."""
    return f"'{text}" if _RUNNABLE.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and inert(text[1:]) == text else text
