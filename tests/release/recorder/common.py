"""Running the release's binary, and writing fixtures."""

import gzip
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

RECORDER = Path(__file__).resolve().parent
CHECKOUT = RECORDER.parents[2]
ENGINE_VARIABLES = {"DECKPILOT_PHASE", "DECKPILOT_FORGE", "DECKPILOT_NODE"}
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Release:
    binary: Path
    folder: Path
    # Holds coworld/corpus-sos and pauper/, whose games give duel requests.
    shared: Path

    @contextmanager
    def workplace(self) -> Iterator[Path]:
        """A folder to run in, with a copy of the inputs, so that every path can be relative."""
        with tempfile.TemporaryDirectory() as name:
            shutil.copytree(self.folder / "inputs", Path(name, "inputs"))
            yield Path(name)

    def run(
        self,
        words: list[str],
        place: Path | None = None,
        text: str = "",
        variables: dict[str, str] | None = None,
    ) -> str:
        """Gives the output of a command that has to succeed."""
        return subprocess.run(
            [self.binary, *words],
            cwd=place,
            env=environment() | (variables or {}),
            input=text,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout

    def report(self, words: list[str], place: Path | None = None) -> Json:
        return dict(json.loads(self.run([*words, "--json"], place)))


def environment() -> dict[str, str]:
    """Ours, without the variables that stand for flags, other than those that find the engines."""
    settings = ("DECKPILOT_", "COGAME_", "COWORLD_", "RUST_LOG")
    return {
        name: value
        for name, value in os.environ.items()
        if name in ENGINE_VARIABLES or not name.startswith(settings)
    }


def model_folder(name: str) -> Path:
    return CHECKOUT / "models" / name


def read_text(path: Path) -> str:
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


def parse_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.split("\n") if line]


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_lines(values: Iterable[Json]) -> str:
    return "".join(f"{compact(value)}\n" for value in values)


def write_text(path: Path, text: str) -> None:
    """Gzips a file that is named so, with no time in its header."""
    for folder in (CHECKOUT, Path.home(), Path(tempfile.gettempdir())):
        if f"{folder}/" in text:
            raise ValueError(f"{path.name} would hold a path under {folder}")
    path.parent.mkdir(parents=True, exist_ok=True)
    content = text.encode()
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def write_lines(path: Path, values: Iterable[Json]) -> None:
    write_text(path, as_lines(values))
