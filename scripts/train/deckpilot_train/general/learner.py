"""PPO on a stream: each step of all the games is one batch, used once, a few steps later."""

import copy
from collections import deque
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..muon import Muon
from . import gpu, returns
from .games import Games
from .network import Network
from .positions import CARD_SCALE, unpack
from .recipe import Recipe

CLIP = 0.2
LARGEST_LOG_RATIO = 1.1
VALUE_WEIGHT = 4.0
VALUE_TRACE = 0.9
CHOICE_TRACE = 0.7
"""Shorter than the value's, as the luck of later draws says nothing of a choice."""
RIVAL_SHARE = 8
"""In one game of this many, a rival takes a seat."""
MEASURES = ("entropy", "kl", "clipped", "value_error", "tokens", "options")


class Learner:
    def __init__(
        self, network: Network, games: Games, recipe: Recipe, device: torch.device
    ) -> None:
        self.network = network.to(device)
        self.rival = copy.deepcopy(network)
        self.rival_games = recipe.games // RIVAL_SHARE
        """The first games. The rival's seat is the game's index, modulo 2."""
        self._games, self._device = games, device
        self._cards = games.layout.cards.to(device) * CARD_SCALE
        on_gpu = device.type == "cuda"
        if on_gpu:
            self._cards = self._cards.bfloat16()
        self._rate = torch.zeros((), device=device)
        self._entropy_bonus = torch.zeros((), device=device)
        matrices = [it for it in network.parameters() if it.dim() == 2 and len(it) > 1]
        others = [it for it in network.parameters() if it.dim() == 1 or len(it) == 1]
        self._optimizers = [
            Muon(matrices),
            torch.optim.Adam(others, 0.0, (0.9, 0.99), fused=on_gpu, capturable=on_gpu),
        ]
        self._share_rate()
        self._records: deque[Tensor] = deque(maxlen=recipe.horizon + 1)
        self._history = torch.zeros(recipe.horizon + 1, 7, recipe.games, device=device)
        """For each step: what `_choose` gave, the turn, and the ending of the step before."""
        self._replay_choose = gpu.Replayed(self._choose)
        self._replay_update = gpu.Replayed(self._update)

    def tune(self, rate: float, entropy_bonus: float) -> None:
        self._rate.fill_(rate)
        self._entropy_bonus.fill_(entropy_bonus)

    def step(self, endings: Tensor, turns: Tensor) -> Tensor | None:
        """Moves in every game, and learns while the simulator plays. Gives the `MEASURES`."""
        self._records.append(self._games.records.to(self._device, copy=True))
        news = torch.stack([turns, endings]).to(self._device)
        with self._cpu_precision():
            chosen = self._replay_choose(self._records[-1])
        self._games.move(chosen[0])
        self._history = torch.cat([self._history[1:], torch.cat([chosen, news])[None]])
        if len(self._records) < len(self._history):
            return None
        with self._cpu_precision():
            return self._replay_update(self._records[0], self._history)

    def state(self) -> dict[str, Any]:
        optimizers = [optimizer.state_dict()["state"] for optimizer in self._optimizers]
        return {"network": self.network.state_dict(), "optimizers": optimizers}

    def restore(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": saved})
        self._share_rate()

    def _cpu_precision(self) -> torch.autocast:
        """Where the processor has bfloat16, its products are about three times as fast."""
        is_fast = self._device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return torch.autocast("cpu", torch.bfloat16, enabled=is_fast, cache_enabled=False)

    def _share_rate(self) -> None:
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = self._rate

    @torch.no_grad()
    def _choose(self, records: Tensor) -> Tensor:
        seen = unpack(records, self._games.layout.widths)
        logits, value = self.network(self._cards, seen)
        count = self.rival_games
        theirs, _ = self.rival(self._cards, unpack(records[:count], self._games.layout.widths))
        index = torch.arange(len(records), device=self._device)
        is_rival = (index < count) & (seen.seat == index % 2)
        logits[:count] = torch.where(is_rival[:count, None], theirs, logits[:count])
        noise = torch.rand_like(logits).clamp(1e-20, 1 - 1e-7).log().neg().log()
        choice = (logits - noise).argmax(1)
        log_chance = logits.log_softmax(1).gather(1, choice[:, None])[:, 0]
        parts = [choice, log_chance, ~is_rival, seen.seat, value.sigmoid()]
        return torch.stack([part.float() for part in parts])

    def _update(self, records: Tensor, history: Tensor) -> Tensor:
        choice, old_log_chance, is_own, seat, old_value, turn, ending = history.unbind(1)
        steps = returns.Steps(seat[:-1], turn[:-1], old_value[:-1], ending[1:])
        target, is_known = returns.of_oldest(steps, VALUE_TRACE)
        weights = is_own[0] * is_known
        weights = weights / weights.sum().clamp(min=1)

        def mean(values: Tensor) -> Tensor:
            return (values * weights).sum()

        error = returns.of_oldest(steps, CHOICE_TRACE).chance - old_value[0]
        advantage = error - mean(error)
        advantage = advantage / (mean(advantage**2).sqrt() + 1e-4)

        seen = unpack(records, self._games.layout.widths)
        logits, value = self.network(self._cards, seen)
        log_chances = logits.log_softmax(1)
        log_ratio = log_chances.gather(1, choice[0].long()[:, None])[:, 0] - old_log_chance[0]
        ratio = log_ratio.clamp(max=LARGEST_LOG_RATIO).exp()
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        entropy = -(log_chances.exp() * log_chances).sum(1)
        value_loss = binary_cross_entropy_with_logits(value, target, reduction="none")
        loss = mean(VALUE_WEIGHT * value_loss - gain - self._entropy_bonus * entropy)
        self.network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimizer in self._optimizers:
            optimizer.step()
        measures = [
            entropy,
            ratio - 1 - log_ratio,
            (ratio - 1).abs() > CLIP,
            error.abs(),
            (seen.token_rows != 0).sum(1),
            seen.option_count,
        ]
        return torch.stack([mean(measure.detach()) for measure in measures])
