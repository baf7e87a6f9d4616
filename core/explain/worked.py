"""A correlation and its line worked by hand, with the user's own numbers."""

import math
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.report.blocks import Absent, Block, Cell, Field, Format, Section, Table, Text
from core.report.formatting import fixed, number
from core.stats.sweep import summed, sweep

TITLE = "How it was computed"
_ROWS_SHOWN = 12

Step = tuple[str, str, str, float]
"""What is found, its formula, the formula with numbers in it, and the result."""


def how_it_was_computed(
    x: Floats,
    y: Floats,
    x_name: str,
    y_name: str,
    rows: Ints | None = None,
    *,
    controls: int = 0,
) -> Section:
    """For complete rows only. `rows` are their positions in the table.

    With `controls`, x and y are what is left once that many columns have been regressed out.
    """
    n = len(x)
    mean_x, mean_y = float(x.mean()), float(y.mean())

    def visit(span: slice) -> tuple[float, float, float]:
        dx, dy = x[span] - mean_x, y[span] - mean_y
        return float(np.dot(dx, dx)), float(np.dot(dy, dy)), float(np.dot(dx, dy))

    xx, yy, xy = summed(sweep(n, 4, visit))
    if n < 3 + controls or not (0 < xx < math.inf and 0 < yy < math.inf):
        return Section(
            TITLE, [Text("This takes at least three rows, and columns of ordinary spread.")]
        )
    sd_x, sd_y = math.sqrt(xx / (n - 1)), math.sqrt(yy / (n - 1))
    r = min(max(xy / (n - 1) / sd_x / sd_y, -1), 1)
    slope, df = r * sd_y / sd_x, n - 2 - controls
    t = r * math.sqrt(df / (1 - r * r)) if abs(r) < 1 - 1e-14 else math.nan
    dx, dy = x[:_ROWS_SHOWN] - mean_x, y[:_ROWS_SHOWN] - mean_y
    by_row = _by_row(
        "worked_rows",
        "Distances from the means",
        n,
        rows,
        [
            ("x", "x", x, n * mean_x),
            ("y", "y", y, n * mean_y),
            ("dx", "dx = x − mean", dx, None),
            ("dy", "dy = y − mean", dy, None),
            ("dx_squared", "dx²", dx * dx, xx),
            ("dy_squared", "dy²", dy * dy, yy),
            ("product", "dx × dy", dx * dy, xy),
        ],
    )
    steps: list[Step] = [
        ("Mean of x", "Σx / n", _filled("{} / {}", n * mean_x, n), mean_x),
        ("Mean of y", "Σy / n", _filled("{} / {}", n * mean_y, n), mean_y),
        ("SD of x, sx", "√(Σdx² / (n − 1))", _filled("√({} / {})", xx, n - 1), sd_x),
        ("SD of y, sy", "√(Σdy² / (n − 1))", _filled("√({} / {})", yy, n - 1), sd_y),
        ("Covariance", "Σ(dx × dy) / (n − 1)", _filled("{} / {}", xy, n - 1), xy / (n - 1)),
        (
            "Pearson’s r",
            "covariance / (sx × sy)",
            _filled("{} / ({} × {})", xy / (n - 1), sd_x, sd_y),
            r,
        ),
        (
            "t",
            f"r × √((n − {2 + controls}) / (1 − r²))",
            _filled("{} × √({} / (1 − {}))", r, df, r * r),
            t,
        ),
        ("Slope", "r × sy / sx", _filled("{} × {} / {}", r, sd_y, sd_x), slope),
        (
            "Intercept",
            "mean of y − slope × mean of x",
            _filled("{} − ({} × {})", mean_y, slope, mean_x),
            mean_y - slope * mean_x,
        ),
    ]
    return Section(
        TITLE,
        [
            Text(f"Here x is {x_name}, y is {y_name}, n is {n:,} and Σ adds over all rows."),
            by_row,
            _steps("worked_steps", "Step by step", steps),
            Text(_regression_to_the_mean(x_name, y_name, r)),
        ],
    )


