"""Places for the boxes and arrows of a rule map. Graphviz finds them, and sees no text."""

import re
import textwrap
from dataclasses import dataclass
from unicodedata import east_asian_width

import networkx as nx
from pygraphviz import AGraph

from kgcomplete.report.rule_map import Arrow, Box

# In pixels, which Graphviz calls points. The page sets text to match.
LINE_HEIGHT, LETTER_WIDTH, PADDING, MARGIN = 14, 6, 6, 6
LETTERS_IN_A_LINE = 28
_POINTS_PER_INCH = 72


@dataclass(frozen=True)
class PlacedBox:
    """A box around its centre."""

    node: int
    box: Box
    lines: list[tuple[str, bool]]
    """Each line, and whether it is part of a remark."""
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class PlacedArrow:
    """An arrow along a Bézier curve."""

    ends: tuple[int, int]
    arrow: Arrow
    path: str
    middle: tuple[float, float]


@dataclass(frozen=True)
class Diagram:
    """One connected part of a map."""

    width: float
    height: float
    boxes: list[PlacedBox]
    arrows: list[PlacedArrow]


def diagrams(graph: nx.MultiDiGraph) -> list[Diagram]:
    """The parts, largest first."""
    parts = sorted(map(sorted, nx.weakly_connected_components(graph)), key=len, reverse=True)
    return [_laid_out(graph, nodes) for nodes in parts]


def _laid_out(graph: nx.MultiDiGraph, nodes: list[int]) -> Diagram:
    layout = AGraph(directed=True, strict=False, rankdir="LR", nodesep=0.12, ranksep=0.7)
    layout.graph_attr.update(nslimit=10, mclimit=2)
    layout.node_attr.update(shape="box", fixedsize="true", label="")
    layout.edge_attr.update(dir="none")
    contents = {node: _lines(graph.nodes[node]["box"]) for node in nodes}
    sizes = {node: _size(lines) for node, lines in contents.items()}
    for node, (width, height) in sizes.items():
        layout.add_node(node, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    edges = list(graph.edges(nodes, data="arrow"))
    for key, (source, target, _) in enumerate(edges):
        layout.add_edge(source, target, key=key)
    layout.layout("dot")

    boxes = [
        PlacedBox(
            node,
            graph.nodes[node]["box"],
            contents[node],
            *_points(layout.get_node(node).attr["pos"])[0],
            *sizes[node],
        )
        for node in nodes
    ]
    arrows = []
    for key, (source, target, arrow) in enumerate(edges):
        points = _points(layout.get_edge(source, target, key).attr["pos"])
        start, *rest = (f"{x:g},{y:g}" for x, y in points)
        (ax, ay), (bx, by) = points[(len(points) - 1) // 2], points[len(points) // 2]
        middle = (ax + bx) / 2, (ay + by) / 2
        arrows.append(PlacedArrow((source, target), arrow, f"M{start}C{' '.join(rest)}", middle))
    right, bottom = _points(layout.graph_attr["bb"])[-1]
    return Diagram(right + MARGIN, bottom + MARGIN, boxes, arrows)


def _points(text: str) -> list[tuple[float, float]]:
    numbers = [round(float(number) + MARGIN, 1) for number in re.split("[ ,]", text)]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _lines(box: Box) -> list[tuple[str, bool]]:
    parts = [(name, False) for name in box.names] + [(remark, True) for remark in box.remarks]
    # Names that are paths break best before a slash. No label holds a tab, so it can mark those.
    return [
        (line.replace("\t", ""), is_remark)
        for text, is_remark in parts
        for line in textwrap.wrap(
            text.replace("/", "\t/"),
            LETTERS_IN_A_LINE,
            expand_tabs=False,
            replace_whitespace=False,
        )
    ]


def _size(lines: list[tuple[str, bool]]) -> tuple[float, float]:
    def letters(line: str) -> float:
        return sum(2 if east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in line)

    longest = max((letters(line) for line, _ in lines), default=0)
    return round(longest * LETTER_WIDTH) + 3 * PADDING, len(lines) * LINE_HEIGHT + 2 * PADDING
