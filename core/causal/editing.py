"""Changes to a diagram. One that it cannot take raises UserError."""

import math
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from core.errors import UserError
from core.options.diagram import MOST_ARROWS, MOST_VARIABLES, Arrow, Diagram, Variable

Place = tuple[float, float]
Role = Literal["exposure", "outcome"]

_FIRST_PLACES = ((0.1, 0.5), (0.9, 0.5), (0.5, 0.1), (0.5, 0.9))
_PLACES = [(x / 10, y / 10) for y in range(11) for x in range(1, 10)]


def add_columns(diagram: Diagram, names: Sequence[str], place: Place | None = None) -> Diagram:
    """The first goes to `place`, even if it was elsewhere in the diagram."""
    for name in names:
        if name not in diagram.column_ids:
            diagram = _adding(diagram, place, column=name)
        elif place:
            diagram = move(diagram, diagram.column_ids[name], place)
        place = None
    return diagram


def add_unmeasured(diagram: Diagram, label: str, place: Place | None = None) -> Diagram:
    return _adding(diagram, place, label=_new_label(diagram, label))


def relabel(diagram: Diagram, id: int, label: str) -> Diagram:
    return _changed(diagram, id, label=_new_label(remove(diagram, id), label))


def move(diagram: Diagram, id: int, place: Place) -> Diagram:
    x, y = _inside(place)
    return _changed(diagram, id, x=x, y=y)


def mark(diagram: Diagram, role: Role, id: int | None) -> Diagram:
    others = {r: None for r in ("exposure", "outcome") if getattr(diagram, r) == id}
    return replace(diagram, **{**others, role: id})


def add_arrow(diagram: Diagram, cause: int, effect: int) -> Diagram:
    import networkx as nx

    if (cause, effect) in diagram.arrows:
        return diagram
    names, graph = diagram.names, nx.DiGraph(diagram.arrows)
    graph.add_nodes_from(names)
    if nx.has_path(graph, effect, cause):
        cycle = " → ".join(names[id] for id in (cause, *nx.shortest_path(graph, effect, cause)))
        raise UserError(f"That arrow would make a cycle, and nothing causes itself: {cycle}.")
    if len(diagram.arrows) >= MOST_ARROWS:
        raise UserError(f"A diagram holds at most {MOST_ARROWS} arrows.")
    return replace(diagram, arrows=(*diagram.arrows, (cause, effect)))


def remove(diagram: Diagram, *parts: int | Arrow) -> Diagram:
    """A variable takes its arrows with it."""
    gone = set(parts)
    return Diagram(
        tuple(variable for variable in diagram.variables if variable.id not in gone),
        tuple(arrow for arrow in diagram.arrows if gone.isdisjoint((arrow, *arrow))),
        None if diagram.exposure in gone else diagram.exposure,
        None if diagram.outcome in gone else diagram.outcome,
    )


def _adding(
    diagram: Diagram, place: Place | None, column: str | None = None, label: str = ""
) -> Diagram:
    if len(diagram.variables) >= MOST_VARIABLES:
        raise UserError(f"A diagram holds at most {MOST_VARIABLES} variables.")
    x, y = _inside(place or _free_place(diagram))
    new = Variable(max(diagram.names, default=0) + 1, x, y, column, label)
    return replace(diagram, variables=(*diagram.variables, new))


def _changed(diagram: Diagram, id: int, **changes: object) -> Diagram:
    variables = (replace(one, **changes) if one.id == id else one for one in diagram.variables)
    return replace(diagram, variables=tuple(variables))


def _new_label(diagram: Diagram, text: str) -> str:
    if not (label := " ".join(text.split())):
        raise UserError("Give the unmeasured variable a name.")
    if label in diagram.names.values():
        raise UserError(f"The diagram has “{label}” already. Choose another name.")
    return label


def _inside(place: Place) -> Place:
    x, y = (round(min(max(float(share), 0.0), 1.0), 3) for share in place)
    return x, y


def _free_place(diagram: Diagram) -> Place:
    def room(place: Place) -> float:
        return min((math.dist(place, (one.x, one.y)) for one in diagram.variables), default=1)

    return next((place for place in _FIRST_PLACES if room(place) > 0.3), max(_PLACES, key=room))
