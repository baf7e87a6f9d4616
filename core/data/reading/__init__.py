"""From a file to a Source."""

from pathlib import Path

import pandas as pd

from core.data.dataset import Dataset
from core.data.source import ImportOptions, Source


def read_table(path: Path, options: ImportOptions = ImportOptions()) -> Source:
    frame = pd.read_csv(path, float_precision="round_trip")
    return Source(Dataset.from_frame(frame), path.stem, str(path), options)
