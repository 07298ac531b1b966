"""A run's folder: its settings, and a checkpoint for each stage, to resume from."""

import json
import threading
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from .errors import InputError
from .files import write_atomically
from .jobs import Workers
from .lab import Lab, Layout, ModelFiles
from .lessons import Lessons
from .model_folder import model_files
from .networks import PolicyNetwork
from .recipe import Recipe


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run's result."""

    name: str
    deck_list: str
    seed: int
    recipe: Recipe


class Workspace:
    def __init__(
        self, folder: Path, settings: Settings, workers: Workers, device: torch.device
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.workers = workers
        self.device = device
        self.stopping = threading.Event()
        """Set to make a stage on another thread stop after its round."""
        self.layout: Layout = self.lab().layout()
        self._claim_folder()

    def _claim_folder(self) -> None:
        """Records the settings, so that checkpoints of different runs are never mixed."""
        path = self.folder / "settings.json"
        wanted = asdict(self.settings)
        if path.exists():
            found = json.loads(path.read_text())
            if changed := [key for key in wanted if found.get(key) != wanted[key]]:
                raise InputError(
                    f"{self.folder} holds a run with another {' and '.join(changed)}: "
                    "give a new --work folder"
                )
        write_atomically(path, json.dumps(wanted, indent=2).encode())

    def lab(self) -> Lab:
        return Lab(self.workers, self.settings.deck_list.encode())

    def finished(self, stage: str) -> dict[str, Any]:
        """The last checkpoint of a stage that has run to its end."""
        checkpoint = self.checkpoint(stage)
        if checkpoint is None or not checkpoint["finished"]:
            raise InputError(
                f"the {stage} stage has not finished in {self.folder}: "
                f"run it first, with --stage {stage}"
            )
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
