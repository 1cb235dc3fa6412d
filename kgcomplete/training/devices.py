"""Where to compute, and in which precision."""

import psutil
import torch

from kgcomplete.errors import KgError

# Live, averaged and best weights, and one copy in passing.
TABLE_COPIES = 4


def choose_device(name: str) -> torch.device:
    """The device for `auto`, `cpu`, `cuda` or `mps`."""
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        # Apple's GPUs are used only on request: they lack some of torch's operations.
        return torch.device("cuda" if available["cuda"] else "cpu")
    if not available.get(name, True):
        raise KgError(
            f"--device {name}: torch {torch.__version__} finds no such GPU here; "
            f"use --device cpu, or install a build of torch with {name.upper()} support"
        )
    return torch.device(name)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Products in bfloat16 are several times faster with hardware support, and slower without."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def check_memory(entity_count: int, dim: int, backends: int, device: torch.device) -> None:
    """Refuse at once a model that cannot fit, rather than be killed half-way."""
    needed = TABLE_COPIES * backends * entity_count * dim * torch.float32.itemsize
    on_gpu = device.type == "cuda"
    available = torch.cuda.mem_get_info(device)[0] if on_gpu else psutil.virtual_memory().available
    if needed > available:
        raise KgError(
            f"training {entity_count:,} entities with --dim {dim} needs {needed / 2**30:.1f} GiB, "
            f"and {available / 2**30:.1f} GiB are free; use a smaller --dim, or name one --backend"
        )
