"""A model's vectors and rule DAG, as files for other tools."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from kgcomplete.api.results import PathLike, check_output
from kgcomplete.errors import KgError, UsageError
from kgcomplete.formats import dag_writers, vector_writers
from kgcomplete.formats.atomic import open_output
from kgcomplete.formats.syntaxes import choose_format
from kgcomplete.formats.vector_writers import Table

if TYPE_CHECKING:
    from kgcomplete.api.model import Model

_DAG_WRITERS = {"graphml": dag_writers.write_graphml, "dot": dag_writers.write_dot}
_EXTENSIONS = {"txt": "word2vec", "vec": "word2vec", "tsv": "projector", "gv": "dot"}
_FORMATS = ("npz", "word2vec", "projector", *_DAG_WRITERS, *_EXTENSIONS)


def choose_export(out: PathLike, format: str | None, relations: bool) -> str:
    """The format that was asked for, unless no model could be written so."""
    name = choose_format(Path(out), format, _FORMATS, "")
    name = _EXTENSIONS.get(name, name)
    if not name:
        raise UsageError("say what to export, such as --out vectors.npz or --out dag.graphml")
    if str(out) == "-" and (name == "projector" or (name == "npz" and sys.stdout.isatty())):
        raise UsageError(f"{name} needs --out FILE")
    if relations and name in _DAG_WRITERS:
        raise UsageError(f"--relations picks vectors, and {name} holds the rule DAG")
    return name


def export(model: Model, out: PathLike, format: str | None, relations: bool) -> list[Path]:
    """See `Model.export`."""
    format = choose_export(out, format, relations)
    paths = [check_output(out, model.inputs)]
    if format == "projector":
        stem, dot, extensions = Path(out).name.partition(".")
        beside = Path(out).with_name(f"{stem}-metadata{dot}{extensions}")
        paths.append(check_output(beside, model.inputs))
    table = _relations if relations else _entities
    with open_output(paths[0]) as stream:
        if format in _DAG_WRITERS:
            _DAG_WRITERS[format](stream, model.dag())
        elif format == "npz":
            vector_writers.write_npz(stream, model.names, _entities(model), _relations(model))
        elif format == "word2vec":
            vector_writers.write_word2vec(stream, model.names, table(model))
        else:
            with open_output(paths[1]) as metadata:
                vector_writers.write_projector(stream, metadata, model.names, table(model))
                stream.flush()  # A full disk must show before either file is replaced.
    return [path for path in paths if path]


def _entities(model: Model) -> Table:
    if model.vectors is None:
        raise _no_vectors()
    numbering, vectors = model.vectors
    return Table(numbering.entities.tolist(), vectors[: numbering.stranger])


def _relations(model: Model) -> Table:
    if model.learned is None:
        raise _no_vectors()
    vectors = model.learned.backend.relation_vectors().detach().numpy()
    return Table(model.learned.numbering.relations.tolist(), vectors)


def _no_vectors() -> KgError:
    return KgError("the model has no vectors, since its graph has no facts; only the DAG exports")
