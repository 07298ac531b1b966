"""From an engine and two decks to a model folder: clone the rules, explore against a pool, then refit."""

import hashlib
import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.numpy
import safetensors.torch
import torch

from ..errors import InputError
from ..jobs import Workers
from ..lab import Arrays, ModelFiles, concatenate
from ..networks import parameter_count
from ..workspace import FIRST_TRAINING_SEED, write_whole
from . import games, learning
from .games import Bout, Decisions, Venue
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
    """A round has four bouts."""
    clone_epochs: int


RECIPES = {"full": Recipe(rounds=12, bout_games=48, clone_epochs=25), "tiny": Recipe(2, 2, 150)}


@dataclass
class Run:
    name: str
    venue: Venue
    seed: int
    recipe: Recipe
    work: Path
    workers: Workers
    _versions: dict[str, int] = field(default_factory=dict)

    def train(self, out: Path, rounds: int | None) -> None:
        """Every round is kept in the work folder, so the same call goes on after an interruption."""
        self._claim_work_folder()
        self._versions = games.versions(self.workers)
        last = self.recipe.rounds if rounds is None else rounds
        for number in range(last + 1):
            if not self._file(number, "weights").exists():
                self._do_round(number)
        for file, content in self._model(self._refitted(last)).items():
            write_whole(out / file, content)

    def _claim_work_folder(self) -> None:
        files = {name: hashlib.sha256(content).hexdigest() for name, content in self.venue.files.items()}
        settings = {"arguments": list(self.venue.arguments), "files": files, "seed": self.seed, **asdict(self.recipe)}
        path = self.work / "duel.json"
        if path.exists() and json.loads(path.read_bytes()) != settings:
            raise InputError(f"{self.work} holds a run with other settings: name another folder with --work")
        write_whole(path, json.dumps(settings).encode())

    def _file(self, number: int, kind: str) -> Path:
        return self.work / f"round-{number}-{kind}.safetensors"

    def _networks(self, number: int) -> torch.nn.ModuleDict:
        networks = _new_networks(Decisions(self._lessons(0)))
        networks.load_state_dict(safetensors.torch.load_file(self._file(number, "weights")))
        return networks

    def _policy(self, number: int) -> DuelPolicy:
        policy = self._networks(number)["policy"]
        assert isinstance(policy, DuelPolicy)
        return policy

    def _refitted(self, last: int) -> DuelPolicy:
        if last == 0:
            return self._policy(0)
        policies, critic = [self._policy(number) for number in range(last)], self._networks(0)["critic"]
        assert isinstance(critic, Critic)
        torch.manual_seed(self.seed)
        return refit([self._lessons(number) for number in range(last + 1)], policies, critic, REFIT_EPOCHS)

    def _model(self, policy: DuelPolicy) -> ModelFiles:
        graph = export(policy)
        entry = {"file": "policy.onnx", "sha256": hashlib.sha256(graph).hexdigest()}
        manifest = {**self._versions, "name": self.name, "objective": "duel"}
        described = manifest | {"policy": entry | {"parameters": parameter_count(policy)}}
        return {"policy.onnx": graph, "manifest.json": json.dumps(described, indent=2).encode() + b"\n"}

    def _lessons(self, number: int) -> Arrays:
        return safetensors.numpy.load_file(self._file(number, "games"))

    def _opponents(self, number: int) -> list[str]:
        if not self.venue.seats_two_pilots:
            return ["engine"] * 4
        if number == 0:
            return ["rules", "rules", "rules", "cogas"]
        # Against itself, both seats teach.
        return [LEARNER, LEARNER, "rules" if number % 2 else "model:earlier", "cogas" if number % 2 else LEARNER]

    def _play(self, number: int) -> None:
        learner = LEARNER if number else "rules"
        bouts = [Bout(learner, opponent, self.recipe.bout_games) for opponent in self._opponents(number)]
        players = {"model": number - 1, "earlier": number // 2} if number else {}
        models = {name: self._model(self._policy(made)) for name, made in players.items()}
        first_seed = FIRST_TRAINING_SEED + (self.seed * ROUNDS_PER_RUN + number + 1) * SEEDS_PER_ROUND
        shards = games.play(self.workers, self.venue, bouts, first_seed, models)
        write_whole(self._file(number, "games"), safetensors.numpy.save(concatenate([part for _, part in shards])))
        for opponent in sorted({bout.opponent for bout in bouts} - {learner}):
            results = concatenate([part for bout, part in shards if bout.opponent == opponent])["results"]
            print(f"round {number}: {(results > 0).sum()} of {len(results)} against {opponent}", file=sys.stderr)

    def _do_round(self, number: int) -> None:
        if not self._file(number, "games").exists():
            self._play(number)
        torch.manual_seed(self.seed * ROUNDS_PER_RUN + number)
        latest = Decisions(self._lessons(number))
        networks = self._networks(number - 1) if number else _new_networks(latest)
        policy, critic = networks["policy"], networks["critic"]
        assert isinstance(policy, DuelPolicy) and isinstance(critic, Critic)
        recent = range(max(0, number + 1 - CRITIC_ROUNDS), number + 1)
        learning.fit_critic(critic, Decisions(concatenate([self._lessons(old) for old in recent])), 2 if number else 6)
        if number:
            learning.improve(policy, critic, latest, epochs=3)
        else:
            agreement = learning.clone(policy, latest, self.recipe.clone_epochs)
            print(f"the clone agrees with the rules in {agreement:.1%} of {len(latest)} decisions", file=sys.stderr)
        write_whole(self._file(number, "weights"), safetensors.torch.save(networks.state_dict()))


def _new_networks(sample: Decisions) -> torch.nn.ModuleDict:
    return torch.nn.ModuleDict({"policy": DuelPolicy(sample.widths), "critic": Critic(sample.widths)})
