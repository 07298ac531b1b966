"""One run of the deckpilot binary, described so that any machine can do it."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .errors import InputError, TrainingError

OUTPUT_FILE = "out.safetensors"


@dataclass(frozen=True)
class Job:
    arguments: Sequence[str]
    files: Mapping[str, bytes]
    """Laid out, by relative path, in the folder where the job runs."""


@dataclass(frozen=True)
class JobResult:
    output: bytes
    """The file that the job wrote, or else what it printed."""
    cpu_seconds: float


class Workers(Protocol):
    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        """Does the jobs, and gives their results in the same order."""


def execute(binary: Path, job: Job) -> JobResult:
    with tempfile.TemporaryDirectory(prefix="deckpilot-job-") as name:
        folder = Path(name)
        for path, content in job.files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(content)
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            command = [str(binary), *job.arguments, "--threads", "1"]
            process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
            # wait4 gives the CPU time of this child alone, while others run beside it.
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            printed = (
                (folder / "stderr").read_text(errors="replace").strip().removeprefix("error: ")
            )
            failure = InputError if process.returncode == InputError.exit_status else TrainingError
            words = " ".join(job.arguments)
            status_only = f"deckpilot {words} ended with status {process.returncode}"
            raise failure(printed or status_only)
        written = folder / OUTPUT_FILE
        output = written if written.exists() else folder / "stdout"
        return JobResult(output.read_bytes(), usage.ru_utime + usage.ru_stime)
