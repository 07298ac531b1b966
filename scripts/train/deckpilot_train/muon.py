"""The Muon optimizer: momentum, orthogonalised.

torch.optim.Muon works in bfloat16, which most CPUs only emulate.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

WEIGHT_DECAY = 0.02
NEWTON_SCHULZ_STEPS = 5


@dataclass(frozen=True)
class _Step:
    """Views of a matrix and of its update, with no more rows than columns."""

    matrix: Tensor
    update: Tensor


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        rate = group["lr"]
        # Matrices of one shape are orthogonalised in one batch.
        by_shape: dict[torch.Size, list[_Step]] = {}
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 0.05)
            update = matrix.grad.lerp(momentum, 0.95)
            is_wide = matrix.shape[0] <= matrix.shape[1]
            step = _Step(matrix, update) if is_wide else _Step(matrix.T, update.T)
            by_shape.setdefault(step.matrix.shape, []).append(step)
        for (_, columns), steps in by_shape.items():
            updates = _orthogonalised(torch.stack([step.update for step in steps]))
            # Scaled to the size of an Adam step, so that one learning rate serves both.
            scale = 0.2 * columns**0.5 * rate
            for step, update in zip(steps, updates, strict=True):
                step.matrix.mul_(1 - WEIGHT_DECAY * rate)
                # A rate that is a tensor can change under a recorded CUDA graph.
                if isinstance(scale, Tensor):
                    step.matrix.addcmul_(update, scale, value=-1)
                else:
                    step.matrix.sub_(update, alpha=scale)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps take every singular value close to one."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices
