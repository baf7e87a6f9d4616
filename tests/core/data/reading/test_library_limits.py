"""Values at which the libraries that read files, left to themselves, go wrong."""

import datetime as dt
import os
import sys

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

from core.cli import main
from core.data.reading import read_table
from core.errors import UserError
from core.project.starting import new_document
from core.project.storage import load_project, save_project
from tests.core.data.reading.samples import shown


def test_sparks_far_dates_do_not_wrap_round(tmp_path):
    table = pa.table({"day": [dt.datetime(9999, 12, 31), dt.datetime(1500, 1, 1)]})
    path = tmp_path / "spark.parquet"
    parquet.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert shown(read_table(path)) == {"day": ["9999-12-31", "1500-01-01"]}


@pytest.mark.parametrize(
    "kind", [pa.binary(2), pa.binary_view(), pa.dictionary(pa.int32(), pa.binary())]
)
def test_bytes_of_any_layout_are_skipped(tmp_path, kind):
    table = pa.table({"key": pa.array([b"\xff\x01"] * 2, kind), "x": [1, 2]})
    parquet.write_table(table, tmp_path / "keys.parquet")
    assert shown(read_table(tmp_path / "keys.parquet")) == {"x": ["1", "2"]}


@pytest.mark.parametrize(("suffix", "format"), [("sav", "TIME8"), ("xport", "TIME8.")])
def test_lengths_of_time_beyond_a_day_are_seconds(tmp_path, suffix, format):
    frame = pd.DataFrame({"stay": [None, 108_000, -60], "clock": [3600, None, 0]})
    path = tmp_path / f"times.{suffix.replace('xport', 'xpt')}"
    write = getattr(pyreadstat, f"write_{suffix}")
    write(frame, path, variable_format=dict.fromkeys(frame, format))
    assert shown(read_table(path)) == {
        "stay": ["", "108000", "-60"],
        "clock": ["01:00:00", "", "00:00:00"],
    }


def test_an_impossible_date_is_named_as_the_cause(tmp_path):
    frame = pd.DataFrame({"day": [13e9, 9e13]})
    pyreadstat.write_sav(frame, tmp_path / "far.sav", variable_format={"day": "DATE11"})
    with pytest.raises(UserError, match="date outside the years"):
        read_table(tmp_path / "far.sav")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_no_text_can_be_saved_and_reported(tmp_path):
    path = tmp_path / os.fsdecode(b"gr\xf6\xdfe.csv")
    path.write_text("x,y\n1,2\n2,5\n3,4\n")
    save_project(new_document(read_table(path)), tmp_path / "work.fitbench")
    assert load_project(tmp_path / "work.fitbench").recipe.source.name == "gr??e"
    assert main(["describe", str(path), "--output", str(tmp_path / "report.html")]) == 0
