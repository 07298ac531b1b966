"""How much of each stage to run."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rounds:
    """A stage plays `games` new games in each of `count` rounds, and learns from them."""

    count: int
    games: int


@dataclass(frozen=True)
class Recipe:
    clone: Rounds
    ppo: Rounds
    expert: Rounds
    reshuffles: int
    teacher: Rounds
    distil: Rounds
    scorer: Rounds
    scorer_steps: int
    mulligan_hands: int
    check_hands: int
    check_games_per_hand: int
    evaluation_games: int

    def for_goal(self, goal: str) -> "Recipe":
        """Tron has few cards that matter and short games, so it needs far fewer rounds."""
        if goal != "tron":
            return self

        def shortened(rounds: Rounds, by: int) -> Rounds:
            return Rounds(math.ceil(rounds.count / by), rounds.games)

        return replace(
            self,
            ppo=shortened(self.ppo, 2),
            teacher=shortened(self.teacher, 3),
            distil=shortened(self.distil, 5),
        )


RECIPES = {
    "full": Recipe(
        clone=Rounds(4, 1500),
        ppo=Rounds(12, 600),
        expert=Rounds(3, 250),
        reshuffles=4,
        teacher=Rounds(20, 15_000),
        distil=Rounds(80, 1500),
        scorer=Rounds(8, 5000),
        scorer_steps=4000,
        mulligan_hands=10_000,
        check_hands=500,
        check_games_per_hand=100,
        evaluation_games=20_000,
    ),
    "tiny": Recipe(
        clone=Rounds(2, 40),
        ppo=Rounds(2, 8),
        expert=Rounds(1, 2),
        reshuffles=1,
        teacher=Rounds(2, 100),
        distil=Rounds(3, 10),
        scorer=Rounds(2, 20),
        scorer_steps=20,
        mulligan_hands=20,
        check_hands=4,
        check_games_per_hand=2,
        evaluation_games=20,
    ),
}
