"""Boxes and arrows, drawn as the window draws them in the light theme."""

from core.export.figure.sheet import Sheet
from core.report import network
from core.report.palette import LIGHT
from core.report.shapes import Box


def draw_network(sheet: Sheet, figure: network.Network, area: Box) -> None:
    sheet, size = sheet.within(area), (area.width, area.height)
    boxes = network.node_boxes(figure, *size, sheet.measure)
    for shaft, head in network.arrow_shapes(figure, boxes, size).values():
        sheet.line(shaft[:, 0], shaft[:, 1], LIGHT.muted, network.ARROW_WIDTH)
        sheet.polygon(head[:, 0], head[:, 1], LIGHT.muted)
    for id, node in figure.nodes.items():
        x, y = network.outline(boxes[id]).T
        colour = LIGHT.muted if node.colour is None else LIGHT.of(node.colour)
        sheet.polygon(x, y, LIGHT.surface)
        if node.colour is not None:
            sheet.polygon(x, y, colour, network.WASH)
        sheet.line(x, y, colour, network.OUTLINE_WIDTH, dashed=node.dashed)
        lines = network.text_lines(node, boxes[id])
        for (text, place), ink in zip(lines, (LIGHT.text, LIGHT.muted), strict=False):
            sheet.write(*place.centre, sheet.fitted(text, place.width), ink)
