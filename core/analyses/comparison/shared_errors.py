"""One kind of standard error for all the models that are compared."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from core.models.kinds import takes
from core.models.spec import Errors
from core.options import Model
from core.project.document import Entry
from core.report.blocks import Notice
from core.report.controls import Button, Choice, Revised

_USUAL = (Errors(), Errors("HC3"), Errors("HC1"))
_HELP = "Changes them in every model here. Robust errors stay valid when the spread is uneven."


class SharedErrors:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._models = {
            entry.id: model
            for entry in entries
            if isinstance(model := entry.analysis, Model)
            and model.spec.outcome is not None
            and model.spec.penalty is None
            and takes(model.spec, "errors")
        }
        self._in_use = list(dict.fromkeys(model.spec.errors for model in self._models.values()))

    def choice(self) -> Iterator[Choice]:
        if len(self._models) < 2:
            return
        offered = {_title(errors): errors for errors in (*_USUAL, *self._in_use)}
        value = _title(self._in_use[0]) if len(self._in_use) == 1 else ""
        options = ({} if value else {"": "Each model’s own"}) | {name: name for name in offered}

        def chosen(name: str) -> Revised:
            return self._for_all(offered[name]) if name else Revised({})

        yield Choice("Std. errors", options, value, chosen, _HELP)

    def notices(self) -> Iterator[Notice]:
        if len(kinds := {_title(errors): errors for errors in self._in_use}) > 1:
            yield Notice(
                "errors_differ",
                "The models have different kinds of standard error, so stars can differ for that "
                "reason alone.",
                "info",
                [
                    Button(f"{title} for all", self._for_all(errors))
                    for title, errors in kinds.items()
                    if errors != Errors()
                ],
            )

    def _for_all(self, errors: Errors) -> Revised:
        models = self._models.items()
        return Revised({id: replace(m, spec=replace(m.spec, errors=errors)) for id, m in models})


def _title(errors: Errors) -> str:
    titles = {"cluster": f"Clustered by {errors.cluster}", "hac": "Newey-West"}
    if errors.method.startswith("HC"):
        return f"Robust ({errors.method})"
    return titles.get(errors.method, errors.method.capitalize())
