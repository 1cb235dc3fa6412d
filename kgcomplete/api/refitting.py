"""What a fit takes over from the model that it replaces."""

from dataclasses import replace

import numpy as np

from kgcomplete.api.storing import StoredModel
from kgcomplete.errors import KgError
from kgcomplete.formats.changes import quoted, with_accepted
from kgcomplete.formats.editing import locate
from kgcomplete.formats.reading import Reading
from kgcomplete.formats.statements import Statements, in_default_graph
from kgcomplete.formats.verdicts import Verdicts
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.source import Graph
from kgcomplete.graph.triples import TripleSet
from kgcomplete.store.folder import ModelFolder


def with_verdicts(reading: Reading, folder: ModelFolder | None, force: bool) -> Reading:
    """The graph with what was accepted, and the verdicts of the old model and of the files."""
    graph, notes, given = reading.graph, list(reading.notes), reading.verdicts
    earlier = Verdicts()
    if folder and folder.model.is_file():
        try:
            old = StoredModel(folder)
            earlier, added = old.history.verdicts, old.history.added
            unstated = _unstated(old.graph, added, graph) if len(added) else added
        except KgError:
            notes.append(f"the model in {folder.path} could not be read, so none of it is kept")
        else:
            earlier, strays = _about(graph, earlier)
            if (len(unstated) or strays) and not force:
                such_as = "".join(f", such as {quoted(old.graph, t)}" for t in unstated[:1])
                raise KgError(
                    f"update gave the model in {folder.path} {len(unstated) + strays:,} fact(s) or "
                    f"axiom(s) that these files lack{such_as}; give fit the files of the updates "
                    "too, or discard them with --force"
                )
    # A row that a file marks true is stated by that file, and goes when the file does.
    settled = {t: true for t, true in given.triples.items() if not true or t in earlier.triples}
    verdicts = earlier | Verdicts(settled, given.rules)
    rejected = graph.vocabulary.triples(verdicts.triples_found(False))
    if len(rejected) and (stated := rejected[TripleSet(graph.triples).contains(rejected)]).size:
        notes.append(
            f"the files state {len(stated):,} triple(s) that you removed or rejected, such as "
            f"{quoted(graph, stated[0])}; they are facts again until you remove them"
        )
    return replace(reading, graph=with_accepted(graph, verdicts), notes=notes, verdicts=verdicts)


def _about(graph: Graph, verdicts: Verdicts) -> tuple[Verdicts, int]:
    """Less what was accepted about things that the graph lacks, and how much that is."""

    def is_kept(terms: list[str], is_true: bool) -> bool:
        return not is_true or min(map(graph.vocabulary.id, terms)) >= 0

    triples = {t: true for t, true in verdicts.triples.items() if is_kept(list(t), true)}
    rules = {r: true for r, true in verdicts.rules.items() if is_kept(r.relations, true)}
    strays = len(verdicts.triples) + len(verdicts.rules) - len(triples) - len(rules)
    return Verdicts(triples, rules), strays


def _unstated(old: Graph, added: Ints, graph: Graph) -> Ints:
    """Those of an old graph's triples that the new one has neither as facts nor as axioms."""
    held = np.concatenate([graph.triples, graph.rules])
    source = Statements(old.vocabulary.terms, in_default_graph(added))
    located = locate(graph.vocabulary, in_default_graph(held), [source])[0]
    return added[~TripleSet(held).contains(located[:, :3])]
