"""PPO from the clone, with the value head as its baseline."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..lab import Arrays
from ..learner import Learner, Loss, value_loss
from ..lessons import Batch, Lessons
from ..networks import MASKED
from ..stage import Stage
from ..workspace import Workspace

PEAK_RATE = 6e-4
EPOCHS = 2
CLIP = 0.2
LAMBDA = 0.7
ENTROPY_WEIGHT = 0.005


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "ppo")
    rounds = workspace.settings.recipe.ppo
    learner = Learner(workspace.policy(after="clone"), PEAK_RATE)
    for number in stage.rounds(rounds.count, learner):
        model = workspace.model(learner.network)
        played = stage.lab.arrays("lab sample", stage.seeds(number, rounds.games), model)
        lessons = workspace.lessons(played)
        rng = stage.rng(number)
        batches = [batch for _ in range(EPOCHS) for batch in lessons.batches(rng)]
        learner.learn(lessons, batches, _loss(lessons), number, rounds.count)
        stage.show(turn=float(played["game_result"].mean()))


def lambda_returns(played: Arrays) -> NDArray[np.float32]:
    """For each position, the winning turn: a blend of the result and the later predictions."""
    predicted = played["turn"] + played["turns_left"]
    returns = np.empty(len(predicted), np.float32)
    lengths = played["game_length"].astype(int)
    for end, length, result in zip(np.cumsum(lengths), lengths, played["game_result"], strict=True):
        later = result
        for index in reversed(range(end - length, end)):
            returns[index] = later
            later = (1 - LAMBDA) * predicted[index] + LAMBDA * later
    return returns


def _loss(lessons: Lessons) -> Loss:
    played = lessons.arrays
    targets = lessons.tensor(lambda_returns(played) - played["turn"])
    turns_saved = lessons.tensor(played["turns_left"]) - targets
    advantages = (turns_saved - turns_saved.mean()) / (turns_saved.std() + 1e-6)
    chosen = lessons.tensor(played["chosen"]).long()

    def loss(batch: Batch, logits: Tensor, turns_left: Tensor) -> Tensor:
        now = logits.log_softmax(1)
        # The labels are the logits that the games were played with.
        before = batch.labels.masked_fill(~batch.option_mask, MASKED).log_softmax(1)
        ratio = (now - before).gather(1, chosen[batch.indices, None]).squeeze(1).exp()
        advantage = advantages[batch.indices]
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
        entropy = -(now.exp() * now).sum(1).mean()
        return value_loss(turns_left, targets[batch.indices]) - gain - ENTROPY_WEIGHT * entropy

    return loss
