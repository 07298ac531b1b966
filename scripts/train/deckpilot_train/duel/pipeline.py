"""Trains a duel model: clone the rules, explore against a pool of opponents, then refit."""

import hashlib
import json
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.numpy
import safetensors.torch
import torch

from ..errors import InputError
from ..files import write_atomically
from ..jobs import Workers
from ..lab import Arrays, ModelFiles, concatenate
from ..model_folder import manifest_entry, with_manifest
from ..seeds import FIRST_TRAINING_SEED
from . import games, learning
from .decisions import Decisions
from .games import MatchSetup, Pairing
from .network import Critic, DuelPolicy, export
from .refit import refit

SEEDS_PER_ROUND = 100_000
ROUNDS_PER_RUN = 10_000
CRITIC_ROUNDS = 12
"""The critic learns from this many of the latest rounds."""
REFIT_EPOCHS = 8
LEARNER = "explore:model"


@dataclass(frozen=True)
class Recipe:
    rounds: int
    bout_games: int
    """The games of each of a round's four pairings. `duel.json` stores it under this name."""
    clone_epochs: int


RECIPES = {
    "full": Recipe(rounds=12, bout_games=48, clone_epochs=25),
    "tiny": Recipe(rounds=2, bout_games=2, clone_epochs=150),
}


class Networks(torch.nn.Module):
    """What a round saves."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.policy = DuelPolicy(widths)
        self.critic = Critic(widths)


@dataclass
class Run:
    name: str
    setup: MatchSetup
    seed: int
    recipe: Recipe
    work: Path
    workers: Workers
    _versions: dict[str, int] = field(default_factory=dict)

    def train(self, out: Path, rounds: int | None) -> None:
        """Each round is saved in the work folder, so the same call resumes an interrupted run."""
        self._claim_work_folder()
        self._versions = games.versions(self.workers)
        last = self.recipe.rounds if rounds is None else rounds
        for number in range(last + 1):
            if not self._file(number, "weights").exists():
                self._do_round(number)
        for file, content in self._model(self._refitted(last)).items():
            write_atomically(out / file, content)

    def _claim_work_folder(self) -> None:
        files = {
            name: hashlib.sha256(content).hexdigest() for name, content in self.setup.files.items()
        }
        settings = {
            "arguments": list(self.setup.arguments),
            "files": files,
            "seed": self.seed,
            **asdict(self.recipe),
        }
        path = self.work / "duel.json"
        if path.exists() and json.loads(path.read_bytes()) != settings:
            raise InputError(
                f"{self.work} holds a run with other settings: name another folder with --work"
            )
        write_atomically(path, json.dumps(settings).encode())

    def _file(self, number: int, kind: str) -> Path:
        return self.work / f"round-{number}-{kind}.safetensors"

    def _networks(self, number: int) -> Networks:
        networks = Networks(Decisions(self._lessons(0)).widths)
        networks.load_state_dict(safetensors.torch.load_file(self._file(number, "weights")))
        return networks

    def _refitted(self, last: int) -> DuelPolicy:
        if last == 0:
            return self._networks(0).policy
        policies = [self._networks(number).policy for number in range(last)]
        critic = self._networks(0).critic
        rounds = [self._lessons(number) for number in range(last + 1)]
        torch.manual_seed(self.seed)
        return refit(rounds, policies, critic, REFIT_EPOCHS)

    def _model(self, policy: DuelPolicy) -> ModelFiles:
        files = {"policy.onnx": export(policy)}
        entry = manifest_entry(files, "policy.onnx", policy)
        manifest = {**self._versions, "name": self.name, "objective": "duel", "policy": entry}
        return with_manifest(files, manifest)

    def _lessons(self, number: int) -> Arrays:
        return safetensors.numpy.load_file(self._file(number, "games"))

    def _opponents(self, number: int) -> list[str]:
        if not self.setup.seats_two_pilots:
            return ["engine"] * 4
        if number == 0:
            return ["rules", "rules", "rules", "cogas"]
        # A game against itself gives lessons from both seats.
        others = ["rules", "cogas"] if number % 2 else ["model:earlier", LEARNER]
        return [LEARNER, LEARNER, *others]

    def _play(self, number: int) -> None:
        """Round 0 records the rules, for the clone. Later ones record the last round's policy."""
        learner = LEARNER if number else "rules"
        opponents = self._opponents(number)
        pairings = [Pairing(learner, opponent, self.recipe.bout_games) for opponent in opponents]
        models = {}
        if number:
            models["model"] = self._model(self._networks(number - 1).policy)
            models["earlier"] = self._model(self._networks(number // 2).policy)
        block = self.seed * ROUNDS_PER_RUN + number + 1
        first_seed = FIRST_TRAINING_SEED + block * SEEDS_PER_ROUND
        shards = games.play(self.workers, self.setup, pairings, first_seed, models)
        lessons = concatenate([shard.lessons for shard in shards])
        write_atomically(self._file(number, "games"), safetensors.numpy.save(lessons))
        for opponent in sorted(set(opponents) - {learner}):
            against = [shard.lessons for shard in shards if shard.opponent == opponent]
            results = concatenate(against)["results"]
            _log(f"round {number}: {(results > 0).sum()} of {len(results)} against {opponent}")

    def _do_round(self, number: int) -> None:
        if not self._file(number, "games").exists():
            self._play(number)
        torch.manual_seed(self.seed * ROUNDS_PER_RUN + number)
        latest = Decisions(self._lessons(number))
        networks = self._networks(number - 1) if number else Networks(latest.widths)
        recent_rounds = range(max(0, number + 1 - CRITIC_ROUNDS), number + 1)
        recent = Decisions(concatenate([self._lessons(each) for each in recent_rounds]))
        learning.fit_critic(networks.critic, recent, passes=2 if number else 6)
        if number:
            learning.improve(networks.policy, networks.critic, latest, epochs=3)
        else:
            agreement = learning.clone(networks.policy, latest, self.recipe.clone_epochs)
            _log(f"the clone agrees with the rules in {agreement:.1%} of {len(latest)} decisions")
        weights = safetensors.torch.save(networks.state_dict())
        write_atomically(self._file(number, "weights"), weights)


def _log(message: str) -> None:
    print(message, file=sys.stderr)
