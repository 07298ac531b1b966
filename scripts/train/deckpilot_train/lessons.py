"""Positions from the lab, as padded batches."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .lab import Arrays

BATCH_SIZE = 256
# Batches are cut from a pool that is sorted by length, so little of each is padding.
BATCHES_PER_POOL = 16


@dataclass(frozen=True)
class Batch:
    indices: Tensor
    global_token: Tensor
    cards: Tensor
    card_mask: Tensor
    options: Tensor
    option_mask: Tensor
    labels: Tensor
    """One per option. `src/lab/lessons.rs` says what each job puts here."""


class Lessons:
    def __init__(self, arrays: Arrays, widths: Mapping[str, int], device: torch.device) -> None:
        self.arrays = arrays
        self._widths = widths
        self._device = device
        self._card_count = arrays.get("card_count", np.zeros(0)).astype(np.int64)
        self._option_count = arrays.get("option_count", np.zeros(0)).astype(np.int64)
        self._first_card = np.cumsum(self._card_count) - self._card_count
        self._first_option = np.cumsum(self._option_count) - self._option_count

    def __len__(self) -> int:
        return len(self._card_count)

    def tensor(self, values: NDArray[Any]) -> Tensor:
        return torch.from_numpy(values).to(self._device)

    def turns_to_result(self) -> Tensor:
        """For each position, how many turns later its game ended."""
        results = np.repeat(self.arrays["game_result"], self.arrays["game_length"].astype(np.int64))
        return self.tensor(results - self.arrays.get("turn", results))

    def batches(
        self, rng: np.random.Generator, count: int | None = None
    ) -> list[NDArray[np.int64]]:
        """The indices of `count` positions, or of all, in random order and cut into batches."""
        order = rng.permutation(len(self))[:count]
        cuts: list[NDArray[np.int64]] = []
        for start in range(0, len(order), BATCH_SIZE * BATCHES_PER_POOL):
            pool = order[start : start + BATCH_SIZE * BATCHES_PER_POOL]
            option_band = np.digitize(self._option_count[pool], [4, 6])
            pool = pool[np.lexsort((self._card_count[pool], option_band))]
            cuts += np.array_split(pool, math.ceil(len(pool) / BATCH_SIZE))
        return [cuts[index] for index in rng.permutation(len(cuts))]

    def batch(self, indices: NDArray[np.int64]) -> Batch:
        cards = _padded(self._first_card[indices], self._card_count[indices])
        options = _padded(self._first_option[indices], self._option_count[indices])
        return Batch(
            indices=self.tensor(indices),
            global_token=self._bits("global", indices[:, None]),
            cards=self._bits("cards", cards.rows),
            card_mask=self.tensor(cards.mask),
            options=self._bits("options", options.rows),
            option_mask=self.tensor(options.mask),
            labels=self.tensor(self.arrays["labels"][options.rows]),
        )

    def _bits(self, name: str, rows: NDArray[np.int64]) -> Tensor:
        bits = np.unpackbits(self.arrays[name][rows], axis=-1, count=self._widths[name])
        return self.tensor(bits).float()


@dataclass(frozen=True)
class _Padded:
    rows: NDArray[np.int64]
    """For each position, its rows of an array, and then its first row again as padding."""
    mask: NDArray[np.bool_]
    """False for padding."""


def _padded(first: NDArray[np.int64], count: NDArray[np.int64]) -> _Padded:
    place = np.arange(count.max())
    mask = place < count[:, None]
    return _Padded(first[:, None] + place * mask, mask)
