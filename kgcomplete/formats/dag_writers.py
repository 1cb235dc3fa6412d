"""A networkx graph with text attributes, in the forms that Gephi, yEd and Graphviz read."""

import html
from collections.abc import Callable
from typing import BinaryIO

import networkx as nx

from kgcomplete.formats.files import visible


def write_graphml(stream: BinaryIO, dag: nx.DiGraph) -> None:
    """XML has no way to hold a control character, so those are spelled out."""
    lines = nx.generate_graphml(_escaped(dag, visible), named_key_ids=True)
    stream.writelines(f"{line}\n".encode() for line in lines)


def write_dot(stream: BinaryIO, dag: nx.DiGraph) -> None:
    """Graphviz gives backslashes a meaning, and in a label also entities and angle brackets."""
    dag = _escaped(dag, lambda text: visible(text).replace("\\", "\\\\"))
    for _, attributes in dag.nodes(data=True):
        attributes["label"] = html.escape(attributes["label"], quote=False)
    graph = nx.nx_agraph.to_agraph(dag)
    graph.graph_attr["rankdir"] = "LR"
    graph.node_attr["shape"] = "box"
    stream.write(graph.to_string().encode())


def _escaped(dag: nx.DiGraph, escape: Callable[[str], str]) -> nx.DiGraph:
    copy = nx.relabel_nodes(dag, escape)
    for _, attributes in copy.nodes(data=True):
        attributes |= {key: escape(v) for key, v in attributes.items() if isinstance(v, str)}
    return copy
