"""A pandas frame as one of our tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.dataset import Column, Dataset


def dataset_of(frame):
    return Dataset(tuple(_column_of(str(name), series) for name, series in frame.items()))


def _column_of(name, series):
    if isinstance(series.dtype, pd.CategoricalDtype):
        column = Column.of_codes(name, series.cat.codes, series.cat.categories.astype(str))
        return replace(column, ordered=bool(series.cat.ordered))
    if series.dtype.kind == "M":
        return Column.of_dates(name, series.dt.tz_localize(None))
    if series.dtype.kind in "fiu":
        return Column.of_numbers(name, series.to_numpy(np.float64, na_value=np.nan))
    return Column.of_labels(name, series)
