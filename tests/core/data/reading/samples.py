"""Reading small tables written in a test, and looking at what came of them."""

import numpy as np

from core.data.cells import cell_texts
from core.data.reading import read_table
from core.data.source import ImportOptions


def read(origin, **options):
    return read_table(origin, ImportOptions(**options))


def shown(source):
    rows = np.arange(source.data.row_count)
    return {column.name: cell_texts(column, rows) for column in source.data.columns}


def read_column(cells, **options):
    return read("id\tx\n" + "".join(f"r{at}\t{cell}\n" for at, cell in enumerate(cells)), **options)


def notice(source, code):
    (found,) = [notice for notice in source.notices if notice.code == code]
    return found


def remedied(source, code, choice=0):
    return read_table(source.pasted, notice(source, code).remedies[choice].action)
