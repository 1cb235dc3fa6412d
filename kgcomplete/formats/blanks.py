"""Labels for blank nodes that depend on what is said of them, not on where it is said."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from kgcomplete.formats.statements import distinct_quads, used_terms
from kgcomplete.graph.arrays import Ints, distinct, place_in_run

Hashes = NDArray[np.uint64]

_MAX_ROUNDS = 64


def blank_labels(terms: list[str], quads: Ints, blanks: Ints) -> list[str]:
    """A distinct label for each of `blanks`, by colour refinement.

    Nodes that refinement cannot tell apart are numbered in the order of `blanks`.
    """
    place = np.full(len(terms) + 1, -1)
    place[blanks] = np.arange(len(blanks))
    quads = quads[(place[quads] >= 0).any(axis=1)]
    colours = np.zeros(len(terms) + 1, dtype=np.uint64)
    named = used_terms(quads, len(terms))
    named = named[place[named] < 0]
    digests = b"".join(blake2b(terms[n].encode(), digest_size=8).digest() for n in named.tolist())
    colours[named] = np.frombuffer(digests, dtype="<u8")
    quads = distinct_quads(quads)
    rows, columns = np.nonzero(place[quads] >= 0)
    classes = 0
    for _ in range(_MAX_ROUNDS):
        hashes = np.zeros(len(quads), dtype=np.uint64)
        for column in quads.T:
            hashes = _mix(hashes + colours[column])
        np.add.at(colours, quads[rows, columns], _mix(hashes[rows] + columns.astype(np.uint64)))
        classes, before = len(distinct(colours[blanks].view(np.int64))), classes
        if classes == before:
            break
    colours = colours[blanks]
    # Copies of one structure are numbered copy by copy, so that each comes out the same.
    order = np.lexsort((_components(place[quads], len(blanks)), colours))
    colours[order] += _mix(place_in_run(colours[order]).astype(np.uint64))
    return [f"_:b{colour:016x}" for colour in colours.tolist()]


def _components(quads: Ints, count: int) -> Ints:
    """For each blank node, the first of those that it is linked to; others are -1 in `quads`."""
    first = np.append(np.arange(count), count)
    for _ in range(_MAX_ROUNDS):
        before = first.copy()
        np.minimum.at(first, quads, first[quads].min(axis=1, keepdims=True))
        first[-1] = count
        first = first[first]
        if (first == before).all():
            break
    return first[:-1]


def _mix(values: Hashes) -> Hashes:
    """The SplitMix64 step."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
