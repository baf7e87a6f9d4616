"""An analysis in Python, with pandas, SciPy and statsmodels."""

from core.data.dataset import Column, Kind
from core.export.data.csv import write_unmarked as write_data
from core.export.scripts.draft import Draft, comment, enclosed, literal
from core.export.scripts.python.models import write_models
from core.export.scripts.python.summaries import write_correlation, write_description
from core.export.scripts.reading import as_read
from core.export.scripts.subject import SIGNATURE, Subject
from core.options import Correlation, Description

__all__ = ["refusal", "write", "write_data"]

_DAYS = """
def days(texts):
    \"\"\"Since 1970.\"\"\"
    return (pd.to_datetime(texts) - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)
"""


def refusal(reason: str) -> str:
    return f"{SIGNATURE}\n{comment(reason)}\n\nraise SystemExit({literal(reason)})\n"


def write(subject: Subject, draft: Draft) -> None:
    draft.add(SIGNATURE, comment(subject.introduction(draft.data_file)))
    draft.add(
        "import numpy as np\nimport pandas as pd",
        "import statsmodels.api as sm",
        "from scipy import interpolate, optimize, special, stats",
    )
    _read_data(subject, draft)
    _fill_in(subject, draft)
    if isinstance(subject.analysis, Correlation):
        write_correlation(subject.analysis, draft)
    elif isinstance(subject.analysis, Description):
        write_description(subject.analysis, subject.data, draft)
    else:
        write_models(subject, draft)
    draft.add(*(f"print({literal(gap)})" for gap in draft.gaps))


def _read_data(subject: Subject, draft: Draft) -> None:
    data = subject.data
    draft.add(_DAYS * any(column.kind is Kind.DATE for column in data.columns))
    options = ["dtype=str", "keep_default_na=False", 'na_values=[""]', "skip_blank_lines=False"]
    draft.add(
        enclosed("file = pd.read_csv(", [literal(draft.data_file), *options], ")"),
        "data = pd.DataFrame({",
        *(
            f"    {literal(column.name)}: {_converted(heading, column, subject)},"
            for column, heading in zip(data.columns, as_read(data.names), strict=True)
        ),
        "})",
        f"assert len(data) == {data.row_count}",
        "assert (data.isna().values == file.isna().values).all()",
    )


def _fill_in(subject: Subject, draft: Draft) -> None:
    for fill in subject.fills:
        cells = f"data[{literal(fill.column)}]"
        lines = [f"gaps = file.iloc[:, {subject.data.names.index(fill.column)}].isna()"]
        if fill.indicator:
            lines.append(f'data[{literal(fill.indicator)}] = np.where(gaps, "yes", "no")')
        commonest = literal(fill.value) if isinstance(fill.value, str) else repr(fill.value)
        value = f"{commonest}  # the commonest" if fill.commonest else f"{cells}[~gaps].median()"
        draft.add(*lines, f"data.loc[gaps, {literal(fill.column)}] = {value}")


def _converted(heading: str, column: Column, subject: Subject) -> str:
    cells = f"file[{literal(heading)}]"
    if column.kind is Kind.NUMERIC:
        return f"{cells}.astype(float)"
    if column.kind is Kind.DATE:
        return f"days({cells})"
    if not subject.lists_levels(column):
        return cells
    spelt = as_read(column.level_names)
    text = enclosed(f"pd.Categorical({cells}, [", map(literal, spelt), "])", "    ")
    if tuple(spelt) != column.level_names:
        text += enclosed(".rename_categories([", map(literal, column.level_names), "])", "    ")
    return text
