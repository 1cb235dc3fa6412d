"""What kind of thing an entity is, and what entities of that kind usually have."""

import numpy as np

from kgcomplete.graph.arrays import Floats, Ints, batches
from kgcomplete.graph.edges import Adjacency
from kgcomplete.inference.traits import ANY, Holders, commonest_values, role_traits

MAX_ROLE_TRAITS = 3000
MAX_VALUE_TRAITS = 1000
MIN_VALUE_HOLDERS = 10
AFFINITY_FEATURES = 3


class Kinds:
    """How often each trait comes with each other."""

    def __init__(self, graph: Adjacency) -> None:
        self._graph = graph
        self._roles = np.sort(np.argsort(-graph.role_sizes, kind="stable")[:MAX_ROLE_TRAITS])
        values = commonest_values(graph, MAX_VALUE_TRAITS, MIN_VALUE_HOLDERS)[0]
        self._holders = Holders(graph, np.concatenate([role_traits(self._roles), values]))
        self._has, together = self._holders.has, self._holders.together()
        # [wanted, held]: the share of those with the held trait that have the wanted one.
        self._share = together / (together.diagonal() + 1)
        np.fill_diagonal(self._share, 0)

    def affinity(self, entities: Ints, roles: Ints, values: Ints | int = ANY) -> Floats:
        """How much the entity's other traits suggest this one: the most, mean and mean log."""
        features = np.zeros((len(entities), AFFINITY_FEATURES), dtype=np.float32)
        wanted = self._holders.trait(roles, values)
        for rows, first, shares in self._holders.look_up(self._share, entities, wanted):
            counts = np.diff(first, append=len(shares))
            features[rows, 0] = np.maximum.reduceat(shares, first)
            features[rows, 1] = np.add.reduceat(shares, first) / counts
            features[rows, 2] = np.add.reduceat(np.log1p(100 * shares), first) / counts
        features[:, :2] = np.log1p(100 * features[:, :2])
        return features

    def likely_gaps(self, limit: int, min_share: float) -> tuple[Ints, Ints]:
        """Up to `limit` (entity, role) that have no answer, though the entity's kind often has."""
        shares = np.ascontiguousarray(self._share[: len(self._roles)].T)
        slots, strength = np.empty(0, dtype=np.int64), np.empty(0)
        for part in batches(np.full(self._has.shape[0], len(self._roles)), 1 << 22):
            has = self._has[part]
            mean = (has @ shares) / np.maximum(np.diff(has.indptr), 1)[:, None]
            mean[has[:, : len(self._roles)].nonzero()] = 0
            entity, trait = np.nonzero(mean >= min_share)
            found = (entity + part.start) * self._graph.role_count + self._roles[trait]
            slots, strength = np.append(slots, found), np.append(strength, mean[entity, trait])
            if len(slots) > limit:
                best = np.argpartition(-strength, limit)[:limit]
                slots, strength = slots[best], strength[best]
        return np.divmod(np.sort(slots), self._graph.role_count)
