"""Reading the files of an update, and applying them to a graph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kgcomplete.errors import KgError
from kgcomplete.formats.cells import cell_of
from kgcomplete.formats.checks import check_rules_match, untidy_iris
from kgcomplete.formats.editing import locate, with_axioms, with_facts, without_statements
from kgcomplete.formats.files import excerpt
from kgcomplete.formats.names import Names
from kgcomplete.formats.options import ReadOptions
from kgcomplete.formats.reading import first_fact_of, terms_of
from kgcomplete.formats.rule_axioms import axioms_of
from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.formats.sources import Source, SourceReader
from kgcomplete.formats.statements import Statements, in_default_graph
from kgcomplete.formats.verdicts import Terms, Verdict, Verdicts
from kgcomplete.graph.arrays import Ints, distinct
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import TripleSet

_LAST_PART = re.compile(r"[^#/:]*(?=>$)")


@dataclass(frozen=True)
class Revision:
    """A graph after an update's files, and what there is to say about them."""

    graph: Graph
    verdicts: Verdicts
    """Those of the files. What they remove is rejected too."""
    files: list[Path]
    notes: list[str]
    first_fact: Terms | None


def read_revision(
    graph: Graph,
    earlier: Verdicts,
    sources: Sequence[Source],
    rules: Sequence[Source],
    remove: Sequence[Source],
    options: ReadOptions,
) -> Revision:
    """Add the facts, the axioms and what is accepted; then take out what is wrong."""
    options = replace(options, base=graph.base)
    reader = SourceReader(options, terms_of(graph), reviews_apart=True)
    facts = list(reader.read(sources))
    rows = reader.verdicts
    for row in rows:
        _check_names(graph, earlier, row)
    verdicts = Verdicts.of(rows)
    stated = with_facts(graph, facts) if any(len(part.quads) for part in facts) else graph
    revised = with_accepted(stated, verdicts)
    _check_spelling(graph, revised)

    rule_reader = SourceReader(ReadOptions(base=graph.base), terms_of(revised), rules=True)
    axioms = list(rule_reader.read(rules))
    notes = reader.notes + rule_reader.notes + check_rules_match(revised, axioms)
    notes += untidy_iris(facts + axioms)
    if axioms:
        revised = with_axioms(revised, axioms)
    verdicts = Verdicts.of([*rows, *rule_reader.verdicts])

    wrong_reader = SourceReader(options, terms_of(revised), rules=True, keep_guesses=True)
    wrong = list(wrong_reader.read(remove))
    for row in wrong_reader.verdicts[:1]:
        raise row.file.error("a table with verdicts goes to update as it is, without --remove")
    notes += wrong_reader.notes
    verdicts |= _rejected(revised, earlier, wrong, notes)
    if wrong or verdicts.triples_found(False) or verdicts.rules_found(False):
        wrong.append(Statements.of(verdicts.triples_found(False)))
        wrong += [Statements.of(axioms_of([rule])) for rule in verdicts.rules_found(False)]
        revised = without_statements(revised, wrong)
    if not len(revised.triples):
        raise KgError("that would leave the graph empty; delete the model's folder instead")
    # The next review may replace this one's file, since the model now has its verdicts.
    reviews = {row.file.name for row in rows}
    files = [path for path in reader.files if str(path) not in reviews]
    files += rule_reader.files + wrong_reader.files
    return Revision(revised, verdicts, files, notes, first_fact_of(facts))


def with_accepted(graph: Graph, verdicts: Verdicts) -> Graph:
    """The graph with the accepted triples stated, and the accepted rules as axioms."""
    if triples := verdicts.triples_found(True):
        # One that a named graph states must not be stated in the default graph too.
        ids = graph.vocabulary.triples(triples)
        is_new = ~TripleSet(graph.triples).contains(ids)
        graph = with_facts(graph, [Statements.of(triples[n] for n in np.flatnonzero(is_new))])
    if rules := verdicts.rules_found(True):
        graph = with_axioms(graph, [Statements.of(axioms_of([rule])) for rule in rules])
    return graph


def accepted_triples(graph: Graph, verdicts: Verdicts) -> Ints:
    """The triples that `with_accepted` has put into the graph."""
    axioms = [Statements.of(axioms_of([rule])) for rule in verdicts.rules_found(True)]
    quads = locate(graph.vocabulary, in_default_graph(graph.rules), axioms)[0]
    return np.concatenate([quads[:, :3], graph.vocabulary.triples(verdicts.triples_found(True))])


def quoted(graph: Graph, triple: Ints) -> str:
    """A triple as a message shows it."""
    return "'" + " ".join(map(excerpt, map(Names(graph).short, triple.tolist()))) + "'"


def _rejected(
    graph: Graph, earlier: Verdicts, wrong: Sequence[Statements], notes: list[str]
) -> Verdicts:
    """What files of wrong facts say about the graph's terms."""
    rules = {rule: False for part in wrong for rule in part.rules}
    lists = [part for part in wrong if not part.rules]
    held = in_default_graph(np.concatenate([graph.triples, graph.rules]) if lists else graph.rules)
    quads, unknown = locate(graph.vocabulary, held, lists)
    terms = [*graph.vocabulary.terms, *unknown]
    triples = [(terms[s], terms[p], terms[o]) for s, p, o in quads[:, :3].tolist()]
    is_known = (quads[:, :3] < len(graph.vocabulary)).all(axis=1)
    strays = [triples[n] for n in np.flatnonzero(~is_known) if triples[n] not in earlier.triples]
    if strays:
        name = next(term for term in strays[0] if graph.vocabulary.id(term) < 0)
        notes.append(
            f"could not remove {len(strays):,} triple(s) with names that the graph lacks, "
            f"such as '{excerpt(cell_of(name, graph.base))}'"
        )
    return Verdicts({triples[n]: False for n in np.flatnonzero(is_known)}, rules)


def _check_names(graph: Graph, earlier: Verdicts, row: Verdict) -> None:
    """A spreadsheet turns `007` into `7`, and the verdict would be about something else."""
    claim = row.claim
    if not row.was_offered or claim in earlier.triples or claim in earlier.rules:
        return
    for term in claim.relations if isinstance(claim, NamedRule) else claim:
        if graph.vocabulary.id(term) < 0:
            raise row.file.error(
                f"the graph has no '{excerpt(cell_of(term, graph.base))}'; if a spreadsheet "
                "changed the name, import the file with its columns as text",
                row.line,
            )


def _check_spelling(before: Graph, after: Graph) -> None:
    """In a graph of IRIs, a table's `ada` is hardly meant as somebody other than `ex:ada`."""
    ours = f"<{before.base}"
    if any(before.vocabulary[n].startswith(ours) for n in distinct(before.triples[:, 1]).tolist()):
        return
    terms = (after.vocabulary[n] for n in after.vocabulary.starting_with(ours))
    names = {term[len(ours) : -1] for term in terms if before.vocabulary.id(term) < 0}
    for term_id in before.vocabulary.starting_with("<") if names else ():
        term = before.vocabulary[term_id]
        if (name := _LAST_PART.search(term)) and name[0] in names and not term.startswith(ours):
            raise KgError(
                f"'{excerpt(name[0])}' would be a new name beside the graph's {excerpt(term)}; "
                "in a table, write the whole IRI or a prefixed name"
            )
