"""Has the binary play duels, and holds their decisions as tensors."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import safetensors.numpy
import torch
from torch import Tensor

from ..jobs import OUTPUT_FILE, Job, Workers
from ..lab import Arrays, ModelFiles

SHARD_GAMES = 24
"""A multiple of four, so that every job rotates seats and decks."""
LEVELS_PER_UNIT = 16.0


@dataclass(frozen=True)
class Venue:
    """The engine and the decks: arguments of `deckpilot match`, and the files that they name."""

    arguments: Sequence[str]
    files: Mapping[str, bytes]
    seats_two_pilots: bool


@dataclass(frozen=True)
class Bout:
    learner: str
    opponent: str
    games: int


def play(
    workers: Workers, venue: Venue, bouts: Sequence[Bout], first_seed: int, models: Mapping[str, ModelFiles]
) -> list[tuple[Bout, Arrays]]:
    """The lessons of each shard. `models` are folders, by name."""
    files = {f"{name}/{file}": content for name, model in models.items() for file, content in model.items()}
    shards = [
        (bout, min(SHARD_GAMES, bout.games - start)) for bout in bouts for start in range(0, bout.games, SHARD_GAMES)
    ]
    jobs = []
    for index, (bout, games) in enumerate(shards):
        sizes = ["--seed", str(first_seed + index * SHARD_GAMES), "--games", str(games)]
        arguments = ["match", bout.learner, bout.opponent, *venue.arguments, *sizes, "--lessons", OUTPUT_FILE]
        jobs.append(Job(arguments, {**venue.files, **files}))
    finished = workers.run(jobs)
    return [(bout, safetensors.numpy.load(done.output)) for (bout, _), done in zip(shards, finished, strict=True)]


def versions(workers: Workers) -> dict[str, int]:
    return dict(json.loads(workers.run([Job(["lab", "duel-layout", "--json"], {})])[0].output))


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
        self._rows = {name: _padded_rows(tensors[f"{name}_counts"].long()) for name in ("card", "option")}
        self.chosen = tensors["chosen"].long()
        self.most_options = self._rows["option"].shape[1]
        self.lengths = tensors["lengths"].long()
        self.results = tensors["results"]
        self.widths = {name: tensors[name].shape[1] for name in ("global", "cards", "options")}

    def __len__(self) -> int:
        return len(self.chosen)

    def _gather(self, kind: str, name: str, indices: Tensor) -> tuple[Tensor, Tensor]:
        rows = self._rows[kind][indices]
        rows = rows[:, : int((rows >= 0).sum(1).max())]
        return self._tensors[name][rows].float(), rows >= 0

    def batch(self, indices: Tensor) -> Batch:
        situation = self._tensors["global"][indices].float()
        return Batch(situation, *self._gather("card", "cards", indices), *self._gather("option", "options", indices))

    def gaps(self, indices: Tensor) -> Tensor:
        """How far the rules put each option behind their choice."""
        gaps, mask = self._gather("option", "gaps", indices)
        return gaps.masked_fill(~mask, 1e4)


def _padded_rows(counts: Tensor) -> Tensor:
    places = torch.arange(int(counts.max()))
    return torch.where(places < counts[:, None], (counts.cumsum(0) - counts)[:, None] + places, -1)
