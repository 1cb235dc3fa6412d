"""Semi-naive forward chaining, which closure, admission and proofs all run on.

Each triple has a rank: the lowest, over its proofs, of the highest rank of a given premise.
Inside the engine a triple need not be legal RDF; a chain may well pass through a literal.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints, distinct, run_starts
from kgcomplete.graph.results import Step
from kgcomplete.logic import limits
from kgcomplete.logic.cliques import Cliques
from kgcomplete.logic.joins import Hop, Index, walk
from kgcomplete.logic.ledger import ABSENT, NO_ENTRIES, Entries
from kgcomplete.logic.lifting import Lifting
from kgcomplete.logic.packing import TripleKeys
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import inverse

Vet = Callable[[Ints], Bools]
"""Says which of the types that domains and ranges give may be added."""

_MANY_ROUNDS = 100


class Engine:
    """A set of ranked triples that is kept closed as triples are added."""

    def __init__(self, program: Program, *expected: Ints) -> None:
        """The `expected` arrays are all the triples that will be given, to size keys and limit."""
        self._program = program
        predicates = [np.flatnonzero(np.bincount(triples[:, 1])) for triples in expected]
        relations = distinct(np.concatenate([program.relations, [program.type], *predicates]))
        self.keys = TripleKeys(relations, len(program.vocabulary))
        self._lifting = Lifting(program, self.keys)
        self._type_has_parents = program.roles.count_above(np.array([2 * program.type]))[0] > 1
        self._is_transitive = np.isin(relations, program.transitive)
        self.facts = Index(self.keys, np.isin(relations, list(program.chains_by_relation)))
        # The triples of transitive relations that transitivity did not give. Joining these alone
        # to the rest closes a path or a clique in quadratic time, not cubic.
        self._links = Index(self.keys, self._is_transitive)
        self._limit = limits.entailment_limit(sum(map(len, expected)))
        self._room = self._limit + sum(map(len, expected))
        self._log: list[Entries] = []

    def fork(self) -> "Engine":
        """An engine that starts from this one's triples and leaves them alone."""
        return copy(self)

    def entries(self, triples: Ints, ranks: Ints | int = 0) -> Entries:
        """Triples as the engine holds them."""
        keys = self.keys.encode(*triples.T)
        return Entries.merge([Entries(keys, np.broadcast_to(ranks, keys.shape))])

    def assume(self, closed: Entries) -> None:
        """Add triples whose consequences are known to be there or among them."""
        links = closed.take(self._is_transitive[self.keys.groups(closed.keys)])
        if len(links.keys) and not self.facts.forward.runs:  # Then they are closed on their own.
            links = links.take(Cliques(self.keys, links.keys).spanning())
        self._link(links)
        self.facts = self.facts.plus(closed)
        self._room -= len(closed.keys)

    def extend(self, given: Entries, vet: Vet | None = None) -> list[Entries]:
        """Add triples and all that follows. Returns the additions, each after its premises."""
        self._log = []
        while len(given.keys):
            done = len(self._log)
            self._saturate(given)
            given = Entries.merge(self._types_by_domain(self._log[done:]))
            if vet and len(given.keys):
                given = given.take(vet(self.keys.decode(given.keys)))
        return self._log

    def _saturate(self, given: Entries) -> None:
        """Apply every rule but domain and range until nothing is new."""
        old = self.facts
        direct, by_transitivity = self._add([given]), NO_ENTRIES
        rounds = 0
        while len(direct.keys) or len(by_transitivity.keys):
            if (rounds := rounds + 1) == _MANY_ROUNDS:
                self._refuse_long_recursion()
            direct = self._lift(direct)
            links = self._link(direct)
            self._refuse_early(links)
            fresh = Entries.merge([direct, self._lift(by_transitivity)])
            current = self.facts
            by_transitivity = self._add(self._transitive_joins(links, fresh, current))
            chained = self._add(self._chain_joins(fresh, old, current))
            direct = Entries.merge([chained, self._add(self._renamed(links, fresh, current))])
            old = current

    def _add(self, parts: Iterable[Entries]) -> Entries:
        """Record the triples that are new or now rank lower, and return them."""
        added = []
        for part in parts:
            part = Entries.merge([part])
            known = self.facts.forward.get(part.keys)
            better = part.take(part.values < known)
            if len(better.keys):
                self._room -= int((known == ABSENT).sum())
                if self._room < 0:
                    raise self._refusal(self.keys.predicates(better.keys))
                self.facts = self.facts.plus(better)
                added.append(better)
        self._log += added
        return added[0] if len(added) == 1 else Entries.merge(added)

    def _refuse_early(self, links: Entries) -> None:
        """A long path would take thousands of rounds to reach the limit."""
        keys = links.keys
        if (same_as := self._program.same_as) is not None:
            keys = np.append(
                keys, self.keys.swapped(links.between(*self.keys.bounds(same_as)).keys)
            )
        if len(keys) ** 2 <= self._limit:
            return
        lows = self.keys.pack(distinct(self.keys.groups(keys)), 0, 0)
        held = self.facts.forward.count_ranges(lows, self.keys.span**2).sum()
        if Cliques(self.keys, distinct(keys)).least_closure_size() - held > self._room:
            raise self._refusal(self.keys.predicates(keys))

    def _refuse_long_recursion(self) -> None:
        """The same for a chain that prolongs its own head by one step, at either end."""
        for head, body in self._program.chains:
            if len(body) != 2 or Step(head) not in body:
                continue
            own, step = (body[1], body[0]) if body[1] == Step(head) else map(inverse, body)
            if len(links := self._pairs(step)) and len(pairs := self._pairs(own)):
                moving, fixed = self.keys.ends(pairs)
                least = np.zeros(self.keys.span, dtype=np.int64)
                np.maximum.at(least, fixed, Cliques(self.keys, links).least_upstream(moving))
                if least.sum() - len(pairs) > self._room:
                    raise self._refusal([head])

    def _pairs(self, step: Step) -> Ints:
        """The keys, in group 0, of the pairs that a step links."""
        low, high = self.keys.bounds(step.relation)
        keys = Entries.merge(run.between(low, high) for run in self.facts.forward.runs).keys - low
        return self.keys.swapped(keys) if step.inverted else keys

    def _refusal(self, growing: Ints | list[int]) -> Exception:
        commonest = int(np.bincount(growing).argmax())
        return limits.closure_too_large(self._limit, self._program.vocabulary[commonest])

    def _link(self, triples: Entries) -> Entries:
        links = triples.take(self._is_transitive[self.keys.groups(triples.keys)])
        self._links = self._links.plus(links)
        return links

    def _lift(self, triples: Entries) -> Entries:
        """The triples, and what the two hierarchies add. Each hierarchy is climbed in one step."""
        parts = [triples]
        unlifted = triples
        while len(unlifted.keys):
            parts.append(self._add(self._lifting.super_properties(unlifted)))
            unlifted = self._add(self._lifting.super_classes(*parts[-2:]))
            parts.append(unlifted)
            if not self._type_has_parents:
                break
        return Entries.merge(parts) if any(len(part.keys) for part in parts[1:]) else triples

    def _types_by_domain(self, parts: list[Entries]) -> Iterator[Entries]:
        """The types that domains and ranges give, and that are new or now rank lower."""
        for part in parts:
            for types in self._lifting.domain_types(part):
                yield types.take(types.values < self.facts.forward.get(types.keys))

    def _transitive_joins(self, links: Entries, fresh: Entries, facts: Index) -> Iterator[Entries]:
        for relation in self._relations_in(fresh, self._program.transitive):
            step = Step(relation)
            yield from self._join(relation, links, step, [Hop(facts, step)])
            yield from self._join(relation, fresh, step, [Hop(self._links, inverse(step), True)])

    def _chain_joins(self, fresh: Entries, old: Index, current: Index) -> Iterator[Entries]:
        """Each path is found once: from the first of its triples that is fresh."""
        uses = self._program.chains_by_relation
        for relation in self._relations_in(fresh, uses):
            for (head, body), position in uses[relation]:
                hops = [Hop(old, inverse(step), True) for step in reversed(body[:position])]
                hops += [Hop(current, step) for step in body[position + 1 :]]
                yield from self._join(head, fresh, body[position], hops)

    def _join(self, head: int, triples: Entries, step: Step, hops: list[Hop]) -> Iterator[Entries]:
        low, high = self.keys.bounds(step.relation)
        keys, ranks = triples.between(low, high)
        pairs = Entries(keys - low, ranks)
        if step.inverted:
            pairs = Entries.merge([Entries(self.keys.swapped(pairs.keys), ranks)])
        unfinished = 0
        for batch, arrived in walk(pairs, hops) if len(keys) else ():
            if arrived:
                yield Entries(batch.keys + self.keys.bounds(head)[0], batch.values)
            elif (unfinished := unfinished + len(batch.keys)) > self._limit:
                raise self._refusal([head])

    def _renamed(self, links: Entries, fresh: Entries, facts: Index) -> Iterator[Entries]:
        """`sameAs` turned round, and triples with one end replaced by another of its names."""
        if (same_as := self._program.same_as) is None:
            return
        bounds, step = self.keys.bounds(same_as), Step(same_as)
        new_names = links.between(*bounds)
        yield Entries(self.keys.swapped(new_names.keys), new_names.values)
        for part in facts.forward.runs if len(new_names.keys) else [fresh]:
            part = part.take(self.keys.predicates(part.keys) != same_as)
            for side, shift in enumerate([self.keys.bits, 0]):
                degrees = self._links.degrees(step, self.keys.ends(part.keys)[side])
                for keys, ranks in part.batches(degrees):
                    names = self.keys.ends(keys)[side]
                    rows, others, link_ranks = self._links.follow(step, names)
                    renamed = keys[rows] + ((others - names[rows]) << shift)
                    yield Entries(renamed, np.maximum(ranks[rows], link_ranks))

    def _relations_in(self, triples: Entries, wanted: Iterable[int]) -> list[int]:
        present = self.keys.predicates(triples.keys[run_starts(self.keys.groups(triples.keys))])
        return sorted(set(present.tolist()).intersection(wanted))
