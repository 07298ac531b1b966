"""What scripts/release packs, run where it is unpacked and with nothing else in reach."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a release")
    printed = subprocess.check_output([CHECKOUT / "scripts/release", "out"], cwd=folder, text=True)
    with tarfile.open(folder / printed.strip()) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    [top] = (folder / "unpacked").iterdir()
    return top


def report(unpacked, *arguments, stdin=""):
    home = str(unpacked.parent)
    command = [unpacked / "deckpilot", *arguments, "--json"]
    environment = {"HOME": home, "PATH": home}
    return json.loads(
        subprocess.check_output(command, input=stdin, cwd=home, env=environment, text=True)
    )


def test_it_answers_a_request_on_the_onnx_runtime_beside_it(unpacked):
    assert str(unpacked / "libonnxruntime") in report(unpacked, "doctor")["runtime"]["detail"]
    request = {
        "kind": "main",
        "options": [{"action": "pass"}, {"action": "cast", "card": "Lightning Bolt"}],
        "state": {"hand": ["Lightning Bolt"], "battlefield": ["Mountain"], "opponent": {"life": 3}},
    }
    answer = report(unpacked, "serve", stdin=json.dumps(request))
    assert (answer["choice"], answer["by"]) == (1, "policy")


def test_it_plays_a_game_on_phase(unpacked):
    phase = ["--engine", "phase", "--phase", os.environ["DECKPILOT_PHASE"]]
    played = report(unpacked, "goldfish", "--games", "1", *phase)
    assert played["mean_turn"] < 13
    assert (played["stuck"], played["rejected"], played["fallbacks"]) == (0, 0, 0)


def test_it_carries_the_licences_of_what_is_in_it(unpacked):
    assert (unpacked / "LICENSE").read_text() == (CHECKOUT / "LICENSE").read_text()
    assert "Microsoft" in (unpacked / "licences/onnxruntime-LICENSE").read_text()
    crates = (unpacked / "licences/rust-crates.txt").read_text()
    assert all(f"\n{name} " in crates for name in ("axum", "ort", "ring", "tract-core"))
    assert "\nproptest " not in crates
