"""The same games, shared among the nodes of a Ray cluster. The learner stays on this machine."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..errors import InputError
from ..workers import join_cluster
from .games import Ending, Games, Layout, Seeds, Simulator

RANDOM = "random"
RESTARTS = 10


class Node:
    """A Ray actor. One that was lost starts again elsewhere, and its games count as failed."""

    def __init__(self, files: Mapping[str, bytes], seeds: Seeds, part: range, threads: int) -> None:
        self._stack = ExitStack()
        folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="deckpilot-")))
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        (folder / "deckpilot").chmod(0o700)
        os.environ["DECKPILOT_CARDS"] = str(folder / "cards.json")
        simulator = Simulator(folder / "deckpilot", folder / "field.json", threads)
        self._games = self._stack.enter_context(simulator.open_part(seeds, part, None))
        self._has_begun = False

    def step(self, choices: Tensor | None) -> tuple[Tensor, Tensor]:
        if self._has_begun and choices is not None:
            self._games.move(choices)
        statuses = self._games.wait()
        if not self._has_begun and choices is not None:
            statuses[0] = Ending.FAILED
        self._has_begun = True
        return statuses, self._games.records.clone()

    def close(self) -> None:
        self._stack.close()


class ClusterGames:
    def __init__(self, layout: Layout, nodes: list[Any], parts: list[range]) -> None:
        self.layout, self._nodes, self._parts = layout, nodes, parts
        self.records = torch.zeros(parts[-1].stop, layout.record_bytes, dtype=torch.uint8)
        self._steps = [node.step.remote(None) for node in nodes]

    def wait(self) -> Tensor:
        import ray

        statuses, records = zip(*ray.get(self._steps), strict=True)
        torch.cat(records, out=self.records)
        return torch.cat(statuses, 1)

    def move(self, choices: Tensor) -> None:
        shares = choices.to("cpu", torch.uint8).split_with_sizes([*map(len, self._parts)])
        pairs = zip(self._nodes, shares, strict=True)
        self._steps = [node.step.remote(share.clone()) for node, share in pairs]


@dataclass(frozen=True)
class Cluster:
    local: Simulator
    address: str

    @contextmanager
    def open(self, seeds: Seeds, device: torch.device) -> Iterator[Games]:
        # This also finds what is wrong with the field, before any node does.
        with self.local.open_part(seeds, range(1), None) as games:
            layout = games.layout
        join_cluster(self.address)
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        known = ray.nodes()  # type: ignore[no-untyped-call]
        machines = [it for it in known if it["Alive"] and it["Resources"].get("CPU", 0) >= 1]
        if not machines:
            raise InputError(f"the Ray cluster at {self.address} has no CPU")
        count = min(len(machines), seeds.games)
        ends = [seeds.games * index // count for index in range(count + 1)]
        parts = [*map(range, ends, ends[1:])]
        files = ray.put(self._files())
        # They reserve no CPU, so that a node which is left can take a lost one's games.
        actor: Any = ray.remote(num_cpus=0, max_restarts=RESTARTS, max_task_retries=RESTARTS)(Node)
        nodes = []
        for machine, part in zip(machines, parts, strict=False):
            place = NodeAffinitySchedulingStrategy(machine["NodeID"], soft=True)
            placed = actor.options(scheduling_strategy=place)
            nodes.append(placed.remote(files, seeds, part, int(machine["Resources"]["CPU"])))
        try:
            yield ClusterGames(layout, nodes, parts)
        finally:
            ray.wait([node.close.remote() for node in nodes], num_returns=len(nodes), timeout=10)

    def _files(self) -> dict[str, bytes]:
        """All that a node needs, by relative path."""
        files = {"deckpilot": self.local.binary.read_bytes()}
        if (store := _card_store()).exists():
            files["cards.json"] = store.read_bytes()
        plan = json.loads(self.local.field.read_bytes())
        sources = {source for table in plan["tables"] for source in table["decks"]} - {RANDOM}
        folders = {source: f"{index:04}" for index, source in enumerate(sorted(sources))}
        for source, folder in folders.items():
            for path in (self.local.field.parent / source).glob("*.txt"):
                files[f"{folder}/{path.name}"] = path.read_bytes()
        for table in plan["tables"]:
            table["decks"] = [folders.get(source, RANDOM) for source in table["decks"]]
        return files | {"field.json": json.dumps(plan).encode()}


def _card_store() -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return Path(os.environ.get("DECKPILOT_CARDS") or data / "deckpilot/cards.json")
