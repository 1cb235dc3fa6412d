"""What was learned, in an archive."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import nn

from kgcomplete.backends import BACKENDS
from kgcomplete.graph.numbering import Numbering
from kgcomplete.inference.calibration import Calibration
from kgcomplete.inference.judge import Judge
from kgcomplete.inference.path_rules import PathRules
from kgcomplete.inference.predictor import Learned
from kgcomplete.inference.profiles import Profiles
from kgcomplete.store.archive import Archive, section
from kgcomplete.store.migrations import current_section


def pack_module(prefix: str, module: nn.Module) -> dict[str, Any]:
    """A module's state as plain arrays, whatever device it is on."""
    return section(prefix, {name: t.cpu().numpy() for name, t in module.state_dict().items()})


def unpack_module(archive: Archive, prefix: str, module: nn.Module) -> None:
    """Fill a module of the right shape."""
    module.load_state_dict(
        {n: torch.as_tensor(a) for n, a in current_section(archive, prefix).items()}
    )


def pack_learned(learned: Learned) -> dict[str, Any]:
    """The entries for everything that fitting learns."""
    backend = learned.backend
    return {
        "facts": learned.facts,
        "backend": {"name": backend.name, "dim": backend.dim, **backend.options},
        "order": np.stack(backend.order.tocoo().coords),
        **pack_module("vectors", backend),
        **pack_module("judge", learned.judge),
        **section("numbering", vars(learned.numbering)),
        **section("paths", vars(learned.rules)),
        **section("calibration", vars(learned.calibration)),
        **section("profiles", vars(learned.profiles)),
    }


def unpack_learned(archive: Archive) -> Learned:
    """The learned parts, on the CPU."""
    numbering = Numbering(**archive.section("numbering"))
    below, above = archive["order"]
    order = csr_array((np.ones(len(below), dtype=bool), (below, above)))
    settings = archive["backend"]
    backend = BACKENDS[settings.pop("name")](numbering.stranger + 1, order, **settings)
    unpack_module(archive, "vectors", backend)
    judge = Judge(len(numbering.relations))
    unpack_module(archive, "judge", judge)
    rules = PathRules(**current_section(archive, "paths"))
    calibration = Calibration(**archive.section("calibration"))
    profiles = Profiles(**current_section(archive, "profiles"))
    return Learned(numbering, archive["facts"], backend, rules, judge, calibration, profiles)
