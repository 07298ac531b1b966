"""A model folder: the ONNX files, and the manifest that names them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import nn

from .lab import Layout, ModelFiles
from .networks import PolicyNetwork, ScorerNetwork, parameter_count
from .onnx_graphs import export_policy, export_scorer


@dataclass(frozen=True)
class Scorer:
    network: ScorerNetwork
    mulligan_turns: Mapping[str, Sequence[float]]
    """For `play` and `draw`, the expected result of a mulligan to six, five and four."""


def model_files(
    name: str, layout: Layout, policy: PolicyNetwork, scorer: Scorer | None = None
) -> ModelFiles:
    files = {"policy.onnx": export_policy(policy)}
    manifest = {
        "format_version": layout.format_version,
        "feature_version": layout.feature_version,
        "name": name,
        "objective": "goldfish",
        "deck": layout.deck,
        "cards": layout.cards,
        "policy": manifest_entry(files, "policy.onnx", policy),
    }
    if scorer is not None:
        files["scorer.onnx"] = export_scorer(scorer.network)
        entry = manifest_entry(files, "scorer.onnx", scorer.network)
        manifest["scorer"] = entry | {"mulligan_turns": scorer.mulligan_turns}
    return with_manifest(files, manifest)


def manifest_entry(files: ModelFiles, file: str, network: nn.Module) -> dict[str, Any]:
    digest = hashlib.sha256(files[file]).hexdigest()
    return {"file": file, "sha256": digest, "parameters": parameter_count(network)}


def with_manifest(files: ModelFiles, manifest: Mapping[str, Any]) -> ModelFiles:
    return {**files, "manifest.json": json.dumps(manifest, indent=2).encode() + b"\n"}


def read_folder(folder: Path) -> ModelFiles:
    paths = [path for path in folder.iterdir() if path.suffix in (".onnx", ".json")]
    return {path.name: path.read_bytes() for path in paths}
