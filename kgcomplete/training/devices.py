"""Where to compute, and in which precision."""

import sys
from pathlib import Path

import psutil
import torch

from kgcomplete.errors import KgError

# Live and averaged weights and Adagrad's sums; all three again while cooling; the best; the result.
TABLE_COPIES = 8
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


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


def gpu_memory(device: torch.device) -> int:
    """The free bytes of a CUDA device; 0 for any other."""
    return torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else 0


def check_memory(entity_count: int, dims: list[int], device: torch.device) -> None:
    """Refuse at once backends that cannot fit, rather than be killed half-way."""
    needed = TABLE_COPIES * entity_count * sum(dims) * torch.float32.itemsize
    available = gpu_memory(device) or _free_memory()
    if needed > available:
        raise KgError(
            f"training {entity_count:,} entities with --dim {max(dims)} needs "
            f"{needed / 2**30:.1f} GiB, and {available / 2**30:.1f} GiB are free; "
            "use a smaller --dim, or name one --backend"
        )


def _free_memory() -> int:
    """What the machine has free, unless a container or `ulimit` allows this process less."""
    process, limits = psutil.Process(), []
    if sys.platform == "linux":
        limits += [process.rlimit(kind)[0] for kind in (psutil.RLIMIT_AS, psutil.RLIMIT_DATA)]
    if CONTAINER_LIMIT.exists() and (text := CONTAINER_LIMIT.read_text().strip()).isdigit():
        limits.append(int(text))
    allowed = [max(limit - process.memory_info().rss, 0) for limit in limits if limit > 0]
    return min([psutil.virtual_memory().available, *allowed])
