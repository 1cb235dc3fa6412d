"""Telling facts from schema, and what a closure may hold from what it may not."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from kgcomplete.graph.arrays import Bools, Ints
from kgcomplete.graph.terms import OWL, TYPE, owl, rdf, rdfs
from kgcomplete.logic.statements import Statements

ANNOTATIONS = (
    *map(rdfs, ["label", "comment", "seeAlso", "isDefinedBy", "member"]),
    *map(owl, ["versionInfo", "deprecated", "priorVersion"]),
    *map(owl, ["backwardCompatibleWith", "incompatibleWith"]),
)
_INDIVIDUALS = tuple(map(owl, ["Thing", "Nothing", "NamedIndividual"]))
_HEADERS = tuple(map(owl, ["Ontology", "Axiom", "Annotation"]))
DECLARATIONS = (
    *_INDIVIDUALS,
    *_HEADERS,
    *map(rdfs, ["Class", "Datatype", "Resource"]),
    *map(owl, ["Class", "Restriction", "DataRange", "DeprecatedClass", "DeprecatedProperty"]),
    *map(owl, ["ObjectProperty", "DatatypeProperty", "AnnotationProperty", "OntologyProperty"]),
)
STRUCTURE = (
    *map(owl, ["imports", "versionIRI", "members", "distinctMembers"]),
    *map(owl, ["onProperty", "onClass", "onDataRange", "onDatatype"]),
    *map(owl, ["annotatedSource", "annotatedProperty", "annotatedTarget"]),
    *map(owl, ["assertionProperty", "targetIndividual", "targetValue"]),
)
"""Parts of a larger construct, which is counted under its own name."""


class Schema:
    """Tests on triples, each a few look-ups in one flag per term."""

    def __init__(self, statements: Statements) -> None:
        self._source = statements
        self._vocabulary = statements.vocabulary
        self._type = self._vocabulary.id(TYPE)

    def _is_named(self, ids: Ints) -> Bools:
        """Which ids are IRIs of the user's own, not built in."""
        return self._vocabulary.is_iri(ids) & ~self._source.is_builtin(ids)

    def is_fact(self, triples: Ints) -> Bools:
        """Which triples link two resources, or put an individual in a named class."""
        subjects, predicates, objects = triples.T
        facts = self._links[predicates] & ~self._vocabulary.is_literal(objects)
        memberships = np.flatnonzero(predicates == self._type)
        facts[memberships] = self._is_named(objects[memberships])
        # What is said of a class or a property is a note on it, unless OWL's punning is meant.
        notes = np.flatnonzero(self._schema_terms[subjects])
        is_punned = np.isin(predicates[notes], self._source.instances(owl("ObjectProperty")))
        facts[notes] &= is_punned & ~np.isin(subjects[notes], self._instances(_HEADERS))
        return facts

    def is_derivable(self, triples: Ints) -> Bools:
        """Which triples are legal RDF, and neither schema nor a reflexive `sameAs`."""
        subjects, predicates, objects = triples.T
        return (
            self._vocabulary.is_iri(predicates)
            & ~self._vocabulary.is_literal(subjects)
            & ~self._schema_predicates[predicates]
            & ~((predicates == self._type) & self._schema_classes[objects])
            & ~((predicates == self._vocabulary.id(owl("sameAs"))) & (subjects == objects))
        )

    @cached_property
    def _links(self) -> Bools:
        flags = self._is_named(np.arange(len(self._vocabulary)))
        annotations = self._instances([owl("AnnotationProperty"), owl("OntologyProperty")])
        flags[np.setdiff1d(annotations, self._source.instances(owl("ObjectProperty")))] = False
        return flags

    @cached_property
    def _schema_terms(self) -> Bools:
        flags = np.zeros(len(self._vocabulary), dtype=bool)
        terms, classes = self._source.declarations.T
        flags[terms[self._schema_classes[classes]]] = True
        flags[self._source.instances(owl("NamedIndividual"))] = False
        return flags

    @cached_property
    def _schema_predicates(self) -> Bools:
        axioms = map(rdfs, ["subClassOf", "subPropertyOf", "domain", "range"])
        on_individuals = [*ANNOTATIONS, owl("sameAs"), owl("differentFrom")]
        return self._owl_terms([*axioms, rdf("first"), rdf("rest")], on_individuals)

    @cached_property
    def _schema_classes(self) -> Bools:
        return self._owl_terms([rdfs("Class"), rdfs("Datatype"), rdf("Property")], _INDIVIDUALS)

    def _owl_terms(self, plus: Iterable[str], less: Iterable[str]) -> Bools:
        flags = np.zeros(len(self._vocabulary), dtype=bool)
        flags[self._vocabulary.starting_with(f"<{OWL}")] = True
        for terms, flag in ((plus, True), (less, False)):
            for term in terms:
                flags[self._vocabulary.starting_with(term)] = flag
        return flags

    def _instances(self, classes: Iterable[str]) -> Ints:
        return np.concatenate([self._source.instances(cls) for cls in classes])
