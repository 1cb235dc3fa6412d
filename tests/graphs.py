"""Small made-up graphs for the tests."""

import random
from itertools import combinations


def firms(seed=0, count=40):
    """Firms whose staff all know each other and live in the firm's town. Nothing is missing."""
    chance, facts = random.Random(seed), []
    for number in range(count):
        firm, town = f"firm{number}", f"town{chance.randrange(8)}"
        staff = [f"person{number}{letter}" for letter in "abcde"[: chance.randint(3, 5)]]
        facts += [(firm, "based_in", town), (staff[0], "leads", firm)]
        for person in staff:
            facts += [(person, "works_for", firm), (person, "lives_in", town)]
            facts += [(person, "plays", f"game{chance.randrange(12)}")]
        for a, b in combinations(staff, 2):
            facts += [(a, "knows", b), (b, "knows", a)]
    return facts


def hide(facts, share=0.1, seed=0):
    """The facts that stay, and a random share that does not."""
    facts = random.Random(seed).sample(facts, len(facts))
    cut = int(len(facts) * share)
    return facts[cut:], facts[:cut]


def random_edges(count=2000, entities=300, relations=5, seed=0):
    pick = random.Random(seed).randrange
    edges = (
        (f"e{pick(entities)}", f"r{pick(relations)}", f"e{pick(entities)}") for _ in range(count)
    )
    return sorted(set(edges))


def write_tsv(path, triples):
    path.write_text("".join("\t".join(triple) + "\n" for triple in triples))
    return path
