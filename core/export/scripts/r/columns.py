"""The data file as an R data frame, under names that need no backticks."""

from collections.abc import Hashable, Iterable

from core.data.dataset import Column, Kind
from core.export.data.names import legal_name
from core.export.scripts.draft import Draft, enclosed, literal
from core.export.scripts.reading import as_read
from core.export.scripts.subject import Subject

_RESERVED = "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA"


class Columns:
    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken: set[str] = set()
        for name in names:
            self.named(name, name)

    def __getitem__(self, name: str) -> str:
        return self._names[name]

    def named(self, key: Hashable, wish: str) -> str:
        """The same for the same key, and different for any other."""
        if key not in self._names:
            self._names[key] = legal_name(wish, self._taken, _RESERVED)
            self._taken.add(self._names[key].lower())
        return self._names[key]


def vector(texts: Iterable[str]) -> str:
    return enclosed("c(", map(literal, texts), ")")


def read_data(subject: Subject, columns: Columns, draft: Draft) -> None:
    headings = as_read(subject.data.names, _with_plain_breaks)
    draft.add(
        f"file <- read.csv({literal(draft.data_file)},",
        '    colClasses = "character", na.strings = "", check.names = FALSE,',
        "    blank.lines.skip = FALSE)",
        "data <- file[0]",
        *(
            f"data${columns[column.name]} <- "
            + _converted(f"file[[{literal(heading)}]]", column, subject)
            for column, heading in zip(subject.data.columns, headings, strict=True)
        ),
        f"stopifnot(nrow(data) == {subject.data.row_count}, is.na(data) == is.na(file))",
    )


def fill_in(subject: Subject, columns: Columns, draft: Draft) -> None:
    for fill in subject.fills:
        cells = f"data${columns[fill.column]}"
        lines = [f"gaps <- is.na(file[[{subject.data.names.index(fill.column) + 1}]])"]
        if fill.indicator:
            answers = 'factor(gaps, c(FALSE, TRUE), c("no", "yes"))'
            lines.append(f"data${columns[fill.indicator]} <- {answers}")
        commonest = literal(fill.value) if isinstance(fill.value, str) else repr(fill.value)
        value = f"{commonest}  # the commonest" if fill.commonest else f"median({cells}[!gaps])"
        draft.add(*lines, f"{cells}[gaps] <- {value}")


def _with_plain_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _converted(cells: str, column: Column, subject: Subject) -> str:
    if column.kind is Kind.NUMERIC:
        return f"as.numeric({cells})"
    if column.kind is Kind.DATE:
        return f'as.numeric(as.POSIXct({cells}, tz = "UTC")) / 86400  # days since 1970'
    if not subject.lists_levels(column):
        return cells
    spelt = as_read(column.level_names, _with_plain_breaks)
    true = "" if tuple(spelt) == column.level_names else f", labels = {vector(column.level_names)}"
    return f"factor({cells}, levels = {vector(spelt)}{true})"
