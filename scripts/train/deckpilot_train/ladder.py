"""Every pilot of a run on the same evaluation seeds, as a table and a plot."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from tqdm import tqdm

from .lab import Layout, ModelFiles, Rating
from .model_folder import read_folder
from .workspace import Workspace, write_whole

EVALUATION_SEED = 10_000


@dataclass(frozen=True)
class Rung:
    label: str
    rating: Rating
    cpu_seconds: float | None
    """What the stage itself took to train."""


def rate_once(
    workspace: Workspace, name: str, command: str, model: ModelFiles | None = None, teacher: bytes | None = None
) -> Rating:
    """Rates a pilot, unless this run has rated these very files."""
    digest = hashlib.sha256((model or {}).get("manifest.json", teacher or b"")).hexdigest()
    path = workspace.folder / "ratings" / f"{name}-{digest[:12]}.json"
    if not path.exists():
        seeds = range(EVALUATION_SEED, EVALUATION_SEED + workspace.settings.recipe.evaluation_games)
        write_whole(path, json.dumps(asdict(workspace.lab().rate(command, seeds, model, teacher))).encode())
    return Rating(**json.loads(path.read_text()))


def run(workspace: Workspace, out: Path) -> None:
    def policy_after(stage: str) -> tuple[str, str, ModelFiles | None, bytes | None]:
        return stage, "goldfish", workspace.model(workspace.policy(after=stage)), None

    pilots = {
        "random": ("random", "goldfish --pilot random", None, None),
        "rules": ("rules", "goldfish --pilot rules", None, None),
        "clone of rules": policy_after("clone"),
        "PPO": policy_after("ppo"),
        "expert iteration": policy_after("expert"),
        "value teacher": ("teacher", "lab rate-teacher", None, workspace.teacher()),
        "distilled": policy_after("distil"),
        "distilled, with the scorer": ("scorer", "goldfish", read_folder(out), None),
    }
    rungs = [
        Rung(label, rate_once(workspace, *pilot), (workspace.checkpoint(pilot[0]) or {}).get("cpu_seconds"))
        for label, pilot in tqdm(pilots.items(), desc="ladder  ", unit="pilot")
    ]
    write_whole(workspace.folder / "ladder.md", table(rungs, workspace.layout).encode())
    write_whole(workspace.folder / "ladder.svg", plot(rungs, workspace.layout))
    print(table(rungs, workspace.layout))


def table(rungs: list[Rung], layout: Layout) -> str:
    early, late = layout.telling_turns

    def row(rung: Rung) -> str:
        rating, cpu = rung.rating, "" if rung.cpu_seconds is None else f"{rung.cpu_seconds / 60:.1f}"
        turn = f"{rating.mean_turn:.3f} ± {rating.ci95:.3f}"
        return f"| {rung.label} | {turn} | {rating.by_turn[early]:.1%} | {rating.by_turn[late]:.1%} | {cpu} |\n"

    head = f"| pilot | mean turn | by turn {early} | by turn {late} | CPU minutes |\n|---|---|---|---|---|\n"
    return head + "".join(map(row, rungs))


def plot(rungs: list[Rung], layout: Layout) -> bytes:
    """Random play is left out: it would squeeze the others into a corner."""
    rungs = [rung for rung in rungs if rung.label != "random"]
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    turns, labels = [rung.rating.mean_turn for rung in rungs], [rung.label for rung in rungs]
    axes.errorbar(turns, labels, xerr=[rung.rating.ci95 for rung in rungs], fmt="o", capsize=3, color="#b5402f")
    for row, turn in enumerate(turns):
        axes.annotate(f"{turn:.2f}", (turn, row), xytext=(0, 6), textcoords="offset points", ha="center", fontsize=9)
    axes.set_ylim(len(rungs) - 0.5, -0.8)
    axes.set_xlabel(f"mean {layout.turn_name}, with its 95% interval (lower is faster)")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "ladder"}):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()
