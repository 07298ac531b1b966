"""Fits the mulligan scorer to keeps that the final policy played."""

import numpy as np
import safetensors.numpy
import torch
from torch.nn import functional

from ..files import write_atomically
from ..lab import Arrays, concatenate
from ..networks import ScorerNetwork
from ..stage import Stage
from ..workspace import Workspace

PEAK_RATE = 4e-3
WEIGHT_DECAY = 0.3
BATCH_SIZE = 512


def run(workspace: Workspace) -> None:
    stage = Stage(workspace, "scorer")
    recipe = workspace.settings.recipe
    model = workspace.model(workspace.policy(after="distil"))
    teacher = workspace.teacher()
    torch.manual_seed(workspace.settings.seed)
    network = ScorerNetwork(workspace.layout.widths)
    folder = workspace.folder / "keeps"
    paths = [folder / f"{number}.safetensors" for number in range(recipe.scorer.count)]
    # Each round plays hands, except for one more at the end, which fits the network to them all.
    for number in stage.rounds(len(paths) + 1, network):
        if number < len(paths):
            seeds = stage.seeds(number, recipe.scorer.games)
            keeps = stage.lab.arrays("lab keeps", seeds, model, teacher)
            write_atomically(paths[number], safetensors.numpy.save(keeps))
        else:
            keeps = concatenate([safetensors.numpy.load_file(path) for path in paths])
            fit(network, keeps, recipe.scorer_steps, stage.rng(number))


def keep_bits(network: ScorerNetwork, keeps: Arrays) -> torch.Tensor:
    bits = np.unpackbits(keeps["keeps"], axis=-1, count=network.first.in_features)
    return torch.from_numpy(bits).float()


def fit(network: ScorerNetwork, keeps: Arrays, steps: int, rng: np.random.Generator) -> None:
    bits = keep_bits(network, keeps)
    turns = torch.from_numpy(keeps["result"])
    matrices = [weight for weight in network.parameters() if weight.ndim == 2]
    biases = [weight for weight in network.parameters() if weight.ndim == 1]
    groups = [
        {"params": matrices, "weight_decay": WEIGHT_DECAY},
        {"params": biases, "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, PEAK_RATE, total_steps=steps, pct_start=0.15
    )
    for _ in range(steps):
        indices = torch.from_numpy(rng.integers(len(turns), size=BATCH_SIZE))
        optimizer.zero_grad()
        torch.autograd.backward(functional.mse_loss(network(bits[indices]), turns[indices]))
        optimizer.step()
        schedule.step()
