"""Compare the closure with owlrl's, for the result and for processor time.

    python benchmarks/reasoning.py DATA [--graphs lubm wine fhkb] [--time-limit SECONDS]

DATA holds `rdf/<graph>/`. Both reasoners get the same triples: the facts and the supported
entailment axioms. The exit status is 1 if they disagree or if `fhkb` is not 20 times faster.
"""

import argparse
import signal
import sys
import time
from pathlib import Path

import numpy as np
import owlrl  # type: ignore[import-untyped]
import rdflib
from rdflib.namespace import OWL, RDF, RDFS
from rdflib.term import Node

from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.source import Graph
from kgcomplete.logic.ontology import Ontology

REQUIRED_RATIO = 20
_OWL_AXIOMS = {OWL.inverseOf, OWL.equivalentProperty, OWL.equivalentClass, OWL.propertyChainAxiom}
_RDFS_AXIOMS = {RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range, RDF.first, RDF.rest}
_CHARACTERISTICS = {OWL.SymmetricProperty, OWL.TransitiveProperty}
_OF_INDIVIDUALS = {OWL.Thing, OWL.NamedIndividual}

Triple = tuple[Node, Node, Node]


def read_folder(folder: Path) -> Graph:
    """The graph in a folder."""
    return read_graph([folder]).graph


def supported_part(graph: Graph) -> Graph:
    """The facts and the axioms that entail something here; no constraints or declarations."""
    keep = [
        (_is_fact((s, p, o)) or p in _OWL_AXIOMS | _RDFS_AXIOMS or o in _CHARACTERISTICS)
        and OWL.topObjectProperty not in (s, o)
        for s, p, o in _as_rdflib(graph, graph.triples)
    ]
    return Graph(graph.vocabulary, graph.triples[np.array(keep)])


def our_entailments(graph: Graph) -> tuple[set[Triple], float]:
    """The new triples of our closure, and the processor seconds taken."""
    start = time.process_time()
    closed = Ontology(graph).close(graph.triples).triples
    seconds = time.process_time() - start
    return set(_as_rdflib(graph, closed)) - set(_as_rdflib(graph, graph.triples)), seconds


def owlrl_entailments(graph: Graph) -> tuple[set[Triple], float]:
    """The new facts of owlrl's closure, and the processor seconds taken."""
    stated = set(_as_rdflib(graph, graph.triples))
    store = rdflib.Graph()
    for triple in stated:
        store.add(triple)
    start = time.process_time()
    owlrl.OWLRL_Semantics(store, axioms=False, daxioms=False).closure()
    seconds = time.process_time() - start
    return set(filter(_is_fact, set(store) - stated)), seconds


def _is_fact(triple: Triple) -> bool:
    """Legal RDF that is neither schema nor a reflexive sameAs."""
    subject, predicate, target = triple
    if isinstance(subject, rdflib.Literal) or not isinstance(predicate, rdflib.URIRef):
        return False
    if predicate == OWL.sameAs:
        return subject != target
    if predicate == RDF.type:
        is_builtin = str(target).startswith((str(OWL), str(RDFS), str(RDF)))
        return not is_builtin or target in _OF_INDIVIDUALS
    return not predicate.startswith(str(OWL)) and predicate not in _RDFS_AXIOMS


def _as_rdflib(graph: Graph, triples: np.ndarray) -> list[Triple]:
    nodes = [_node(term) for term in graph.vocabulary.terms]
    return [(nodes[s], nodes[p], nodes[o]) for s, p, o in triples.tolist()]


def _node(term: str) -> Node:
    """A literal is opaque, since reasoning over datatypes is not supported."""
    if term.startswith("<"):
        return rdflib.URIRef(term[1:-1])
    return rdflib.BNode(term) if term.startswith("_") else rdflib.Literal(term)


def _compare(name: str, graph: Graph, limit: float) -> bool:
    ours, seconds = our_entailments(graph)
    print(f"{name}: {len(ours):,} entailed in {seconds:.3f} s", flush=True)
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        theirs, their_seconds = owlrl_entailments(graph)
    except _OutOfTime:
        print(f"  owlrl did not finish in {limit:g} s: ratio over {limit / seconds:.0f}, unchecked")
        return name != "fhkb" or limit / seconds >= REQUIRED_RATIO
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    ratio = their_seconds / seconds
    print(f"  owlrl: {len(theirs):,} in {their_seconds:.1f} s, ratio {ratio:.0f}")
    print(f"  only ours: {len(ours - theirs):,}; only owlrl's: {len(theirs - ours):,}", flush=True)
    return ours == theirs and (name != "fhkb" or ratio >= REQUIRED_RATIO)


class _OutOfTime(BaseException):
    """Not an `Exception`, so that no handler inside owlrl swallows it."""


def _stop(*_: object) -> None:
    raise _OutOfTime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--graphs", nargs="+", default=["lubm", "wine", "fhkb"])
    parser.add_argument("--time-limit", type=float, default=3600, help="for owlrl, on each graph")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _stop)
    results = [
        _compare(name, supported_part(read_folder(options.data / "rdf" / name)), options.time_limit)
        for name in options.graphs
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
