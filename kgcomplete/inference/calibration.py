"""From the odds that a guess was held out to the chance that it is true.

Held-out facts are only a sample of the true triples that a model has not seen; the rest are the
facts that the user's graph lacks, and they count as misses. If the graph lacks `m` facts for each
held out, a guess with odds `o` of being held out is true with chance `m * o` (Elkan and Noto 2008).
The surest guesses bound `m`: where half of them were held out, at most the other half are missing.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kgcomplete.graph.arrays import Bools, Floats, Ints, groups

# Data alone cannot tell a gap from an exception to a rule. So the graph is taken to lack at most
# one fact in ten, or one in four where a large share of the guesses agrees on that.
USUAL_GAP = 0.1
LARGEST_GAP = 0.25
# A level that implies far more gaps than the largest is taken for a rule with many exceptions.
LEEWAY = 1.2
LEVEL = 0.85
MIN_LEVEL_HITS = 400
MIN_SURE_GUESSES = 10
KNOTS = 40
# An exponent. It errs on the low side, most for middling guesses, whose estimates vary most.
CAUTION = 1.15


@dataclass(frozen=True)
class Calibration:
    """A rising curve shared by all relations, and a factor for each; all as logarithms."""

    verdicts: Floats
    levels: Floats
    factors: Floats

    @staticmethod
    def silent(relation_count: int) -> "Calibration":
        """For a graph too small to test guesses on: keep their order, but trust none."""
        return Calibration(np.zeros(1), np.full(1, -100.0), np.zeros(relation_count))

    def strength(self, verdicts: Floats, relations: Ints) -> Floats:
        """Orders triples as their confidence does, without the ties at either end."""
        level = np.interp(verdicts, self.verdicts, self.levels)
        below = np.minimum(verdicts - self.verdicts[0], 0)
        return level + below + 1e-2 * np.tanh(verdicts / 100) + self.factors[relations]

    def ceilings(self) -> Floats:
        """For each relation, a confidence that none of its triples can pass."""
        count = len(self.factors)
        return confidence_of(self.strength(np.full(count, np.inf), np.arange(count)))


def confidence_of(strength: Floats) -> Floats:
    """About `exp(strength)`, bent smoothly so that no guess is ever certain."""
    return 0.999 * np.exp(-CAUTION * np.logaddexp(0, -16 * strength) / 16)


def calibrate(
    verdicts: Floats,
    is_true: Bools,
    relations: Ints,
    relation_count: int,
    held_out_ratio: float,
    is_part_of_graph: bool,
    coverage: float = 1.0,
) -> Calibration:
    """Fit the curve and the factors to guesses that the judge did not learn from.

    `coverage` is the share of the usual guesses that there was time for.
    """
    order = np.argsort(-verdicts, kind="stable")
    verdicts, is_true, relations = verdicts[order], is_true[order], relations[order]
    knots, rates = _hit_rates(verdicts, is_true)
    missing = _missing_per_held_out(is_true, relations, relation_count, held_out_ratio)
    # A hurried fit lowers its rates by up to one standard error of a bin.
    doubt = (1 - coverage) / np.sqrt(_hits_per_bin(is_true))
    # The user's own validation facts are not in the graph, so they are gaps too.
    factors = np.log(missing + 1e-3) if is_part_of_graph else np.log1p(missing)

    def level_of(rate: Floats) -> Floats:
        return np.log(rate / (1 - rate) if is_part_of_graph else rate)

    shared = Calibration(knots, level_of(rates) - doubt, factors)
    likely = confidence_of(shared.strength(verdicts, relations)) > 0.5
    promised, hits = np.interp(verdicts[likely], knots, rates), is_true[likely]
    marks = np.zeros(relation_count)
    for relation, rows in groups(relations[likely]):
        # If its likely guesses fall short of the curve, a relation is marked down by that much.
        at_most = _wilson(hits[rows].mean(), np.array(len(rows)), 1.0)
        expected = promised[rows].mean()
        marks[relation] = level_of(np.minimum(at_most, expected)) - level_of(expected)
    return replace(shared, factors=factors + marks)


def _hits_per_bin(is_true: Bools) -> int:
    return max(MIN_SURE_GUESSES, int(is_true.sum()) // KNOTS)


def _hit_rates(verdicts: Floats, is_true: Bools) -> tuple[Floats, Floats]:
    """Rising verdicts and their hit rates, from bins that hold equally many hits."""
    # The import takes a quarter of a second, which `predict` should not pay.
    from scipy.optimize import isotonic_regression

    bins = (np.cumsum(is_true) - is_true) // _hits_per_bin(is_true)
    sizes, hits = np.bincount(bins), np.bincount(bins, weights=is_true)
    # Weighted by the odds, so that a long tail of hopeless guesses does not drag a bin's centre.
    centres = np.log(
        np.bincount(bins, weights=np.exp(verdicts.clip(-60, 60).astype(float))) / sizes
    )
    fitted = isotonic_regression((hits + 1e-3) / (sizes + 1), weights=sizes, increasing=False)
    rates, blocks, weights = fitted.x, fitted.blocks, fitted.weights
    # Nothing above the first block evens out its luck, so it must stand clear of the second.
    if len(weights) > 1 and _wilson(rates[0], weights[0], -2.0) < rates[blocks[1]]:
        rates[: blocks[2]] = np.average(rates[blocks[:2]], weights=weights[:2])
    return centres[::-1].copy(), rates[::-1].copy()


def _missing_per_held_out(
    is_true: Bools, relations: Ints, relation_count: int, held_out_ratio: float
) -> Floats:
    usual, largest = USUAL_GAP / held_out_ratio, LARGEST_GAP / held_out_ratio
    # A relation may prove to be more complete than the graph as a whole, or less.
    at_least, at_most = np.zeros(relation_count), np.full(relation_count, np.inf)
    for relation, rows in groups(relations):
        at_most[relation], fewest = map(_misses_per_hit, _surest_hit_rate(is_true[rows]))
        at_least[relation] = min(fewest, usual) if at_most[relation] < largest else 0
    overall = _missing_overall(is_true, usual, largest)
    # A few complete relations, as classes often are, would otherwise speak for all the others.
    is_typical = at_most[relations] >= overall
    if 2 * is_true[is_typical].sum() > is_true.sum():
        overall = _missing_overall(is_true[is_typical], usual, largest)
    return np.clip(overall, at_least, at_most)


def _missing_overall(is_true: Bools, usual: float, largest: float) -> float:
    hits = np.cumsum(is_true)
    ends = np.searchsorted(hits, hits[-1] * np.array([0.25, 0.5, 0.75])) + 1
    rates = [part.mean() for part in np.split(is_true, ends)[:3]]
    # A hit rate that stays level over half of the hits has reached its ceiling: all are true.
    # The surest quarter may lie above that, where the judge can tell what was held out.
    is_level = hits[-1] >= MIN_LEVEL_HITS and any(
        later >= LEVEL * rate and _misses_per_hit(rate) < largest * LEEWAY
        for rate, later in pairwise(rates)
    )
    return min(_misses_per_hit(rates[0]), largest if is_level else usual)


def _misses_per_hit(rate: float) -> float:
    return (1 - rate) / max(rate, 1e-9)


def _surest_hit_rate(is_true: Bools) -> tuple[float, float]:
    """Bounds on the hit rate of the run of best guesses whose lower bound is highest."""
    count = np.arange(1, len(is_true) + 1)
    rate = np.cumsum(is_true) / count
    low = _wilson(rate, count, -3.0)
    best = int(np.argmax(low))
    return float(low[best]), float(_wilson(rate, count, 1.0)[best])


def _wilson(rate: Floats, count: Ints, z: float) -> Floats:
    spread = z * np.sqrt(rate * (1 - rate) / count + z**2 / (4 * count**2))
    return np.clip((rate + z**2 / (2 * count) + spread) / (1 + z**2 / count), 0, 1)
