"""Divides the rows in use into folds, for tuning and for validation alike."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from core.arrays import Floats, Ints, Mask
from core.data.dataset import Dataset, Kind, Omission
from core.errors import UserError
from core.formula.syntax import column_names
from core.models.design.building import Design
from core.models.design.cases import table_lines
from core.models.kinds import runs_in_time
from core.models.spec import Folds, ModelSpec
from core.report.controls import Button
from core.report.formatting import counted

MOST_FOLDS, MOST_REPEATS = 100, 100
HELD_OUT = "held out for validation"


@dataclass(frozen=True, eq=False)
class Division:
    """Each row in use lies in one part. A fold trains on some parts, and is tested on another."""

    parts: Ints  # for each repeat, the part of each row
    trains: Mask  # for each fold, the parts that it trains on
    tests: Mask
    description: str  # "10 folds, stratified by “readmitted” (seed 1)"

    def __len__(self) -> int:
        return len(self.parts) * len(self.trains)

    def __iter__(self) -> Iterator[tuple[Mask, Mask]]:
        """The training rows and the test rows of each fold of each repeat, among those in use."""
        for parts in self.parts:
            for train, test in zip(self.trains, self.tests, strict=True):
                yield train[parts], test[parts]


def training_data(data: Dataset, design: Design, train: Mask) -> Dataset:
    """The table as a fold may see it. A model that is fitted to this is tuned within it."""
    held_out = Omission(HELD_OUT, design.sample.spread(~train))
    return replace(data, omissions=(*design.data.omissions, held_out))


def cluster_column(spec: ModelSpec) -> str | None:
    """That within whose levels the model takes rows to be related; of several, the first."""
    if spec.errors.method == "cluster":
        return spec.errors.cluster
    outermost = sorted(spec.main.groupings, key=lambda grouping: len(grouping.by))
    return column_names(*outermost[0].by)[0] if outermost else None


def is_serial(spec: ModelSpec) -> bool:
    """Whether the model takes rows that are near in time to be related."""
    return spec.errors.method == "hac" or runs_in_time(spec)


def settled(spec: ModelSpec, in_classes: bool = False) -> Folds:
    """The folds, with what was left to the model decided. `in_classes` is said of the outcome."""
    folds = spec.folds
    if folds.method == "time":
        return structs.replace(folds, column=folds.column or spec.time)
    if folds.method != "automatic":
        return folds
    if column := cluster_column(spec):
        return structs.replace(folds, method="grouped", column=column)
    if is_serial(spec):
        return structs.replace(folds, method="time", column=spec.time)
    return structs.replace(folds, method="stratified" if in_classes else "random")


def divide(design: Design) -> Division:
    """Depends on the rows in use alone. Every one of them gets a part, or else it refuses."""
    folds = settled(design.spec, design.outcome.event is not None or bool(design.outcome.levels))
    if not (2 <= folds.count <= MOST_FOLDS and 1 <= folds.repeats <= MOST_REPEATS):
        raise UserError(
            f"Cross-validation takes 2 to {MOST_FOLDS} folds, and 1 to {MOST_REPEATS} repeats."
        )
    left_open = design.spec.folds.method == "automatic" and folds.method == "stratified"
    if left_open and (units := table_lines(design, design.data)) is not None and units.max():
        folds = structs.replace(folds, method="grouped", column=None)
    else:
        units = _units(design, folds)
    divided = {"column": _as_given, "time": _in_time}.get(folds.method, _at_random)
    division = divided(design, folds, units)
    _require_events(design, division)
    return division


def _units(design: Design, folds: Folds) -> Ints:
    """Numbers the rows from 0, so that those which stay together share a number."""
    if (name := folds.column) is None or folds.method in ("random", "stratified"):
        if folds.method in ("grouped", "column"):
            what = "group" if folds.method == "grouped" else "fold"
            raise UserError(f"Choose the column that names each row’s {what}.", severity="info")
        return np.arange(len(design.sample))
    lacking = design.sample.missing.get(name)
    if lacking and name not in structs.replace(design.asked, folds=Folds()).columns:
        raise UserError(
            f"“{name}” is missing in {counted(lacking, 'row')}, which would belong to no fold. "
            "Fill it in, or exclude those rows."
        )
    column = design.data[name]
    if folds.method == "time" and column.has_levels and not column.ordered:
        raise UserError(f"“{name}” gives no order in time. Choose a column of dates or numbers.")
    values = design.in_rows(name)
    if column.kind is Kind.TEXT:  # its codes depend on rows that are not in use
        values = column.with_sorted_levels().values[design.sample.index]
    return np.unique_inverse(values).inverse_indices


def _is_nested(design: Design) -> bool:
    return HELD_OUT in design.sample.omitted


def _fold_count(design: Design, folds: Folds, units: Ints, noun: str, spare: int = 0) -> int:
    """There are fewer where the user never counted the units: within an outer fold, or where the
    groups are the model's own."""
    found = int(units.max()) + 1
    uncounted = _is_nested(design) or (noun == "group" and design.spec.folds.method == "automatic")
    if (most := found - spare) >= folds.count or (most >= 2 and uncounted):
        return min(most, folds.count)
    fewer = structs.replace(design.asked, folds=structs.replace(design.spec.folds, count=most))
    remedies = [Button(f"Use {most} folds", fewer)] if most >= 2 else []
    if (series := design.spec.series) and folds.method == "time":
        by_series = structs.replace(design.asked, folds=Folds("grouped", column=series))
        remedies.insert(0, Button(f"Hold out each {series} whole", by_series))
    owner = "The model" if noun == "row" else f"“{folds.column}”"
    raise UserError(
        f"{owner} has {counted(found, noun)} in use, and {folds.count} folds need at least "
        f"{folds.count + spare}. " + ("Use fewer folds." if most >= 2 else "Add more data."),
        remedies=tuple(remedies),
    )


