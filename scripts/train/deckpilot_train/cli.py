"""The `deckpilot-train` command."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from . import pipeline
from .errors import InputError, TrainingError
from .recipe import RECIPES
from .workers import LocalWorkers, RayWorkers
from .workspace import Settings, Workspace

INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/train/run",
        description="Trains a model folder from a deck list. Run it again to go on after an interruption.",
    )
    add = parser.add_argument
    add("--deck", type=Path, required=True, metavar="FILE", help="a deck list, with lines such as '4 Lightning Bolt'")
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


def _train(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.seed < 1_000_000 or arguments.threads < 1:
        raise InputError("--seed must be from 0 to 999999, and --threads at least 1")
    try:
        deck_list = arguments.deck.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read the deck list {arguments.deck}: {error}") from error
    # One thread learns while the others play. It also keeps the result the same whatever --threads is.
    torch.set_num_threads(1)
    # The binary finds ONNX Runtime in this environment, and so plays several times faster.
    os.environ["VIRTUAL_ENV"] = sys.prefix
    binary, name = _find_binary(), arguments.out.resolve().name
    workers = RayWorkers(binary, arguments.ray) if arguments.ray else LocalWorkers(binary, arguments.threads)
    settings = Settings(name, deck_list, arguments.seed, RECIPES[arguments.recipe])
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    workspace = Workspace(arguments.work or Path("runs") / name, settings, workers, device)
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
