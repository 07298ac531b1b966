"""Distils the teacher into the transformer, on the positions that the student itself reaches."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import safetensors.numpy
import torch
from torch import Tensor

from ..files import write_atomically
from ..lab import ModelFiles, concatenate
from ..learner import Learner, imitation_loss, regrets, value_loss
from ..lessons import Batch
from ..stage import Stage
from ..workspace import Workspace

PEAK_RATE = 4e-3
# In turns: an option that is this much slower is e times less likely.
TEMPERATURE = 0.04
# Imitation treats a close call like a blunder. The expected regret weighs each mistake by what it
# costs.
REGRET_WEIGHT = 10.0
MAX_REGRET = 1.0
ROUNDS_REMEMBERED = 12
# Each round learns from this many times as many positions as it adds.
REPLAYS = 1.5


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "distil")
    rounds = workspace.settings.recipe.distil
    learner = Learner(workspace.policy(after="expert"), PEAK_RATE)
    teacher = workspace.teacher()

    def path(number: int) -> Path:
        return workspace.folder / "positions" / f"{number}.safetensors"

    def play(number: int, student: ModelFiles | None) -> None:
        played = stage.lab.arrays("lab distil", stage.seeds(number, rounds.games), student, teacher)
        write_atomically(path(number), safetensors.numpy.save(played))

    with ThreadPoolExecutor(1) as background:
        for number in stage.rounds(rounds.count, learner):
            if number == 0:
                play(0, student=None)
            # The next round's games are played while this one learns.
            upcoming = None
            if number + 1 < rounds.count:
                upcoming = background.submit(play, number + 1, workspace.model(learner.network))
            path(number - ROUNDS_REMEMBERED).unlink(missing_ok=True)
            remembered = range(max(0, number + 1 - ROUNDS_REMEMBERED), number + 1)
            parts = [safetensors.numpy.load_file(path(earlier)) for earlier in remembered]
            lessons = workspace.lessons(concatenate(parts))
            batches = lessons.batches(stage.rng(number), int(REPLAYS * len(lessons) / len(parts)))
            loss = partial(_loss, lessons.tensor(lessons.arrays["turn"]))
            stage.show(loss=learner.learn(lessons, batches, loss, number, rounds.count))
            if upcoming is not None:
                upcoming.result()


def _loss(turns: Tensor, batch: Batch, logits: Tensor, turns_left: Tensor) -> Tensor:
    regret = regrets(batch)
    expected_regret = (logits.softmax(1) * regret.clamp(max=MAX_REGRET)).sum(1).mean()
    best_turn = batch.labels[:, 0] - regret[:, 0]
    best_turns_left = torch.relu(best_turn - turns[batch.indices])
    imitation = imitation_loss(batch, logits, TEMPERATURE)
    return imitation + REGRET_WEIGHT * expected_regret + value_loss(turns_left, best_turns_left)
