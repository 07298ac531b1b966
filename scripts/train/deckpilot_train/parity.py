"""Checks that the binary, running the ONNX files, gives the scores that PyTorch gives."""

import numpy as np
import torch

from .errors import TrainingError
from .lab import Lab, Layout, ModelFiles
from .lessons import Lessons
from .networks import PolicyNetwork, ScorerNetwork
from .stages.scorer import keep_bits

TOLERANCE = 1e-3


@torch.no_grad()
def check(
    lab: Lab,
    layout: Layout,
    model: ModelFiles,
    policy: PolicyNetwork,
    scorer: ScorerNetwork,
    seeds: range,
) -> float:
    """Gives the largest difference in any output, over the positions and hands of these games."""
    played = lab.arrays("lab sample", seeds, model)
    lessons = Lessons(played, layout.widths, policy.logit.weight.device)
    batch = lessons.batch(np.arange(len(lessons)))
    logits, turns_left = policy(batch)
    keeps = lab.arrays("lab keeps", seeds, model)
    differences = [
        (logits - batch.labels)[batch.option_mask],
        turns_left - lessons.tensor(played["turns_left"]),
        scorer(keep_bits(scorer, keeps)) - torch.from_numpy(keeps["predicted"]),
    ]
    largest = float(np.max([float(difference.abs().max()) for difference in differences]))
    # Written this way round so that a NaN fails too.
    if not largest <= TOLERANCE:
        raise TrainingError(
            f"the ONNX files differ from PyTorch by {largest:.2g}, which is over {TOLERANCE}"
        )
    return largest
