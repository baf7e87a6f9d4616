from core.models.spec import Selection


def test_choosing_how_missing_values_are_treated(builder):
    user = builder("cost ~ age")
    user.click(user.option("Missing"))
    user.choose("Fill in and mark")
    assert user.spec.missing == "indicators"
    assert user.page.options.summary.text() == "gaps filled and marked"


def test_the_search_is_offered_only_with_a_criterion(builder):
    user = builder("cost ~ age + stay")
    assert not user.option("Search").isVisible()
    for label, item in (
        ("Selection", "By AIC"),
        ("Search", "All subsets"),
        ("Selection", "By BIC"),
    ):
        user.click(user.option(label))
        user.choose(item)
    assert user.spec.selection == Selection("bic", "subsets")
    user.click(user.option("Selection"))
    user.choose("None")
    assert user.spec.selection is None
