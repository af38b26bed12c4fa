"""How much of a score is the luck of the test set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eventjax.scoring.counts import matches
from eventjax.scoring.mentions import Mention
from eventjax.scoring.tallies import Tally

RESAMPLES, SEED = 2000, 0
_BLOCK = 2**21  # draws held at once


class Comparison(NamedTuple):
    """A system's score less its baseline's, with a 95% interval and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def f1_interval(
    gold: list[Mention], predicted: list[Mention], sentences: int
) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of micro F1, resampling sentences."""
    if not gold or not predicted:
        return 0.0, 0.0
    sides = matches(gold, predicted), gold + predicted
    counts = [np.bincount([m.sentence for m in side], minlength=sentences) for side in sides]
    # Sentences with equal counts are interchangeable, so it is enough to draw how many of each
    # kind a resample holds. The cost then does not grow with the corpus.
    kinds, sizes = np.unique(np.column_stack(counts), axis=0, return_counts=True)
    draws = np.random.default_rng(SEED).multinomial(sentences, sizes / sentences, RESAMPLES)
    right, total = (draws @ kinds).T  # [resamples]
    low, high = np.percentile(2 * right / np.maximum(total, 1), [2.5, 97.5])
    return float(low), float(high)


def resample(tallies: Sequence[Tally]) -> np.ndarray:
    """Scores [runs, 1 + RESAMPLES]: on the test set, then on resamples that all the runs share."""
    (units,) = {tally.units for tally in tallies}
    generator, step = np.random.default_rng(SEED), max(1, _BLOCK // units)
    blocks = [[tally.scores(np.ones((1, units))) for tally in tallies]]
    for done in range(0, RESAMPLES, step):
        draws = generator.integers(units, size=(min(step, RESAMPLES - done), units))
        weights = np.array([np.bincount(draw, minlength=units) for draw in draws], float, order="F")
        blocks.append([tally.scores(weights) for tally in tallies])
    return np.concatenate(blocks, axis=1)


def paired_test(runs: np.ndarray, baseline: np.ndarray) -> Comparison:
    """Compares the mean scores of two sets of rows of one `resample`.

    The p-value is twice the share of resamples on the lesser side of 0, so it agrees with the
    percentile interval. Ties count for both sides, and rounding keeps them ties.
    """
    differences = (runs.mean(axis=0) - baseline.mean(axis=0)).round(12)
    observed, resampled = differences[0], differences[1:]
    low, high = np.percentile(resampled, [2.5, 97.5])
    against = min((resampled <= 0).sum(), (resampled >= 0).sum())
    p = min(1, 2 * (against + 1) / (len(resampled) + 1))
    return Comparison(float(observed), float(low), float(high), float(p))
