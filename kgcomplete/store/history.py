"""What a model has gone through that its first files do not tell."""

from dataclasses import asdict, dataclass, field
from typing import Any

from kgcomplete.formats.rule_text import NamedRule
from kgcomplete.formats.verdicts import Verdicts
from kgcomplete.graph.arrays import Ints
from kgcomplete.graph.results import RuleKind
from kgcomplete.graph.triples import no_triples
from kgcomplete.settings import Settings
from kgcomplete.store.archive import Archive, section


@dataclass(frozen=True)
class History:
    """The defaults are those of a model that was stored without a history."""

    settings: Settings = field(default_factory=Settings)
    """Those of the fit, as far as an update that learns anew follows them."""
    verdicts: Verdicts = field(default_factory=Verdicts)
    added: Ints = field(default_factory=no_triples)
    """The triples and axioms that only the files of an update gave."""
    drift: float = 0.0
    """How far the graph has moved since the confidences were tested. At 1, they are again."""


def pack_history(history: History) -> dict[str, Any]:
    """The history's entries."""
    entries = {
        "settings": asdict(history.settings),
        "triples": list(history.verdicts.triples.items()),
        "rules": list(history.verdicts.rules.items()),
        "added": history.added,
        "drift": history.drift,
    }
    return section("history", entries)


def unpack_history(archive: Archive) -> History:
    """The inverse of `pack_history`."""
    if not (entries := archive.section("history")):
        return History()
    verdicts = Verdicts(
        {(s, p, o): is_true for (s, p, o), is_true in entries["triples"]},
        {
            NamedRule(head, tuple(map(tuple, body)), RuleKind(kind)): is_true
            for (head, body, kind), is_true in entries["rules"]
        },
    )
    return History(Settings(**entries["settings"]), verdicts, entries["added"], entries["drift"])
