import json
from dataclasses import replace

import pytest
import torch
from conftest import contents
from deckpilot_train import cli
from deckpilot_train.general import export, returns
from deckpilot_train.general.games import Ending, Seeds, Simulator
from deckpilot_train.general.learner import Learner
from deckpilot_train.general.network import Network
from deckpilot_train.general.positions import CARD_SCALE, unpack
from deckpilot_train.general.recipe import RECIPES
from deckpilot_train.seeds import FIRST_TRAINING_SEED

CPU = torch.device("cpu")
TRACE = 0.9


def train(field, *more):
    folder = field.parent
    paths = ["--field", field, "--out", folder / "model", "--work", folder / "work", *more]
    return cli.main([*map(str, paths), "--recipe", "tiny", "--threads", "1"])


def progress(field):
    return torch.load(field.parent / "work" / "general.pt")["progress"]


def test_a_run_goes_on_from_its_checkpoint(field):
    assert train(field, "--minutes", 0.02) == 0
    first, model = progress(field), contents(field.parent)
    assert set(model) == {"cards.onnx", "policy.onnx", "manifest.json"}
    assert train(field, "--minutes", 0.02) == 0
    assert contents(field.parent) == model
    assert train(field, "--minutes", first["seconds"] / 60 + 0.05) == 0
    assert progress(field)["steps"] > first["steps"]


def test_a_run_starts_from_a_model_folder(field):
    assert train(field, "--minutes", 1e-9, "--seed", 1) == 0
    earlier = (field.parent / "model").rename(field.parent / "earlier")
    (field.parent / "work" / "general.pt").unlink()
    assert train(field, "--model", earlier, "--minutes", 1e-9) == 0
    for name in ["cards.onnx", "policy.onnx"]:
        assert contents(field.parent)[name] == (earlier / name).read_bytes()


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({"share": 0, "decks": ["lists"]}, "a share above 0"),
        ({"share": 1, "decks": ["lists"], "varied": 2}, "outside 0 to 1"),
        ({"share": 1, "decks": ["nowhere"]}, "nowhere"),
        ({"share": 1, "decks": ["."]}, "has no list"),
    ],
)
def test_a_bad_field_is_refused(field, table, complaint, capfd):
    field.write_text(json.dumps({"tables": [table]}))
    assert train(field) == 2
    assert complaint in capfd.readouterr().err


def test_games_depend_on_their_seeds_alone(field, binary):
    def play(threads):
        endings = []
        with Simulator(binary, field, threads).open(Seeds(FIRST_TRAINING_SEED, 40), CPU) as games:
            assert "lists': 1," in games.layout.summary
            for step in range(400):
                endings.append(games.wait()[0])
                games.move(step % unpack(games.records, games.layout.widths).option_count)
            games.wait()
            return torch.stack(endings), games.records.clone()

    (endings, records), (other_endings, other_records) = play(1), play(3)
    assert endings.equal(other_endings) and records.equal(other_records)
    assert set(endings.unique().tolist()) == {Ending.NOT_YET, Ending.FIRST_WON, Ending.SECOND_WON}


def test_the_onnx_files_and_both_forms_of_the_network_agree(field, binary):
    with Simulator(binary, field, 1).open(Seeds(FIRST_TRAINING_SEED, 16), CPU) as games:
        network = Network(games.layout.widths)
        files = export.model_files("general", games.layout.feature_version, network)
        learner = Learner(network, games, replace(RECIPES["tiny"], games=16, horizon=99), CPU)
        for _ in range(40):
            endings, turns = games.wait()
            learner.step(endings, turns)
        games.wait()
        seen = unpack(games.records, games.layout.widths)
        cards = games.layout.cards * CARD_SCALE
        assert export.check_parity(files, network, cards, seen) < 1e-5
        padded = network.policy.padded(network.embedder(cards), seen)
        torch.testing.assert_close(padded, network(cards, seen), atol=1e-5, rtol=0)


def chance_of_oldest(seats, values, endings):
    parts = [seats, [1] * len(seats), values, endings]
    steps = returns.Steps(*torch.tensor(parts).float()[..., None])
    chance, is_known = returns.of_oldest(steps, TRACE)
    return chance.item() if is_known else None


def test_a_return_follows_the_players_own_decisions_in_its_own_game():
    trace, won = TRACE, Ending.SECOND_WON
    found = chance_of_oldest([1, 0, 1, 0, 1], [0.5, 0.9, 0.3, 0.9, 0.1], [0, 0, 0, won, 0])
    assert found == pytest.approx((1 - trace) * 0.3 + trace)
    found = chance_of_oldest([0, 0, 1, 0], [0.5, 0.2, 0.9, 0.6], [0] * 4)
    assert found == pytest.approx((1 - trace) * 0.2 + trace * 0.6)
    assert chance_of_oldest([0, 0], [0.5, 0.9], [won, 0]) == 0
    assert chance_of_oldest([0, 0], [0.9, 0.9], [Ending.DRAW, 0]) == 0.5
    assert chance_of_oldest([0, 0], [0.5, 0.9], [0, Ending.FAILED]) is None
    assert chance_of_oldest([0, 1], [0.5, 0.9], [0, 0]) is None
