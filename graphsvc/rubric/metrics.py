"""Ordinal AUPRC, primitive accuracy and their product, with bootstrap intervals over subjects."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

RESAMPLES = 1_000
_ROUNDING = 0.005


@dataclass(frozen=True, slots=True)
class Estimate:
    """With its 95% percentile interval."""

    value: float
    low: float
    high: float


def average_precision(positive: NDArray[np.bool_], scores: Numbers) -> float:
    """Equal scores share one threshold, so their order earns nothing."""
    _, group = np.unique(-scores, return_inverse=True)
    found = np.bincount(group, weights=positive)
    return float((found * found.cumsum() / np.bincount(group).cumsum()).sum() / found.sum())


def ordinal_auprc(ranks: Numbers, scores: Numbers) -> float:
    """The mean over the cuts between true verdicts. NaN if all are the same."""
    cuts = np.unique(ranks)[1:]
    return float(np.mean([average_precision(ranks >= cut, scores) for cut in cuts])) if len(cuts) else np.nan


def within(given: object, true: object, tolerance: float) -> bool:
    """A number may be off by a share of the true one, or by rounding to two decimals."""
    if isinstance(given, int | float) and isinstance(true, int | float):
        return abs(given - true) <= max(tolerance * abs(true), _ROUNDING)
    return given is not None and str(given).casefold() == str(true).casefold()


def estimates(ranks: Numbers, scores: Numbers, accuracies: Numbers) -> list[Estimate]:
    """The three measures, from each subject's true rank, given score and share of right primitives."""

    def measures(chosen: NDArray[np.int64]) -> tuple[float, float, float]:
        ranking, accuracy = ordinal_auprc(ranks[chosen], scores[chosen]), float(accuracies[chosen].mean())
        return ranking, accuracy, ranking * accuracy

    random = np.random.default_rng(0)
    resampled = [measures(random.integers(len(ranks), size=len(ranks))) for _ in range(RESAMPLES)]
    lows, highs = np.nanpercentile(resampled, [2.5, 97.5], axis=0).tolist()
    return list(map(Estimate, measures(np.arange(len(ranks))), lows, highs))
