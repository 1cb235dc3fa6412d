"""Mining without training: entity vectors come from a factorised adjacency matrix."""

import numpy as np

from kgcomplete.api.results import Rules
from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.arrays import distinct
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import RuleKind
from kgcomplete.graph.terms import OWL, TYPE
from kgcomplete.logic.ontology import Ontology
from kgcomplete.mining.audit import audit
from kgcomplete.mining.miner import listing, whole_ranking
from kgcomplete.mining.survey import Survey
from kgcomplete.mining.table import RuleTable


class Mined:
    """Each listing as a dictionary from (body, head, inverse) to the row, in order."""

    def __init__(self, triples, rules=()):
        self.graph = graph = read_graph([triples], rules).graph
        ontology = Ontology(graph)
        closed = ontology.close(graph.triples).triples
        links = closed[ontology.is_fact(closed) & (closed[:, 1] != graph.vocabulary.id(TYPE))]
        numbering = Numbering(distinct(links[:, ::2]), distinct(links[:, 1]))
        vectors = factorised(numbering.encode(links), numbering)
        self.survey = Survey(graph.triples, closed, numbering, vectors, ontology)

    def listed(self, *kinds):
        rows = self._named(listing(self.survey, list(map(RuleKind, kinds))))
        return {key: row for key, row in rows.items() if not kinds or row["kind"] in kinds}

    def everything(self):
        return self._named(whole_ranking(self.survey))

    def declared(self):
        return self._named(audit(self.survey))

    def _named(self, rows):
        records = list(Rules(self.graph, RuleTable(rows, self.survey.numbering)))
        named = {(row["body"], row["head"], row["inverse"]): row for row in records}
        assert len(named) == len(records)
        return named


def factorised(facts, numbering):
    links = np.zeros((numbering.stranger + 1,) * 2, dtype=np.float32)
    links[facts[:, 0], facts[:, 2]] = links[facts[:, 2], facts[:, 0]] = 1
    basis = np.random.default_rng(0).standard_normal((len(links), 8), dtype=np.float32)
    for _ in range(4):
        basis = np.linalg.qr(links @ basis)[0]
    return links @ basis


def links(relation, numbers, start="a", end="b"):
    """A fact from `a<n>` to `b<n>` for each number."""
    return [(f"{start}{n}", relation, f"{end}{n}") for n in numbers]


def marked(relation, characteristic):
    return [(relation, "rdf:type", OWL + characteristic)]
