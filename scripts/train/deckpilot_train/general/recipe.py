"""The sizes and rates of a run."""

from dataclasses import dataclass

WARM_UP_STEPS = 200


@dataclass(frozen=True)
class Recipe:
    games: int
    """At once, which is also the size of a batch."""
    horizon: int
    """The later steps by which a decision is judged."""
    round_steps: int
    """After each round come a checkpoint, a line of the log and another rival."""
    minutes: float
    rate: float = 6e-4
    first_entropy_bonus: float = 0.03
    last_entropy_bonus: float = 0.006

    def rate_at(self, done: float, steps: int) -> float:
        """`done` is the share of the minutes that has passed."""
        return self.rate * min(1, steps / WARM_UP_STEPS) * max(0.01, 1 - done)

    def entropy_bonus_at(self, done: float) -> float:
        fall = self.last_entropy_bonus / self.first_entropy_bonus
        return float(self.first_entropy_bonus * fall**done)


RECIPES = {
    "full": Recipe(games=16_384, horizon=32, round_steps=1000, minutes=25),
    "tiny": Recipe(games=32, horizon=8, round_steps=100, minutes=0.1),
}
