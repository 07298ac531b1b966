import json

import numpy as np
import pytest
import torch
from conftest import DECK, SHIPPED
from deckpilot_train import parity
from deckpilot_train.errors import TrainingError
from deckpilot_train.lab import Lab
from deckpilot_train.learner import Learner, imitation_loss
from deckpilot_train.lessons import Lessons
from deckpilot_train.model_folder import read_folder
from deckpilot_train.networks import PolicyNetwork, ScorerNetwork, parameter_count
from deckpilot_train.onnx_graphs import import_weights
from deckpilot_train.rating import Rating
from deckpilot_train.stages.ppo import LAMBDA, lambda_returns
from deckpilot_train.workers import LocalWorkers

SEEDS = range(2**32, 2**32 + 10)


@pytest.fixture
def lab(binary):
    return Lab(LocalWorkers(binary, 2), DECK.read_bytes())


def shipped(lab):
    layout = lab.layout()
    files = read_folder(SHIPPED)
    policy = PolicyNetwork(layout.widths)
    scorer = ScorerNetwork(layout.widths)
    import_weights(policy, files["policy.onnx"])
    import_weights(scorer, files["scorer.onnx"])
    return layout, files, policy, scorer


@pytest.mark.parametrize("runtime", ["onnxruntime", "tract"])
def test_rust_and_pytorch_give_the_shipped_model_the_same_scores(lab, monkeypatch, runtime):
    monkeypatch.setenv("DECKPILOT_RUNTIME", runtime)
    assert parity.check(lab, *shipped(lab), SEEDS) < 2e-4


def test_the_parity_check_notices_a_changed_weight(lab):
    layout, files, policy, scorer = shipped(lab)
    policy.blocks[1].key.weight.data[0] += 0.1
    with pytest.raises(TrainingError, match="differ from PyTorch"):
        parity.check(lab, layout, files, policy, scorer, SEEDS)


def test_the_shipped_policy_is_within_its_size(lab):
    _, files, policy, _ = shipped(lab)
    assert (
        json.loads(files["manifest.json"])["policy"]["parameters"]
        == parameter_count(policy)
        <= 125_000
    )


def test_the_shipped_scorer_agrees_with_simulation(lab):
    keeps = lab.arrays("lab keeps --repeats 100", range(40), read_folder(SHIPPED))
    assert np.abs(keeps["predicted"] - keeps["result"]).mean() < 0.15 < keeps["result"].std()


def test_the_network_learns_the_rule_pilots_choices(lab):
    torch.manual_seed(0)
    widths = lab.layout().widths
    rng = np.random.default_rng(0)
    seen, unseen = (
        Lessons(lab.arrays("lab clone", range(first, first + games)), widths, torch.device("cpu"))
        for first, games in ((2**32, 600), (2**33, 30))
    )
    learner = Learner(PolicyNetwork(widths), peak_rate=5e-3)

    def agreement():
        batch = unseen.batch(np.arange(len(unseen)))
        logits, _ = learner.network(batch)
        labels = batch.labels.gather(1, logits.argmax(1, keepdim=True))
        return float((labels == 0).float().mean())

    before = agreement()
    learner.learn(
        seen, seen.batches(rng), lambda batch, logits, _: imitation_loss(batch, logits, 0.25)
    )
    assert before < 0.6 < 0.75 < agreement()


def test_returns_blend_the_result_with_later_predictions_within_a_game():
    played = {
        "turn": np.array([1.0, 2.0, 1.0]),
        "turns_left": np.array([3.0, 4.0, 9.0]),
        "game_length": np.array([2.0, 0.0, 1.0]),
        "game_result": np.array([5.0, 13.0, 4.0]),
    }
    assert lambda_returns(played) == pytest.approx([(1 - LAMBDA) * 6 + LAMBDA * 5, 5, 4])


def test_sharded_evaluation_equals_the_binarys_own_report(lab):
    whole = json.loads(lab.ask("goldfish --pilot rules", range(200)))
    expected = Rating(
        200, whole["mean_turn"], whole["ci95"], {turn: whole["by_turn"][turn] for turn in "345"}
    )
    found = lab.rate("goldfish --pilot rules", range(200))
    assert (found.games, found.by_turn) == (expected.games, expected.by_turn)
    assert (found.mean_turn, found.ci95) == pytest.approx((expected.mean_turn, expected.ci95))
