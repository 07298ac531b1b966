"""The stages, alone or all in order."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from . import ladder
from .stage import STAGES
from .stages import clone, distil, expert, export, ppo, scorer, teacher
from .workspace import Workspace

STEPS = (*STAGES, "ladder")


def run_step(name: str, workspace: Workspace, out: Path) -> None:
    steps: dict[str, Callable[[Workspace], None]] = {
        "clone": clone.run,
        "ppo": ppo.run,
        "expert": expert.run,
        "teacher": teacher.run,
        "distil": distil.run,
        "scorer": scorer.run,
        "export": partial(export.run, out=out),
        "ladder": partial(ladder.run, out=out),
    }
    steps[name](workspace)


def run_all(workspace: Workspace, out: Path) -> None:
    # The teacher needs no other stage and only one core, so it learns beside the first three.
    with ThreadPoolExecutor(1) as background:
        taught = background.submit(teacher.run, workspace)
        try:
            for name in STEPS:
                if name == "teacher":
                    taught.result()
                else:
                    run_step(name, workspace, out)
        finally:
            workspace.stopping.set()
