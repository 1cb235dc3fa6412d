"""Fit the weights in `kgcomplete/mining/resemblance.py`, and print them.

    python benchmarks/mining_weights.py [DATA]

No graph that `mining.py` scores is used, and none of the Freebase domains that FB122 comes from.
"""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import networkx as nx
import numpy as np
from mining import (
    DATA,
    SPLITS,
    Implication,
    Triple,
    holding,
    named_facts,
    read_rdf,
    read_set,
    thinned,
)
from scipy.optimize import minimize
from scipy.special import log_softmax

from kgcomplete.backends import BACKENDS
from kgcomplete.formats.names import Names
from kgcomplete.formats.reading import read_graph
from kgcomplete.graph.arrays import Bools, Floats
from kgcomplete.graph.numbering import Numbering
from kgcomplete.graph.terms import TYPE
from kgcomplete.logic.ontology import Ontology
from kgcomplete.mining.pairs import ACCEPTABLE, Pairs
from kgcomplete.mining.resemblance import MIN_FACTS, clues
from kgcomplete.mining.survey import Survey
from kgcomplete.training.devices import choose_device
from kgcomplete.training.recipes import Shape, fast_recipe
from kgcomplete.training.split import Splitter
from kgcomplete.training.trainer import Trainer

Case = tuple[list[Triple], set[Implication]]
"""Facts, and the implications that are true of them."""

FREEBASE = {
    "work": "music education organization business government influence",
    "pastimes": "olympics tv soccer base american_football military media_common user book",
    "film": "film",
}
EPOCHS, MIN_STEPS = 8, 300
# Nearly all pairs of relations are far apart and no rule; a weighted sample stands for them.
FAR_APART, FAR_SAMPLE = 1.0, 0.05
RIDGE = 0.1


def freebase(data: Path, part: str) -> Case:
    """Some domains of FB15k."""
    train, whole = (
        [
            fact
            for fact in read_set(data / "benchmarks/fb15k", splits)
            if fact[1].split("/")[1] in domains
        ]
        for domains in [FREEBASE[part].split()]
        for splits in (SPLITS[:1], SPLITS)
    )
    return train, holding(whole)


def published(data: Path, name: str) -> Case:
    """An RDF graph, whose own axioms say what is true."""
    graph = read_rdf(data / "rdf" / name)
    full, facts = Names(graph).full, named_facts(graph)
    axioms = [rule for rule in Ontology(graph).axioms.rules if len(rule.body) == 1]
    declared = {(full(body[0].relation), full(head), body[0].inverted) for head, body in axioms}
    return facts, declared | holding(facts)


def with_children(case: Case, seed: int, with_inverses: bool) -> Case:
    """Give some relations up to three sub-properties, each of which takes over some facts.

    One takes the facts of some subjects or some objects: random ones, or those that play another
    role, as `motherOf` takes from `parentOf` the facts of women.
    """
    chance, (facts, truth) = random.Random(seed), case
    players, rows = defaultdict(set), defaultdict(list)
    for fact in facts:
        rows[fact[1]].append(fact)
        for end in 0, 2:
            players[fact[1], end].add(fact[end])
    facts, truth = [], set(truth)
    for relation, own in rows.items():
        is_parent = len(own) >= 100 and relation != TYPE[1:-1] and chance.random() < 0.4
        for number in range(is_parent * chance.randint(1, 3)):
            child, end = f"{relation}-child{number}", chance.choice([0, 2])
            entities = players[relation, end]
            some = set(chance.sample(sorted(entities), int(len(entities) * chance.uniform(0, 0.4))))
            kinds = [entities & others for others in players.values()]
            kinds = [kind for kind in kinds if 0.03 < len(kind) / len(entities) < 0.6]
            taken = chance.choice(kinds) if kinds and chance.random() < 2 / 3 else some
            facts += [(fact[0], child, fact[2]) for fact in own if fact[end] in taken]
            own = [fact for fact in own if fact[end] not in taken]
            truth.add((child, relation, False))
        facts += own
    if with_inverses:
        links = [fact for fact in facts if fact[1] != TYPE[1:-1]]
        for name in {fact[1] for fact in links}:
            truth |= {(name, f"{name}-back", True), (f"{name}-back", name, True)}
        facts += [(tail, f"{relation}-back", head) for head, relation, tail in links]
    return facts, truth


