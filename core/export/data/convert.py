"""A program: makes an SPSS or Stata file from the Arrow and JSON files of the same name."""

import json
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyreadstat
from pyarrow import feather


def convert(target: Path) -> None:
    columns = json.loads(target.with_suffix(".json").read_text())
    table = feather.read_table(target.with_suffix(".arrow"))
    frame = table.to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
    options = {
        "column_labels": [column["label"] or None for column in columns],
        "variable_value_labels": {c["name"]: dict(c["levels"]) for c in columns if c["levels"]},
    }
    if target.suffix == ".sav":
        measures = {column["name"]: column["measure"] for column in columns}
        pyreadstat.write_sav(frame, target, variable_measure=measures, **options)
    else:
        pyreadstat.write_dta(frame, target, version=14, **options)


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
