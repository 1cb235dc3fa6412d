"""A graph of any size with skewed degrees, a property hierarchy and something to learn."""

from pathlib import Path

import numpy as np

FACTS_PER_ENTITY, TOWN_SIZE = 10, 50
LOCAL_RELATIONS, GLOBAL_RELATIONS = 40, 10
HELD_OUT = 1000
NAMESPACE = "http://example.org/"
# Three levels, and r0 has two parents.
PARENTS = [(child, 12 + child // 4) for child in range(12)] + [(0, 13), (12, 15), (13, 15)]
# No axiom says that these go both ways, though they mostly do.
MUTUAL = (20, 21, 22)


def draw_facts(count: int) -> np.ndarray:
    """Different facts, in random order. Most join two entities of one town, the rest a hub."""
    random, entities, size = np.random.default_rng(0), count // FACTS_PER_ENTITY, count * 5 // 4

    def skewed(limit: int, power: float) -> np.ndarray:
        return (random.random(size) ** power * limit).astype(np.int64)

    heads = skewed(entities, 1.5)
    relations = random.integers(LOCAL_RELATIONS + GLOBAL_RELATIONS, size=size)
    neighbours = heads // TOWN_SIZE * TOWN_SIZE + (skewed(TOWN_SIZE, 4) + relations) % TOWN_SIZE
    tails = np.where(relations < LOCAL_RELATIONS, neighbours, skewed(entities, 6))
    shape = (entities, LOCAL_RELATIONS + GLOBAL_RELATIONS, entities)

    def some(facts: np.ndarray) -> np.ndarray:
        keys = random.permutation(np.unique(np.ravel_multi_index(facts.T, shape)))
        return np.column_stack(np.unravel_index(keys[: count + HELD_OUT], shape))

    facts = some(np.column_stack([heads, relations, tails])[heads != tails])
    # The mirror images push out about one fact in twenty, which leaves gaps to be found.
    return some(np.concatenate([facts, facts[np.isin(facts[:, 1], MUTUAL), ::-1]]))


def write_graph(count: int, folder: Path) -> None:
    """Write `graph.ttl` with that many facts, and `held-out.ttl` with a thousand more."""
    facts = draw_facts(count)
    for name, part in ("graph", facts[HELD_OUT:]), ("held-out", facts[:HELD_OUT]):
        with (folder / f"{name}.ttl").open("w") as file:
            file.write(f"@prefix : <{NAMESPACE}> .\n")
            if name == "graph":
                file.write("@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n")
                file.writelines(f":r{a} rdfs:subPropertyOf :r{b} .\n" for a, b in PARENTS)
            for rows in np.array_split(part, len(part) // 100_000 + 1):
                file.write(":e%d :r%d :e%d .\n" * len(rows) % tuple(rows.ravel().tolist()))
