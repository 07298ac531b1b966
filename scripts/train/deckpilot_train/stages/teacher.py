"""Sharpens the general goldfish model as the teacher. The binary learns, and this paces it."""

from dataclasses import dataclass
from typing import Any

import torch

from ..stage import Stage
from ..workspace import Workspace


@dataclass
class _Weights:
    content: bytes | None = None

    def state_dict(self) -> dict[str, Any]:
        return {"weights": torch.frombuffer(bytearray(self.content or b""), dtype=torch.uint8)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.content = state["weights"].cpu().numpy().tobytes()


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "teacher")
    rounds = workspace.settings.recipe.teacher
    weights = _Weights()
    for number in stage.rounds(rounds.count, weights, counts_own_cpu=False):
        command = f"lab teach --done {number * rounds.games} --total {rounds.count * rounds.games}"
        seeds = stage.seeds(number, rounds.games)
        weights.content = stage.lab.ask(command, seeds, teacher=weights.content)
