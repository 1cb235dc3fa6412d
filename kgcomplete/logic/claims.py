"""All constraints in one form: a triple claims a value for a slot, and a slot has one value.

| Constraint                        | Slot              | Value                  |
|-----------------------------------|-------------------|------------------------|
| functional, inverse-functional    | one end           | the other end          |
| disjoint classes                  | the entity        | which class            |
| disjoint properties, asymmetric   | the pair          | which step             |
| irreflexive                       | the loop          | which direction        |
| negative assertion                | the pair          | stated, or denied      |
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgcomplete.graph.arrays import Bools, Ints, distinct, find, run_starts, spread
from kgcomplete.logic import limits
from kgcomplete.logic.axioms import Constraint, ConstraintKind
from kgcomplete.logic.hierarchy import Hierarchy, indicator
from kgcomplete.logic.packing import Packing
from kgcomplete.logic.program import Program
from kgcomplete.logic.steps import both_roles, oriented, role_of

DENIAL = -1
"""The owner of a claim that a negative assertion makes."""


class Claims(NamedTuple):
    """Claims, each with the row of the triple that makes it."""

    owners: Ints
    slots: Ints
    values: Ints

    @staticmethod
    def join(parts: Iterable["Claims"]) -> "Claims":
        """The parts, one after the other."""
        nothing = np.empty(0, dtype=np.int64)
        return Claims(*map(np.concatenate, zip((nothing,) * 3, *parts, strict=True)))

    def take(self, rows: Ints | Bools) -> "Claims":
        """Some of the claims."""
        return Claims(self.owners[rows], self.slots[rows], self.values[rows])

    def contested(self) -> Bools:
        """Which claims are on a slot that is also claimed for another value."""
        order = np.argsort(self.slots)
        slots, values = self.slots[order], self.values[order]
        differs = (slots[1:] == slots[:-1]) & (values[1:] != values[:-1])
        return find(slots[1:][differs], self.slots) >= 0

    def contested_alone(self) -> Bools:
        """Which claims contradict an earlier one of their own triple."""
        order = np.lexsort((self.slots, self.owners))
        owners, slots, values = self.take(order)
        same_slot = (owners[1:] == owners[:-1]) & (slots[1:] == slots[:-1])
        contested = np.zeros(len(order), dtype=bool)
        contested[order[1:]] = same_slot & (values[1:] != values[:-1])
        return contested

    def unsettled(self, held: "Claims", contested: Bools) -> Bools:
        """Which claims meet another value among the distinct held ones or, failing any, a rival."""
        first = find(held.slots, self.slots)
        last = held.slots.searchsorted(self.slots, side="right") - 1
        opposed = (first != last) | (np.append(held.values, 0)[first] != self.values)
        return np.where(first >= 0, opposed, contested)

    def distinct(self) -> "Claims":
        """One claim for each slot and value, in that order."""
        order = np.lexsort((self.values, self.slots))
        starts = np.concatenate([run_starts(self.slots[order]), run_starts(self.values[order])])
        return self.take(order[distinct(starts)])


class _Table(NamedTuple):
    """For each of the sorted `terms`, the parts of constraints that apply to it."""

    terms: Ints
    parts: csr_array

    def rows(self, terms: Ints) -> tuple[Ints, Ints]:
        """Where each term's parts start in `parts.indices`, and how many it has."""
        rows, starts = find(self.terms, terms), self.parts.indptr.astype(np.int64)
        return starts[rows], np.append(np.diff(starts), 0)[rows]


