"""What a graph holds, as plain values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np

from kgcomplete.api.explaining import Namer, step_text
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import ReadOptions, Source, read_graph
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.results import Step
from kgcomplete.graph.source import DEFAULT_GRAPH, Graph
from kgcomplete.graph.terms import TYPE
from kgcomplete.logic.dag import RuleDag, StepClass
from kgcomplete.logic.ontology import Ontology

_OPTIONS = ReadOptions()


def inspect(
    *graphs: Source,
    rules: Source | Sequence[Source] = (),
    options: ReadOptions = _OPTIONS,
    short: bool = False,
) -> dict[str, Any]:
    """Describe graphs without fitting. With `short`, names are labels or prefixed names."""
    reading = read_graph(graphs, rules, options)
    names = Names(reading.graph)
    return describe(reading.graph, names.short if short else names.full) | {"notes": reading.notes}


def describe(graph: Graph, name: Namer) -> dict[str, Any]:
    """Counts, the rule DAG, the axioms used and not used, violations and withheld types."""
    ontology = Ontology(graph)
    closure = ontology.close(graph.triples)
    facts = graph.triples[ontology.is_fact(graph.triples)]
    relations, sizes = np.unique(facts[:, 1], return_counts=True)

    def named(triples: Ints) -> list[list[str]]:
        return [list(map(name, triple)) for triple in triples.tolist()]

    return {
        "triples": len(graph.triples),
        **count_facts(graph, facts),
        "literals": int(graph.vocabulary.is_literal(graph.triples[:, 2]).sum()),
        "named_graphs": int((distinct(graph.quads[:, 3]) != DEFAULT_GRAPH).sum()),
        "entailed": len(closure.triples) - len(graph.triples),
        "facts_by_relation": {
            name(int(relations[i])): int(sizes[i]) for i in np.argsort(-sizes, kind="stable")
        },
        "axioms": dict(ontology.axioms.counts.most_common()),
        "unused_axioms": ontology.axioms.unused,
        "dag": _outline(ontology.dag, name),
        "violations": [
            {"kind": str(violation.kind), "triples": named(violation.triples)}
            for violation in ontology.violations(closure.triples)
        ],
        "withheld": named(closure.withheld),
    }


def count_facts(graph: Graph, facts: Ints) -> dict[str, int]:
    """How many facts there are, and how many entities, relations and classes they name."""
    is_type = facts[:, 1] == graph.vocabulary.id(TYPE)
    return {
        "facts": len(facts),
        "entities": len(distinct(np.append(facts[:, 0], facts[~is_type, 2]))),
        "relations": len(distinct(facts[:, 1])),
        "classes": len(distinct(facts[is_type, 2])),
    }


def named_dag(dag: RuleDag, names: Names, short: bool) -> nx.DiGraph:
    """The DAG as `inspect` draws it: of a class of steps and its mirror image, only one."""
    name = names.short if short else names.full
    graph = nx.DiGraph()

    def node(steps: StepClass) -> str:
        shown, is_symmetric = _shown(steps)
        key, label = (" ≡ ".join(step_text(s, n) for s in shown) for n in (name, names.short))
        graph.add_node(key, label=label, symmetric=is_symmetric)
        return key

    pending = dag.roots()
    seen = set(pending)
    for parent in pending:  # The list grows.
        key, children = node(parent), dag.children(parent)
        graph.add_edges_from([(node(child), key) for child in children])
        pending += [child for child in children if child not in seen]
        seen.update(children)
    return graph


def _shown(steps: StepClass) -> tuple[Sequence[Step], bool]:
    """The steps to name a class by, and whether it is symmetric."""
    forwards = [step for step in steps if not step.inverted]
    is_symmetric = any(step._replace(inverted=True) in steps for step in forwards)
    return forwards if is_symmetric else steps, is_symmetric


def _outline(dag: RuleDag, name: Namer) -> list[dict[str, Any]]:
    """The DAG as an indented list. A class with several parents has its children listed once."""
    lines, seen = [], set[StepClass]()
    pending = [(0, root) for root in reversed(dag.roots())]
    while pending:
        depth, steps = pending.pop()
        shown, is_symmetric = _shown(steps)
        lines.append(
            {
                "depth": depth,
                "equivalent": [step_text(step, name) for step in shown],
                "symmetric": is_symmetric,
                "repeated": steps in seen,
            }
        )
        if steps not in seen:
            pending += [(depth + 1, child) for child in reversed(dag.children(steps))]
        seen.add(steps)
    return lines
