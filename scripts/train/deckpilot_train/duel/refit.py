"""The last step: what each option did for the result, regressed on the games of every round at once.

PPO uses a game once, and its policy drifts among options that the rules cannot tell apart. This starts again from the
rules' values, and leaves them only as far as all the games together bear out.
"""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..lab import Arrays, concatenate
from .games import Decisions
from .learning import RULES_TEMPERATURE, advantages, descend, fit_critic, in_order, values
from .network import Critic, DuelPolicy

TRACE = 0.8
RESULT_PER_RULES_UNIT = 0.025
"""What one unit of the rules' values is taken to be worth, with results from -1 to 1."""
CORRECTION_SCALE = 0.05
CORRECTIONS = 3
"""The mean of several fits has less of each one's own noise."""
MARGIN = 0.3
"""In the rules' units: what an option must gain to be taken over theirs. Less than this is mostly the games' noise."""
SETTLED = 0.97
"""A decision in which one option had this share says nothing of the others."""


@torch.no_grad()
def _logits(network: DuelPolicy, data: Decisions, width: int) -> Tensor:
    parts = (network(data.batch(indices)) for indices in in_order(data))
    return torch.cat([functional.pad(part, (0, width - part.shape[1]), value=-1e4) for part in parts])


def _unbiased_values(critic: Critic, rounds: Sequence[Arrays]) -> Tensor:
    """For every round but the first, by a critic that has not seen it: one that had would know its results."""
    critics = [copy.deepcopy(critic) for _ in range(2)]
    for parity, each in enumerate(critics):
        fit_critic(each, Decisions(concatenate([rounds[0], *rounds[1 + parity :: 2]])), 5)
    return torch.cat([values(critics[number % 2], Decisions(rounds[number])) for number in range(1, len(rounds))])


def _correction(data: Decisions, shares: Tensor, advantage: Tensor) -> DuelPolicy:
    network = DuelPolicy(data.widths)
    for layer in (network.logit, network.direct):
        nn.init.zeros_(layer.weight)

    def error(indices: Tensor) -> Tensor:
        batch = data.batch(indices)
        worth = (CORRECTION_SCALE * network(batch) - RESULT_PER_RULES_UNIT * data.gaps(indices)) * batch.option_mask
        expected = (worth * shares[indices, : worth.shape[1]]).sum(1)
        return functional.mse_loss(worth.gather(1, data.chosen[indices, None])[:, 0] - expected, advantage[indices])

    descend(network, (shares.amax(1) < SETTLED).nonzero()[:, 0], 3, 1.5e-3, 0.5, error)
    return network


def refit(rounds: Sequence[Arrays], policies: Sequence[DuelPolicy], critic: Critic, epochs: int) -> DuelPolicy:
    """`policies[n]` played `rounds[n + 1]`. The first policy and the critic are those of round 0."""
    data = Decisions(concatenate(list(rounds[1:])))
    played = zip(policies, rounds[1:], strict=True)
    shares = torch.cat([_logits(policy, Decisions(games), data.most_options) for policy, games in played]).softmax(1)
    advantage = advantages(_unbiased_values(critic, rounds), data.lengths, data.results, TRACE)
    fits = [_logits(_correction(data, shares, advantage), data, data.most_options) for _ in range(CORRECTIONS)]
    shift = torch.stack(fits).mean(0) * CORRECTION_SCALE / RESULT_PER_RULES_UNIT
    shift[:, 0] += MARGIN
    policy = copy.deepcopy(policies[0])

    def divergence(indices: Tensor) -> Tensor:
        gaps = data.gaps(indices)
        wanted = ((shift[indices, : gaps.shape[1]] - gaps) / RULES_TEMPERATURE).softmax(1)
        return functional.kl_div(policy(data.batch(indices)).log_softmax(1), wanted, reduction="batchmean")

    descend(policy, torch.arange(len(data)), epochs, 4e-3, 0.01, divergence)
    return policy
