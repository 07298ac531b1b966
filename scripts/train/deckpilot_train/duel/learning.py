"""Cloning the rules, fitting the critic, and the policy's step from a round of games."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from .games import Decisions
from .network import Critic, DuelPolicy

BATCH = 256
RULES_TEMPERATURE = 0.9
"""In the rules' units of value. The clone takes an option this far behind 1/e times as often as the best."""
TRACE = 0.6
"""Games are few, so a decision is judged mostly by the critic's next few estimates, and not by the result."""
CLIP = 0.25
ANCHOR = 0.03
"""The pull towards the rules, which keeps noise from adding up, and holds on cards that training never met."""


def descend(
    network: nn.Module, examples: Tensor, epochs: int, rate: float, decay: float, loss: Callable[[Tensor], Tensor]
) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay)
    batches = [part for _ in range(epochs) for part in torch.split(examples[torch.randperm(len(examples))], BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.05, len(batches))
    for indices in batches:
        optimizer.zero_grad()
        torch.autograd.backward(loss(indices))
        optimizer.step()
        schedule.step()


def in_order(data: Decisions) -> Iterable[Tensor]:
    return torch.split(torch.arange(len(data)), 4 * BATCH)


def _from_rules(data: Decisions, indices: Tensor, log_shares: Tensor) -> Tensor:
    """The divergence of these shares from the rules' own."""
    wanted = (-data.gaps(indices) / RULES_TEMPERATURE).log_softmax(1)
    return (wanted.exp() * (wanted - log_shares)).sum(1).mean()


def clone(policy: DuelPolicy, data: Decisions, epochs: int) -> float:
    """Gives the share of decisions in which the clone takes the rules' choice, or one as good."""
    descend(
        policy,
        torch.arange(len(data)),
        epochs,
        1e-2,
        0.05,
        lambda at: _from_rules(data, at, policy(data.batch(at)).log_softmax(1)),
    )
    with torch.no_grad():
        gaps = [data.gaps(at).gather(1, policy(data.batch(at)).argmax(1, keepdim=True)) for at in in_order(data)]
    return float((torch.cat(gaps) < 0.05).float().mean())


@torch.no_grad()
def advantages(predicted: Tensor, lengths: Tensor, results: Tensor, trace: float) -> Tensor:
    """Generalised advantage estimates. `lengths` cuts `predicted` into games."""
    found, estimates, end = [0.0] * len(predicted), predicted.tolist(), 0
    for length, result in zip(lengths.tolist(), results.tolist(), strict=True):
        end += length
        following, advantage = result, 0.0
        for index in reversed(range(end - length, end)):
            advantage = following - estimates[index] + trace * advantage
            found[index], following = advantage, estimates[index]
    return torch.tensor(found)


@torch.no_grad()
def values(critic: Critic, data: Decisions) -> Tensor:
    return torch.cat([critic(data.batch(indices)) for indices in in_order(data)])


def fit_critic(critic: Critic, data: Decisions, passes: int) -> None:
    for _ in range(passes):
        predicted = values(critic, data)
        targets = predicted + advantages(predicted, data.lengths, data.results, 0.85)

        def error(indices: Tensor, targets: Tensor = targets) -> Tensor:
            return nn.functional.mse_loss(critic(data.batch(indices)), targets[indices])

        descend(critic, torch.arange(len(data)), 1, 2e-3, 0.3, error)


def improve(policy: DuelPolicy, critic: Critic, data: Decisions, epochs: int) -> None:
    """A PPO step. The games must be this policy's own."""

    def log_shares(indices: Tensor) -> tuple[Tensor, Tensor]:
        every = policy(data.batch(indices)).log_softmax(1)
        return every, every.gather(1, data.chosen[indices, None]).squeeze(1)

    advantage = advantages(values(critic, data), data.lengths, data.results, TRACE)
    advantage = (advantage - advantage.mean()) / advantage.std().clamp(min=1e-3)
    with torch.no_grad():
        before = torch.cat([log_shares(indices)[1] for indices in in_order(data)])

    def loss(indices: Tensor) -> Tensor:
        every, chosen = log_shares(indices)
        ratio, gain = (chosen - before[indices]).exp(), advantage[indices]
        surrogate = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
        return ANCHOR * _from_rules(data, indices, every) - surrogate

    descend(policy, torch.arange(len(data)), epochs, 1.5e-3, 0.0, loss)
