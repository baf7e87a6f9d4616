"""Marks the stored strings that name a column, so that a rename can find them all."""

from typing import Annotated

ColumnName = Annotated[str, "column"]
