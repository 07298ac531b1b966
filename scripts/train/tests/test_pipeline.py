import json
import os
import signal
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest
import torch
from conftest import CHECKOUT, arguments, contents
from deckpilot_train import cli
from deckpilot_train.pipeline import STEPS
from deckpilot_train.recipe import RECIPES
from deckpilot_train.stage import STAGES, Stage
from deckpilot_train.workers import LocalWorkers
from deckpilot_train.workspace import Settings, Workspace


def test_the_one_command_writes_a_model_that_the_binary_plays(tiny_run, binary):
    assert set(contents(tiny_run)) == {
        "README.md",
        "deck.txt",
        "manifest.json",
        "policy.onnx",
        "scorer.onnx",
    }
    request = {"kind": "madness", "options": [{"action": "yes"}, {"action": "no"}], "state": {}}
    served = subprocess.check_output(
        [binary, "serve", "--model", tiny_run / "model"], input=json.dumps(request).encode()
    )
    assert (json.loads(served)["model"], json.loads(served)["by"]) == ("model", "policy")
    assert len((tiny_run / "work" / "ladder.md").read_text().splitlines()) == 2 + 8
    assert "value teacher" in (tiny_run / "work" / "ladder.svg").read_text()


def test_every_policy_stage_changes_the_network(tiny_run):
    stages = ("clone", "ppo", "expert", "distil")
    weights = [
        torch.load(tiny_run / "work" / f"{stage}.pt")["state"]["network"]["logit.weight"]
        for stage in stages
    ]
    assert not any(torch.equal(before, after) for before, after in pairwise(weights))


def test_stages_run_alone_give_the_same_model_at_another_thread_count(tiny_run, tmp_path):
    for step in STEPS:
        assert cli.main(arguments(tmp_path, "--stage", step, "--threads", "3")) == 0
    assert contents(tmp_path) == contents(tiny_run)


def test_a_killed_run_goes_on_to_the_same_model(tiny_run, tmp_path):
    for checkpoint in ("ppo.pt", "distil.pt"):
        command = [Path(sys.executable).with_name("deckpilot-train"), *arguments(tmp_path)]
        with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as run:
            while not (tmp_path / "work" / checkpoint).exists():
                assert run.poll() is None
                time.sleep(0.005)
            os.killpg(run.pid, signal.SIGKILL)
    assert not (tmp_path / "model").exists()
    assert cli.main(arguments(tmp_path)) == 0
    assert contents(tmp_path) == contents(tiny_run)


def test_another_list_and_seed_give_another_model(tiny_run, tmp_path):
    deck = tmp_path / "burn.txt"
    deck.write_text("20 Mountain\n20 lightning bolt\n10 Guttersnipe\n10 Fireblast\n")
    assert cli.main(arguments(tmp_path, "--seed", "1", deck=deck)) == 0
    manifest = json.loads(contents(tmp_path)["manifest.json"])
    assert manifest["deck"] == {
        "Mountain": 20,
        "Lightning Bolt": 20,
        "Guttersnipe": 10,
        "Fireblast": 10,
    }
    assert "Lava Dart" in manifest["cards"] and "Expedition Map" not in manifest["cards"]


def test_the_same_command_trains_tron_from_a_list_in_any_encoding(tmp_path):
    deck = tmp_path / "tron.txt"
    deck.write_text(
        (CHECKOUT / "models/tron/deck.txt").read_text() + "1 Shock\n", encoding="utf-16"
    )
    assert cli.main(arguments(tmp_path, "--blanks", deck=deck)) == 0
    manifest = json.loads(contents(tmp_path)["manifest.json"])
    assert manifest["deck"]["Blank"] == 1 and "Expedition Map" in manifest["cards"]
    assert b"Mean Tron turn" in contents(tmp_path)["README.md"]


def test_training_seeds_are_apart_from_evaluation_and_from_each_other(tmp_path, binary):
    ranges = []
    for seed in (0, 1):
        settings = Settings("model", "60 Mountain", seed, RECIPES["full"])
        workspace = Workspace(
            tmp_path / str(seed), settings, LocalWorkers(binary, 1), torch.device("cpu")
        )
        ranges += [
            Stage(workspace, stage).seeds(number, 100_000)
            for stage in STAGES
            for number in range(100)
        ]
    assert ranges[0].start >= 2**32
    assert all(earlier.stop <= later.start for earlier, later in pairwise(ranges))


@pytest.mark.parametrize(
    ("deck_list", "more", "cause"),
    [
        (None, [], "cannot read the deck list"),
        ("20 Mountain\n40 Shock", [], "does not know Shock"),
        ("60 Mountain\n4 ???", [], "line 2"),
        ("60 Mountain", ["--stage", "ppo"], "the clone stage has not finished"),
    ],
)
def test_bad_input_is_named(tmp_path, capsys, deck_list, more, cause):
    deck = tmp_path / "deck.txt"
    if deck_list is not None:
        deck.write_text(deck_list)
    assert cli.main(arguments(tmp_path, *more, deck=deck)) == 2
    assert cause in capsys.readouterr().err


def test_a_folder_with_another_runs_checkpoints_is_left_alone(tiny_run, capsys):
    before = contents(tiny_run)
    assert cli.main(arguments(tiny_run, "--seed", "5")) == 2
    assert "another seed" in capsys.readouterr().err
    assert contents(tiny_run) == before
