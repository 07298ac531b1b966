"""Gradient steps on the policy network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .lessons import Batch, Lessons
from .networks import PolicyNetwork

Loss = Callable[[Batch, Tensor, Tensor], Tensor]
"""From a batch, the logits and the predicted turns left."""

VALUE_WEIGHT = 0.3
WARM_UP = 0.02


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised. torch.optim.Muon works in bfloat16, which most CPUs only emulate."""

    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape: dict[tuple[int, ...], list[tuple[Tensor, Tensor]]] = {}
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            update = matrix.grad.lerp(momentum, 0.95)
            wide = (matrix, update) if matrix.shape[0] <= matrix.shape[1] else (matrix.T, update.T)
            by_shape.setdefault(tuple(wide[0].shape), []).append(wide)
        for (_, columns), pairs in by_shape.items():
            updates = torch.stack([update for _, update in pairs])
            updates /= updates.norm(dim=(1, 2), keepdim=True) + 1e-12
            # Newton-Schulz steps take every singular value close to one.
            for _ in range(5):
                gram = updates @ updates.mT
                updates = 3.4445 * updates + (2.0315 * gram @ gram - 4.775 * gram) @ updates
            for (matrix, _), update in zip(pairs, updates, strict=True):
                # Scaled to the size of an Adam step, so that one learning rate serves both.
                matrix.mul_(1 - 0.02 * group["lr"]).sub_(update, alpha=0.2 * columns**0.5 * group["lr"])


class Learner:
    """Muon for the blocks' matrices and AdamW for the rest, at a rate that falls to zero over the stage."""

    def __init__(self, network: PolicyNetwork, peak_rate: float) -> None:
        self.network = network
        self._peak_rate = peak_rate
        matrices = [weight for weight in network.blocks.parameters() if weight.ndim == 2]
        rest = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
        self._optimizers = [Muon(matrices), torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0.01, fused=True)]

    def state_dict(self) -> dict[str, Any]:
        return {"network": self.network.state_dict(), "optimizers": [each.state_dict() for each in self._optimizers]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)

    def learn(
        self, lessons: Lessons, batches: Sequence[NDArray[np.int64]], loss: Loss, span: tuple[float, float]
    ) -> float:
        """Gives the mean loss. `span` is the part of the stage, from 0 to 1, that these batches make up."""
        total = 0.0
        for step, indices in enumerate(batches):
            progress = span[0] + (span[1] - span[0]) * (step + 0.5) / len(batches)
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
    """For labels where lower is better: how much worse each option is than the best. Padding has none."""
    best = batch.labels.masked_fill(~batch.option_mask, torch.inf).amin(1, keepdim=True)
    return (batch.labels - best) * batch.option_mask


def imitation_loss(batch: Batch, logits: Tensor, temperature: float) -> Tensor:
    """The divergence from a softmax over the labels, where lower is better."""
    target = (-regrets(batch) / temperature).masked_fill(~batch.option_mask, -torch.inf).softmax(1)
    return functional.kl_div(logits.log_softmax(1), target, reduction="batchmean")


def value_loss(turns_left: Tensor, target: Tensor) -> Tensor:
    return VALUE_WEIGHT * functional.huber_loss(turns_left, target, delta=2.0)
