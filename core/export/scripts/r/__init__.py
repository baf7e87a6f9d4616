"""An analysis in R."""

from core.export.data.csv import write_unmarked as write_data
from core.export.scripts.draft import Draft, comment, literal
from core.export.scripts.r.columns import Columns, fill_in, read_data
from core.export.scripts.r.models import write_models
from core.export.scripts.r.summaries import write_correlation, write_description
from core.export.scripts.subject import SIGNATURE, Subject
from core.options import Correlation, Description

__all__ = ["refusal", "write", "write_data"]


def refusal(reason: str) -> str:
    return f"{SIGNATURE}\n{comment(reason)}\n\nstop({literal(reason)}, call. = FALSE)\n"


def write(subject: Subject, draft: Draft) -> None:
    draft.add(SIGNATURE, comment(subject.introduction(draft.data_file)))
    columns = Columns(subject.filled.names)
    read_data(subject, columns, draft)
    fill_in(subject, columns, draft)
    if isinstance(subject.analysis, Correlation):
        write_correlation(subject.analysis, subject.data, columns, draft)
    elif isinstance(subject.analysis, Description):
        write_description(subject.analysis, subject.data, columns, draft)
    else:
        write_models(subject, columns, draft)
    draft.add(*(f"message({literal(gap)})" for gap in draft.gaps))
