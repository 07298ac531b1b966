"""Writes the model folder: ONNX files, manifest, deck list and model card, after checking and measuring them."""

import json
from pathlib import Path

import numpy as np

from .. import parity
from ..lab import mean_and_margin
from ..ladder import EVALUATION_SEED, rate_once
from ..model_card import ScorerCheck, model_card
from ..model_folder import model_files
from ..networks import ScorerNetwork
from ..workspace import Stage, Workspace, write_whole

PARITY_GAMES = 30


def run(workspace: Workspace, out: Path) -> None:
    stage, settings, layout = Stage(workspace, "export"), workspace.settings, workspace.layout
    policy, scorer, recipe = workspace.policy(after="distil"), ScorerNetwork(layout.widths), settings.recipe
    scorer.load_state_dict(workspace.finished("scorer")["state"])

    # The worth of a mulligan comes from the scorer's keeps alone, so the draft's zeros are never read.
    draft = model_files(settings.name, layout, policy, (scorer, {"play": [0, 0, 0], "draw": [0, 0, 0]}))
    exact = json.loads(stage.lab.ask("lab mulligan-turns", stage.seeds(0, recipe.mulligan_hands), draft))
    mulligan_turns = {side: [round(turn, 3) for turn in turns] for side, turns in exact.items()}
    model = model_files(settings.name, layout, policy, (scorer, mulligan_turns))

    difference = parity.check(stage.lab, layout, model, policy, scorer, stage.seeds(0, PARITY_GAMES))
    rating = rate_once(workspace, "scorer", "goldfish", model)
    hands = range(EVALUATION_SEED, EVALUATION_SEED + recipe.check_hands)
    keeps = stage.lab.arrays(f"lab keeps --repeats {recipe.check_games_per_hand}", hands, model, workspace.teacher())
    plain, steadied = (mean_and_margin(np.abs(keeps["predicted"] - keeps[label])) for label in ("result", "steadied"))

    manifest = json.loads(model["manifest.json"])
    card = model_card(settings, layout, manifest, rating, ScorerCheck(plain, steadied), difference)
    names = dict.fromkeys([*layout.cards, *layout.deck])
    deck_list = "".join(f"{layout.deck[name]} {name}\n" for name in names if name in layout.deck)
    for name, content in {"deck.txt": deck_list.encode(), "README.md": card.encode(), **model}.items():
        write_whole(out / name, content)
    print(f"{out}: mean turn {rating.mean_turn:.3f} ± {rating.ci95:.3f} over {rating.games} games")
