"""Cloning the rules, fitting the critic, and the policy's step from a round of games."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from .decisions import Decisions
from .network import Critic, DuelPolicy

BATCH = 256
RULES_TEMPERATURE = 0.9
"""In the rules' units of value: an option this far behind the best is e times less likely."""
TRACE = 0.6
"""The λ of the advantages. Games are few, so the critic counts for more than the result."""
CRITIC_TRACE = 0.85
CLIP = 0.25
ANCHOR = 0.03
"""The weight of a pull towards the rules. It limits drift from noise, and on unseen cards."""


def minimise(
    network: nn.Module,
    loss: Callable[[Tensor], Tensor],
    examples: Tensor,
    *,
    epochs: int,
    rate: float,
    decay: float,
) -> None:
    """`examples` are indices of decisions, and `loss` takes a batch of them."""
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay)
    shuffles = [examples[torch.randperm(len(examples))] for _ in range(epochs)]
    batches = [part for shuffled in shuffles for part in torch.split(shuffled, BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.05, len(batches))
    for indices in batches:
        optimizer.zero_grad()
        torch.autograd.backward(loss(indices))
        optimizer.step()
        schedule.step()


def batches_in_order(data: Decisions) -> Iterable[Tensor]:
    return torch.split(torch.arange(len(data)), 4 * BATCH)


def _divergence_from_rules(data: Decisions, indices: Tensor, log_shares: Tensor) -> Tensor:
    wanted = (-data.gaps(indices) / RULES_TEMPERATURE).log_softmax(1)
    return (wanted.exp() * (wanted - log_shares)).sum(1).mean()


def clone(policy: DuelPolicy, data: Decisions, epochs: int) -> float:
    """Gives the share of decisions in which the clone takes the rules' choice, or one as good."""

    def loss(indices: Tensor) -> Tensor:
        return _divergence_from_rules(data, indices, policy(data.batch(indices)).log_softmax(1))

    minimise(policy, loss, torch.arange(len(data)), epochs=epochs, rate=1e-2, decay=0.05)
    gaps = []
    with torch.no_grad():
        for indices in batches_in_order(data):
            taken = policy(data.batch(indices)).argmax(1, keepdim=True)
            gaps.append(data.gaps(indices).gather(1, taken))
    return float((torch.cat(gaps) < 0.05).float().mean())


@torch.no_grad()
def advantages(predicted: Tensor, lengths: Tensor, results: Tensor, trace: float) -> Tensor:
    """Generalised advantage estimates. `lengths` cuts `predicted` into games."""
    found = [0.0] * len(predicted)
    estimates = predicted.tolist()
    end = 0
    for length, result in zip(lengths.tolist(), results.tolist(), strict=True):
        end += length
        following = result
        advantage = 0.0
        for index in reversed(range(end - length, end)):
            advantage = following - estimates[index] + trace * advantage
            found[index] = advantage
            following = estimates[index]
    return torch.tensor(found)


@torch.no_grad()
def values(critic: Critic, data: Decisions) -> Tensor:
    return torch.cat([critic(data.batch(indices)) for indices in batches_in_order(data)])


def fit_critic(critic: Critic, data: Decisions, passes: int) -> None:
    for _ in range(passes):
        predicted = values(critic, data)
        targets = predicted + advantages(predicted, data.lengths, data.results, CRITIC_TRACE)

        def error(indices: Tensor, targets: Tensor = targets) -> Tensor:
            return nn.functional.mse_loss(critic(data.batch(indices)), targets[indices])

        minimise(critic, error, torch.arange(len(data)), epochs=1, rate=2e-3, decay=0.3)


def improve(policy: DuelPolicy, critic: Critic, data: Decisions, epochs: int) -> None:
    """A PPO step. The games must be this policy's own."""

    def log_shares(indices: Tensor) -> Tensor:
        logits: Tensor = policy(data.batch(indices))
        return logits.log_softmax(1)

    def of_chosen(every: Tensor, indices: Tensor) -> Tensor:
        return every.gather(1, data.chosen[indices, None]).squeeze(1)

    advantage = advantages(values(critic, data), data.lengths, data.results, TRACE)
    advantage = (advantage - advantage.mean()) / advantage.std().clamp(min=1e-3)
    with torch.no_grad():
        before = torch.cat([of_chosen(log_shares(part), part) for part in batches_in_order(data)])

    def loss(indices: Tensor) -> Tensor:
        every = log_shares(indices)
        ratio = (of_chosen(every, indices) - before[indices]).exp()
        gain = advantage[indices]
        surrogate = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
        return ANCHOR * _divergence_from_rules(data, indices, every) - surrogate

    minimise(policy, loss, torch.arange(len(data)), epochs=epochs, rate=1.5e-3, decay=0.0)
