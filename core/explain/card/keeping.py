"""Between the blocks of a report and the plain data of a card."""

import math
from collections.abc import Iterable, Iterator

from core.models.scoring.frozen import Card, Fact, KeptField, KeptTable
from core.report.blocks import Absent, Block, Field, Format, Notice, Share, Table, Text
from core.report.formatting import why_absent


def kept(blocks: Iterable[Block]) -> Iterator[Fact | KeptTable]:
    """Sentences can name rows and levels, so a copy without rows has the tables alone."""
    for block in blocks:
        if isinstance(block, Table):
            fields = tuple(map(_kept_field, block.shown_fields))
            yield KeptTable(block.name, block.title, fields, tuple(block.notes), block.record)
        elif isinstance(block, Text) and block.style != "heading":
            yield Fact("", block.text, "")


def kept_notice(notice: Notice) -> Fact:
    topic = notice.code.replace("_", " ").capitalize()
    message = f"{notice.title}: {notice.message}" if notice.title else notice.message
    return Fact(topic, message, "The details are in the project that the model came from.")


def shown(card: Card) -> Iterator[Block]:
    for chapter in card:
        yield Text(chapter.title, "heading")
        for item in chapter.items:
            if isinstance(item, Fact):
                yield (
                    Text(f"{item.topic}: {item.text}", topical=True)
                    if item.topic
                    else Text(item.text)
                )
            else:
                fields = [_restored_field(field) for field in item.fields]
                yield Table(f"card_{item.name}", item.title, fields, item.notes, item.record)


def _kept_field(field: Field) -> KeptField:
    def plain(cell: object) -> float | str | None:
        if cell is None or isinstance(cell, str | Absent):
            return cell if isinstance(cell, str) else None
        number = float(cell)  # type: ignore[arg-type]
        return number if math.isfinite(number) else None

    reason = next(filter(None, (why_absent(field, cell) for cell in field.cells)), "")
    cells = tuple(map(plain, field.cells))
    shares = tuple(row for row, cell in enumerate(field.cells) if isinstance(cell, Share))
    return KeptField(field.key, field.heading, field.format, cells, reason, field.help, shares)


def _restored_field(field: KeptField) -> Field:
    gap = Absent(field.absent) if field.absent and field.format is not Format.TEXT else None
    cells = [gap if cell is None else cell for cell in field.cells]
    for row, cell in enumerate(cells):
        if row in field.shares and isinstance(cell, float):
            cells[row] = Share(cell)
    return Field(field.key, field.heading, cells, field.format, field.help)
