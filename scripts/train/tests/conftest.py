import json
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


BASIC_LANDS = {"W": "Plains", "U": "Island", "B": "Swamp", "R": "Mountain", "G": "Forest"}


def invented_cards():
    for color in BASIC_LANDS:
        for size in range(6):
            for keyword in ["", "Flying", "Haste", "Trample", "Lifelink", "It hums a tune."]:
                face = {
                    "name": f"Elk {color} {size} {len(keyword)}{keyword[:1]}",
                    "mana_cost": f"{{{size}}}{{{color}}}",
                    "type_line": "Creature — Elk",
                    "oracle_text": keyword,
                    "power": str(size + 2),
                    "toughness": str(size + 1),
                }
                yield {"layout": "normal", "faces": [face]}


@pytest.fixture
def field(tmp_path, monkeypatch):
    (tmp_path / "cards.json").write_text(
        json.dumps({"version": 1, "cards": list(invented_cards())})
    )
    monkeypatch.setenv("DECKPILOT_CARDS", str(tmp_path / "cards.json"))
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "elks.txt").write_text("16 Forest\n12 Elk G 0 0\n12 Elk G 2 6F\n")
    (tmp_path / "lists" / "inexact.txt").write_text("16 Forest\n24 Elk G 0 15I\n")
    tables = [
        {"share": 0.5, "decks": ["lists"], "varied": 0.5, "host_limits": 0.5},
        {"share": 0.5, "decks": ["lists", "random"]},
    ]
    (tmp_path / "field.json").write_text(json.dumps({"tables": tables, "random_decks": 20}))
    return tmp_path / "field.json"