class Constraints:
    """Turns triples into claims. A *part* is one step or class of one constraint."""

    def __init__(self, program: Program, constraints: list[Constraint]) -> None:
        self._program = program
        self._all = constraints
        self._packing = Packing(len(constraints), len(program.vocabulary))
        parts = [
            (number, value, term)
            for number, constraint in enumerate(constraints)
            for value, term in enumerate([*map(role_of, constraint.steps), *constraint.classes])
        ]
        self._number, self._value, self._term = np.array(parts, dtype=np.int64).reshape(-1, 3).T
        self._on_class = self._parts_of(ConstraintKind.DISJOINT_CLASSES)
        self._on_loop = self._parts_of(ConstraintKind.IRREFLEXIVE)
        self._on_end = self._parts_of(ConstraintKind.FUNCTIONAL, ConstraintKind.INVERSE_FUNCTIONAL)

    def __bool__(self) -> bool:
        return bool(self._all)

    def kinds(self, slots: Ints) -> list[ConstraintKind]:
        """The kind of constraint behind each slot."""
        return [self._all[number].kind for number in self._packing.groups(slots).tolist()]

    def state_types(self, predicates: Ints) -> Bools:
        """Which predicates are `rdf:type` or imply it."""
        return np.isin(predicates, self._typing_roles // 2)

    def names(self, closed: Ints) -> Ints:
        """For each term, the one that stands for all its `sameAs` names."""
        names = np.arange(len(self._program.vocabulary))
        if (same_as := self._program.same_as) is not None:
            terms, _, others = closed[closed[:, 1] == same_as].T
            is_name = ~self._program.vocabulary.is_literal(others)
            np.minimum.at(names, terms[is_name], others[is_name])
        return names

    def denials(self, names: Ints) -> Claims:
        """What the negative assertions claim."""
        rows = [(n, *pair) for n, constraint in enumerate(self._all) for pair in constraint.denied]
        numbers, sources, targets = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        slots = self._packing.pack(numbers, names[sources], names[targets])
        return Claims(np.full(len(slots), DENIAL), slots, np.ones_like(slots))

    def claims(self, triples: Ints, names: Ints | None, *, implied: bool) -> Iterator[Claims]:
        """The triples' claims in batches, each triple's within one.

        With `implied`, a triple also claims what the hierarchies, domains and ranges make of it.
        """
        by_role, by_class = self._implied_tables if implied else self._direct_tables
        typing = self._typing_roles if implied else np.array([2 * self._program.type])
        relations = np.concatenate([by_role.terms[np.diff(by_role.parts.indptr) > 0], typing]) // 2
        relevant = np.flatnonzero(np.isin(triples[:, 1], relations))
        subjects, predicates, objects = triples[relevant].T
        lookups = []
        for inverted, second in enumerate([objects, subjects]):
            roles = 2 * predicates + inverted
            classes = np.where(find(typing, roles) >= 0, second, -1)
            lookups.append((by_role, *by_role.rows(roles), inverted))
            lookups.append((by_class, *by_class.rows(classes), inverted))
        for batch in limits.costly_rows(np.sum([lookup[2] for lookup in lookups], axis=0)):
            found = []
            for table, starts, counts, inverted in lookups:
                owner, position = spread(starts[batch], counts[batch])
                rows, parts = batch[owner], table.parts.indices[position]
                ends = oriented(subjects[rows], objects[rows], bool(inverted))
                found.append(self._claim(relevant[rows], parts, *ends, names))
            yield Claims.join(found)

    def _claim(
        self, owners: Ints, parts: Ints, firsts: Ints, seconds: Ints, names: Ints | None
    ) -> Claims:
        on_class, on_end = self._on_class[parts], self._on_end[parts]
        void = on_class & self._program.vocabulary.is_literal(firsts)
        if names is not None:
            firsts, seconds = names[firsts], names[seconds]
        void |= self._on_loop[parts] & (firsts != seconds)
        seconds_in_slot = np.where(on_class | on_end, 0, seconds)
        slots = self._packing.pack(self._number[parts], firsts, seconds_in_slot)
        return Claims(owners, slots, np.where(on_end, seconds, self._value[parts])).take(~void)

    def _parts_of(self, *kinds: ConstraintKind) -> Bools:
        return np.array([each.kind in kinds for each in self._all], dtype=bool)[self._number]

    @cached_property
    def _typing_roles(self) -> Ints:
        """`rdf:type` and the roles below it."""
        typing = 2 * self._program.type
        return distinct(np.append(self._program.roles.strictly_below(typing), typing))

    @cached_property
    def _direct_tables(self) -> tuple[_Table, _Table]:
        roles = both_roles(distinct(self._term[~self._on_class] // 2))
        classes = distinct(self._term[self._on_class])
        return self._table(roles, ~self._on_class), self._table(classes, self._on_class)

    @cached_property
    def _implied_tables(self) -> tuple[_Table, _Table]:
        program, (direct_roles, direct_classes) = self._program, self._direct_tables
        domain_roles, domain_classes = program.domains.T
        classes = distinct(np.concatenate([direct_classes.terms, program.classes.nodes]))
        by_class = _inherit(self._table(classes, self._on_class), program.classes)
        roles = distinct(np.concatenate([direct_roles.terms, program.roles.nodes, domain_roles]))
        from_role = indicator(find(roles, domain_roles), len(roles)).T
        to_class = indicator(find(classes, domain_classes), len(classes))
        parts = self._table(roles, ~self._on_class).parts + from_role @ to_class @ by_class.parts
        return _inherit(_Table(roles, parts), program.roles), by_class

    def _table(self, terms: Ints, parts: Bools) -> _Table:
        rows = np.where(parts, find(terms, self._term), -1)
        return _Table(terms, indicator(rows, len(terms)).T.tocsr())


def _inherit(table: _Table, hierarchy: Hierarchy) -> _Table:
    if not table.parts.nnz:
        return table
    return _Table(table.terms, (hierarchy.order(table.terms) @ table.parts).tocsr())
