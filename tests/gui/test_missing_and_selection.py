import pytest
import statsmodels.formula.api as smf

from core.formula.terms import formula_text
from tests.gui.panes.builder.conftest import User
from tests.gui.using import click, press
from tests.modelling import simulated


def test_filling_gaps_selecting_terms_and_keeping_them(window, qtbot, settle, tmp_path):
    frame = simulated()[["y", "a", "b", "w"]]
    frame.loc[::4, "b"] = None
    frame.to_csv(tmp_path / "gaps.csv", index=False)
    window.files.open(tmp_path / "gaps.csv")
    settle()
    pane, user = window.workspace.analyses, User(qtbot, window.workspace.builder, window.state)
    user.type(user.page.formula.field, "y ~ a + b + w")
    settle()
    assert "225 of 300 rows" in window.status.summary.text()

    click(pane, "Fill in the missing predictors")
    settle()
    assert "300 of 300 rows used · 75 values filled" in window.status.summary.text()

    user.click(user.option("Selection"))
    user.choose("By BIC")
    settle()
    expected = smf.ols("y ~ a + b", frame.fillna(frame.median())).fit()
    table = pane.report.table("coefficients")
    assert table["estimate"] == pytest.approx(expected.params.to_numpy())
    assert "p†" in [field.heading for field in table.fields]

    click(pane, "Keep these terms")
    settle()
    assert (user.formula, user.spec.selection) == ("y ~ a + b", None)
    press(window, "Ctrl+Z")
    assert formula_text(user.spec.outcome, user.spec.main) == "y ~ a + b + w"
