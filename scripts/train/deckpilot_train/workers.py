"""Where jobs run: on this machine's cores, or on a Ray cluster."""

import hashlib
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .errors import InputError, TrainingError
from .jobs import Job, JobResult, execute


class LocalWorkers:
    def __init__(self, binary: Path, threads: int) -> None:
        self._execute = partial(execute, binary)
        self._threads = threads

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._execute, jobs))


def join_cluster(address: str) -> None:
    try:
        import ray
    except ImportError as error:
        raise InputError("--ray needs Ray: install deckpilot-train with its `ray` extra") from error
    environment = {"py_modules": [str(Path(__file__).parent)]}
    try:
        ray.init(address=address, runtime_env=environment, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise TrainingError(f"no Ray cluster answers at {address}: {error}") from error


class RayWorkers:
    """A node needs only Ray and ONNX Runtime: the binary and this code travel with the jobs."""

    def __init__(self, binary: Path, address: str) -> None:
        join_cluster(address)
        import ray

        content = binary.read_bytes()
        self._digest = hashlib.sha256(content).hexdigest()
        self._binary = ray.put(content)
        # A job is a pure function of its seeds, so one that is lost with its worker can simply run
        # again.
        self._task = ray.remote(max_retries=10, scheduling_strategy="SPREAD")(_execute_on_node)

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        import ray

        try:
            tasks = [self._task.remote(self._binary, self._digest, job) for job in jobs]
            return list(ray.get(tasks))
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error


_installed: dict[str, tempfile.TemporaryDirectory[str]] = {}
"""On a node: the folder that holds each binary, by its digest."""


def _execute_on_node(content: bytes, digest: str, job: Job) -> JobResult:
    if digest not in _installed:
        _installed[digest] = tempfile.TemporaryDirectory(prefix="deckpilot-binary-")
    binary = Path(_installed[digest].name) / "deckpilot"
    if not binary.exists():
        binary.write_bytes(content)
        binary.chmod(0o700)
    return execute(binary, job)
