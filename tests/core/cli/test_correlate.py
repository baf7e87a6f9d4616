import json

import numpy as np
import pandas as pd
import pytest

from core.cli import main


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    a, b, c = rng.normal(size=(3, 40)) + rng.normal(size=40)
    a[:4] = np.nan
    return pd.DataFrame({"a": a, "b": b, "c": c, "same": 2, "town": [*"pqrs"] * 10})


@pytest.fixture
def correlate(frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    return lambda words: main(["correlate", str(tmp_path / "data.csv"), *words.split()])


def test_every_pair_comes_out_as_json(frame, correlate, capsys):
    words = "b c a same --method kendall --complete-rows --holm --by town --pair c a --format json"
    assert correlate(words) == 0
    tables = json.loads(capsys.readouterr().out)["tables"]
    first, _, constant = tables["correlations"][:3]
    assert (first["x"], first["y"], first["n"]) == ("b", "c", 36)
    assert first["estimate"] == pytest.approx(frame.b[4:].corr(frame.c, method="kendall"))
    assert constant["estimate"] is constant["p_holm"] is None
    town = frame[frame.town == "p"]
    in_town = tables["correlations_by_group"][0]["estimate"]
    assert in_town == pytest.approx(town.c.corr(town.a, method="kendall"))


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("a", "a"),
        ("a b --control b", "b"),
        ("a tonw", "tonw"),
        ("a town", "town"),
        ("a b --by c", "c"),
        ("a b --pair a c", "c"),
    ],
)
def test_a_mistake_names_its_column(correlate, capsys, words, named):
    assert correlate(words) == 1
    assert f"“{named}”" in capsys.readouterr().err
