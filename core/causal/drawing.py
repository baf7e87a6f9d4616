"""A diagram as a figure."""

from collections.abc import Mapping

from core.data.dataset import Dataset
from core.options.diagram import Diagram
from core.report.figures import Axis
from core.report.network import Network, Node


def figure_of(diagram: Diagram, data: Dataset, roles: Mapping[str, str]) -> Network:
    """`roles` are those that variables have on the paths, by name."""
    ends = {diagram.exposure: ("exposure", 0), diagram.outcome: ("outcome", 2)}
    nodes = {}
    for variable in diagram.variables:
        role, colour = ends.get(variable.id, (roles.get(variable.name, ""), None))
        measured = variable.column is not None and variable.column in data
        caption = ", ".join(filter(None, [role, "" if measured else "unmeasured"]))
        nodes[variable.id] = Node(
            variable.x, variable.y, variable.name, caption, colour, dashed=not measured
        )
    return Network(
        "causal_diagram",
        "Assumed causal diagram",
        Axis(),
        Axis(),
        (),
        absent="" if nodes else "The diagram has no variables yet.",
        size="full",
        nodes=nodes,
        arrows=diagram.arrows,
        roles=roles,
    )
