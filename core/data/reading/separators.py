"""Which character parts the cells of a text file, judged by its first rows."""

import csv
import io
import re
from collections import Counter
from itertools import islice

_HEAD_ROWS = 200
NUMBER = re.compile(r"-?[\d.,]+")
_COMMA_NUMBER = re.compile(r"[-+−]?\D{0,3}\d[\d. ]*(,\d+)+(\.\d+)?\W{0,3}")


def head_rows(head: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(head[: csv.field_size_limit()], newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [row for row in islice(rows, _HEAD_ROWS) if row]


def usual_width(head: str, separator: str) -> tuple[int, int]:
    """The commonest number of cells in a row that is split at all, and how many rows have it."""
    widths = Counter(len(row) for row in head_rows(head, separator) if len(row) > 1)
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def likeliest_separator(head: str) -> str:
    """The one that gives most rows of equal width. A single column gets one that never occurs."""
    lines = [line.strip() for line in head.splitlines()[:_HEAD_ROWS] if line.strip()]

    def merit(separator: str) -> float:
        rows = head_rows(head, separator)
        width, count = usual_width(head, separator)
        split = sum(len(row) > 1 for row in rows)
        if separator == ",":  # commas between digits may be decimal, and a header has none of those
            return count if re.search(r"\D,|,\D|,$", "¶".join(lines)) else count / 2
        return (split if split > 0.7 * len(rows) else count) + (width > 1) / 2

    best = max("\t;,|", key=merit)
    if best == "," and "," not in lines[0]:
        with_commas = [line for line in lines if "," in line]
        if with_commas and all(_COMMA_NUMBER.fullmatch(line) for line in with_commas):
            return "\x1f"
    split = sum(len(row) > 1 for row in head_rows(head, best))
    if _is_spaced(lines) and (not split or (best == "," and "," not in lines[0])):
        return " "
    return best if split else ","


def _is_spaced(lines: list[str]) -> bool:
    """Names and sentences hold spaces too, so only an even table with numbers counts."""
    rows = head_rows("\n".join(lines), " ")
    widths = {len(row) for row in rows[1:]}
    if len(widths) != 1 or len(rows[0]) < 2 or widths.pop() - len(rows[0]) not in (0, 1):
        return False
    return any(map(NUMBER.fullmatch, rows[-1])) and not any(
        cell.startswith(("(", "[")) for cell in rows[0]
    )
