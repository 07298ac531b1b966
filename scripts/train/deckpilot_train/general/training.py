"""A run: rounds of self-play, until its minutes are used."""

import io
import json
import random
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError, TrainingError
from ..files import write_atomically
from ..lab import ModelFiles
from ..model_folder import read_folder
from ..seeds import FIRST_TRAINING_SEED
from . import export, gpu
from .games import Ending, Games, GameSource, Seeds
from .learner import MEASURES, Learner
from .network import Network
from .positions import CARD_SCALE, unpack
from .recipe import Recipe

SEEDS_PER_START = 2**32
STARTS_PER_RUN = 2**10
MOST_RIVALS = 24
PARITY_POSITIONS = 256


@dataclass
class Progress:
    starts: int = 0
    seconds: float = 0
    steps: int = 0
    decisions: int = 0
    games: int = 0


@dataclass(frozen=True)
class Rival:
    """The network as it was earlier in the run."""

    seconds: float
    weights: dict[str, Tensor]


class Tally:
    """What happened in a round's games."""

    def __init__(self, rival_games: int) -> None:
        self.endings = np.zeros(len(Ending), np.int64)
        self.rival_games = self.rival_losses = 0
        self._rival_loses = Ending.SECOND_WON - np.arange(rival_games) % 2
        # A game that an earlier rival began does not count.
        self._is_fresh = np.zeros(rival_games, bool)

    def add(self, endings: np.typing.NDArray[Any]) -> None:
        self.endings += np.bincount(endings, minlength=len(Ending))
        endings = endings[: len(self._is_fresh)]
        has_ended = endings != Ending.NOT_YET
        self.rival_games += int((has_ended & self._is_fresh).sum())
        self.rival_losses += int(((endings == self._rival_loses) & self._is_fresh).sum())
        self._is_fresh |= has_ended


class Run:
    def __init__(self, name: str, out: Path, work: Path, recipe: Recipe, seed: int) -> None:
        self._name, self._out, self._work = name, out, work
        self._recipe, self._seed = recipe, seed
        self._checkpoint = work / "general.pt"
        self._progress = Progress()
        self._rivals: list[Rival] = []

    def train(self, source: GameSource, start_from: Path | None = None) -> None:
        """Goes on from the checkpoint if there is one, or else from the model folder."""
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        saved = torch.load(self._checkpoint, "cpu") if self._checkpoint.exists() else None
        if saved:
            self._progress = Progress(**saved["progress"])
        start = self._seed * STARTS_PER_RUN + self._progress.starts
        self._progress.starts += 1
        torch.manual_seed(start)
        random.seed(start)
        first_seed = FIRST_TRAINING_SEED + start * SEEDS_PER_START
        with (
            source.open(Seeds(first_seed, self._recipe.games), device) as games,
            gpu.pinned(games.records, device),
        ):
            layout = games.layout
            print(f"self-play on the {device.type}, with {layout.summary}", file=sys.stderr)
            network = Network(layout.widths)
            if start_from and not saved:
                export.load_weights(network, read_folder(start_from))
            learner = Learner(network, games, self._recipe, device)
            if saved:
                if saved["feature_version"] != layout.feature_version:
                    raise InputError(f"{self._checkpoint} was trained on other features")
                learner.restore(saved)
            while self._done() < 1:
                report = self._play_round(games, learner)
                self._save(games, learner, report)
            games.wait()
            seen = unpack(games.records[:PARITY_POSITIONS].clone(), layout.widths)
            files = self._write_model(games, network)
            largest = export.check_parity(files, network, layout.cards * CARD_SCALE, seen)
        print(f"wrote {self._out}, which is within {largest:.1g} of PyTorch", file=sys.stderr)

    def _done(self) -> float:
        return self._progress.seconds / (60 * self._recipe.minutes)

    def _next_rival(self, network: Network) -> Rival:
        weights = {name: weight.clone() for name, weight in network.state_dict().items()}
        if len(self._rivals) == MOST_RIVALS:
            self._rivals.pop(random.randrange(MOST_RIVALS))
        self._rivals.append(Rival(self._progress.seconds, weights))
        return random.choice(self._rivals[:-1] or self._rivals)

    def _play_round(self, games: Games, learner: Learner) -> dict[str, float]:
        progress, recipe = self._progress, self._recipe
        rival = self._next_rival(learner.network)
        learner.rival.load_state_dict(rival.weights)
        tally = Tally(learner.rival_games)
        measured = []
        began, earlier, waited, steps = time.monotonic(), progress.seconds, 0.0, 0
        while steps < recipe.round_steps and self._done() < 1:
            done = self._done()
            learner.tune(recipe.rate_at(done, progress.steps), recipe.entropy_bonus_at(done))
            before = time.monotonic()
            endings, turns = games.wait()
            waited += time.monotonic() - before
            if (measures := learner.step(endings, turns)) is not None:
                measured.append(measures)
            tally.add(endings.numpy())
            steps += 1
            progress.steps += 1
            progress.seconds = earlier + time.monotonic() - began
        ended = int(tally.endings[Ending.FIRST_WON :].sum())
        progress.decisions += steps * recipe.games
        progress.games += ended
        means = torch.stack(measured).mean(0).tolist() if measured else []
        return {
            "seconds": progress.seconds,
            "games": progress.games,
            "per_second": round(steps * recipe.games / (progress.seconds - earlier)),
            "waiting": waited / (progress.seconds - earlier),
            "length": steps * recipe.games / max(1, ended),
            "draws": int(tally.endings[Ending.DRAW]),
            "failed": int(tally.endings[Ending.FAILED]),
            "rival_seconds": rival.seconds,
            "rival_games": tally.rival_games,
            "won": tally.rival_losses / max(1, tally.rival_games),
            **dict(zip(MEASURES, means, strict=False)),
        }

    def _save(self, games: Games, learner: Learner, report: dict[str, float]) -> None:
        line = json.dumps({name: round(value, 3) for name, value in report.items()})
        print(line, file=sys.stderr)
        if not all(weight.isfinite().all() for weight in learner.network.parameters()):
            raise TrainingError("the weights are no longer numbers")
        state = {
            "progress": asdict(self._progress),
            "feature_version": games.layout.feature_version,
        }
        content = io.BytesIO()
        torch.save(state | learner.state(), content)
        write_atomically(self._checkpoint, content.getvalue())
        with (self._work / "rounds.jsonl").open("a") as log:
            print(line, file=log)
        self._write_model(games, learner.network)

    def _write_model(self, games: Games, network: Network) -> ModelFiles:
        files = export.model_files(self._name, games.layout.feature_version, network)
        for name, content in files.items():
            write_atomically(self._out / name, content)
        return files
