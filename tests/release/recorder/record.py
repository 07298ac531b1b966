"""Pins a release: writes the fixtures that tests/release holds every later build to.

Run it in a checkout of that release, in the environment of scripts/test, with its binary:

    python tests/release/recorder/record.py target/release/deckpilot tests/release/COMMIT
"""

import argparse
import runpy
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from commands import record_help, record_journals, record_runs
from common import CHECKOUT, RECORDER, Release, compact, environment, write_text
from listeners import printed_cards, record_calls, record_metrics, record_routes
from pilots import record_answers, record_requests, record_seeds

# The names that a corpus must give its decks, and the lists that ours files under them.
CORPUS_DECKS = {"lorehold_excavation": "madness", "fractal_convergence": "inputs/burn.txt"}


def record_inputs(release: Release) -> None:
    """Adds a corpus of our own cards, so that a match on Phase needs nobody else's."""
    shutil.copytree(RECORDER / "inputs", release.folder / "inputs", dirs_exist_ok=True)
    corpus = release.folder / "inputs/corpus"
    names: set[str] = set()
    for name, source in CORPUS_DECKS.items():
        counts = release.report(["deck", source], release.folder)["main"]
        cards = [{"count": count, "spec": {"name": card}} for card, count in counts.items()]
        write_text(corpus / f"decks/{name}.json", compact({"cards": cards}) + "\n")
        names.update(counts)
    parse_face = runpy.run_path(str(CHECKOUT / "scripts/hosts/phase_cards.py"))["parse_face"]
    used = [card for card in printed_cards(release) if card["name"] in names]
    for card in used:
        card.update(
            zip(("power", "toughness"), map(str, card["power_toughness"] or ()), strict=False)
        )
    faces = {card["name"].lower(): parse_face(card) for card in used}
    write_text(corpus / "phase-card-data.json", compact(faces) + "\n")


def record_saved_games(release: Release) -> None:
    subprocess.run(
        ["node", RECORDER / "saved_games.mjs", release.folder / "saved-games.json"],
        env=environment() | {"DECKPILOT_BINARY": str(release.binary)},
        check=True,
    )


PARTS: dict[str, Callable[[Release], None]] = {
    "inputs": record_inputs,
    "help": record_help,
    "runs": record_runs,
    "journals": record_journals,
    "routes": record_routes,
    "metrics": record_metrics,
    "calls": record_calls,
    "requests": record_requests,
    "answers": record_answers,
    "seeds": record_seeds,
    "saved-games": record_saved_games,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="the release's own binary")
    parser.add_argument("folder", type=Path, help="where to write; it must be new, unless --only")
    parser.add_argument(
        "--shared",
        type=Path,
        default=CHECKOUT.parent / "shared",
        help="the folder with coworld/corpus-sos and pauper/",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, help="record just these parts")
    arguments = parser.parse_args()
    if arguments.folder.exists() and not arguments.only:
        parser.error("that folder exists, and a release that is pinned is not recorded again")
    release = Release(
        arguments.binary.resolve(), arguments.folder.resolve(), arguments.shared.resolve()
    )
    for part in arguments.only or PARTS:
        print(f"recording {part}", file=sys.stderr)
        PARTS[part](release)


if __name__ == "__main__":
    main()
