"""Reading the entries of earlier format versions as today's.

Version 2 gave the judge more evidence: longer paths, weighed rules, profiles and likeness. A judge
of version 1 gives all of that a weight of 0, and so answers as it always did.
"""

from typing import Any

import numpy as np

from kgcomplete.store.archive import Archive

_FEATURES = 62
_STEPS = 5
# Where version 1's features stand in version 2: the two ends, the paths, and the pair.
_KEPT = np.r_[0:14, 15:18, 21:35, 36:39, 42:45, 46:49, 50:53, 54, 59:62]


def current_section(archive: Archive, prefix: str) -> dict[str, Any]:
    """`Archive.section`, in today's form."""
    entries = archive.section(prefix)
    if archive.format == 1:
        entries |= _from_version_1(prefix, entries)
    return entries


def _from_version_1(prefix: str, old: dict[str, Any]) -> dict[str, Any]:
    if prefix == "judge":
        axes = {"centre": 0, "scale": 0, "direct": 0, "first": 1}
        return {name: _widened(old[name], axis) for name, axis in axes.items()}
    if prefix == "paths":
        count, steps = old["bodies"].shape
        bodies = np.pad(old["bodies"], [(0, 0), (0, _STEPS - steps)], constant_values=-1)
        return {"bodies": bodies, "weights": np.zeros((count, 2), np.float32)}
    if prefix == "profiles":
        return {"traits": np.empty((0, 2), np.int64), "weights": np.empty((0, 0), np.float16)}
    return {}


def _widened(array: np.ndarray, axis: int) -> np.ndarray:
    wide = np.zeros((*array.shape[:axis], _FEATURES, *array.shape[axis + 1 :]), array.dtype)
    wide.swapaxes(0, axis)[_KEPT] = array.swapaxes(0, axis)
    return wide
