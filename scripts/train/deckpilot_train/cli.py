"""The `deckpilot-train` command."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from . import pipeline
from .arguments import make_parser
from .duel import pipeline as duel
from .duel.games import MatchSetup
from .errors import InputError, TrainingError
from .general import recipe as general_recipe
from .general import training as general
from .general.cluster import Cluster
from .general.games import Simulator
from .jobs import Workers
from .lab import Lab
from .recipe import RECIPES
from .workers import LocalWorkers, RayWorkers
from .workspace import Settings, Workspace

INTERRUPTED = 130


def _find_binary() -> Path:
    wanted = os.environ.get("DECKPILOT_BINARY", "deckpilot")
    if (found := shutil.which(wanted)) is None:
        raise InputError(
            f"cannot find the program {wanted}: install deckpilot, or set DECKPILOT_BINARY"
        )
    return Path(found).resolve()


def _read_deck(path: Path | None, binary: Path, blanks: bool = False) -> str:
    """The main deck as plain lines, whatever the file's format and encoding."""
    if path is None:
        raise InputError("name a deck list with --deck")
    flags = ["--json", "--blanks"] if blanks else ["--json"]
    read = subprocess.run([binary, "deck", *flags, "--", path], capture_output=True, text=True)
    if read.returncode != 0:
        cause = read.stderr.removeprefix("error: ").strip()
        raise InputError(f"cannot read the deck list {path}: {cause}")
    counts = json.loads(read.stdout)["main"]
    return "".join(f"{count} {name}\n" for name, count in counts.items())


def _match_setup(arguments: argparse.Namespace, binary: Path) -> MatchSetup:
    if arguments.stage or not 0 <= (arguments.rounds or 0) < duel.ROUNDS_PER_RUN - 1:
        raise InputError("duels take no --stage, and --rounds from 0 to 9998")
    if arguments.engine == "phase":
        return _phase_setup(arguments)
    files = {
        "deck.txt": _read_deck(arguments.deck, binary).encode(),
        "opponent.txt": _read_deck(arguments.opponent_deck or arguments.deck, binary).encode(),
    }
    flags = ["--engine", arguments.engine, "--deck", "deck.txt", "--opponent-deck", "opponent.txt"]
    return MatchSetup(flags, files, seats_two_pilots=arguments.engine == "forge")


def _phase_setup(arguments: argparse.Namespace) -> MatchSetup:
    corpus = arguments.corpus
    if corpus is None or arguments.deck or arguments.opponent_deck:
        raise InputError(
            "duels on Phase take their decks from a corpus: "
            "name one with --corpus, and no deck list"
        )
    os.environ.setdefault("DECKPILOT_PHASE", sys.executable)
    paths = sorted([corpus / "phase-card-data.json", *corpus.glob("decks/*.json")])
    try:
        files = {path.relative_to(corpus).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise InputError(f"cannot read the corpus: {error}") from error
    return MatchSetup(["--engine", "phase", "--corpus", "."], files, seats_two_pilots=True)


def _start_workers(arguments: argparse.Namespace, binary: Path) -> Workers:
    # One thread learns while the others play. It also keeps the result the same whatever --threads
    # is.
    torch.set_num_threads(1)
    # The binary finds ONNX Runtime in this environment, and so plays several times faster.
    os.environ["VIRTUAL_ENV"] = sys.prefix
    if arguments.ray:
        return RayWorkers(binary, arguments.ray)
    return LocalWorkers(binary, arguments.threads)


def _train_duel(arguments: argparse.Namespace, name: str, work: Path) -> None:
    binary = _find_binary()
    setup = _match_setup(arguments, binary)
    workers = _start_workers(arguments, binary)
    run = duel.Run(name, setup, arguments.seed, duel.RECIPES[arguments.recipe], work, workers)
    run.train(arguments.out, arguments.rounds)


def _train_general(arguments: argparse.Namespace, name: str, work: Path) -> None:
    foreign = ("deck", "opponent_deck", "corpus", "rounds", "stage")
    if given := [flag for flag in foreign if getattr(arguments, flag) is not None]:
        raise InputError(f"--{given[0].replace('_', '-')} has no place beside --field")
    recipe = general_recipe.RECIPES[arguments.recipe]
    if arguments.minutes is not None:
        if not 0 < arguments.minutes < math.inf:
            raise InputError("--minutes must be above 0")
        recipe = replace(recipe, minutes=arguments.minutes)
    # On a GPU, the cores are the simulator's.
    torch.set_num_threads(1 if torch.cuda.is_available() else arguments.threads)
    simulator = Simulator(_find_binary(), arguments.field, arguments.threads)
    source = Cluster(simulator, arguments.ray) if arguments.ray else simulator
    general.Run(name, arguments.out, work, recipe, arguments.seed).train(source, arguments.model)


def _train_goldfish(arguments: argparse.Namespace, name: str, work: Path) -> None:
    if arguments.corpus or arguments.opponent_deck or arguments.rounds is not None:
        raise InputError("--corpus, --opponent-deck and --rounds are for --objective duel")
    binary = _find_binary()
    deck_list = _read_deck(arguments.deck, binary, arguments.blanks)
    workers = _start_workers(arguments, binary)
    goal = Lab(workers, deck_list.encode()).layout().goal
    settings = Settings(name, deck_list, arguments.seed, RECIPES[arguments.recipe].for_goal(goal))
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    workspace = Workspace(work, settings, workers, device)
    if arguments.stage is None:
        pipeline.run_all(workspace, arguments.out)
    else:
        pipeline.run_step(arguments.stage, workspace, arguments.out)


def _train(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.seed < 1_000_000 or arguments.threads < 1:
        raise InputError("--seed must be from 0 to 999999, and --threads at least 1")
    name = arguments.out.resolve().name
    work = arguments.work or Path("runs") / name
    if arguments.field:
        _train_general(arguments, name, work)
    elif arguments.minutes is not None or arguments.model:
        raise InputError("--minutes and --model need --field")
    elif arguments.objective == "duel":
        _train_duel(arguments, name, work)
    else:
        _train_goldfish(arguments, name, work)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _train(make_parser().parse_args(argv))
    except (TrainingError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, TrainingError) else 1
    except KeyboardInterrupt:
        print("interrupted: the same command goes on from the last finished round", file=sys.stderr)
        return INTERRUPTED
    return 0
