"""Reading test files and gathering the figures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from kgcomplete.api.model import Model
from kgcomplete.errors import KgError
from kgcomplete.formats.reading import ReadOptions, Source, read_facts
from kgcomplete.graph.arrays import Ints
from kgcomplete.inference.classification import classification_figures
from kgcomplete.inference.evaluation import rank, ranking_figures


def evaluate(
    model: Model,
    test: Source,
    filters: Sequence[Source],
    negatives: Source | None,
    embedding_only: bool,
    options: ReadOptions,
) -> dict[str, Any]:
    """See `Model.evaluate`."""
    if not model.predictor:
        raise KgError("the model's graph has no facts, so there is nothing to rank with")
    unknown: dict[str, int] = {}
    notes: list[str] = []

    def read(source: Source) -> Ints:
        """The file's triples, an unknown name having the same id in every file."""
        facts, size = read_facts(source, model.graph, options), len(model.graph.vocabulary)
        notes.extend(facts.notes)
        new_ids = [unknown.setdefault(term, size + len(unknown)) for term in facts.unknown]
        return np.append(np.arange(size), new_ids).astype(np.int64)[facts.triples]

    triples = read(test)
    if not len(triples):
        raise KgError(f"{test}: there are no triples to test")
    true = np.concatenate([model.graph.triples, *map(read, filters)])
    ranks = rank(model.predictor, triples, true, embedding_only)
    figures = {
        **ranking_figures(ranks.filtered),
        "triples": len(triples),
        "unseen": ranks.unseen,
        "raw": ranking_figures(ranks.raw),
        "notes": notes,
    }
    if negatives is None:
        return figures
    false = read(negatives)
    if not len(false):
        raise KgError(f"{negatives}: there are no triples to test")
    return figures | classification_figures(model.predictor, triples, false, embedding_only)
