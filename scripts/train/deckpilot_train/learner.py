"""Gradient steps on the policy network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .lessons import Batch, Lessons
from .muon import Muon
from .networks import PolicyNetwork

Loss = Callable[[Batch, Tensor, Tensor], Tensor]
"""From a batch, the logits and the predicted turns left."""

VALUE_WEIGHT = 0.3
WARM_UP = 0.02
"""The share of a stage over which the learning rate rises to its peak."""


class Learner:
    """Muon for the blocks' matrices and AdamW for the rest. The rate ends a stage at zero."""

    def __init__(self, network: PolicyNetwork, peak_rate: float) -> None:
        self.network = network
        self._peak_rate = peak_rate
        matrices = [weight for weight in network.blocks.parameters() if weight.ndim == 2]
        rest = [
            weight
            for weight in network.parameters()
            if not any(weight is matrix for matrix in matrices)
        ]
        adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
        self._optimizers = [Muon(matrices), adam]

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "optimizers": [each.state_dict() for each in self._optimizers],
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)

    def learn(
        self,
        lessons: Lessons,
        batches: Sequence[NDArray[np.int64]],
        loss: Loss,
        round_number: int = 0,
        rounds: int = 1,
    ) -> float:
        """Takes the steps of one of a stage's rounds, and gives the mean loss."""
        start = round_number / rounds
        end = (round_number + 1) / rounds
        total = 0.0
        for step, indices in enumerate(batches):
            progress = start + (end - start) * (step + 0.5) / len(batches)
            rate = self._peak_rate * min(progress / WARM_UP, 1.0, 1.5 * (1 - progress))
            batch = lessons.batch(indices)
            self.network.zero_grad()
            value = loss(batch, *self.network(batch))
            torch.autograd.backward(value)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            for optimizer in self._optimizers:
                optimizer.param_groups[0]["lr"] = rate
                optimizer.step()
            total += value.item()
        return total / max(len(batches), 1)


def regrets(batch: Batch) -> Tensor:
    """How far each option's label is above the lowest, which is the best. Padding gets zero."""
    best = batch.labels.masked_fill(~batch.option_mask, torch.inf).amin(1, keepdim=True)
    return (batch.labels - best) * batch.option_mask


def imitation_loss(batch: Batch, logits: Tensor, temperature: float) -> Tensor:
    """The divergence from a softmax over the labels, where lower is better."""
    target = (-regrets(batch) / temperature).masked_fill(~batch.option_mask, -torch.inf).softmax(1)
    return functional.kl_div(logits.log_softmax(1), target, reduction="batchmean")


def value_loss(turns_left: Tensor, target: Tensor) -> Tensor:
    return VALUE_WEIGHT * functional.huber_loss(turns_left, target, delta=2.0)
