"""A model in its folder."""

from __future__ import annotations

from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgcomplete.api.model import Model
from kgcomplete.api.results import PathLike
from kgcomplete.api.summary import Summary
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.numbering import Numbering, Vectors
from kgcomplete.graph.source import Graph
from kgcomplete.settings import DEFAULT_MODEL
from kgcomplete.store.archive import write_archive
from kgcomplete.store.folder import ModelFolder
from kgcomplete.store.graphs import pack_graph, unpack_graph
from kgcomplete.store.history import History, pack_history, unpack_history

if TYPE_CHECKING:
    from kgcomplete.inference.predictor import Learned


def load(path: PathLike = DEFAULT_MODEL) -> Model:
    """Open a saved model."""
    return StoredModel(ModelFolder(path))


def save(model: Model, folder: ModelFolder) -> None:
    """Replace the model in a folder that the caller has claimed."""
    inputs = [path for path in map(Path, model.inputs) if path != folder.model]
    contents: dict[str, Any] = {"summary": asdict(model.summary), "entailed": model.entailed}
    contents |= folder.remember(inputs) | pack_graph(model.graph) | pack_history(model.history)
    if model.learned:
        from kgcomplete.store.weights import pack_learned

        contents |= pack_learned(model.learned)
    write_archive(folder.model, contents)
    model.inputs.append(folder.model)


class StoredModel(Model):
    """Reads each part from the file when it is first needed."""

    def __init__(self, folder: ModelFolder) -> None:
        self._archive = folder.open()
        self.summary = Summary.from_json(self._archive["summary"])
        self.inputs = [*self.summary.files, *folder.inputs(self._archive)]

    @cached_property
    def graph(self) -> Graph:  # type: ignore[override]
        return unpack_graph(self._archive)

    @cached_property
    def entailed(self) -> Ints:  # type: ignore[override]
        return self._archive["entailed"]

    @cached_property
    def history(self) -> History:  # type: ignore[override]
        return unpack_history(self._archive)

    @cached_property
    def learned(self) -> Learned | None:  # type: ignore[override]
        if "backend" not in self._archive:
            return None
        from kgcomplete.store.weights import unpack_learned

        return unpack_learned(self._archive)

    @cached_property
    def vectors(self) -> Vectors | None:
        """Without importing torch."""
        if "backend" not in self._archive:
            return None
        numbering = Numbering(**self._archive.section("numbering"))
        return Vectors(numbering, self._archive["vectors.entities"])
