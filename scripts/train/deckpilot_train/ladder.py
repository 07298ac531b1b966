"""Every pilot of a run on the same evaluation seeds, as Markdown and as a plot."""

import io
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from tqdm import tqdm

from .evaluation import Pilot, rate_once
from .files import write_atomically
from .lab import Layout
from .model_folder import read_folder
from .rating import Rating
from .workspace import Workspace


@dataclass(frozen=True)
class Rung:
    label: str
    rating: Rating
    cpu_seconds: float | None
    """What the stage itself took to train."""


def run(workspace: Workspace, out: Path) -> None:
    def policy_after(stage: str) -> Pilot:
        return Pilot(stage, model=workspace.model(workspace.policy(after=stage)))

    pilots = {
        "random": Pilot("random", "goldfish --pilot random"),
        "rules": Pilot("rules", "goldfish --pilot rules"),
        "clone of rules": policy_after("clone"),
        "PPO": policy_after("ppo"),
        "expert iteration": policy_after("expert"),
        "value teacher": Pilot("teacher", "lab rate-teacher", teacher=workspace.teacher()),
        "distilled": policy_after("distil"),
        "distilled, with the scorer": Pilot("scorer", model=read_folder(out)),
    }
    rungs = []
    for label, pilot in tqdm(pilots.items(), desc="ladder  ", unit="pilot"):
        checkpoint = workspace.checkpoint(pilot.name) or {}
        rungs.append(Rung(label, rate_once(workspace, pilot), checkpoint.get("cpu_seconds")))
    report = markdown(rungs, workspace.layout)
    write_atomically(workspace.folder / "ladder.md", report.encode())
    write_atomically(workspace.folder / "ladder.svg", plot(rungs, workspace.layout))
    print(report)


def markdown(rungs: list[Rung], layout: Layout) -> str:
    early, late = layout.typical_turns
    lines = [
        f"| pilot | mean turn | by turn {early} | by turn {late} | CPU minutes |",
        "|---|---|---|---|---|",
    ]
    for rung in rungs:
        shares = " | ".join(f"{rung.rating.by_turn[turn]:.1%}" for turn in (early, late))
        minutes = "" if rung.cpu_seconds is None else f"{rung.cpu_seconds / 60:.1f}"
        lines.append(f"| {rung.label} | {rung.rating.turn} | {shares} | {minutes} |")
    return "\n".join(lines) + "\n"


def plot(rungs: list[Rung], layout: Layout) -> bytes:
    """Random play is left out: it would squeeze the others into a corner."""
    rungs = [rung for rung in rungs if rung.label != "random"]
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    turns = [rung.rating.mean_turn for rung in rungs]
    labels = [rung.label for rung in rungs]
    margins = [rung.rating.ci95 for rung in rungs]
    axes.errorbar(turns, labels, xerr=margins, fmt="o", capsize=3, color="#b5402f")
    for row, turn in enumerate(turns):
        axes.annotate(
            f"{turn:.2f}",
            (turn, row),
            xytext=(0, 6),
            textcoords="offset points",
            ha="center",
            fontsize=9,
        )
    axes.set_ylim(len(rungs) - 0.5, -0.8)
    axes.set_xlabel(f"mean {layout.turn_name}, with its 95% interval (lower is faster)")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "ladder"}):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()
