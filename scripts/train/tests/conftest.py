import os
from pathlib import Path

import pytest
from deckpilot_train import cli

# Before any test imports ONNX Runtime.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

CHECKOUT = Path(__file__).parents[3]
SHIPPED = CHECKOUT / "models" / "madness"
DECK = SHIPPED / "deck.txt"


def arguments(folder, *more, deck=DECK):
    paths = ["--deck", deck, "--out", folder / "model", "--work", folder / "work"]
    return [*map(str, paths), "--recipe", "tiny", *more]


def contents(folder):
    return {path.name: path.read_bytes() for path in (folder / "model").iterdir()}


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ["DECKPILOT_BINARY"])


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """An uninterrupted run on one machine, which every other way of running must equal."""
    folder = tmp_path_factory.mktemp("tiny")
    assert cli.main(arguments(folder)) == 0
    return folder
