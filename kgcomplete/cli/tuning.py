"""Process-wide settings for speed, which a command may make but a library must not."""

import atexit
import ctypes
import gc
import os
import platform

# From glibc's malloc.h. The second value is the most that it accepts.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_KEPT_BYTES, _LARGEST_REUSED_BYTES = 256 << 20, 32 << 20


def tune_process() -> None:
    """Call this before torch is imported."""
    # OpenMP threads that spin for long make training ten times slower on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # Without huge pages, a large tensor takes longer to get from the kernel than to compute.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Importing torch makes many long-lived objects, which the collector need not go over.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if platform.libc_ver()[0] == "glibc":
        # By default, each step's tensors go back to the kernel and return as page faults.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BYTES)
