"""Correlations and descriptions in Python."""

from collections.abc import Iterable

from core.analyses.correlation.sample import correlated
from core.data.dataset import Dataset, Kind
from core.export.scripts.draft import Draft, NoEquivalent, enclosed, literal
from core.export.scripts.variables import described
from core.options import Correlation, Description

_PAIR = """
def correlate(rows, x, y):
    d = rows[[x, y, *controls]].dropna()
    for name in (x, y):
        d[name] = d[name].cat.codes if d[name].dtype == "category" else d[name]
    n = len(d)
"""
_RANKS = '    d = d.apply(lambda values: values if values.dtype == "category" else values.rank())'
_WHOLE = "    r, df = np.float64(d[x].corr(d[y], min_periods=3)), np.float64(n - 2)"
_PARTIAL = """
    others = pd.get_dummies(d[controls], dtype=float).to_numpy()
    others = np.column_stack([np.ones(n), others - others.mean(axis=0)])
    pair = d[[x, y]].to_numpy(float)
    slopes, _, rank, _ = np.linalg.lstsq(others, pair, rcond=None)
    r, df = np.corrcoef((pair - others @ slopes).T)[0, 1], np.float64(n - rank - 1)
"""
_T_TEST = """
    statistic = r * np.sqrt(df / (1 - r**2))
    p_value = 2 * stats.t.sf(abs(statistic), df)
"""
_KENDALL = """
    r = stats.kendalltau(d[x], d[y]).statistic if n > 2 else np.nan
    def falling(t):
        return np.array([np.sum(t * (t - 1.0)), np.sum(t * (t - 1.0) * (t - 2))])
    both = (falling(n) - falling(d[x].value_counts())) * (falling(n) - falling(d[y].value_counts()))
    null_variance = 4 * np.sum(both / ([2, 9] * falling(n))) / both[0]
    statistic = r / np.sqrt(null_variance)
    p_value = 2 * stats.norm.sf(abs(statistic))
    # Fieller, Hartley and Pearson's variance, enlarged for ties as the test's is.
    variance = 0.437 * null_variance / (n - 4) * 9 * n * (n - 1) / (4 * n + 10)
"""
_METHODS = {
    "pearson": ("", _T_TEST + "    variance = 1 / (df - 1)"),
    "spearman": (_RANKS, _T_TEST + "    variance = (1 + r**2 / 2) / (df - 1)  # Bonett and Wright"),
    "kendall": ("", _KENDALL),
}
_LIMITS = """
    margin = stats.norm.ppf((1 + level) / 2) * np.sqrt(variance)
    low, high = np.tanh(np.arctanh(r) + [-margin, margin])
    test = dict(statistic=statistic, p_value=p_value)
    return dict(x=x, y=y, n=n, estimate=r, conf_low=low, conf_high=high, **test)

def every_pair(rows):
    pairs = [(x, y) for at, x in enumerate(columns) for y in columns[at + 1 :]]
    return pd.DataFrame([correlate(rows, x, y) for x, y in pairs])
"""
_HOLM = """
tested = correlations["p_value"].dropna()
correlations.loc[tested.index, "p_holm"] = sm.stats.multipletests(tested, method="holm")[1]
"""
_SUMMARISE = """
def spread(x):
    five = dict(zip(["min", "q1", "median", "q3", "max"], x.quantile([0, 0.25, 0.5, 0.75, 1])))
    return dict(n=x.count(), missing=x.isna().sum(), mean=x.mean(), sd=x.std(), **five)

def summarise(names):
    return pd.DataFrame([
        dict(column=name, group=group, **spread(rows[name]))
        for name in names
        for group, rows in groups
    ])
"""
_DATES = """
whole_days = (dates["min"] % 1 == 0) & (dates["max"] % 1 == 0)
dates.loc[whole_days, "median"] //= 1
for key in ("min", "median", "max"):
    dates[key] = pd.to_datetime(dates[key], unit="D").dt.round("ms")
print(dates[["column", "group", "n", "missing", "min", "median", "max"]].to_string())
"""
_COUNTS = """
counts = {
    name: pd.DataFrame({group: rows[name].value_counts(sort=False) for group, rows in groups})
    for name in categorical
}
for table in counts.values():
    print(table.to_string(), (table / table.sum()).to_string(), sep="\\n")
"""


def write_correlation(analysis: Correlation, draft: Draft) -> None:
    controls = list(dict.fromkeys(analysis.controls))
    if analysis.method not in _METHODS or (controls and analysis.method == "kendall"):
        raise NoEquivalent("SciPy and statsmodels have no equivalent for this kind of correlation.")
    draft.add(
        _list("columns", correlated(analysis)),
        _list("controls", controls),
        f"level = {analysis.level!r}",
        "data = data.dropna(subset=columns)" * analysis.complete_rows,
    )
    before, after = _METHODS[analysis.method]
    middle = "" if analysis.method == "kendall" else _PARTIAL if controls else _WHOLE
    draft.add(_PAIR, before, middle, after, _LIMITS)
    draft.add(
        "correlations = every_pair(data)", _HOLM * analysis.holm, "print(correlations.to_string())"
    )
    if analysis.group is not None:
        draft.add(
            f"groups = data.groupby({literal(analysis.group)}, observed=True)",
            "by_group = pd.concat({group: every_pair(rows) for group, rows in groups})",
            "print(by_group.to_string())",
        )


def write_description(analysis: Description, data: Dataset, draft: Draft) -> None:
    numbers, dates, categorical, texts = (
        described(analysis, data, kind)
        for kind in (Kind.NUMERIC, Kind.DATE, Kind.CATEGORICAL, Kind.TEXT)
    )
    if analysis.by is None:
        draft.add('groups = [("(all)", data)]')
    else:
        draft.add(
            f"parts = data.groupby({literal(analysis.by)}, observed=True, dropna=False)",
            'groups = [("(missing)" if pd.isna(group) else group, rows) for group, rows in parts]',
            'groups.append(("(all)", data))',
        )
    draft.add(_SUMMARISE * bool(numbers or dates))
    for name, names, ending in (
        ("numbers", numbers, "print(numbers.to_string())"),
        ("dates", dates, _DATES),
    ):
        if names:
            draft.add(enclosed(f"{name} = summarise([", map(literal, names), "])"), ending)
    if categorical:
        draft.add(_list("categorical", categorical), _COUNTS)
    if texts:
        draft.add(
            _list("texts", texts), 'print(data[texts].agg(["count", "nunique"]).T.to_string())'
        )


def _list(name: str, texts: Iterable[str]) -> str:
    return enclosed(f"{name} = [", map(literal, texts), "]")
