"""Asks the deckpilot binary for games, sharded by seed range."""

import json
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from .jobs import OUTPUT_FILE, Job, JobResult, Workers
from .rating import Rating

Arrays = dict[str, NDArray[Any]]
ModelFiles = Mapping[str, bytes]
"""The contents of a model folder, by file name."""

SHARDS = 8
MIN_SHARD_GAMES = 25
MAX_SHARD_GAMES = 2500


@dataclass(frozen=True)
class Layout:
    """What the binary says of a deck: its cards, and the widths of the tensors for them."""

    format_version: int
    feature_version: int
    deck: dict[str, int]
    goal: str
    """`kill` or `tron`."""
    cards: list[str]
    widths: dict[str, int]

    @property
    def turn_name(self) -> str:
        return "Tron turn" if self.goal == "tron" else "winning turn"

    @property
    def typical_turns(self) -> tuple[str, str]:
        """The two turns by which most games are over."""
        return ("3", "4") if self.goal == "tron" else ("4", "5")


class Lab:
    def __init__(self, workers: Workers, deck_list: bytes) -> None:
        self._workers = workers
        self._deck_list = deck_list
        self.cpu_seconds = 0.0

    def ask(
        self,
        command: str,
        seeds: range,
        model: ModelFiles | None = None,
        teacher: bytes | None = None,
    ) -> bytes:
        """The output of one job, unsharded."""
        return self._run(command, [seeds], model, teacher)[0].output

    def layout(self) -> Layout:
        return Layout(**json.loads(self.ask("lab layout", range(1))))

    def arrays(
        self,
        command: str,
        seeds: range,
        model: ModelFiles | None = None,
        teacher: bytes | None = None,
    ) -> Arrays:
        results = self._run(command, _shards(seeds), model, teacher)
        return concatenate([safetensors.numpy.load(result.output) for result in results])

    def rate(
        self,
        command: str,
        seeds: range,
        model: ModelFiles | None = None,
        teacher: bytes | None = None,
    ) -> Rating:
        histogram: Counter[int] = Counter()
        for result in self._run(command, _shards(seeds), model, teacher):
            part = json.loads(result.output)["histogram"]
            histogram.update({int(turn): games for turn, games in part.items()})
        return Rating.of(histogram)

    def _run(
        self, command: str, shards: list[range], model: ModelFiles | None, teacher: bytes | None
    ) -> list[JobResult]:
        arguments = [*command.split(), "--json", "--deck", "deck.txt"]
        files = {"deck.txt": self._deck_list}
        if command.startswith("lab "):
            arguments += ["--out", OUTPUT_FILE]
        if model is not None:
            arguments += ["--model", "model"]
            files |= {f"model/{name}": content for name, content in model.items()}
        if teacher is not None:
            arguments += ["--teacher", "teacher.safetensors"]
            files["teacher.safetensors"] = teacher
        jobs = [
            Job([*arguments, "--seed", str(seeds.start), "--games", str(len(seeds))], files)
            for seeds in shards
        ]
        results = self._workers.run(jobs)
        self.cpu_seconds += sum(result.cpu_seconds for result in results)
        return results


def concatenate(parts: list[Arrays]) -> Arrays:
    """Joins arrays by name. A part in which nothing was recorded lacks some of the arrays."""
    names = sorted({name for part in parts for name in part})
    return {name: np.concatenate([part[name] for part in parts if name in part]) for name in names}


def _shards(seeds: range) -> list[range]:
    size = min(MAX_SHARD_GAMES, max(MIN_SHARD_GAMES, math.ceil(len(seeds) / SHARDS)))
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]
