"""Has the binary play duels."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import safetensors.numpy

from ..jobs import OUTPUT_FILE, Job, Workers
from ..lab import Arrays, ModelFiles

SHARD_GAMES = 24
"""A multiple of four, so that every job rotates seats and decks."""


@dataclass(frozen=True)
class MatchSetup:
    """The engine and the decks: arguments of `deckpilot match`, and the files that they name."""

    arguments: Sequence[str]
    files: Mapping[str, bytes]
    seats_two_pilots: bool
    """False for an engine on which a pilot can only meet the engine's own AI."""


@dataclass(frozen=True)
class Pairing:
    learner: str
    opponent: str
    games: int


@dataclass(frozen=True)
class Shard:
    """The games of one job."""

    opponent: str
    lessons: Arrays


def play(
    workers: Workers,
    setup: MatchSetup,
    pairings: Sequence[Pairing],
    first_seed: int,
    models: Mapping[str, ModelFiles],
) -> list[Shard]:
    """`models` are the folders that the pairings' pilots name."""
    files = dict(setup.files)
    for name, model in models.items():
        files |= {f"{name}/{file}": content for file, content in model.items()}
    parts = [
        replace(pairing, games=min(SHARD_GAMES, pairing.games - start))
        for pairing in pairings
        for start in range(0, pairing.games, SHARD_GAMES)
    ]
    jobs = []
    for index, part in enumerate(parts):
        command = ["match", part.learner, part.opponent, *setup.arguments]
        sizes = ["--seed", str(first_seed + index * SHARD_GAMES), "--games", str(part.games)]
        jobs.append(Job([*command, *sizes, "--lessons", OUTPUT_FILE], files))
    return [
        Shard(part.opponent, safetensors.numpy.load(result.output))
        for part, result in zip(parts, workers.run(jobs), strict=True)
    ]


def versions(workers: Workers) -> dict[str, int]:
    """The format and feature versions that the binary expects in a manifest."""
    (result,) = workers.run([Job(["lab", "duel-layout", "--json"], {})])
    return dict(json.loads(result.output))
