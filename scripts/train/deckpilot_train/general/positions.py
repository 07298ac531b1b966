"""What players see, in the padded records that the simulator writes."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

CARD_SCALE = 1 / 16
FEATURE_SCALE = 1 / 8


@dataclass(frozen=True)
class Widths:
    card: int
    globals: int
    token: int
    option: int
    groups: int
    tokens: int
    """The most in a record, as is `options`."""
    options: int


class Positions(NamedTuple):
    """A batch. The features are still bytes."""

    seat: Tensor
    option_count: Tensor
    context_rows: Tensor
    token_rows: Tensor
    option_rows: Tensor
    links: Tensor
    """For each option, its first and second token."""
    globals: Tensor
    tokens: Tensor
    options: Tensor

    def is_option(self) -> Tensor:
        slots = torch.arange(self.options.shape[1], device=self.options.device)
        return slots < self.option_count[:, None]

    def renumbered(self, row_count: int) -> tuple[Tensor, "Positions"]:
        """The rows that the batch uses, and the batch as it is for a table of those alone."""
        is_used = torch.zeros(row_count, dtype=torch.bool)
        for rows in (self.context_rows, self.token_rows, self.option_rows):
            is_used[rows] = True
        numbers = is_used.cumsum(0) - 1
        return is_used.nonzero()[:, 0], self._replace(
            context_rows=numbers[self.context_rows],
            token_rows=numbers[self.token_rows],
            option_rows=numbers[self.option_rows],
        )


def unpack(records: Tensor, widths: Widths) -> Positions:
    tokens, options = widths.tokens, widths.options
    sizes = [
        4 * (4 + tokens + options),
        2 * options,
        widths.globals,
        tokens * widths.token,
        options * widths.option,
    ]
    parts = records.view(torch.int8).split_with_sizes(sizes, 1)
    words, links, globals_, token_bytes, option_bytes = parts
    numbers = words.view(torch.int32).long()
    head, token_rows, option_rows = numbers.split_with_sizes([4, tokens, options], 1)
    return Positions(
        seat=head[:, 0],
        option_count=head[:, 1],
        context_rows=head[:, 2:],
        token_rows=token_rows,
        option_rows=option_rows,
        links=torch.unflatten(links, 1, (2, options)).mT,
        globals=globals_,
        tokens=torch.unflatten(token_bytes, 1, (tokens, -1)),
        options=torch.unflatten(option_bytes, 1, (options, -1)),
    )
