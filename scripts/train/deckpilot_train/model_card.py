"""The README of a model folder."""

from typing import Any

from .lab import Layout
from .rating import Estimate, Rating
from .seeds import EVALUATION_SEED
from .workspace import Settings


def model_card(
    settings: Settings,
    layout: Layout,
    manifest: dict[str, Any],
    rating: Rating,
    check: Estimate,
    parity: float,
) -> str:
    recipe = settings.recipe
    turns = manifest["scorer"]["mulligan_turns"]
    early, late = layout.typical_turns
    play, draw = (", ".join(f"{turn:.2f}" for turn in turns[side]) for side in ("play", "draw"))
    return f"""\
# {settings.name}

Plays the list in `deck.txt` against a goldfish, with no search at play time. `scripts/train` made \
this folder, with seed {settings.seed}, from games in the built-in simulator. \
Its labels are model-labelled.

| | |
|---|---|
| Policy | transformer, {manifest["policy"]["parameters"]:,} parameters |
| Mulligan scorer | MLP, {manifest["scorer"]["parameters"]:,} parameters |
| Mean {layout.turn_name} | {rating.turn} |
| By turn {early}, by turn {late} | {rating.by_turn[early]:.1%}, {rating.by_turn[late]:.1%} |
| Expected turn after a mulligan to six, five, four | on the play {play}; on the draw {draw} |
| Scorer against simulation | {check} turns |
| Largest difference between ONNX and PyTorch | {parity:.1e} |

Intervals are 95%. The mean is from {rating.games:,} games in the built-in simulator, on the \
play, from seed {EVALUATION_SEED}. The scorer's figure is the mean absolute difference over \
{recipe.check_hands} fresh hands, each played {recipe.check_games_per_hand} times, \
so it includes the simulation's own noise.

## Limits

- It has never met an opponent who blocks, attacks or casts a spell.
- It has practised with other counts of the cards in its manifest. The scorer sees the hand and \
not the list, so its figures are for a list like this one, against 20 life.
"""
