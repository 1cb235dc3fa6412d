"""Rules as OWL axioms."""

from collections.abc import Iterable
from itertools import count

from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.graph.results import RuleKind
from kgcomplete.graph.terms import TYPE, owl, rdf, rdfs


def axioms_of(rules: Iterable[NamedRule]) -> list[tuple[str, str, str]]:
    """The triples that state the rules, whose names are terms. `RELATED` states nothing."""
    triples: list[tuple[str, str, str]] = []
    blanks = (f"_:rule{number:06}" for number in count())

    def step(relation: str, inverted: bool) -> str:
        if not inverted:
            return relation
        triples.append((node := next(blanks), owl("inverseOf"), relation))
        return node

    for head, body, kind in rules:
        relation, inverted = body[0]
        if kind == RuleKind.RELATED:
            continue
        if len(body) > 1:
            links = [next(blanks) for _ in body]
            triples.append((head, owl("propertyChainAxiom"), links[0]))
            for link, atom, rest in zip(links, body, [*links[1:], rdf("nil")], strict=True):
                triples.extend([(link, rdf("first"), step(*atom)), (link, rdf("rest"), rest)])
        elif kind == RuleKind.DISJOINT:
            triples.append((head, owl("propertyDisjointWith"), step(relation, inverted)))
        elif inverted and relation == head:
            triples.append((head, TYPE, owl("SymmetricProperty")))
        elif kind in (RuleKind.EQUIVALENT, RuleKind.INVERSE):
            triples.append((relation, owl("inverseOf" if inverted else "equivalentProperty"), head))
        else:
            # With the inverse on the right, the axiom hangs from a named property, as in editors.
            triples.append((relation, rdfs("subPropertyOf"), step(head, inverted)))
    return triples
