"""Clones the `rules` pilot."""

from functools import partial

from torch import Tensor

from ..learner import Learner, imitation_loss, value_loss
from ..lessons import Batch
from ..stage import Stage
from ..workspace import Workspace

PEAK_RATE = 4e-3
# The labels are 0 and 1, so this leaves the other options a little probability for PPO to explore.
TEMPERATURE = 0.25


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "clone")
    rounds = workspace.settings.recipe.clone
    learner = Learner(workspace.policy(after=None), PEAK_RATE)
    for number in stage.rounds(rounds.count, learner):
        played = stage.lab.arrays("lab clone", stage.seeds(number, rounds.games))
        lessons = workspace.lessons(played)
        batches = lessons.batches(stage.rng(number))
        loss = partial(_loss, lessons.turns_to_result())
        stage.show(loss=learner.learn(lessons, batches, loss, number, rounds.count))


def _loss(turns_to_result: Tensor, batch: Batch, logits: Tensor, turns_left: Tensor) -> Tensor:
    imitation = imitation_loss(batch, logits, TEMPERATURE)
    return imitation + value_loss(turns_left, turns_to_result[batch.indices])
