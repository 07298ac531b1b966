"""What the goldfish stages share: seeds of their own, and rounds that are saved as they end."""

import io
import time
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
import torch
from tqdm import tqdm

from .errors import TrainingError
from .files import write_atomically
from .seeds import FIRST_TRAINING_SEED
from .workspace import Workspace

STAGES = ("clone", "ppo", "expert", "teacher", "distil", "scorer", "export")
SEEDS_PER_STAGE = 2**28


class Checkpointed(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any], /) -> Any: ...


class Stage:
    """One stage's seeds, rounds and CPU time."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace = workspace
        self._name = name
        self.lab = workspace.lab()
        self._bar: tqdm[Any] | None = None

    def seeds(self, round_number: int, games: int) -> range:
        """No other round, stage or run's seed has any of these."""
        block = self._workspace.settings.seed * len(STAGES) + STAGES.index(self._name)
        first = FIRST_TRAINING_SEED + block * SEEDS_PER_STAGE + round_number * games
        return range(first, first + games)

    def rng(self, round_number: int) -> np.random.Generator:
        return np.random.default_rng(self.seeds(round_number, 1).start)

    def show(self, **figures: float) -> None:
        """Puts figures beside the progress bar."""
        if self._bar is not None:
            self._bar.set_postfix(figures, refresh=False)

    def rounds(
        self, count: int, subject: Checkpointed, counts_own_cpu: bool = True
    ) -> Iterator[int]:
        """The rounds that are still to do.

        `subject` is restored before the first, and saved after each. A stage that runs beside
        others leaves out this process's CPU time, which is theirs.
        """
        saved = self._workspace.checkpoint(self._name) or {"rounds": 0, "cpu_seconds": 0.0}
        if "state" in saved:
            subject.load_state_dict(saved["state"])
        started = time.process_time()
        self._bar = tqdm(desc=f"{self._name:8}", total=count, initial=saved["rounds"], unit="round")
        with self._bar:
            for number in range(saved["rounds"], count):
                if self._workspace.stopping.is_set():
                    raise TrainingError(f"the {self._name} stage was stopped")
                yield number
                spent = self.lab.cpu_seconds
                if counts_own_cpu:
                    spent += time.process_time() - started
                checkpoint = {
                    "rounds": number + 1,
                    "finished": number + 1 == count,
                    "cpu_seconds": saved["cpu_seconds"] + spent,
                    "state": subject.state_dict(),
                }
                self._save(checkpoint)
                self._bar.update()

    def _save(self, checkpoint: dict[str, Any]) -> None:
        buffer = io.BytesIO()
        torch.save(checkpoint, buffer)
        write_atomically(self._workspace.folder / f"{self._name}.pt", buffer.getvalue())
