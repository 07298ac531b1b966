import json
import subprocess

import numpy as np
import onnxruntime
import pytest
import safetensors.numpy
import torch
from conftest import CHECKOUT, contents
from deckpilot_train import cli
from deckpilot_train.duel import learning
from deckpilot_train.duel.decisions import Decisions
from deckpilot_train.duel.network import Critic, DuelPolicy, export
from deckpilot_train.duel.refit import refit

CORPUS = CHECKOUT.parent / "shared" / "coworld" / "corpus-sos"


def two_option_games(games=600):
    """One decision a game, between options that the rules think equal. The second one wins."""
    chosen = np.arange(games, dtype=np.float32) % 2
    ones = np.ones(games, np.float32)
    return {
        "global": np.full((games, 3), 16, np.uint8),
        "cards": np.random.default_rng(0).integers(0, 32, (2 * games, 4), np.uint8),
        "options": np.tile(16 * np.eye(2, dtype=np.uint8), (games, 1)),
        "card_counts": 2 * ones,
        "option_counts": 2 * ones,
        "gaps": np.zeros(2 * games, np.float32),
        "chosen": chosen,
        "lengths": ones,
        "results": 2 * chosen - 1,
    }


def test_advantages_stay_within_their_game():
    values = torch.tensor([0.0, 0.5, 0.25])
    lengths = torch.tensor([2, 0, 1])
    results = torch.tensor([1.0, 1.0, -1.0])
    assert learning.advantages(values, lengths, results, 0.5).tolist() == [0.75, 0.5, -1.25]


def test_the_policy_moves_towards_what_wins():
    torch.manual_seed(0)
    data = Decisions(two_option_games())
    policy = DuelPolicy(data.widths)
    learning.clone(policy, data, 10)
    learning.improve(policy, Critic(data.widths), data, 10)
    assert policy(data.batch(torch.arange(20))).softmax(1)[:, 1].min() > 0.55


def second_options_share_after_refit(games):
    torch.manual_seed(0)
    data = Decisions(games)
    clone = DuelPolicy(data.widths)
    learning.clone(clone, data, 10)
    policy = refit([games] * 3, [clone] * 2, Critic(data.widths), 10)
    return policy(data.batch(torch.arange(20))).softmax(1)[:, 1]


def test_the_refit_leaves_the_rules_for_what_wins():
    # With a few hundred decisions, the fit ends before it has cleared the margin.
    assert second_options_share_after_refit(two_option_games(2400)).min() > 0.7


def test_the_refit_keeps_the_rules_choice_when_the_other_wins_no_more():
    games = two_option_games(2400)
    games["results"] = np.tile(np.float32([1, 1, -1, -1]), 600)
    assert second_options_share_after_refit(games).max() < 0.5


def test_the_onnx_graph_gives_pytorchs_logits():
    data = Decisions(two_option_games(2))
    policy = DuelPolicy(data.widths)
    batch = data.batch(torch.tensor([1]))
    inputs = {"global": batch.situation, "cards": batch.cards[0], "options": batch.options[0]}
    feed = {name: tensor.numpy() for name, tensor in inputs.items()}
    (logits,) = onnxruntime.InferenceSession(export(policy)).run(None, feed)
    assert logits[:, 0] == pytest.approx(policy(batch)[0].detach().numpy(), abs=1e-5)


@pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/coworld is absent")
def test_a_tiny_run_on_phase_resumes_and_its_model_plays(tmp_path, binary):
    paths = ["--corpus", CORPUS, "--out", tmp_path / "model", "--work", tmp_path / "work"]
    arguments = ["--objective", "duel", "--recipe", "tiny", "--rounds", "1", *map(str, paths)]
    assert cli.main(arguments) == 0
    first = contents(tmp_path)
    played = safetensors.numpy.load_file(tmp_path / "work" / "round-1-games.safetensors")
    assert played["chosen"].max() > 0
    # Against itself, a pair of games must not be one game twice.
    assert played["lengths"][:8].tolist() != played["lengths"][[3, 2, 1, 0, 7, 6, 5, 4]].tolist()
    (tmp_path / "work" / "round-1-weights.safetensors").unlink()
    assert cli.main(arguments) == 0 and contents(tmp_path) == first
    assert cli.main([*arguments, "--seed", "1"]) == 2

    options = [{"action": "keep"}, {"action": "mulligan"}]
    request = json.dumps(
        {"kind": "mulligan", "options": options, "state": {"hand": ["Mountain"] * 7}}
    )
    command = [binary, "serve", "--objective", "duel", "--model", tmp_path / "model"]
    answer = json.loads(
        subprocess.run(command, input=request, capture_output=True, text=True, check=True).stdout
    )
    assert (answer["by"], answer["model"]) == ("policy", "model")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--objective", "duel"], "--corpus"),
        (["--rounds", "2"], "for --objective duel"),
        ([], "--deck"),
    ],
)
def test_missing_arguments_are_named(flags, cause, tmp_path, capsys):
    assert cli.main(["--out", str(tmp_path), *flags]) == 2
    assert cause in capsys.readouterr().err
