"""What a project of an earlier format meant, said in today's terms."""

from msgspec.structs import replace

from core.data.source import ImportOptions
from core.project.manifest import Manifest, StoredNotice, StoredSource


def upgraded(manifest: Manifest) -> Manifest:
    return _from_version_1(manifest) if manifest.version == 1 else manifest


def _from_version_1(manifest: Manifest) -> Manifest:
    """Its reader kept totals rows, missing codes and lower tables, and read mixed units.

    These become explicit choices, so that the same file is still read as the same table.
    """
    source, work = manifest.source, manifest.work
    mixed = _of_mixed_units(source)

    def explicit(options: ImportOptions, columns: list[str] = mixed) -> ImportOptions:
        for name in columns:
            options = options.with_column(name, kind=options.column(name).kind or "numeric")
        return options.but(drop_totals=bool(options.drop_totals), keep_codes=True, keep_tables=True)

    def with_explicit_remedies(notice: StoredNotice) -> StoredNotice:
        remedies = (replace(each, options=explicit(each.options)) for each in notice.remedies)
        return replace(notice, remedies=tuple(remedies))

    frozen = []
    for model in work.record.frozen:
        needed = [name for name, _ in model.reading.columns if name in mixed]
        reading = replace(model.reading, options=explicit(model.reading.options, needed))
        frozen.append(replace(model, reading=reading))
    notices = tuple(map(with_explicit_remedies, source.notices))
    return replace(
        manifest,
        source=replace(source, options=explicit(source.options), notices=notices),
        work=replace(work, record=replace(work.record, frozen=tuple(frozen))),
    )


def _of_mixed_units(source: StoredSource) -> list[str]:
    """Version 1 recorded these columns only at the start of a notice."""
    said = [notice.message for notice in source.notices if notice.code == "mixed_units"]
    names = (column.name for column in source.columns)
    return [name for name in names if any(text.startswith(f"“{name}” mixes") for text in said)]