def _each_against_the_rest(parts: Ints, count: int, how: str) -> Division:
    tests = np.eye(count, dtype=np.bool_)
    return Division(parts, ~tests, tests, f"{count} folds{how}")


def _as_given(design: Design, folds: Folds, units: Ints) -> Division:
    count = int(units.max()) + 1
    if count == 1 and _is_nested(design):
        automatic = Folds(count=folds.count, seed=folds.seed)
        return divide(replace(design, spec=structs.replace(design.spec, folds=automatic)))
    if not 2 <= count <= MOST_FOLDS:
        raise UserError(
            f"The fold column “{folds.column}” has {counted(count, 'value')} in the rows in use, "
            f"and needs from 2 to {MOST_FOLDS}. Choose another column, or group by this one."
        )
    return _each_against_the_rest(units[None], count, f" from “{folds.column}”")


def _in_time(design: Design, folds: Folds, units: Ints) -> Division:
    """The earliest part only ever trains. Rows of the same time stay together."""
    count = _fold_count(design, folds, units, "time" if folds.column else "row", spare=1)
    parts = units * (count + 1) // (units.max() + 1)
    trains = np.tri(count, count + 1, dtype=np.bool_)
    order = f"“{folds.column}”" if folds.column else "the rows"
    description = f"{count} folds in the order of {order}, each trained on the past only"
    return Division(parts[None], trains, np.eye(count, count + 1, 1, dtype=np.bool_), description)


def _at_random(design: Design, folds: Folds, units: Ints) -> Division:
    """Shuffles the units, sorts them by what is to be balanced, and deals them out."""
    count = _fold_count(design, folds, units, "group" if folds.method == "grouped" else "row")
    balanced: Floats | Ints | None = None
    how = " at random"
    if folds.method == "grouped":
        by = f"“{folds.column}”" if folds.column else "the lines of the table of counts"
        balanced, how = np.bincount(units), f", grouped by {by}"
    elif folds.method == "stratified":
        balanced, how = design.y, f", stratified by “{design.outcome_name}”"
    random, size = np.random.default_rng(folds.seed), int(units.max()) + 1
    parts = np.empty((folds.repeats, size), dtype=np.intp)
    for dealt in parts:
        order = random.permutation(size)
        if balanced is not None:
            order = order[np.argsort(balanced[order], kind="stable")]
        rounds = np.tile(np.arange(count), (-(-size // count), 1))
        if balanced is not None:  # or sorted values would fall the same way in every repeat
            rounds = random.permuted(rounds, axis=1)
        dealt[order] = rounds.ravel()[:size]
    repeated = f", repeated {folds.repeats} times" * (folds.repeats > 1)
    return _each_against_the_rest(parts[:, units], count, f"{how}{repeated} (seed {folds.seed})")


def _require_events(design: Design, division: Division) -> None:
    """A fold may be tested on rows without events, but cannot learn from such."""
    y, name, outcome = design.y, design.outcome_name, design.outcome
    if outcome.event is not None:
        kinds = {f"is “{outcome.event}”": y == 1, f"is “{outcome.other}”": y == 0}
    elif outcome.levels:
        kinds = {f"is “{level}”": y == place for place, level in enumerate(outcome.levels)}
    elif y.min() < 0:
        return
    else:
        kinds = {"is above 0": y > 0}
        if outcome.trials is not None:
            kinds["is below its trials"] = y < 1
    for kind, rows in kinds.items():
        for parts in division.parts:
            counts = np.dot(division.trains, np.bincount(parts, rows, division.trains.shape[1]))
            if not counts.all():
                raise UserError(
                    f"Fold {np.argmin(counts) + 1} has no row to learn from in which “{name}” "
                    f"{kind}: there {'is' if rows.sum() == 1 else 'are'} only "
                    f"{counted(int(rows.sum()), 'such row')}, with {division.description}. "
                    "Divide the rows another way, or add data."
                )
