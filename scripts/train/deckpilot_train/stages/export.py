"""Checks and measures the model, then writes its folder: ONNX, manifest, deck list and README."""

import json
from pathlib import Path

import numpy as np

from .. import parity
from ..evaluation import Pilot, rate_once
from ..files import write_atomically
from ..lab import Layout, ModelFiles
from ..model_card import model_card
from ..model_folder import Scorer, model_files
from ..networks import PolicyNetwork, ScorerNetwork
from ..rating import Estimate
from ..seeds import EVALUATION_SEED
from ..stage import Stage
from ..workspace import Workspace

PARITY_GAMES = 30


def run(workspace: Workspace, out: Path) -> None:
    stage = Stage(workspace, "export")
    layout = workspace.layout
    policy = workspace.policy(after="distil")
    scorer = ScorerNetwork(layout.widths)
    scorer.load_state_dict(workspace.finished("scorer")["state"])
    turns = _mulligan_turns(workspace, stage, policy, scorer)
    model = model_files(workspace.settings.name, layout, policy, Scorer(scorer, turns))

    seeds = stage.seeds(0, PARITY_GAMES)
    difference = parity.check(stage.lab, layout, model, policy, scorer, seeds)
    rating = rate_once(workspace, Pilot("scorer", model=model))
    check = _check_scorer(workspace, stage, model)

    manifest = json.loads(model["manifest.json"])
    card = model_card(workspace.settings, layout, manifest, rating, check, difference)
    files = {"deck.txt": _deck_list(layout).encode(), "README.md": card.encode(), **model}
    for name, content in files.items():
        write_atomically(out / name, content)
    print(f"{out}: mean turn {rating.turn} over {rating.games} games")


def _mulligan_turns(
    workspace: Workspace, stage: Stage, policy: PolicyNetwork, scorer: ScorerNetwork
) -> dict[str, list[float]]:
    # The binary works these out from the scorer's keeps alone, so it never reads the zeros.
    unknown = Scorer(scorer, {"play": [0, 0, 0], "draw": [0, 0, 0]})
    draft = model_files(workspace.settings.name, workspace.layout, policy, unknown)
    seeds = stage.seeds(0, workspace.settings.recipe.mulligan_hands)
    exact = json.loads(stage.lab.ask("lab mulligan-turns", seeds, draft))
    return {side: [round(turn, 3) for turn in turns] for side, turns in exact.items()}


def _check_scorer(workspace: Workspace, stage: Stage, model: ModelFiles) -> Estimate:
    """The distance, in turns, between the scorer's predictions and simulation."""
    recipe = workspace.settings.recipe
    hands = range(EVALUATION_SEED, EVALUATION_SEED + recipe.check_hands)
    command = f"lab keeps --repeats {recipe.check_games_per_hand}"
    keeps = stage.lab.arrays(command, hands, model, workspace.teacher())
    return Estimate.of(np.abs(keeps["predicted"] - keeps["result"]))


def _deck_list(layout: Layout) -> str:
    """In the order of the model's cards, and then any others."""
    names = dict.fromkeys([*layout.cards, *layout.deck])
    return "".join(f"{layout.deck[name]} {name}\n" for name in names if name in layout.deck)
