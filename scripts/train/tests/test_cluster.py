"""A two-node Ray cluster on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from conftest import DECK, arguments, contents
from deckpilot_train import cli
from deckpilot_train.general.cluster import RESTARTS, Cluster
from deckpilot_train.general.games import Ending, Seeds, Simulator
from deckpilot_train.general.positions import unpack
from deckpilot_train.lab import Lab
from deckpilot_train.workers import LocalWorkers, RayWorkers

# Ray reads these when it is imported. The first keeps every node on loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
ray = pytest.importorskip("ray")


@pytest.fixture
def cluster(monkeypatch):
    from ray.cluster_utils import Cluster as RayCluster

    # Ray's API server asks cloud metadata services where it runs, even with usage statistics off.
    # No job needs it.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    node = {"num_cpus": 1, "object_store_memory": 300 << 20}
    cluster = RayCluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    cluster.add_node(**node)
    yield cluster
    ray.shutdown()
    cluster.shutdown()


def test_a_run_on_two_nodes_equals_the_run_on_one_machine(cluster, tiny_run, tmp_path):
    assert cli.main(arguments(tmp_path, "--ray", cluster.address)) == 0
    assert contents(tmp_path) == contents(tiny_run)


def test_games_and_evaluation_survive_the_loss_of_a_busy_node(cluster, binary):
    def work(lab):
        arrays = lab.arrays("lab clone", range(2**32, 2**32 + 2000))
        return arrays, lab.rate("goldfish --pilot rules", range(500))

    (doomed,) = cluster.worker_nodes
    workers = RayWorkers(binary, cluster.address)
    with ThreadPoolExecutor(1) as background:
        shared = background.submit(work, Lab(workers, DECK.read_bytes()))
        # With one CPU a node, none is free only while both are at work.
        while ray.available_resources().get("CPU", 0) > 0:
            assert not shared.done(), shared.result()
            time.sleep(0.01)
        cluster.remove_node(doomed, allow_graceful=False)
        assert not shared.done()
        arrays, rating = shared.result()

    expected_arrays, expected_rating = work(Lab(LocalWorkers(binary, 2), DECK.read_bytes()))
    assert rating == expected_rating
    assert arrays.keys() == expected_arrays.keys()
    assert all(np.array_equal(arrays[name], expected_arrays[name]) for name in arrays)


def test_self_play_on_two_nodes_is_that_on_one_and_survives_a_loss(cluster, binary, field):
    def step(games, number):
        endings, _ = games.wait()
        records = games.records.clone()
        games.move(number % unpack(records, games.layout.widths).option_count)
        return endings, records

    local, seeds, cpu = Simulator(binary, field, 1), Seeds(2**32, 9), torch.device("cpu")
    with (
        local.open(seeds, cpu) as here,
        Cluster(local, cluster.address).open(seeds, cpu) as shared,
    ):
        for number in range(60):
            assert all(map(torch.equal, step(here, number), step(shared, number)))
        (doomed,) = cluster.worker_nodes
        cluster.remove_node(doomed, allow_graceful=False)
        # Its worker outlives it for a moment.
        patience = time.monotonic() + 300
        while not (failed := (step(shared, 0)[0] == Ending.FAILED).sum()):
            assert time.monotonic() < patience
        assert failed in (4, 5)
        # Ray may start a lost actor more than once, and each start fails its games.
        assert any((step(shared, 0)[0] != Ending.FAILED).all() for _ in range(RESTARTS))
