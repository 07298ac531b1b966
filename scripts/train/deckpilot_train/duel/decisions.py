"""The decisions of duels, as padded batches."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..lab import Arrays
from ..networks import MASKED

LEVELS_PER_UNIT = 16.0
"""Each input is a byte, on a scale where this is 1."""
PADDING = -1


@dataclass(frozen=True)
class Batch:
    situation: Tensor
    cards: Tensor
    """Padded with rows that `card_mask` leaves out, as `options` is."""
    card_mask: Tensor
    options: Tensor
    option_mask: Tensor


class Decisions:
    """Every decision of some games, in the order in which each player made them."""

    def __init__(self, arrays: Arrays) -> None:
        tensors = {name: torch.from_numpy(array.copy()) for name, array in arrays.items()}
        self._tensors = tensors
        self._card_rows = _padded_rows(tensors["card_counts"].long())
        self._option_rows = _padded_rows(tensors["option_counts"].long())
        self.chosen = tensors["chosen"].long()
        self.most_options = self._option_rows.shape[1]
        self.lengths = tensors["lengths"].long()
        self.results = tensors["results"]
        self.widths = {name: tensors[name].shape[1] for name in ("global", "cards", "options")}

    def __len__(self) -> int:
        return len(self.chosen)

    def batch(self, indices: Tensor) -> Batch:
        card_rows = _trimmed(self._card_rows[indices])
        option_rows = _trimmed(self._option_rows[indices])
        return Batch(
            situation=self._tensors["global"][indices].float(),
            cards=self._tensors["cards"][card_rows].float(),
            card_mask=card_rows != PADDING,
            options=self._tensors["options"][option_rows].float(),
            option_mask=option_rows != PADDING,
        )

    def gaps(self, indices: Tensor) -> Tensor:
        """How far the rules put each option behind their choice. Padding is far behind."""
        rows = _trimmed(self._option_rows[indices])
        return self._tensors["gaps"][rows].float().masked_fill(rows == PADDING, -MASKED)


def _padded_rows(counts: Tensor) -> Tensor:
    """For each decision, the numbers of its rows in an array that holds `counts` rows for each."""
    places = torch.arange(int(counts.max()))
    first_rows = counts.cumsum(0) - counts
    return torch.where(places < counts[:, None], first_rows[:, None] + places, PADDING)


def _trimmed(rows: Tensor) -> Tensor:
    """Without the columns that hold only padding."""
    return rows[:, : int((rows != PADDING).sum(1).max())]