def worked_ranks(
    x_ranks: Floats, y_ranks: Floats, x_name: str, y_name: str, rows: Ints | None = None
) -> list[Block]:
    """Spearman's rho from the squared differences between ranks, which count from 1."""
    n = len(x_ranks)
    differences = x_ranks - y_ranks
    total = float(np.dot(differences, differences))
    a, b = (float(n * ranks.var()) for ranks in (x_ranks, y_ranks))
    shown = differences[:_ROWS_SHOWN]
    by_row = _by_row(
        "worked_ranks",
        "Ranks",
        n,
        rows,
        [
            ("x_rank", x_name, x_ranks, None),
            ("y_rank", y_name, y_ranks, None),
            ("difference", "Difference, d", shown, None),
            ("difference_squared", "d²", shown * shown, total),
        ],
    )
    formula, numbers = (
        "1 − 6 × Σd² / (n × (n² − 1))",
        _filled("1 − 6 × {} / ({} × {})", total, n, n * n - 1),
    )
    notes = ["Spearman’s rho is Pearson’s r of the ranks."]
    if not math.isclose(a + b, n * (n * n - 1) / 6, rel_tol=1e-12):
        formula = "(A + B − Σd²) / (2 × √(A × B))"
        numbers = _filled("({} + {} − {}) / (2 × √({} × {}))", a, b, total, a, b)
        notes.append(
            "Tied values share the mean of their ranks, so the usual shortcut does not hold. "
            "A and B add up the squared distances of each column’s ranks from their mean."
        )
    rho = (a + b - total) / (2 * math.sqrt(a * b))
    return [by_row, _steps("worked_rho", "", [("Spearman’s rho", formula, numbers, rho)], notes)]


def worked_tau(x: Floats, y: Floats, tau: float) -> list[Block]:
    """Kendall's tau-b in terms of pairs of rows."""
    pairs = math.comb(len(x), 2)
    ties = (np.unique_counts(values).counts for values in (x, y))
    a, b = (pairs - int(np.dot(counts, counts - 1)) // 2 for counts in ties)
    excess = round(tau * math.sqrt(a * b))
    step = ("Kendall’s tau-b", "S / √(A × B)", _filled("{} / √({} × {})", excess, a, b), tau)
    explanation = (
        f"Each of the {pairs:,} pairs of rows is compared. S counts the pairs in which the two "
        "columns move the same way, less those in which they move opposite ways. A and B count "
        "the pairs that are not tied in each column."
    )
    return [Text(explanation), _steps("worked_tau", "", [step])]


def _by_row(
    name: str,
    title: str,
    n: int,
    rows: Ints | None,
    columns: Sequence[tuple[str, str, Floats, float | None]],
) -> Table:
    positions = range(min(n, _ROWS_SHOWN)) if rows is None else rows[:_ROWS_SHOWN].tolist()
    gap: list[Cell] = ["…"] if n > _ROWS_SHOWN else []
    labels = [*(f"{position + 1}" for position in positions), *gap, "Sum, Σ"]
    fields = [
        Field(
            key,
            heading,
            [*values[:_ROWS_SHOWN].tolist(), *[None] * len(gap), total],
            help="Worked out for each row, and added up in the last line.",
        )
        for key, heading, values, total in columns
    ]
    return Table(name, title, [Field("row", "Row", labels, Format.TEXT), *fields])


def _steps(name: str, title: str, steps: Sequence[Step], notes: Sequence[str] = ()) -> Table:
    found, formulas, numbers, results = zip(*steps, strict=True)
    fields = [
        Field("step", "Step", found, Format.TEXT),
        Field("formula", "Formula", formulas, Format.TEXT),
        Field("numbers", "With these data", numbers, Format.TEXT),
        Field("result", "Result", [_result(value) for value in results], Format.TEXT),
        Field("value", "Value", results, shown=False),
    ]
    return Table(name, title, fields, notes)


def _result(value: float) -> Cell:
    return Absent("The points lie exactly on a line.") if math.isnan(value) else number(value, 5)


def _filled(formula: str, *values: float) -> str:
    return formula.format(*(number(value, 5) for value in values))


def _regression_to_the_mean(x_name: str, y_name: str, r: float) -> str:
    return (
        f"Regression to the mean: for rows that are 1 SD above the mean of {x_name}, the line "
        f"expects {y_name} to be {fixed(abs(r), Format.STATISTIC)} SD "
        f"{'below' if r < 0 else 'above'} its own mean. Unless the correlation is perfect, rows "
        "that are extreme on one measure tend to be less extreme on the other, in either "
        "direction, and that needs no cause."
    )
