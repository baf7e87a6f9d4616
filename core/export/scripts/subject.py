"""What a script is to reproduce, and the guard against options that the writers do not know."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct, structs

from core.analyses.comparison.lineup import Member, lineup
from core.analyses.correlation.sample import correlated, sample_of
from core.analyses.description.summaries import Grouping
from core.data.dataset import Column, Dataset, Kind
from core.engine import Engine, Request
from core.errors import UserError
from core.export.data.rows import only_rows
from core.export.scripts.draft import Draft, NoEquivalent
from core.export.scripts.variables import time_steps
from core.models.design.filling import Fill, filled
from core.models.inference.covariance import covariance
from core.models.kinds import runs_in_time
from core.models.spec import Errors, ModelSpec, Part, Penalty, Selection, Zeros
from core.options import Analysis, Comparison, Correlation, Description, Model
from core.project.document import Document, Entry
from core.report.formatting import counted, listed
from core.version import VERSION
from core.views import views_of

# An option that is not listed, and not at its default, is never passed over in silence.
KNOWN_OPTIONS = {
    ModelSpec: "outcome main references family link event weights trials exposure errors time "
    "firth penalty folds missing selection preselected reml ar1 series zeros order",
    Zeros: "kind part",
    Penalty: "kind l1_ratio strength rule unpenalised",
    Selection: "criterion search",
    Part: "terms intercept offsets groupings",
    Errors: "method cluster lags resamples seed",
    Model: "spec level intervals results diagnostics classification effects predict "
    "card validation penalty",
    Comparison: "models level limits stars validated",
    Correlation: "columns method controls complete_rows holm level pair group large_scatter_matrix",
    Description: "columns by",
}
_MOST_LISTED_NAMES = 100


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    analysis: Analysis
    data: Dataset  # only the rows and columns that the analysis uses
    members: tuple[Member, ...] = ()
    failures: tuple[str, ...] = ()  # models that were to be compared and cannot be fitted

    def introduction(self, data_file: str) -> str:
        scope = {
            Model: "the coefficients, the model's fit and the tests of its terms (not the other "
            "tabs)",
            Comparison: "each model's coefficients and fit, and the tests between the models",
            Correlation: "the correlations with their tests and intervals",
            Description: "the summaries and the counts of levels",
        }.get(type(self.analysis), "its numbers")
        return (
            f"For “{self.name}”, this reproduces {scope}. Run it in the folder of “{data_file}”, "
            f"which holds the {counted(self.data.row_count, 'row')} in use, already prepared."
        )

    @cached_property
    def fills(self) -> list[Fill]:
        """Those that went into some row, once each."""
        found = {f for m in self.members for f in m.fit.design.blueprint.fills if f.count}
        if len({(fill.column, fill.value) for fill in found}) > len({f.column for f in found}):
            raise NoEquivalent("The models fill in the same column with different values.")
        return sorted(found, key=repr)

    @property
    def filled(self) -> Dataset:
        """The data as a script has them, once it has filled them in."""
        return filled(self.fills, self.data)

    def lists_levels(self, column: Column) -> bool:
        """Not for thousands of names whose order and spelling change no number."""
        if len(column.levels) <= _MOST_LISTED_NAMES or not self.members:
            return column.kind is Kind.CATEGORICAL or not isinstance(self.analysis, Description)
        return any(column.name in _unrelated(member.fit.asked).columns for member in self.members)


def _unrelated(spec: ModelSpec) -> ModelSpec:
    """Without the columns that only say which rows belong together."""
    groupings = tuple(structs.replace(each, by=()) for each in spec.main.groupings)
    main = structs.replace(spec.main, groupings=groupings)
    return structs.replace(spec, main=main, errors=Errors(), series=None)


SIGNATURE = f"# Written by Fitbench {VERSION}.\n#"  # two lines, where Python looks for an encoding


def subject_of(engine: Engine, document: Document, entry: Entry) -> Subject:
    """Fails as the analysis itself does."""
    analysis = entry.analysis
    study = engine.study(Request.of(document, entry, views_of(analysis)[0]))
    data, rows = study.data, study.data.in_use()
    members: list[Member] = []
    failures: list[tuple[str, UserError]] = []
    names: list[str | None] = list(data.names)
    if isinstance(analysis, Model):
        fit = study.fit(analysis.spec)
        members = [Member(entry.name, analysis, fit, fit)]
    elif isinstance(analysis, Comparison):
        members, failures = lineup(analysis, study)
        if len(members) < 2:
            raise UserError("A comparison needs two models that can be fitted.", severity="info")
    elif isinstance(analysis, Correlation):
        if len(correlated(analysis)) < 2:
            raise UserError("Choose two or more columns to correlate.", severity="info")
        sample_of(analysis, data)
        group = analysis.group if analysis.group in data.names else None
        analysis = structs.replace(analysis, group=group)
        names = [*analysis.columns, *analysis.controls, group]
    elif isinstance(analysis, Description):
        Grouping.of(data, analysis)
        names = [*(analysis.columns or data.names), analysis.by]
    if members:
        names = [name for member in members for name in member.fit.asked.columns]
        rows = members[0].fit.design.sample.spread(np.ones(members[0].fit.n, dtype=np.bool_))
    if not rows.any():
        raise UserError("No rows are in use. Look at the filters and exclusions in Steps.")
    used = Dataset(tuple(data[name] for name in dict.fromkeys(names) if name is not None))
    failed = tuple(name for name, _ in failures)
    used = only_rows(used, rows)
    for fit in (member.fit for member in members if runs_in_time(member.fit.spec)):
        used = used.with_column(time_steps(fit))
    return Subject(entry.name, analysis, used, tuple(members), failed)


def check_options(subject: Subject, draft: Draft) -> None:
    """A spec alone decides a fit, so a model's other options cost only their own results."""
    if type(subject.analysis) not in KNOWN_OPTIONS:
        raise NoEquivalent("No script can be written for this kind of analysis.")
    decisive: list[Struct] = [] if isinstance(subject.analysis, Model) else [subject.analysis]
    for member in subject.members:
        spec = member.fit.asked
        decisive += filter(
            None, [spec, *spec.parts, spec.zeros, spec.errors, spec.penalty, spec.selection]
        )
        for option in _unknown(member.model):
            draft.lacks(f"what follows from the option {option}")
    if unknown := list(dict.fromkeys(name for record in decisive for name in _unknown(record))):
        raise NoEquivalent(f"There is no known equivalent for the option {listed(unknown)}.")
    for fit in (member.fit for member in subject.members if not member.fit.no_inference):
        covariance(fit)  # errors that do not exist are refused as on the Results tab
    if isinstance(subject.analysis, Comparison) and subject.analysis.validated:
        draft.lacks("the cross-validation")
    if subject.failures:
        draft.lacks(f"{counted(len(subject.failures), 'model')} that cannot be fitted")


def _unknown(record: Struct) -> Iterator[str]:
    known, blank = KNOWN_OPTIONS.get(type(record), "").split(), type(record)()
    for name in record.__struct_fields__:
        if name not in known and getattr(record, name) != getattr(blank, name):
            yield f"“{name}”"
