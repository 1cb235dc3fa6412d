"""How likely a rule is when few or no facts bear it out, judged by the two relations' shapes.

If authors state each fact under one name only, the two sides of a true rule share no pair. They
still fill the same region, and they split their entities as two parts of one relation would.
"""

from collections.abc import Iterator

import numpy as np

from kgcomplete.graph.arrays import Floats, distinct
from kgcomplete.graph.edges import Adjacency
from kgcomplete.mining.overlaps import functionality, meetings
from kgcomplete.mining.roles import other_end
from kgcomplete.mining.survey import Survey

# What each clue adds to the log odds of a rule that holds one way, and of one that holds both.
# Printed by benchmarks/mining_weights.py.
WEIGHTS = {
    "constant": (3.11, 2.35),
    "angle": (0.00, -2.17),
    "angle at the nearer end": (-2.53, -1.24),
    "another head is nearer": (-1.67, -2.40),
    "another head is nearer, unstretched": (-2.09, -0.46),
    "another body is nearer": (-1.29, -6.91),
    "head is not much larger": (-0.70, 0.00),
    "body covers the head's entities": (-14.30, -1.01),
    "entities play other roles": (-5.28, -2.34),
    "unlike number of answers": (-0.77, -3.36),
    "unevenly mixed": (0.00, -0.37),
    "stated together, but seldom": (-2.55, -2.48),
    "body is stated twice": (0.00, -1.07),
}
MIN_FACTS = 3
MUCH_LARGER = 20
# In a graph of random edges the dispersion is 1.
MIN_DISPERSION = 1.2
MIN_DISPERSION_SIGMAS = 6


def likelihood(survey: Survey) -> Floats:
    """From 0 to 1, for each [body role, head role]."""
    one_way, two_way = np.zeros((2, *survey.geometry.angle.shape), dtype=np.float32)
    if not _has_pattern(survey.stated):
        return one_way
    for name, clue in clues(survey):
        one_way += WEIGHTS[name][0] * clue
        two_way += WEIGHTS[name][1] * clue
    one_way, two_way = np.exp(one_way), np.exp((two_way + two_way.T) / 2)
    is_stated = survey.stated.role_sizes >= MIN_FACTS
    return (
        (one_way + two_way) / (1 + one_way + one_way.T + two_way) * np.outer(is_stated, is_stated)
    )


def clues(survey: Survey) -> Iterator[tuple[str, Floats]]:
    """Each clue for all [body, head], one at a time to bound memory. More speaks against a rule."""
    yield "constant", np.ones(1, dtype=np.float32)
    sizes = np.maximum(survey.graph.role_sizes, 1).astype(np.float32)
    yield from _from_vectors(survey, sizes)
    yield from _from_facts(survey, sizes)


def _from_vectors(survey: Survey, sizes: Floats) -> Iterator[tuple[str, Floats]]:
    geometry = survey.geometry
    yield "angle", geometry.angle
    yield "angle at the nearer end", _lesser_end(geometry.anchor_angle)

    # Counting already explains a pair that overlaps, so it takes no place among the nearest.
    is_rival = 2 * survey.overlaps.pairs <= np.minimum.outer(sizes, sizes)
    is_rival &= survey.stated.role_sizes >= MIN_FACTS

    def behind_nearest(angles: Floats) -> Floats:
        nearest = np.where(is_rival, angles, np.pi).min(axis=1, keepdims=True)
        return np.maximum(angles - nearest, 0)

    yield "another head is nearer", behind_nearest(geometry.angle)
    yield "another head is nearer, unstretched", behind_nearest(geometry.plain_angle)
    yield "another body is nearer", behind_nearest(geometry.angle.T).T


def _from_facts(survey: Survey, sizes: Floats) -> Iterator[tuple[str, Floats]]:
    shared, answered = survey.overlaps.pairs, survey.overlaps.answered
    times_larger = np.clip(sizes / sizes[:, None], 1, MUCH_LARGER)
    yield "head is not much larger", np.log(MUCH_LARGER / times_larger)
    yield "body covers the head's entities", _lesser_end((answered - shared) / sizes[:, None]).T
    yield "entities play other roles", 1 - _lesser_end(_alike_in_roles(answered / sizes[:, None]))
    single = functionality(survey.graph)
    yield "unlike number of answers", _lesser_end(np.abs(np.log(single[:, None] / single)))

    # Were both one relation, a body's fact would meet the head's at the rate that it meets its own.
    met = meetings(survey.graph)
    if_one_relation = np.maximum(np.diag(met) / sizes - 1, 0)[:, None] * sizes
    uneven = np.abs(np.log((np.maximum(met - shared, 0) + 2) / (if_one_relation + 2)))
    yield "unevenly mixed", uneven + other_end(uneven)

    # Where authors do write a fact under two names, a pair's missing overlap means more.
    yield "stated together, but seldom", shared / (shared + 1)
    twice = np.where(survey.entailed, 0, survey.stated_overlaps.pairs).max(axis=1, keepdims=True)
    stated = np.maximum(survey.stated.role_sizes, 1).astype(np.float32)
    yield "body is stated twice", twice / stated[:, None]


def _lesser_end(matrix: Floats) -> Floats:
    return np.minimum(matrix, other_end(matrix))


def _alike_in_roles(shares: Floats) -> Floats:
    """The cosine between what two roles' anchors do in all roles but those two.

    `shares[a, b]` is the share of a's edges whose anchor has an answer under b.
    """
    profiles = np.sqrt(shares)
    np.fill_diagonal(profiles, 0)
    squares = np.maximum(np.square(profiles).sum(axis=1, keepdims=True) - np.square(profiles), 0)
    # The constant keeps anchors that do next to nothing else from counting as alike.
    return profiles @ profiles.T / np.sqrt(squares * squares.T + 0.05)


def _has_pattern(graph: Adjacency) -> bool:
    """Whether entities differ in the roles that they play, by a chi-squared test.

    Where they do not, all relations fill the same region, and being alike means nothing.
    """
    anchors, roles, counts = graph.slots
    expected = graph.degree[anchors] * (graph.role_sizes[roles] / len(graph))
    freedom = max(int((np.count_nonzero(graph.degree) - 1) * (len(distinct(roles)) - 1)), 1)
    dispersion = ((np.square(counts) / expected).sum() - len(graph)) / freedom
    noise = np.sqrt(2 / freedom + 1 / max(len(graph), 1))
    return bool(dispersion > max(MIN_DISPERSION, 1 + MIN_DISPERSION_SIGMAS * noise))
