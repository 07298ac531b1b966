"""The simulator's games, played by `deckpilot lab self-play` in a process of its own."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from subprocess import PIPE
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError, TrainingError
from .positions import Widths

SHARED_MEMORY = Path("/dev/shm")
STATUS_BYTES = 2


class Ending(IntEnum):
    NOT_YET = 0
    FIRST_WON = 1
    SECOND_WON = 2
    DRAW = 3
    FAILED = 4


@dataclass(frozen=True)
class Seeds:
    first: int
    games: int
    """At once. Each place's next game is this many seeds on."""


@dataclass(frozen=True)
class Layout:
    feature_version: int
    widths: Widths
    record_bytes: int
    cards: Tensor
    """A row for each face, ability and list."""
    summary: str


class Games(Protocol):
    """`wait` and `move` take turns. In between, `records` holds what each asked player sees."""

    layout: Layout
    records: Tensor

    def wait(self) -> Tensor:
        """For each game: the `Ending` that its move led to, and its turn now."""

    def move(self, choices: Tensor) -> None: ...


class GameSource(Protocol):
    def open(self, seeds: Seeds, device: torch.device) -> AbstractContextManager[Games]: ...


class LocalGames:
    def __init__(self, process: subprocess.Popen[bytes], folder: Path, count: int) -> None:
        assert process.stdin and process.stdout
        self._process, self._moves, self._statuses = process, process.stdin, process.stdout
        self._count = count
        told = json.loads(self._statuses.readline() or self._fail())
        widths = Widths(**told["widths"])
        self.layout = Layout(
            feature_version=told["feature_version"],
            widths=widths,
            record_bytes=told["record"],
            cards=torch.from_numpy(np.fromfile(folder / "cards", np.uint8)).view(-1, widths.card),
            summary=f"{told['cards']} cards, and decks: {told['lists']}",
        )
        size = count * told["record"]
        mapped = torch.from_file(str(folder / "observations"), True, size, dtype=torch.uint8)
        self.records = mapped.view(count, -1)

    def wait(self) -> Tensor:
        statuses = self._statuses.read(self._count * STATUS_BYTES)
        if len(statuses) < self._count * STATUS_BYTES:
            self._fail()
        columns = np.frombuffer(statuses, np.uint8).reshape(self._count, -1)
        return torch.from_numpy(columns.T.astype(np.int32))

    def move(self, choices: Tensor) -> None:
        self._moves.write(choices.to(torch.uint8).cpu().numpy().tobytes())
        self._moves.flush()

    def _fail(self) -> bytes:
        status = self._process.wait()
        error = InputError if status == InputError.exit_status else TrainingError
        raise error(f"the simulator stopped with status {status}")


@dataclass(frozen=True)
class Simulator:
    binary: Path
    field: Path
    threads: int

    def open(self, seeds: Seeds, device: torch.device) -> AbstractContextManager[Games]:
        # A GPU reads straight from a file only if it is in memory.
        parent = SHARED_MEMORY if device.type == "cuda" else None
        return self.open_part(seeds, range(seeds.games), parent)

    @contextmanager
    def open_part(self, seeds: Seeds, part: range, parent: Path | None) -> Iterator[Games]:
        """Only these of the games. Their files go in a new folder in `parent`."""
        with tempfile.TemporaryDirectory(prefix="deckpilot-", dir=parent) as folder:
            flags = {
                "field": self.field,
                "out": folder,
                "seed": seeds.first,
                "games": seeds.games,
                "skip": part.start,
                "take": len(part),
                "threads": self.threads,
            }
            words = [word for flag, value in flags.items() for word in (f"--{flag}", str(value))]
            command = [str(self.binary), "lab", "self-play", *words]
            with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as process:
                try:
                    yield LocalGames(process, Path(folder), len(part))
                finally:
                    process.kill()
