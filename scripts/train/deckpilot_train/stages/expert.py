"""Expert iteration: where a decision is not obvious, try every option and learn the fastest."""

import copy
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from ..learner import Learner, regrets, value_loss
from ..lessons import Batch
from ..networks import PolicyNetwork
from ..stage import Stage
from ..workspace import Workspace

PEAK_RATE = 4e-4
EPOCHS = 4
# In turns. A mean of a few games is noisy, so it tilts the model's opinion and does not replace it.
TEMPERATURE = 0.15


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "expert")
    recipe = workspace.settings.recipe
    learner = Learner(workspace.policy(after="ppo"), PEAK_RATE)
    for number in stage.rounds(recipe.expert.count, learner):
        seeds = stage.seeds(number, recipe.expert.games)
        model = workspace.model(learner.network)
        played = stage.lab.arrays(f"lab rollouts --repeats {recipe.reshuffles}", seeds, model)
        lessons = workspace.lessons(played)
        rng = stage.rng(number)
        batches = [batch for _ in range(EPOCHS) for batch in lessons.batches(rng)]
        loss = partial(_loss, copy.deepcopy(learner.network), lessons.turns_to_result())
        stage.show(loss=learner.learn(lessons, batches, loss, number, recipe.expert.count))


def _loss(
    before: PolicyNetwork, turns_to_result: Tensor, batch: Batch, logits: Tensor, turns_left: Tensor
) -> Tensor:
    with torch.no_grad():
        logits_before, _ = before(batch)
        target = (logits_before - regrets(batch) / TEMPERATURE).softmax(1)
    divergence = functional.kl_div(logits.log_softmax(1), target, reduction="batchmean")
    return divergence + value_loss(turns_left, turns_to_result[batch.indices])
