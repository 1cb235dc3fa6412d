import numpy as np
import pytest

from kgcomplete.inference.calibration import Calibration, calibrate, confidence_of


def simulate(missing_per_held_out, count=200_000):
    """Guesses with known chances. Of the true ones, only some were held out."""
    random = np.random.default_rng(0)
    verdicts = random.normal(-6, 6, count)
    is_true = random.random(count) < 1 / (1 + np.exp(-verdicts))
    is_held_out = is_true & (random.random(count) < 1 / (1 + missing_per_held_out))
    relations = np.zeros(count, dtype=np.int64)
    fitted = calibrate(verdicts, is_held_out, relations, 1, 0.1, is_part_of_graph=True)
    # After the last stretch of training, the held-out facts are no longer guesses.
    return confidence_of(fitted.strength(verdicts, relations))[~is_held_out], is_true[~is_held_out]


@pytest.mark.parametrize("missing_per_held_out", [0.3, 1, 2])
def test_confidence_is_the_share_of_guesses_that_are_true(missing_per_held_out):
    confidence, is_true = simulate(missing_per_held_out)
    for low in (0.5, 0.7, 0.9):
        band = (low <= confidence) & (confidence < low + 0.2)
        assert band.sum() > 100
        assert -0.05 < is_true[band].mean() - confidence[band].mean() < 0.2


def test_with_nothing_missing_no_guess_is_trusted():
    assert (simulate(0)[0] >= 0.8).sum() <= 5


def test_an_untested_model_keeps_the_order_but_trusts_nothing():
    strength = Calibration.silent(1).strength(np.array([-3.0, 1, 50]), np.zeros(3, dtype=int))
    assert (np.diff(strength) > 0).all()
    assert confidence_of(strength).max() < 1e-9


def test_one_complete_relation_does_not_lower_the_confidence_of_the_others():
    # The surest 300 guesses were all held out; of the next 2,000, every second one is a real gap.
    relations = np.repeat([0, 1, 1], [300, 2000, 20_000])
    is_held_out = np.concatenate([np.ones(300), np.arange(2000) % 2, np.zeros(20_000)]) > 0
    verdicts = np.repeat([5.0, 0, -9], [300, 2000, 20_000]) - np.arange(len(relations)) * 1e-6
    fitted = calibrate(verdicts, is_held_out, relations, 2, 0.1, is_part_of_graph=True)
    assert confidence_of(fitted.strength(verdicts, relations))[400:2000].min() > 0.9


@pytest.mark.parametrize(("one_in", "is_trusted"), [((3, 3.8, 3.8), True), ((3, 3.8, 6), False)])
def test_a_level_below_the_surest_guesses_shows_that_much_is_missing(one_in, is_trusted):
    # Each quarter has 500 hits, evenly spread among its guesses.
    quarters = [np.diff(np.arange(int(500 * n) + 1) // n) > 0 for n in (*one_in, 50)]
    is_held_out = np.concatenate(quarters)
    verdicts, relations = -np.linspace(0, 9, len(is_held_out)), np.zeros(len(is_held_out), int)
    fitted = calibrate(verdicts, is_held_out, relations, 1, 0.1, is_part_of_graph=True)
    assert (confidence_of(fitted.strength(verdicts, relations))[500] > 0.8) == is_trusted


def test_a_relation_whose_guesses_fall_short_of_the_shared_curve_is_trusted_less():
    # The judge is surest of relation 1, but a quarter of those guesses are false.
    relations = np.repeat([0, 1, 0], [20_000, 2000, 20_000])
    is_held_out = np.concatenate([np.arange(20_000) % 2, np.arange(2000) % 8 < 3, np.zeros(20_000)])
    verdicts = np.repeat([0.0, 1, -9], [20_000, 2000, 20_000]) - np.arange(len(relations)) * 1e-6
    fitted = calibrate(verdicts, is_held_out > 0, relations, 2, 0.1, is_part_of_graph=True)
    confidence = confidence_of(fitted.strength(verdicts, relations))
    assert confidence[:19_000].min() > 0.85
    assert confidence[20_000:22_000] == pytest.approx(0.75, abs=0.06)
