"""Labels for blank nodes that depend on what is said of them, not on where it is said."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from kgcomplete.formats.statements import distinct_quads, used_terms
from kgcomplete.graph.arrays import Ints, distinct, place_in_run
from kgcomplete.graph.source import DEFAULT_GRAPH

Hashes = NDArray[np.uint64]

_MAX_ROUNDS = 64


def blank_labels(terms: list[str], quads: Ints, blanks: Ints) -> list[str]:
    """A distinct label for each of `blanks`, by colour refinement.

    Nodes that refinement cannot tell apart are numbered in the order of `blanks`.
    """
    return _labels(*_colours(terms, quads, blanks))


def matching_labels(terms: list[str], held: Ints, new: Ints, scopes: dict[int, int]) -> list[str]:
    """For each new blank node, the label of a held one of which the same is said, or a fresh one.

    `scopes` has the number of the source of each new node. So a file read again adds no copies.
    """
    is_blank = np.append([term[0] == "_" for term in terms], False)
    quads = np.concatenate([held, new])
    quads[~is_blank[quads[:, 3]], 3] = DEFAULT_GRAPH
    old = used_terms(held, len(terms))
    old = old[is_blank[old]]
    colours, components = _colours(terms, quads, np.append(old, list(scopes)))
    sources = np.append(np.full(len(old), -1), list(scopes.values()))
    labels = _labels(colours, components, sources)
    known = dict(zip(labels, map(terms.__getitem__, old.tolist()), strict=False))
    return [known.get(label, label) for label in labels[len(old) :]]


def _labels(colours: Hashes, components: Ints, sources: Ints | int = 0) -> list[str]:
    """A source's copies of one structure are numbered copy by copy, so each comes out the same."""
    keys = colours + np.asarray(sources).astype(np.uint64)
    order = np.lexsort((components, keys))
    colours[order] += _mix(place_in_run(keys[order]).astype(np.uint64))
    return [f"_:b{colour:016x}" for colour in colours.tolist()]


def _colours(terms: list[str], quads: Ints, blanks: Ints) -> tuple[Hashes, Ints]:
    """For each of `blanks`, a hash of all that surrounds it, and its component."""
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
    return colours[blanks], _components(place[quads], len(blanks))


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
