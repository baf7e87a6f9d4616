"""The tab's controls."""

from collections.abc import Iterator

from core.analyses.effects.tables import comparisons, ways_to_compare
from core.data.values import typed_texts
from core.errors import UserError
from core.explain.effects.curves import MOST_SERIES, Curve, Series, Subject
from core.models.predicting.transformed import model_scale, natural_scale
from core.options import Model
from core.report.controls import Choice, Choices, Control, Controls, TextInput, Toggle


def for_the_tab(subject: Subject) -> Controls:
    fit, controls = subject.fit, list[Control]()
    if len(subject.predictors) > 1:
        controls.extend(_which_predictors(subject))
    if len(answers := subject.answers) > 1:
        chosen, of_levels = subject.model.effects.answer, bool(answers[""].levels)
        names = {key: key or "Every level" for key in answers}
        controls.append(
            Choice(
                "Effect on",
                names if of_levels else {"": "Expected count", "0": "Probability of a zero"},
                chosen if chosen in answers else "",
                lambda answer: subject.choosing(answer=answer),
                help="Which of the model’s predictions to follow.",
            )
        )
    if own := model_scale(fit):
        controls.append(
            Choice(
                "Scale",
                {"": natural_scale(fit).label, "model": own.label},
                "model" if subject.model.effects.model_scale else "",
                lambda scale: subject.choosing(model_scale=bool(scale)),
                "The outcome’s own units, or those in which the model adds up its terms.",
            )
        )
    return Controls(controls, "effects")


def for_contrasts(curve: Curve) -> Controls:
    subject = curve.subject
    return Controls(
        [
            Choice(
                "Compare",
                ways_to_compare(curve),
                comparisons(curve),
                lambda pairs: subject.choosing(pairs=pairs),
                help="Which levels are set against each other.",
            ),
            Toggle(
                "Adjust for the number of comparisons",
                subject.model.effects.adjusted,
                lambda adjusted: subject.choosing(adjusted=adjusted),
                "Among many comparisons, some reach p < 0.05 by chance. This allows for that.",
            ),
        ],
        "contrasts",
    )


def _which_predictors(subject: Subject) -> Iterator[Control]:
    names, focus = {each.name: each for each in subject.predictors}, subject.focus

    def focusing(name: str) -> Model:
        partners = subject.partners(names[name]) if name else []
        by = partners[0].name if partners else None
        return subject.choosing(predictor=name or None, by=by, at=())

    options = {"": "All predictors", **{name: name for name in names}}
    yield Choice(
        "Show",
        options,
        focus.name if focus else "",
        focusing,
        help="Choose one predictor to see it in detail.",
    )
    if focus:
        series = subject.curves[0].by
        yield Choice(
            "By",
            {"": "Nothing", **{name: name for name in names if name != focus.name}},
            series.predictor.name if series else "",
            lambda name: subject.choosing(by=name or None, at=()),
            "Shows it at several values of another predictor.",
        )
        if series:
            yield from _which_values(subject, series)


def _which_values(subject: Subject, series: Series) -> Iterator[Control]:
    by, shown = series.predictor, typed_texts(series.values)

    def at(texts: tuple[str, ...]) -> Model:
        if len(texts) > MOST_SERIES:
            raise UserError(f"At most {MOST_SERIES} values of “{by.name}” can be shown together.")
        for text in texts:
            by.read(text)
        return subject.choosing(at=texts)

    if not by.levels:
        yield TextInput(
            "At",
            "; ".join(shown),
            lambda text: at(tuple(filter(None, map(str.strip, text.split(";"))))),
            "Values with semicolons between them. Leave it empty for the 10th, 50th and 90th "
            "percentiles.",
        )
    elif len(by.levels.names) > 2:
        options = dict(zip(typed_texts(by.levels.values), by.levels.names, strict=True))
        yield Choices("At", options, shown, at, help="The levels that get a line each.")
