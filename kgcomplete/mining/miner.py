"""From facts and vectors to a ranked list of rules."""

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints
from kgcomplete.graph.edges import Adjacency
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.results import CandidateRule, Rule, RuleKind, Step
from kgcomplete.logic.ontology import Ontology
from kgcomplete.mining.counting import role_edges, shared_pairs

ACCEPTABLE = 0.5


def mine(
    facts: Ints, vectors: Floats, numbering: Numbering, ontology: Ontology, everything: bool
) -> list[CandidateRule]:
    """The rules between relations that share pairs, best first."""
    graph = Adjacency(facts, len(vectors), len(numbering.relations))
    shared = shared_pairs(graph).tocoo()
    (bodies, heads), support = shared.coords, shared.data
    score = (support - 1) / (graph.role_sizes[bodies] + 2)
    kept = np.flatnonzero(
        (heads % 2 == 0) & (bodies != heads) & (everything | (score >= ACCEPTABLE))
    )
    rules = []
    for row in kept[np.argsort(-score[kept], kind="stable")]:
        body, head = int(bodies[row]), int(heads[row])
        step = Step(int(numbering.relations[body // 2]), bool(body % 2))
        rule = Rule(int(numbering.relations[head // 2]), (step,))
        if ontology.entails_rule(rule) or ontology.contradicts_rule(rule):
            continue
        (x, y), (u, v) = role_edges(graph, body), role_edges(graph, head)
        one, other = vectors[y] - vectors[x], vectors[v] - vectors[u]
        a, b = one.mean(axis=0), other.mean(axis=0)
        cosine = a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9)
        ratio = np.sqrt((np.square(one - b).mean() + 1e-9) / (np.square(other - a).mean() + 1e-9))
        count = int(support[row])
        rules.append(
            CandidateRule(
                rule,
                RuleKind.SYMMETRIC if body == head + 1 else RuleKind.IMPLIES,
                float(np.degrees(np.arccos(np.clip(cosine, -1, 1)))),
                float(ratio + 1 / ratio) / 2,
                count,
                len(x),
                count / len(x),
                count / int(np.isin(x, u).sum()),
                len(x) - count,
                (int(numbering.entities[x[0]]), int(numbering.entities[y[0]])),
                float(score[row]),
            )
        )
    return rules
