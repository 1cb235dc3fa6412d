"""Vectors in the forms that NumPy, gensim and TensorBoard's projector read."""

import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO, NamedTuple

import numpy as np

from kgcomplete.formats.names import Names
from kgcomplete.graph.arrays import Floats


class Table(NamedTuple):
    """A vector for each term."""

    terms: Sequence[int]
    vectors: Floats


def write_npz(stream: BinaryIO, names: Names, entities: Table, relations: Table) -> None:
    """Four plain arrays, so that loading needs no pickle."""

    def spelled(table: Table) -> np.ndarray:
        return np.array(list(map(names.full, table.terms)), dtype=str)

    archive = io.BytesIO()  # A zip file is written by seeking back, which a pipe cannot do.
    np.savez_compressed(
        archive,
        entities=spelled(entities),
        entity_vectors=entities.vectors,
        relations=spelled(relations),
        relation_vectors=relations.vectors,
    )
    stream.write(archive.getbuffer())


def write_word2vec(stream: BinaryIO, names: Names, table: Table) -> None:
    """The counts, then a name and its numbers on each line."""
    stream.write("{} {}\n".format(*table.vectors.shape).encode())
    rows = zip(table.terms, _numbers(table.vectors, " "), strict=True)
    stream.writelines(f"{names.word(term)} {numbers}\n".encode() for term, numbers in rows)


def write_projector(vectors: BinaryIO, metadata: BinaryIO, names: Names, table: Table) -> None:
    """Two files with a line for each term. The projector shows the first column of the second."""
    vectors.writelines(f"{numbers}\n".encode() for numbers in _numbers(table.vectors, "\t"))
    metadata.write(b"label\tname\n")
    metadata.writelines(f"{names.short(t)}\t{names.full(t)}\n".encode() for t in table.terms)


def _numbers(vectors: Floats, separator: str) -> Iterable[str]:
    row = separator.join(["%.9g"] * vectors.shape[1])  # Nine digits give a float32 back exactly.
    return (row % tuple(vector.tolist()) for vector in vectors)
