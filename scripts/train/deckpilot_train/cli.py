"""The `deckpilot-train` command."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from . import pipeline
from .duel import pipeline as duel
from .duel.games import Venue
from .errors import InputError, TrainingError
from .lab import Lab
from .recipe import RECIPES
from .workers import LocalWorkers, RayWorkers
from .workspace import Settings, Workspace

INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/train/run",
        description="Trains a model folder. Run it again to go on after an interruption.",
    )
    add = parser.add_argument
    add("--objective", choices=["goldfish", "duel"], default="goldfish", help="what to train for (default: goldfish)")
    add("--deck", type=Path, metavar="FILE", help="madness, tron, or a deck list in any format that deckpilot reads")
    add("--blanks", action="store_true", help="treat each card that the built-in table lacks as a dead card")
    add("--engine", choices=["phase", "forge", "argentum"], default="phase", help="where to duel (default: phase)")
    add("--corpus", type=Path, metavar="DIR", help="for duels on Phase: a Coworld corpus, with its two decks")
    add("--opponent-deck", type=Path, metavar="FILE", help="for duels on Forge and Argentum (default: --deck)")
    add("--rounds", type=int, metavar="N", help="for duels: rounds of self-play; a larger number extends a run")
    add("--out", type=Path, required=True, metavar="DIR", help="the model folder to write; the model takes its name")
    add("--work", type=Path, metavar="DIR", help="where checkpoints and the ladder go (default: runs/NAME)")
    add("--stage", choices=pipeline.STEPS, help="run this stage alone")
    add("--recipe", choices=RECIPES, default="full", help="tiny only shows that everything works (default: full)")
    add("--seed", type=int, default=0, metavar="S", help="from 0 to 999999 (default: 0)")
    add("--threads", type=int, default=os.cpu_count() or 1, metavar="N", help="cores to use (default: all)")
    add("--ray", metavar="ADDRESS", help="play and evaluate on this Ray cluster")
    return parser


def _find_binary() -> Path:
    wanted = os.environ.get("DECKPILOT_BINARY", "deckpilot")
    if (found := shutil.which(wanted)) is None:
        raise InputError(f"cannot find the program {wanted}: install deckpilot, or set DECKPILOT_BINARY")
    return Path(found).resolve()


def _read_deck(path: Path | None, binary: Path, blanks: bool = False) -> str:
    """The main deck as plain lines, whatever the file's format and encoding."""
    if path is None:
        raise InputError("name a deck list with --deck")
    read = subprocess.run(
        [binary, "deck", "--json", *["--blanks"] * blanks, "--", path], capture_output=True, text=True
    )
    if read.returncode != 0:
        raise InputError(f"cannot read the deck list {path}: {read.stderr.removeprefix('error: ').strip()}")
    return "".join(f"{count} {name}\n" for name, count in json.loads(read.stdout)["main"].items())


def _venue(arguments: argparse.Namespace, binary: Path) -> Venue:
    if arguments.stage or not 0 <= (arguments.rounds or 0) < duel.ROUNDS_PER_RUN - 1:
        raise InputError("duels take no --stage, and --rounds from 0 to 9998")
    if arguments.engine != "phase":
        decks = {"deck.txt": arguments.deck, "opponent.txt": arguments.opponent_deck or arguments.deck}
        flags = ["--engine", arguments.engine, "--deck", "deck.txt", "--opponent-deck", "opponent.txt"]
        files = {name: _read_deck(path, binary).encode() for name, path in decks.items()}
        return Venue(flags, files, seats_two_pilots=arguments.engine == "forge")
    if arguments.corpus is None or arguments.deck or arguments.opponent_deck:
        raise InputError("duels on Phase take their decks from a corpus: name one with --corpus, and no deck list")
    os.environ.setdefault("DECKPILOT_PHASE", sys.executable)
    paths = [arguments.corpus / "phase-card-data.json", *arguments.corpus.glob("decks/*.json")]
    try:
        files = {path.relative_to(arguments.corpus).as_posix(): path.read_bytes() for path in sorted(paths)}
    except OSError as error:
        raise InputError(f"cannot read the corpus: {error}") from error
    return Venue(["--engine", "phase", "--corpus", "."], files, seats_two_pilots=True)


def _train(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.seed < 1_000_000 or arguments.threads < 1:
        raise InputError("--seed must be from 0 to 999999, and --threads at least 1")
    is_duel = arguments.objective == "duel"
    if not is_duel and (arguments.corpus or arguments.opponent_deck or arguments.rounds is not None):
        raise InputError("--corpus, --opponent-deck and --rounds are for --objective duel")
    binary, name = _find_binary(), arguments.out.resolve().name
    subject = _venue(arguments, binary) if is_duel else _read_deck(arguments.deck, binary, arguments.blanks)
    # One thread learns while the others play. It also keeps the result the same whatever --threads is.
    torch.set_num_threads(1)
    # The binary finds ONNX Runtime in this environment, and so plays several times faster.
    os.environ["VIRTUAL_ENV"] = sys.prefix
    workers = RayWorkers(binary, arguments.ray) if arguments.ray else LocalWorkers(binary, arguments.threads)
    work = arguments.work or Path("runs") / name
    if isinstance(subject, Venue):
        run = duel.Run(name, subject, arguments.seed, duel.RECIPES[arguments.recipe], work, workers)
        return run.train(arguments.out, arguments.rounds)
    goal = Lab(workers, subject.encode()).layout().goal
    settings = Settings(name, subject, arguments.seed, RECIPES[arguments.recipe].for_goal(goal))
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    workspace = Workspace(work, settings, workers, device)
    if arguments.stage is None:
        pipeline.run_all(workspace, arguments.out)
    else:
        pipeline.run_step(arguments.stage, workspace, arguments.out)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _train(_parser().parse_args(argv))
    except (TrainingError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, TrainingError) else 1
    except KeyboardInterrupt:
        print("interrupted: the same command goes on from the last finished round", file=sys.stderr)
        return INTERRUPTED
    return 0
