"""The flags of the `deckpilot-train` command."""

import argparse
import os
from pathlib import Path

from . import pipeline
from .recipe import RECIPES


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/train/run",
        description="Trains a model folder. Run it again to go on after an interruption.",
    )
    add = parser.add_argument
    add(
        "--objective",
        choices=["goldfish", "duel"],
        default="goldfish",
        help="what to train for (default: goldfish)",
    )
    add(
        "--deck",
        type=Path,
        metavar="FILE",
        help="madness, tron, or a deck list in any format that deckpilot reads",
    )
    add(
        "--blanks",
        action="store_true",
        help="treat each card that is not of Madness or green Tron as a dead card",
    )
    add(
        "--engine",
        choices=["phase", "forge", "argentum"],
        default="phase",
        help="where to duel (default: phase)",
    )
    add(
        "--corpus",
        type=Path,
        metavar="DIR",
        help="for duels on Phase: a Coworld corpus, with its two decks",
    )
    add(
        "--opponent-deck",
        type=Path,
        metavar="FILE",
        help="for duels on Forge and Argentum (default: --deck)",
    )
    add(
        "--rounds",
        type=int,
        metavar="N",
        help="for duels: rounds of self-play; a larger number extends a run",
    )
    add(
        "--field",
        type=Path,
        metavar="FILE",
        help="train the general duel model in the built-in simulator, on the decks of this file",
    )
    add(
        "--minutes",
        type=float,
        metavar="M",
        help="with --field: how long to train in all; a larger number extends a run (default: 25)",
    )
    add(
        "--model",
        type=Path,
        metavar="DIR",
        help="with --field: the model folder to start from (default: random weights)",
    )
    add(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="the model folder to write; the model takes its name",
    )
    add(
        "--work",
        type=Path,
        metavar="DIR",
        help="where checkpoints and the ladder go (default: runs/NAME)",
    )
    add("--stage", choices=pipeline.STEPS, help="run this stage alone")
    add(
        "--recipe",
        choices=RECIPES,
        default="full",
        help="tiny only shows that everything works (default: full)",
    )
    add("--seed", type=int, default=0, metavar="S", help="from 0 to 999999 (default: 0)")
    add(
        "--threads",
        type=int,
        default=os.cpu_count() or 1,
        metavar="N",
        help="cores to use (default: all)",
    )
    add("--ray", metavar="ADDRESS", help="play and evaluate on this Ray cluster")
    return parser
