"""How likely a rule is when few or no facts bear it out, judged by the two relations' shapes.

If authors state each fact under one name only, the two sides of a true rule share no pair. They
still fill the same region, and they split their entities as two parts of one relation would.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from kgcomplete.graph.arrays import Floats, distinct
from kgcomplete.graph.edges import Adjacency
from kgcomplete.mining.counting import DOUBT
from kgcomplete.mining.overlaps import functionality, meetings
from kgcomplete.mining.roles import other_end
from kgcomplete.mining.survey import Survey

# Each clue's weight in the log odds of a rule.
WEIGHTS = {
    "constant": 3.5,
    "angle": -6.0,
    "behind the nearest head": -6.0,
    "behind the nearest body": -5.0,
    "body is larger": -0.7,
    "too few meetings": -0.5,
    "unlike functionality": -1.7,
    "redundancy": -5.4,
}
MIN_FACTS = 3
MIN_TYPICAL_FACTS = 10
# In a graph of random edges the dispersion is 1.
MIN_DISPERSION = 1.2
MIN_DISPERSION_SIGMAS = 6


def likelihood(survey: Survey) -> Floats:
    """From 0 to 1, for each [body role, head role]."""
    log_odds = np.zeros_like(survey.geometry.angle)
    if not _has_pattern(survey.stated):
        return log_odds
    for name, clue in clues(survey):
        log_odds += WEIGHTS[name] * clue
    is_stated = survey.stated.role_sizes >= MIN_FACTS
    return expit(log_odds) * (is_stated & is_stated[:, None])


def clues(survey: Survey) -> Iterator[tuple[str, Floats]]:
    """Each clue for all [body, head], one at a time to bound memory."""
    graph, geometry, shared = survey.graph, survey.geometry, survey.overlaps.pairs
    sizes = np.maximum(graph.role_sizes, 1).astype(np.float32)
    yield "constant", np.ones(1, dtype=np.float32)
    yield "angle", geometry.angle

    # Counting already explains a pair that overlaps, so it takes no place among the nearest.
    is_rival = (2 * shared <= np.minimum.outer(sizes, sizes)) & (sizes >= MIN_FACTS)
    nearest = np.where(is_rival, geometry.plain_angle, np.pi).min(axis=1, keepdims=True)
    behind = np.maximum(geometry.plain_angle - nearest, 0)
    yield "behind the nearest head", behind
    yield "behind the nearest body", behind.T
    yield "body is larger", np.maximum(np.log(sizes[:, None] / sizes), 0)

    met = meetings(graph)
    if_one_relation = np.maximum(np.diag(met) / sizes - 1, 0)[:, None] * sizes
    too_few = np.maximum(np.log((if_one_relation + 2) / (np.maximum(met - shared, 0) + 2)), 0)
    yield "too few meetings", too_few + other_end(too_few)
    single = functionality(graph)
    unlike = np.abs(np.log(single[:, None] / single))
    yield "unlike functionality", np.minimum(unlike, other_end(unlike))

    stated = survey.stated.role_sizes
    twice = np.where(survey.entailed, 0, survey.stated_overlaps.pairs).max(axis=1) / (
        stated + DOUBT
    )
    typical = twice[stated >= MIN_TYPICAL_FACTS]
    yield "redundancy", np.array([typical.sum() / max(len(typical), 1)], dtype=np.float32)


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
