"""Trains the value teacher. The learning is the binary's; this stage paces and saves it."""

from dataclasses import dataclass
from typing import Any

import torch

from ..workspace import Stage, Workspace


@dataclass
class _Weights:
    content: bytes | None = None

    def state_dict(self) -> dict[str, Any]:
        return {"weights": torch.frombuffer(bytearray(self.content or b""), dtype=torch.uint8)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.content = state["weights"].cpu().numpy().tobytes()


def run(workspace: Workspace) -> None:
    stage, rounds, weights = Stage(workspace, "teacher"), workspace.settings.recipe.teacher, _Weights()
    for number in stage.rounds(rounds.count, weights, learns_here=False):
        command = f"lab teach --done {number * rounds.games} --total {rounds.count * rounds.games}"
        weights.content = stage.lab.ask(command, stage.seeds(number, rounds.games), teacher=weights.content)
