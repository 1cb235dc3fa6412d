"""Find the facts a knowledge graph lacks and the rules it follows."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgcomplete.errors import KgError, UsageError
from kgcomplete.settings import Settings

if TYPE_CHECKING:
    from kgcomplete.api.fitting import fit
    from kgcomplete.api.inspecting import inspect
    from kgcomplete.api.model import Model
    from kgcomplete.api.results import Changes, Fact, Facts, Rules
    from kgcomplete.api.storing import load
    from kgcomplete.api.updating import update
    from kgcomplete.formats.options import ReadOptions

__version__ = "0.3.0"
__all__ = [
    "Changes",
    "Fact",
    "Facts",
    "KgError",
    "Model",
    "ReadOptions",
    "Rules",
    "Settings",
    "UsageError",
    "fit",
    "inspect",
    "load",
    "update",
]

# Imported on first use, so that `kgcomplete --help` loads neither numpy nor torch.
_HOMES = {
    "fit": "api.fitting",
    "inspect": "api.inspecting",
    "Model": "api.model",
    "load": "api.storing",
    "update": "api.updating",
    "Changes": "api.results",
    "Fact": "api.results",
    "Facts": "api.results",
    "Rules": "api.results",
    "ReadOptions": "formats.options",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgcomplete' has no attribute '{name}'")
    return getattr(import_module(f"kgcomplete.{_HOMES[name]}"), name)
