"""Measured results, with their uncertainty."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    mean: float
    ci95: float
    """The half width of the 95% interval."""

    @classmethod
    def of(cls, samples: NDArray[Any]) -> "Estimate":
        ci95 = Z_95 * samples.std(ddof=1) / math.sqrt(len(samples))
        return cls(float(samples.mean()), float(ci95))

    def __str__(self) -> str:
        return f"{self.mean:.3f} ± {self.ci95:.3f}"


@dataclass(frozen=True)
class Rating:
    """A goldfish result."""

    games: int
    mean_turn: float
    ci95: float
    by_turn: dict[str, float]
    """The share of games that are over by turns 3, 4 and 5."""

    @classmethod
    def of(cls, histogram: Mapping[int, int]) -> "Rating":
        turns = np.repeat(sorted(histogram), [histogram[turn] for turn in sorted(histogram)])
        estimate = Estimate.of(turns)
        by_turn = {str(last): float(np.mean(turns <= last)) for last in (3, 4, 5)}
        return cls(len(turns), estimate.mean, estimate.ci95, by_turn)

    @property
    def turn(self) -> Estimate:
        return Estimate(self.mean_turn, self.ci95)
