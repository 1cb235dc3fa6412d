"""The semantics once more, as plain loops over sets. It shares only the parsed axioms."""

from itertools import combinations

from kgcomplete.graph.terms import TYPE, owl
from kgcomplete.logic.axioms import ConstraintKind


def as_set(triples):
    return set(map(tuple, triples.tolist()))


def pairs(facts, step):
    return {(o, s) if step.inverted else (s, o) for s, p, o in facts if p == step.relation}


class BruteForce:
    def __init__(self, case):
        self.axioms = case.ontology.axioms
        self.vocabulary = case.vocabulary
        self.type = case.vocabulary.id(TYPE)
        self.same_as = case.vocabulary.id(owl("sameAs"))

    def consequences(self, facts, *, joins=True):
        """Everything that one application of one axiom gives."""
        new = set()
        for head, body in self.axioms.rules:
            if joins or len(body) == 1:
                ends = pairs(facts, body[0])
                for step in body[1:]:
                    further = pairs(facts, step)
                    ends = {(a, d) for a, b in ends for c, d in further if b == c}
                new |= {(s, head, o) for s, o in ends}
        for child, parent in self.axioms.subclasses:
            new |= {(s, p, parent) for s, p, o in facts if (p, o) == (self.type, child)}
        for step, cls in self.axioms.domains:
            new |= {(s, self.type, cls) for s, _ in pairs(facts, step) if not self.is_literal(s)}
        for a, b in [(s, o) for s, p, o in facts if p == self.same_as and joins]:
            new |= {(b, self.same_as, a)}
            new |= {(b, p, o) for s, p, o in facts if s == a}
            new |= {(s, p, b) for s, p, o in facts if o == a}
        return new

    def close(self, facts, *, joins=True):
        """Nothing is withheld, and triples need not be legal RDF."""
        while not (new := self.consequences(facts, joins=joins)) <= facts:
            facts = facts | new
        return facts

    def is_literal(self, term):
        return self.vocabulary[term].startswith('"')

    def legal(self, facts):
        return {
            (s, p, o)
            for s, p, o in facts
            if not self.is_literal(s)
            and self.vocabulary[p].startswith("<")
            and (p, s) != (self.same_as, o)
        }

    def violations(self, facts):
        """Each as (kind, constraint, witnesses), with one name for things that are the same."""
        aliases = [(s, o) for s, p, o in facts if p == self.same_as]

        def name(term):
            return min([term, *(o for s, o in aliases if s == term)])

        facts = {(name(s), p, name(o)) for s, p, o in facts}
        found = set()
        for number, (kind, steps, classes, denied) in enumerate(self.axioms.constraints):
            links = [pairs(facts, step) for step in steps]
            if kind in (ConstraintKind.FUNCTIONAL, ConstraintKind.INVERSE_FUNCTIONAL):
                cases = {(a, b) for a, b in combinations(sorted(links[0]), 2) if a[0] == b[0]}
            elif kind == ConstraintKind.IRREFLEXIVE:
                cases = {s for s, o in links[0] if s == o}
            elif kind == ConstraintKind.NEGATIVE_ASSERTION:
                cases = links[0] & {(name(s), name(o)) for s, o in denied}
            else:
                links += [{s for s, p, o in facts if (p, o) == (self.type, c)} for c in classes]
                both = combinations(range(len(links)), 2)
                cases = {(i, j, shared) for i, j in both for shared in links[i] & links[j]}
            found |= {(kind, number, witnesses) for witnesses in cases}
        return found
