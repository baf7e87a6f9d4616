"""What a model says about the rows that it used and left out."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from core.explain.filling import filled_values, used_fills
from core.formula.syntax import spoken
from core.models.design.building import Design
from core.models.design.sample import Sample, select_rows
from core.options import Model
from core.report.blocks import Field, Format, Notice, Table
from core.report.controls import Button
from core.report.formatting import capitalised, counted, listed, quoted
from core.study import Study

_WORRYING_SHARE = 0.1


def status(model: Model, study: Study) -> str:
    design = study.fit(model.spec).design
    sample, gaps = design.sample, sum(fill.count for fill in used_fills(design))
    used = f"{len(sample):,} of {counted(sample.total, 'row')} used"
    left_out = ((sample.incomplete, "missing"), (sample.weightless, "of zero weight"))
    parts = [used, *(f"{count:,} {cause}" for count, cause in left_out if count)]
    return " · ".join(parts + [f"{counted(gaps, 'value')} filled"] * bool(gaps))


def rows_used(sample: Sample) -> str:
    if len(sample) == sample.total:
        return f"All {sample.total:,} rows are used."
    left_out = listed((f"{count:,} {cause}" for cause, count in _causes(sample).items()), most=20)
    return f"{len(sample):,} of {sample.total:,} rows are used. Left out: {left_out}."


def dropped_and_filled(design: Design) -> Iterator[Notice]:
    for notice in dropped_rows(design.sample):
        yield replace(notice, remedies=_filling(design)) if notice.severity == "warning" else notice
    yield from filled_values(design)


def dropped_rows(sample: Sample) -> Iterator[Notice]:
    if sample.incomplete or sample.weightless:
        by_column = listed(f"“{name}” ({count:,})" for name, count in sample.missing.items())
        by_column = by_column if len(sample.missing) > 1 else quoted(sample.missing)
        causes = {f"a value is missing in {by_column}": sample.incomplete}
        causes["the weight or the number of trials is zero"] = sample.weightless
        message = " ".join(
            f"{counted(count, 'row is', 'rows are')} left out because {cause}."
            for cause, count in causes.items()
            if count
        )
        many = sample.incomplete > _WORRYING_SHARE * (len(sample) + sample.incomplete)
        caution = " Results can be biased if those rows differ from the rest." if many else ""
        yield Notice("rows_dropped", message + caution, "warning" if many else "info")


def _filling(design: Design) -> list[Button]:
    """Offered only if it would bring some rows back."""
    spec = structs.replace(design.asked, missing="median")
    if len(select_rows(design.source, spec)) == len(design.sample):
        return []
    return [Button("Fill in the missing predictors", spec)]


def sample_table(sample: Sample) -> Table:
    counts = {"Used": len(sample)}
    counts |= {capitalised(cause): count for cause, count in _causes(sample).items()}
    counts["In the table"] = sample.total
    fields = [
        Field("cause", "Rows", list(counts), Format.TEXT),
        Field("count", "Number", list(counts.values()), Format.COUNT, help="How many rows."),
    ]
    return Table("sample", "Rows used and left out", fields)


def contrasted(design: Design) -> dict[str, str]:
    """Each factor that has a reference level, with that level."""
    return {
        spoken(factor.expr): factor.levels[0]
        for factor in design.blueprint.factors
        if len(factor.labels) < len(factor.levels)
    }


def reference_levels(design: Design) -> str:
    references = contrasted(design)
    levels = listed((f"{name} = {level}" for name, level in references.items()), most=50)
    return levels and f"Reference level{'s' * (len(references) > 1)}: {levels}."


def replaced_references(design: Design) -> Iterator[Notice]:
    chosen = dict(design.spec.references)
    for factor in design.blueprint.factors:
        name = spoken(factor.expr)
        if chosen.get(name, factor.levels[0]) != factor.levels[0]:
            yield Notice(
                "reference_replaced",
                f"No row in use has “{chosen[name]}” in “{name}”, so “{factor.levels[0]}” is the "
                "reference level instead.",
            )


def _causes(sample: Sample) -> dict[str, int]:
    own = {"with missing values": sample.incomplete, "of zero weight": sample.weightless}
    return {**sample.omitted, **{cause: count for cause, count in own.items() if count}}
