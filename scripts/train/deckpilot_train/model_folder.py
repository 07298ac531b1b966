"""A model folder: the ONNX files, and the manifest that names them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .lab import Layout, ModelFiles
from .networks import PolicyNetwork, ScorerNetwork, parameter_count
from .onnx_graphs import export_policy, export_scorer

MulliganTurns = Mapping[str, Sequence[float]]
"""For `play` and `draw`, the expected result of a mulligan to six, five and four."""


def model_files(
    name: str, layout: Layout, policy: PolicyNetwork, scorer: tuple[ScorerNetwork, MulliganTurns] | None = None
) -> ModelFiles:
    files: dict[str, bytes] = {}

    def entry(file: str, content: bytes, parameters: int) -> dict[str, Any]:
        files[file] = content
        return {"file": file, "sha256": hashlib.sha256(content).hexdigest(), "parameters": parameters}

    manifest = {
        "format_version": layout.format_version,
        "feature_version": layout.feature_version,
        "name": name,
        "objective": "goldfish",
        "deck": layout.deck,
        "cards": layout.cards,
        "policy": entry("policy.onnx", export_policy(policy), parameter_count(policy)),
    }
    if scorer is not None:
        network, mulligan_turns = scorer
        described = entry("scorer.onnx", export_scorer(network), parameter_count(network))
        manifest["scorer"] = described | {"mulligan_turns": mulligan_turns}
    return files | {"manifest.json": json.dumps(manifest, indent=2).encode() + b"\n"}


def read_folder(folder: Path) -> ModelFiles:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".onnx", ".json")}
