"""How the steps of a fit share a time limit."""

import math
from typing import NamedTuple

# What is left of the limit after learning, for saving the model and ending the process.
SAVING = 0.03


class Timetable(NamedTuple):
    """When each step must end, on the monotonic clock."""

    choice: float
    rounds: float
    cooling: float
    further_splits: float
    all_facts: float
    second_stage: float

    @staticmethod
    def between(now: float, end: float, has_valid: bool) -> "Timetable":
        """The user's own validation facts spare the further splits and the last stretch."""
        if end == math.inf:
            return Timetable(*[math.inf] * len(Timetable._fields))
        shares = (0.15, 0.38, 0.68, 0.68, 0.68) if has_valid else (0.12, 0.26, 0.45, 0.52, 0.72)
        return Timetable(*(now + share * (end - now) for share in (*shares, 1 - SAVING)))
