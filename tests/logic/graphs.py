"""Small graphs for the tests: written in Turtle, or drawn at random."""

import random

import numpy as np
import rdflib

from kgcomplete.graph.results import Step
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import OWL, RDF, RDFS, TYPE, XSD
from kgcomplete.graph.triples import unique_triples
from kgcomplete.graph.vocabulary import Vocabulary
from kgcomplete.logic.ontology import Ontology

PREFIXES = {"": "http://e.org/", "rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}


def parse(turtle):
    header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    graph = rdflib.Graph().parse(data=header + turtle, format="turtle")
    return [tuple(term.n3() for term in triple) for triple in graph]


class Case:
    """A graph whose triples the tests spell as short lines, such as `ada type Person`."""

    def __init__(self, turtle, rules="", more_names=()):
        stated, declared = parse(turtle), parse(rules)
        terms = {term for triple in stated + declared for term in triple}
        terms |= {TYPE, *(f"<{PREFIXES['']}{name}>" for name in more_names)}
        self.vocabulary = Vocabulary(sorted(terms))
        self._short = [term.rstrip(">").split("/")[-1].split("#")[-1] for term in sorted(terms)]
        self.graph = Graph(self.vocabulary, self._ids(stated), self._ids(declared))
        self.ontology = Ontology(self.graph)

    def _ids(self, triples):
        terms = [term for triple in triples for term in triple]
        return unique_triples(self.vocabulary.ids(terms).reshape(-1, 3))

    def id(self, name):
        return self._short.index(name)

    def ids(self, names):
        return np.array([self.id(name) for name in names.split()], dtype=np.int64)

    def step(self, name):
        return Step(self.id(name.lstrip("^")), name.startswith("^"))

    def triples(self, *lines):
        return self.ids(" ".join(lines)).reshape(-1, 3)

    def names(self, ids):
        return " ".join(self._short[term] for term in ids)

    def lines(self, triples):
        return {self.names(triple) for triple in triples}

    @property
    def closed(self):
        return self.ontology.close(self.graph.triples).triples

    @property
    def entailed(self):
        return self.lines(self.closed) - self.lines(self.graph.triples)


RELATIONS = [f"p{number}" for number in range(6)]
CLASSES = [f"C{number}" for number in range(5)]
ENTITIES = [f"e{number}" for number in range(7)]


def random_case(seed, *, constraints=False, facts=10):
    """Every supported axiom, with cycles, anonymous inverses and literals, over a few names."""
    draw = random.Random(seed)

    def p():
        name = f":{draw.choice(RELATIONS)}"
        return f"[owl:inverseOf {name}]" if draw.random() < 0.2 else name

    def c():
        return f":{draw.choice(CLASSES)}"

    def e():
        return f":{draw.choice(ENTITIES)}"

    entailing = [
        lambda: f"{p()} rdfs:subPropertyOf {p()}",
        lambda: f"{p()} owl:{draw.choice(['inverseOf', 'equivalentProperty'])} {p()}",
        lambda: f"{p()} a owl:{draw.choice(['Symmetric', 'Transitive'])}Property",
        lambda: f"{p()} a owl:TransitiveProperty",
        lambda: f"{p()} owl:propertyChainAxiom ({p()} {p()})",
        lambda: (
            f"{p()} owl:propertyChainAxiom ({' '.join(p() for _ in range(draw.randint(1, 4)))})"
        ),
        lambda: f"{p()} rdfs:{draw.choice(['domain', 'range'])} {c()}",
        lambda: f"{p()} rdfs:{draw.choice(['domain', 'range'])} {c()}",
        lambda: f"{c()} {draw.choice(['rdfs:subClassOf'] * 3 + ['owl:equivalentClass'])} {c()}",
        lambda: f"{e()} owl:sameAs {e()}",
    ]
    characteristics = ["Functional", "InverseFunctional", "Irreflexive", "Asymmetric"]
    forbidding = [
        lambda: f"{p()} a owl:{draw.choice(characteristics)}Property",
        lambda: f"{p()} a owl:{draw.choice(characteristics)}Property",
        lambda: f"{p()} owl:propertyDisjointWith {p()}",
        lambda: ":{} owl:disjointWith :{}".format(*draw.sample(CLASSES, 2)),
        lambda: "[] a owl:AllDisjointClasses; owl:members (:{} :{} :{})".format(
            *draw.sample(CLASSES, 3)
        ),
        lambda: (
            f"[] owl:sourceIndividual {e()}; owl:assertionProperty {p()}; "
            f"owl:targetIndividual {e()}"
        ),
    ]
    lines = [draw.choice(entailing)() for _ in range(draw.randint(3, 9))]
    lines += [draw.choice(forbidding)() for _ in range(draw.randint(1, 4) if constraints else 0)]
    if constraints and seed % 3 == 0:
        lines += [f"{p()} rdfs:domain {c()}" for _ in range(4)] + [forbidding[3]()]
    for _ in range(facts):
        target = '"text"' if draw.random() < 0.15 else e()
        lines.append(f"{e()} :{draw.choice(RELATIONS)} {target}")
    lines += [f"{e()} a {c()}" for _ in range(facts // 4)]
    return Case(" .\n".join([*lines, ""]), more_names=RELATIONS + CLASSES + ENTITIES)


def random_predictions(case, seed, count):
    draw = random.Random(seed)
    lines = [
        f"{draw.choice(ENTITIES)} type {draw.choice(CLASSES)}"
        if draw.random() < 0.2
        else " ".join(map(draw.choice, [ENTITIES, RELATIONS, ENTITIES]))
        for _ in range(count)
    ]
    return case.triples(*lines), np.array(draw.sample(range(1, 1000), count)) / 1000
