"""Correlations and descriptions in R."""

from core.analyses.correlation.sample import correlated
from core.data.dataset import Dataset, Kind
from core.export.scripts.draft import Draft, NoEquivalent
from core.export.scripts.r.columns import Columns, vector
from core.export.scripts.variables import described
from core.options import Correlation, Description

_PAIR = """
correlate <- function(pair, rows) {
    d <- droplevels(na.omit(rows[c(pair, controls)]))
    d[pair] <- lapply(d[pair], as.numeric)
    n <- nrow(d)
"""
_RANKS = "    d[] <- lapply(d, function(x) if (is.factor(x)) x else rank(x))"
_WHOLE = """
    r <- if (n < 3) NA else cor(d[[1]], d[[2]])
    df <- n - 2
"""
_PARTIAL = """
    varying <- Filter(function(x) length(unique(x)) > 1, d[controls])
    fit <- lm(as.matrix(d[pair]) ~ ., cbind(varying, .one = 1))
    r <- cor(residuals(fit))[1, 2]
    df <- df.residual(fit) - 1
"""
_T_TEST = """
    statistic <- r * sqrt(df / (1 - r^2))
    p_value <- 2 * pt(-abs(statistic), df)
"""
_KENDALL = """
    r <- if (n < 3) NA else cor(d[[1]], d[[2]], method = "kendall")
    falling <- function(t) c(sum(t * (t - 1)), sum(t * (t - 1) * (t - 2)))
    untied <- function(x) falling(n) - falling(tabulate(match(x, x)))
    both <- untied(d[[1]]) * untied(d[[2]])
    null_variance <- 4 * sum(both / (c(2, 9) * falling(n))) / both[1]
    statistic <- r / sqrt(null_variance)
    p_value <- 2 * pnorm(-abs(statistic))
    # Fieller, Hartley and Pearson's variance, enlarged for ties as the test's is.
    variance <- 0.437 / (n - 4) * null_variance / ((4 * n + 10) / (9 * n * (n - 1)))
"""
_METHODS = {
    "pearson": ("", _T_TEST + "    variance <- 1 / (df - 1)"),
    "spearman": (_RANKS, _T_TEST + "    variance <- (1 + r^2 / 2) / (df - 1)  # Bonett and Wright"),
    "kendall": ("", _KENDALL),
}
_LIMITS = """
    limits <- tanh(atanh(r) + c(-1, 1) * qnorm((1 + level) / 2) * sqrt(variance))
    data.frame(x = pair[1], y = pair[2], n, estimate = r, conf_low = limits[1],
        conf_high = limits[2], statistic, p_value)
}
every_pair <- function(rows) do.call(rbind, combn(columns, 2, correlate, FALSE, rows))
"""
_SPREAD = """
spread <- function(x) {
    known <- x[!is.na(x)]
    five <- setNames(quantile(known, 0:4 / 4), c("min", "q1", "median", "q3", "max"))
    c(n = length(known), missing = sum(is.na(x)), mean = mean(known), sd = sd(known), five)
}
"""
_DATES = """
whole_days <- which(dates$min %% 1 == 0 & dates$max %% 1 == 0)
dates$median[whole_days] <- floor(dates$median[whole_days])
for (key in c("min", "median", "max")) {
    dates[[key]] <- as.POSIXct(86400 * dates[[key]], "UTC", origin = "1970-01-01")
}
print(dates[c("column", "group", "n", "missing", "min", "median", "max")])
"""
_TEXTS = "print(cbind(n = lengths(texts), distinct = lengths(lapply(texts, unique))))"
_SUMMARISE = """
summarise <- function(names) do.call(rbind, lapply(names, function(column) {
    lines <- t(sapply(groups, function(rows) spread(rows[[column]])))
    data.frame(column, group = names(groups), lines, row.names = NULL)
}))
"""


def write_correlation(analysis: Correlation, data: Dataset, columns: Columns, draft: Draft) -> None:
    controls = list(dict.fromkeys(analysis.controls))
    if analysis.method not in _METHODS or (controls and analysis.method == "kendall"):
        raise NoEquivalent("Base R has no equivalent for this kind of correlation.")
    draft.add(
        f"columns <- {vector(columns[name] for name in correlated(analysis))}",
        f"controls <- {vector(columns[name] for name in controls)}",
        f"level <- {analysis.level!r}",
        "data <- data[complete.cases(data[columns]), ]" * analysis.complete_rows,
    )
    before, after = _METHODS[analysis.method]
    middle = "" if analysis.method == "kendall" else _PARTIAL if controls else _WHOLE
    draft.add(_PAIR, before, middle, after, _LIMITS)
    holm = 'correlations$p_holm <- p.adjust(correlations$p_value, "holm")'
    draft.add("correlations <- every_pair(data)", holm * analysis.holm, "print(correlations)")
    if analysis.group is not None:
        parts = f"split(data, data${columns[analysis.group]}, drop = TRUE)"
        draft.add(f"by_group <- lapply({parts}, every_pair)", "print(by_group)")


def write_description(analysis: Description, data: Dataset, columns: Columns, draft: Draft) -> None:
    def chosen(kind: Kind) -> list[str]:
        return [columns[name] for name in described(analysis, data, kind)]

    groups = 'list("(all)" = data)'
    if analysis.by is not None:
        draft.add(
            f"by <- addNA(factor(data${columns[analysis.by]}), ifany = TRUE)",
            'levels(by)[is.na(levels(by))] <- "(missing)"',
        )
        groups = f"c(split(data, by), {groups})"
    draft.add(f"groups <- {groups}")
    if chosen(Kind.NUMERIC) or chosen(Kind.DATE):
        draft.add(_SPREAD, _SUMMARISE)
    if names := chosen(Kind.NUMERIC):
        draft.add(f"numbers <- summarise({vector(names)})", "print(numbers)")
    if names := chosen(Kind.DATE):
        draft.add(f"dates <- summarise({vector(names)})", _DATES)
    if names := chosen(Kind.CATEGORICAL):
        draft.add(
            f"counts <- sapply({vector(names)}, function(column) {{",
            "    do.call(cbind, lapply(groups, function(rows) table(rows[[column]])))",
            "}, simplify = FALSE)",
            "print(counts)",
            "print(lapply(counts, prop.table, 2))",
        )
    if names := chosen(Kind.TEXT):
        draft.add(f"texts <- lapply(data[{vector(names)}], na.omit)", _TEXTS)
