"""Rates a goldfish pilot on the evaluation seeds, and keeps the result in the run's folder."""

import hashlib
import json
from dataclasses import asdict, dataclass

from .files import write_atomically
from .lab import ModelFiles
from .rating import Rating
from .seeds import EVALUATION_SEED
from .workspace import Workspace


@dataclass(frozen=True)
class Pilot:
    name: str
    """The stage that made it, if one did."""
    command: str = "goldfish"
    model: ModelFiles | None = None
    teacher: bytes | None = None


def rate_once(workspace: Workspace, pilot: Pilot) -> Rating:
    """Rates a pilot, unless this run has rated these very files."""
    # A manifest holds the digests of the model's other files.
    identity = (pilot.model or {}).get("manifest.json", pilot.teacher or b"")
    digest = hashlib.sha256(identity).hexdigest()
    path = workspace.folder / "ratings" / f"{pilot.name}-{digest[:12]}.json"
    if not path.exists():
        seeds = range(EVALUATION_SEED, EVALUATION_SEED + workspace.settings.recipe.evaluation_games)
        rating = workspace.lab().rate(pilot.command, seeds, pilot.model, pilot.teacher)
        write_atomically(path, json.dumps(asdict(rating)).encode())
    return Rating(**json.loads(path.read_text()))
