"""The last step: what each option did for the result, regressed on every round's games at once.

PPO uses a game once, and its policy drifts among options that the rules cannot tell apart. This
starts again from the rules' values, and departs from them only as far as all the games support.
"""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..lab import Arrays, concatenate
from ..networks import MASKED
from .decisions import Decisions
from .learning import RULES_TEMPERATURE, advantages, batches_in_order, fit_critic, minimise, values
from .network import Critic, DuelPolicy

TRACE = 0.8
RESULT_PER_RULES_UNIT = 0.025
"""What one unit of the rules' values is taken to be worth, with results from -1 to 1."""
CORRECTION_SCALE = 0.05
CORRECTIONS = 3
"""The mean of several fits has less of each one's own noise."""
MARGIN = 0.3
"""In the rules' units: what an option must gain to replace their choice. Less is mostly noise."""
SETTLED = 0.97
"""A decision in which one option had this share says nothing of the others."""


@torch.no_grad()
def _logits(network: DuelPolicy, data: Decisions, width: int) -> Tensor:
    parts = (network(data.batch(indices)) for indices in batches_in_order(data))
    return torch.cat(
        [functional.pad(part, (0, width - part.shape[1]), value=MASKED) for part in parts]
    )


def _unbiased_values(critic: Critic, rounds: Sequence[Arrays]) -> Tensor:
    """The values of every round but the first, each from a critic that was not fitted to it.

    A critic that had seen a game would remember its result.
    """
    critics = [copy.deepcopy(critic) for _ in range(2)]
    for parity, each in enumerate(critics):
        fit_critic(each, Decisions(concatenate([rounds[0], *rounds[1 + parity :: 2]])), 5)
    return torch.cat(
        [values(critics[number % 2], Decisions(rounds[number])) for number in range(1, len(rounds))]
    )


def _correction(data: Decisions, shares: Tensor, advantage: Tensor) -> DuelPolicy:
    """A network whose output corrects the rules' value of each option."""
    network = DuelPolicy(data.widths)
    for layer in (network.logit, network.direct):
        nn.init.zeros_(layer.weight)

    def error(indices: Tensor) -> Tensor:
        batch = data.batch(indices)
        worth = CORRECTION_SCALE * network(batch) - RESULT_PER_RULES_UNIT * data.gaps(indices)
        worth = worth * batch.option_mask
        expected = (worth * shares[indices, : worth.shape[1]]).sum(1)
        chosen = worth.gather(1, data.chosen[indices, None])[:, 0]
        return functional.mse_loss(chosen - expected, advantage[indices])

    unsettled = (shares.amax(1) < SETTLED).nonzero()[:, 0]
    minimise(network, error, unsettled, epochs=3, rate=1.5e-3, decay=0.5)
    return network


def refit(
    rounds: Sequence[Arrays], policies: Sequence[DuelPolicy], critic: Critic, epochs: int
) -> DuelPolicy:
    """`policies[n]` played `rounds[n + 1]`. The first policy and the critic are round 0's."""
    data = Decisions(concatenate(list(rounds[1:])))
    played = zip(policies, rounds[1:], strict=True)
    logits = [_logits(policy, Decisions(games), data.most_options) for policy, games in played]
    shares = torch.cat(logits).softmax(1)
    advantage = advantages(_unbiased_values(critic, rounds), data.lengths, data.results, TRACE)
    corrections = [_correction(data, shares, advantage) for _ in range(CORRECTIONS)]
    fits = [_logits(correction, data, data.most_options) for correction in corrections]
    shift = torch.stack(fits).mean(0) * CORRECTION_SCALE / RESULT_PER_RULES_UNIT
    # The rules' choice is the first option.
    shift[:, 0] += MARGIN
    policy = copy.deepcopy(policies[0])

    def divergence(indices: Tensor) -> Tensor:
        gaps = data.gaps(indices)
        wanted = ((shift[indices, : gaps.shape[1]] - gaps) / RULES_TEMPERATURE).softmax(1)
        log_shares = policy(data.batch(indices)).log_softmax(1)
        return functional.kl_div(log_shares, wanted, reduction="batchmean")

    minimise(policy, divergence, torch.arange(len(data)), epochs=epochs, rate=4e-3, decay=0.01)
    return policy
