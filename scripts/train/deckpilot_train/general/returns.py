"""How a decision turned out, judged by the steps that followed it."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from .games import Ending

DISCOUNT = 0.998
"""For each turn. Were it for each decision, a loser would gain by dawdling."""


class Steps(NamedTuple):
    """Consecutive steps of every game, the oldest first: each part is [steps, games]."""

    seat: Tensor
    turn: Tensor
    value: Tensor
    """The asked player's chance of winning, as the network gave it."""
    ending: Tensor
    """What the move led to."""


class Returns(NamedTuple):
    chance: Tensor
    is_known: Tensor


def of_oldest(steps: Steps, trace: float) -> Returns:
    """The λ-return over the player's own later decisions, with `trace` as λ.

    The opponent's values are left out: they cannot see what the player kept in hand.
    """
    ends = steps.ending != Ending.NOT_YET
    same_game = ends.cumsum(0) - ends.long() == 0
    discount = _power(DISCOUNT, (steps.turn - steps.turn[0]).clamp(min=0))
    is_own = (same_game & (steps.seat == steps.seat[0]))[1:]
    order, count = is_own.cumsum(0), is_own.sum(0)
    later = ((steps.value - 0.5) * discount)[1:] * is_own

    is_last = same_game & ends
    won = steps.ending == Ending.FIRST_WON + steps.seat[0]
    lost = steps.ending == Ending.SECOND_WON - steps.seat[0]
    result = ((won.float() - lost.float()) / 2 * discount * is_last).sum(0)
    has_ended = is_last.any(0)
    furthest = torch.where(has_ended, result, (later * (order == count)).sum(0))
    blend = (1 - trace) * (_power(trace, order - 1) * later).sum(0)
    blend += _power(trace, count) * furthest
    has_failed = (is_last & (steps.ending == Ending.FAILED)).any(0)
    return Returns(blend + 0.5, (has_ended | (count > 0)) & ~has_failed)


def _power(base: float, exponents: Tensor) -> Tensor:
    return (math.log(base) * exponents).exp()