def typed_noise(seed: int) -> Case:
    """Random edges between a few kinds of entity: relations look alike, and no rule holds."""
    chance, facts = random.Random(seed), []
    sizes = [30, 100, 400, 1000]
    for relation in range(30):
        ends = chance.choices(range(len(sizes)), k=2)
        for _ in range(min(chance.choice([50, 200, 1000]), sizes[ends[0]] * sizes[ends[1]] // 5)):
            head, tail = (f"{kind}-{chance.randrange(sizes[kind])}" for kind in ends)
            facts.append((head, f"r{relation}", tail))
    return facts, set()


def cases(data: Path) -> Iterator[tuple[str, Case]]:
    """Graphs as they are, thinned until counting finds nothing, and with made-up hierarchies."""
    whole = {part: freebase(data, part) for part in FREEBASE}
    for name in "umls", "codex-s":
        folder = data / "benchmarks" / name
        whole[name] = read_set(folder), holding(read_set(folder, SPLITS))
    whole |= {name: published(data, name) for name in ("aifb", "dogfood", "fhkb", "lubm")}
    whole["dbpedia15k"] = published(data, "dbpedia15k")
    for name in "work", "pastimes", "codex-s", "aifb", "dogfood", "fhkb", "lubm", "dbpedia15k":
        yield name, whole[name]
    for name in *FREEBASE, "umls":
        yield f"{name}-thin", (thinned(whole[name][0]), whole[name][1])
    for seed, name in enumerate(["dbpedia15k", "codex-s", "dogfood", "aifb", "lubm", "fhkb"]):
        yield f"{name}-children", with_children(whole[name], seed, with_inverses=False)
        if name != "dbpedia15k":
            yield f"{name}-children-back", with_children(whole[name], seed + 10, with_inverses=True)
    for seed in range(2):
        yield f"noise{seed}", typed_noise(seed)


def true_roles(relations: list[str], truth: set[Implication]) -> Bools:
    """For each [body role, head role], whether the rule is true or follows from true ones."""
    order = nx.DiGraph()
    for body, head, inverted in truth:
        order.add_edges_from(((body, inverted ^ back), (head, back)) for back in (False, True))
    roles = [(relation, back) for relation in relations for back in (False, True)]
    order.add_nodes_from(roles)
    closure = nx.transitive_closure(order).subgraph(roles)
    return np.asarray(nx.to_numpy_array(closure, roles, dtype=bool))


def examples(survey: Survey, is_true: Bools) -> tuple[list[str], Floats, Floats]:
    """For pairs that counting leaves open: the clues' names, their values each way, and outcomes.

    An outcome is a weight under one of: no rule, this way only, the other way only, both ways.
    """
    is_large = survey.stated.role_sizes >= MIN_FACTS
    is_open = (Pairs(survey).counted < ACCEPTABLE) & ~survey.entailed & np.outer(is_large, is_large)
    is_open = np.triu(is_open & is_open.T)
    is_open[1::2] = False
    outcomes = is_true + 2 * is_true.T
    share = np.where((survey.geometry.plain_angle > FAR_APART) & (outcomes == 0), FAR_SAMPLE, 1)
    chosen = is_open & (np.random.default_rng(0).random(share.shape) < share)
    found = {}
    for name, clue in clues(survey):
        matrix = np.broadcast_to(clue, chosen.shape)
        found[name] = [matrix[chosen], matrix.T[chosen]]
    weights = np.eye(4)[outcomes[chosen]] / share[chosen][:, None]
    return list(found), np.transpose(list(found.values()), (2, 1, 0)), weights


def fit_weights(found: Floats, outcomes: Floats) -> Floats:
    """Multinomial logistic regression, in which no clue but the constant may favour a rule."""
    this_way, other_way, zero = found[:, 0], found[:, 1], np.zeros_like(found[:, 0])
    blocks = [zero, zero], [this_way, zero], [other_way, zero], [zero, (this_way + other_way) / 2]
    design = np.stack([np.hstack(block) for block in blocks], axis=1).astype(float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(design @ weights, axis=1)
        errors = np.exp(logs) * outcomes.sum(axis=1, keepdims=True) - outcomes
        slope = np.tensordot(errors, design) + RIDGE * weights
        return float(RIDGE / 2 * weights @ weights - (outcomes * logs).sum()), slope

    bounds = [(None, None), *[(None, 0)] * (found.shape[2] - 1)] * 2
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B")
    return np.asarray(best.x.reshape(2, -1).T)


def surveyed(facts: list[Triple], backend: str) -> tuple[Survey, list[str]]:
    """Train the embedding alone, which is all that mining uses. Also gives the relations' names."""
    graph = read_graph([facts]).graph
    triples, ontology = graph.triples, Ontology(graph)
    splitter = Splitter(triples, triples, ontology, seed=0)
    entities, relations = splitter.numbering.entities, splitter.numbering.relations
    recipe = fast_recipe(backend, Shape.of(splitter.facts, len(entities) + 1))
    model = BACKENDS[backend](len(entities) + 1, ontology.role_order(relations), recipe.dim)
    trainer = Trainer(model, recipe, choose_device("cpu"), seed=0)
    trainer.use(splitter.facts)
    half = max(EPOCHS * trainer.steps_per_epoch, MIN_STEPS) // 2
    trainer.train_for(half, math.inf)
    vectors = trainer.cooled(half, math.inf).entities.numpy()
    numbering = Numbering(entities, relations[relations != graph.vocabulary.id(TYPE)])
    survey = Survey(triples, triples, numbering, vectors, ontology)
    return survey, list(map(Names(graph).full, numbering.relations))


def main() -> None:
    """Train on each graph, with the backends in turn, and then fit the weights."""
    parser = argparse.ArgumentParser(description="Fit the weights of the resemblance clues.")
    parser.add_argument("data", nargs="?", type=Path, default=DATA)
    parts, backends = [], cycle(BACKENDS)
    for name, (facts, truth) in cases(parser.parse_args().data):
        survey, relations = surveyed(facts, next(backends))
        names, found, outcomes = examples(survey, true_roles(relations, truth))
        parts.append((found, outcomes))
        print(f"# {name}: {outcomes[:, 1:].sum():.0f} rules to find", flush=True)
    weights = fit_weights(*map(np.concatenate, zip(*parts, strict=True)))
    for name, (one_way, two_way) in zip(names, weights, strict=True):
        print(f'    "{name}": ({one_way:.2f}, {two_way:.2f}),')


if __name__ == "__main__":
    main()
