"""What is worth a warning, or an error, once all files are read."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import cell_of
from kgcomplete.formats.files import excerpt
from kgcomplete.formats.rdf_terms import STANDARD_PREFIXES
from kgcomplete.formats.statements import Statements, used_terms
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.source import Graph
from kgcomplete.graph.terms import TYPE, owl

_STANDARD = tuple(f"<{namespace}" for namespace in STANDARD_PREFIXES.values())


def check_rules_match(graph: Graph, rules: Sequence[Statements]) -> list[str]:
    """Refuse rules that name nothing in the graph: they are spelled in another way."""
    named = {part.terms[n] for part in rules for n in used_terms(part.quads, len(part.terms))}
    own = sorted(term for term in named if term[0] == "<" and not term.startswith(_STANDARD))
    if rules and not named:
        return ["the rules files hold no rules"]
    absent = [term for term in own if graph.vocabulary.id(term) < 0]
    if not absent:
        return []
    written = cell_of(absent[0], graph.base)
    if len(absent) < len(own):
        return [
            f"the graph lacks {len(absent):,} of the rules' names, such as '{excerpt(written)}'"
        ]
    relations = [cell_of(graph.vocabulary[n], graph.base) for n in distinct(graph.triples[:, 1])]
    alike = [name for name in relations if name.endswith(written) or written.endswith(name)]
    nearest = alike or get_close_matches(written[:200], relations, n=1, cutoff=0)
    raise KgError(
        f"the rules match no relation of the graph: they have '{excerpt(written, 200)}' where "
        f"the graph has '{excerpt(nearest[0], 200)}'; spell them as the graph does"
    )


def untidy_iris(sources: Sequence[Statements]) -> list[str]:
    """One warning for all invalid IRIs."""
    untidy = set().union(*(source.untidy for source in sources))
    if not untidy:
        return []
    example = excerpt(min(untidy))
    return [
        f"kept {len(untidy):,} untidy IRI(s), such as <{example}>; RDF output percent-encodes them"
    ]


def local_iris(graph: Graph) -> list[str]:
    """A warning if the output would show the paths of the user's machine."""
    local = graph.vocabulary.starting_with("<file:///")
    if not local:
        return []
    example = excerpt(graph.vocabulary[local[0]])
    return [
        f"{len(local):,} IRI(s) are paths, such as {example}; "
        "if they are relative in the file, --base gives them another home"
    ]


def missing_imports(graph: Graph, files: Sequence[Path]) -> list[str]:
    """One warning for the imported ontologies that no file is, by IRI or by file name."""
    triples = np.concatenate([graph.triples, graph.rules])

    def stated(predicate: str) -> Ints:
        return np.asarray(triples[triples[:, 1] == graph.vocabulary.id(predicate)])

    def iris(ids: Ints) -> set[str]:
        return {graph.vocabulary[n][1:-1].rstrip("#/") for n in ids}

    typed = stated(TYPE)
    ontologies = typed[typed[:, 2] == graph.vocabulary.id(owl("Ontology")), 0]
    present = iris(ontologies) | iris(stated(owl("versionIRI"))[:, 2])
    names = {path.name for path in files}
    wanted = iris(stated(owl("imports"))[:, 2]) - present
    missing = sorted(iri for iri in wanted if iri.rpartition("/")[2] not in names)
    if not missing:
        return []
    more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
    return [
        f"owl:imports <{excerpt(missing[0])}>{more}: not among the files, and never fetched; "
        "add what you need as a file"
    ]
