"""How the second stage did on held-out facts, by the verdicts of networks that never saw them."""

from typing import Any

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, groups

BANDS = 10


def by_relation(relations: Ints, ranks: Floats) -> list[dict[str, Any]]:
    """Ranking figures for each relation, from two ranks a fact."""
    return [
        {
            "relation": relation,
            "held_out": len(rows) // 2,
            "mrr": float(np.mean(1 / ranks[rows])),
            "hits_at_1": float(np.mean(ranks[rows] <= 1)),
            "hits_at_10": float(np.mean(ranks[rows] <= 10)),
        }
        for relation, rows in groups(relations)
    ]


def reliability(
    confidence: Floats, is_held_out: Bools, stands_for: Floats, is_part_of_graph: bool
) -> list[dict[str, Any]]:
    """For each band of confidence, the share of its guesses that is estimated to be true.

    Each held-out fact `stands_for` that many true triples that the final model lacks.
    """
    bands = []
    for _, rows in groups((confidence * BANDS).astype(np.int64)):
        hits = rows[is_held_out[rows]]
        # A fact held out from the graph is no guess for the final model, which learns it.
        guessed = len(rows) - len(hits) * is_part_of_graph
        bands.append(
            {
                "confidence": float(confidence[rows].mean()),
                "share_true": min(float(stands_for[hits].sum()) / max(guessed, 1), 1.0),
                "held_out_share": len(hits) / len(rows),
                "guesses": len(rows),
            }
        )
    return bands
