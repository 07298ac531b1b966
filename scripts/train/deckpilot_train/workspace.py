"""A run's folder: its settings, and a checkpoint for each stage, so that a killed run goes on where it was."""

import io
import json
import threading
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from tqdm import tqdm

from .errors import InputError, TrainingError
from .jobs import Workers
from .lab import Lab, Layout, ModelFiles
from .lessons import Lessons
from .model_folder import model_files
from .networks import PolicyNetwork
from .recipe import Recipe

# Seeds below this are for evaluation only.
FIRST_TRAINING_SEED = 2**32
SEEDS_PER_STAGE = 2**28
STAGES = ("clone", "ppo", "expert", "teacher", "distil", "scorer", "export")


class Checkpointed(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state: dict[str, Any], /) -> Any: ...


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run's result."""

    name: str
    deck_list: str
    seed: int
    recipe: Recipe


class Workspace:
    def __init__(self, folder: Path, settings: Settings, workers: Workers, device: torch.device) -> None:
        self.folder, self.settings, self.workers, self.device = folder, settings, workers, device
        self.stopping = threading.Event()
        self.layout: Layout = self.lab().layout()
        path, wanted = folder / "settings.json", asdict(settings)
        if path.exists():
            found = json.loads(path.read_text())
            if changed := [key for key in wanted if found.get(key) != wanted[key]]:
                raise InputError(f"{folder} holds a run with another {' and '.join(changed)}: give a new --work folder")
        write_whole(path, json.dumps(wanted, indent=2).encode())

    def lab(self) -> Lab:
        return Lab(self.workers, self.settings.deck_list.encode())

    def finished(self, stage: str) -> dict[str, Any]:
        """The last checkpoint of a stage that has run to its end."""
        checkpoint = self.checkpoint(stage)
        if checkpoint is None or not checkpoint["finished"]:
            raise InputError(f"the {stage} stage has not finished in {self.folder}: run it first, with --stage {stage}")
        return checkpoint

    def checkpoint(self, stage: str) -> dict[str, Any] | None:
        path = self.folder / f"{stage}.pt"
        return dict(torch.load(path, map_location=self.device)) if path.exists() else None

    def policy(self, after: str | None) -> PolicyNetwork:
        """The network as a stage left it, or a new one."""
        torch.manual_seed(self.settings.seed)
        network = PolicyNetwork(self.layout.widths).to(self.device)
        if after is not None:
            network.load_state_dict(self.finished(after)["state"]["network"])
        return network

    def teacher(self) -> bytes:
        return bytes(self.finished("teacher")["state"]["weights"].cpu().numpy().tobytes())

    def model(self, policy: PolicyNetwork) -> ModelFiles:
        return model_files(self.settings.name, self.layout, policy)

    def lessons(self, arrays: dict[str, Any]) -> Lessons:
        return Lessons(arrays, self.layout.widths, self.device)


class Stage:
    """One stage's seeds, rounds and CPU time."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace, self._name = workspace, name
        self.lab = workspace.lab()
        self._bar: tqdm[Any] | None = None

    def seeds(self, round_number: int, games: int) -> range:
        block = self._workspace.settings.seed * len(STAGES) + STAGES.index(self._name)
        first = FIRST_TRAINING_SEED + block * SEEDS_PER_STAGE + round_number * games
        return range(first, first + games)

    def rng(self, round_number: int) -> np.random.Generator:
        return np.random.default_rng(self.seeds(round_number, 1).start)

    def show(self, **figures: float) -> None:
        if self._bar is not None:
            self._bar.set_postfix(figures, refresh=False)

    def rounds(self, count: int, subject: Checkpointed, learns_here: bool = True) -> Iterator[int]:
        """The rounds that are still to do. `subject` is restored before the first, and saved after each."""
        saved = self._workspace.checkpoint(self._name) or {"rounds": 0, "cpu_seconds": 0.0}
        if "state" in saved:
            subject.load_state_dict(saved["state"])
        started = time.process_time()
        with tqdm(desc=f"{self._name:8}", total=count, initial=saved["rounds"], unit="round") as self._bar:
            for number in range(saved["rounds"], count):
                if self._workspace.stopping.is_set():
                    raise TrainingError(f"the {self._name} stage was stopped")
                yield number
                spent = self.lab.cpu_seconds + learns_here * (time.process_time() - started)
                checkpoint = {
                    "rounds": number + 1,
                    "finished": number + 1 == count,
                    "cpu_seconds": saved["cpu_seconds"] + spent,
                    "state": subject.state_dict(),
                }
                buffer = io.BytesIO()
                torch.save(checkpoint, buffer)
                write_whole(self._workspace.folder / f"{self._name}.pt", buffer.getvalue())
                self._bar.update()


def span(round_number: int, count: int) -> tuple[float, float]:
    return round_number / count, (round_number + 1) / count


def write_whole(path: Path, content: bytes) -> None:
    """Whole or not at all, whenever the process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
