"""Everything that the user's files state."""

from dataclasses import dataclass, field

import numpy as np

from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.triples import no_triples
from kgcomplete.graph.vocabulary import Vocabulary

DEFAULT_BASE = "urn:kgcomplete:name:"
DEFAULT_GRAPH = -1


@dataclass(frozen=True)
class Graph:
    """A source graph over one vocabulary. All arrays hold term ids."""

    vocabulary: Vocabulary
    triples: Ints
    """The stated triples of all named graphs together, in `unique_triples` order."""
    rules: Ints = field(default_factory=no_triples)
    """The triples of `--rules` files, text rules as OWL. They give axioms but are not output."""
    quads: Ints = field(default_factory=lambda: np.empty((0, 4), dtype=np.int64))
    """Triple and graph name (or `DEFAULT_GRAPH`); empty unless the input has named graphs."""
    prefixes: dict[str, str] = field(default_factory=dict)
    base: str = DEFAULT_BASE
    """The IRI under which the names in tables live."""
    spellings: dict[str, str] = field(default_factory=dict)
    """For a term that a table wrote in a short form, such as `subPropertyOf`, that form."""
