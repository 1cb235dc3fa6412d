"""What kind of thing an entity is, and what entities of that kind usually have.

A *trait* is having a role (is a head of `author`) or a common value (has `type Person`).
"""

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Floats, Ints, batches, find, spread
from kgcomplete.graph.edges import Adjacency

MAX_ROLE_TRAITS = 3000
MAX_VALUE_TRAITS = 1000
MIN_VALUE_HOLDERS = 10
AFFINITY_FEATURES = 3


class Kinds:
    """How often each trait comes with each other."""

    def __init__(self, graph: Adjacency) -> None:
        self._graph = graph
        anchors, roles, counts = graph.slots
        self._roles = np.sort(np.argsort(-graph.role_sizes, kind="stable")[:MAX_ROLE_TRAITS])
        common = np.argsort(-counts, kind="stable")[:MAX_VALUE_TRAITS]
        common = np.sort(common[counts[common] >= MIN_VALUE_HOLDERS])
        self._values = anchors[common] * graph.role_count + roles[common]
        value, holders = graph.follow(anchors[common], roles[common])
        role_trait = self.role_trait(roles)
        entities = np.concatenate([anchors[role_trait >= 0], holders])
        traits = np.concatenate([role_trait[role_trait >= 0], len(self._roles) + value])
        shape = (graph.entity_count, len(self._roles) + len(common))
        self._has = csr_array((np.ones(len(traits), np.float32), (entities, traits)), shape=shape)
        together = (self._has.T @ self._has).toarray()
        # [wanted, held]: the share of those with the held trait that have the wanted one.
        self._share = together / (together.diagonal() + 1)
        np.fill_diagonal(self._share, 0)

    def role_trait(self, roles: Ints) -> Ints:
        """The trait of having each role, or -1."""
        return find(self._roles, roles)

    def value_trait(self, roles: Ints, answers: Ints) -> Ints:
        """The trait of having each answer for the role, or -1."""
        value = find(self._values, answers * self._graph.role_count + (roles ^ 1))
        return np.where(value < 0, -1, len(self._roles) + value)

    def affinity(self, entities: Ints, traits: Ints) -> Floats:
        """How much the entity's other traits suggest this one: the most, mean and mean log."""
        features = np.zeros((len(entities), AFFINITY_FEATURES), dtype=np.float32)
        starts = self._has.indptr[entities].astype(np.int64)
        counts = self._has.indptr[entities + 1] - starts
        wanted = np.flatnonzero((traits >= 0) & (counts > 0))
        for part in batches(counts[wanted], 1 << 19):
            rows = wanted[part]
            row, entry = spread(starts[rows], counts[rows])
            cells = (traits[rows] * len(self._share))[row] + self._has.indices[entry]
            shares = self._share.ravel()[cells]
            first = np.cumsum(counts[rows]) - counts[rows]
            features[rows, 0] = np.maximum.reduceat(shares, first)
            features[rows, 1] = np.add.reduceat(shares, first) / counts[rows]
            features[rows, 2] = np.add.reduceat(np.log1p(100 * shares), first) / counts[rows]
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
