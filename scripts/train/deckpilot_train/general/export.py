"""The model folder: the networks as ONNX graphs, whose options are ragged and not padded."""

import copy
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError, TrainingError
from ..lab import ModelFiles
from ..model_folder import manifest_entry, with_manifest
from ..onnx_graphs import Graph, Shape, import_weights
from .network import EMBEDDING, SLICES, TOKEN_OUT, Embedder, Network, Policy
from .positions import FEATURE_SCALE, Positions

FORMAT_VERSION = 1
EMBEDDER_FILE = "cards.onnx"
POLICY_FILE = "policy.onnx"
TOLERANCE = 2e-3


def model_files(name: str, feature_version: int, network: Network) -> ModelFiles:
    files = {
        EMBEDDER_FILE: _export_embedder(network.embedder),
        POLICY_FILE: _export_policy(network.policy),
    }
    manifest = {
        "format_version": FORMAT_VERSION,
        "feature_version": feature_version,
        "name": name,
        "objective": "duel",
        "embedder": manifest_entry(files, EMBEDDER_FILE, network.embedder),
        "policy": manifest_entry(files, POLICY_FILE, network.policy),
    }
    return with_manifest(files, manifest)


def load_weights(network: Network, files: ModelFiles) -> None:
    try:
        import_weights(network.embedder, files[EMBEDDER_FILE])
        import_weights(network.policy, files[POLICY_FILE])
    except (KeyError, RuntimeError) as error:
        raise InputError(f"the model to start from has other networks: {error}") from error


def _export_embedder(embedder: Embedder) -> bytes:
    graph = Graph(embedder, halved=True)
    hidden = graph.node("Relu", graph.linear("read", "cards"))
    hidden = graph.node("Add", hidden, graph.node("Relu", graph.linear("mix", hidden)))
    graph.node("MatMul", hidden, "project.weight", output="embeddings")
    inputs: dict[str, Shape] = {"cards": ["R", embedder.read.in_features]}
    return graph.serialize("cards", inputs, {"embeddings": ["R", EMBEDDING]})


def _export_policy(policy: Policy) -> bytes:
    graph = Graph(policy, halved=True)
    widths = policy.widths

    def column(rows: str, index: int) -> str:
        return graph.node("Gather", rows, graph.constant(np.array(index, np.int64)), axis=1)

    def total(first: str, *others: str) -> str:
        for other in others:
            first = graph.node("Add", first, other)
        return graph.node("Relu", first)

    def layer(name: str, rows: str) -> str:
        return graph.node("Relu", graph.linear(name, rows))

    zero, one, two = (graph.integers(number) for number in range(3))
    of_token, of_option, of_deck, of_subject = graph.split("embeddings", *SLICES, axis=1)
    deck = graph.node("Gather", of_deck, column("context_rows", 0))
    subject = graph.node("Gather", of_subject, column("context_rows", 1))
    context = graph.node("Concat", "globals", deck, subject, axis=1)

    tokens = total(
        graph.linear("token_in", "tokens"),
        graph.node("Gather", of_token, "token_rows"),
        graph.node("Unsqueeze", graph.linear("token_context", context), one),
    )
    tokens = layer("token_out", tokens)
    weights = graph.node("Slice", "tokens", zero, graph.integers(widths.groups), two)
    groups = graph.node("MatMul", graph.node("Transpose", weights, perm=(0, 2, 1)), tokens)

    groups = graph.node("Flatten", groups, axis=1)
    trunk = total(graph.linear("trunk_groups", groups), graph.linear("trunk_context", context))
    for block in (f"blocks.{index}" for index in range(len(policy.blocks))):
        change = graph.linear(f"{block}.contract", layer(f"{block}.expand", trunk))
        trunk = graph.norm(f"{block}.norm", graph.node("Add", trunk, change))

    linked = graph.node("Slice", "option_links", one, graph.integers(3), one)
    linked = graph.node("Gather", graph.reshape(tokens, -1, TOKEN_OUT), linked)
    shift = graph.linear("option_context", graph.node("Concat", trunk, subject, axis=1))
    options = total(
        graph.linear("option_in", "options"),
        graph.linear("option_links", graph.node("Flatten", linked, axis=1)),
        graph.node("Gather", of_option, "option_rows"),
        graph.node("Gather", shift, column("option_links", 0)),
    )
    logits = graph.linear("logit", layer("option_out", options))
    graph.node("Squeeze", logits, one, output="logits")
    value = graph.node("Sigmoid", graph.linear("value", layer("value_hidden", trunk)))
    graph.node("Squeeze", value, one, output="value")

    inputs: dict[str, Shape] = {
        "embeddings": ["R", EMBEDDING],
        "context_rows": ["B", 2],
        "globals": ["B", widths.globals],
        "token_rows": ["B", "T"],
        "tokens": ["B", "T", widths.token],
        "option_rows": ["N"],
        "option_links": ["N", 3],
        "options": ["N", widths.option],
    }
    indexes = ["context_rows", "token_rows", "option_rows", "option_links"]
    return graph.serialize("policy", inputs, {"logits": ["N"], "value": ["B"]}, indexes)


@torch.no_grad()
def check_parity(files: ModelFiles, network: Network, cards: Tensor, seen: Positions) -> float:
    """Gives the largest difference between the files' outputs and PyTorch's, on the CPU."""
    # The files hold their weights in half precision.
    logits, value = copy.deepcopy(network).cpu().half().float()(cards, seen)
    batch, slot = seen.is_option().nonzero().T
    links = seen.links[batch, slot] + batch[:, None] * seen.tokens.shape[1]
    (embeddings,) = _run(files[EMBEDDER_FILE], {"cards": cards})
    inputs = {
        "embeddings": embeddings,
        "context_rows": seen.context_rows,
        "globals": seen.globals * FEATURE_SCALE,
        "token_rows": seen.token_rows,
        "tokens": seen.tokens * FEATURE_SCALE,
        "option_rows": seen.option_rows[batch, slot],
        "option_links": torch.cat([batch[:, None], links], 1),
        "options": seen.options[batch, slot] * FEATURE_SCALE,
    }
    found = torch.cat(_run(files[POLICY_FILE], inputs))
    largest = float((found - torch.cat([logits[batch, slot], value.sigmoid()])).abs().max())
    # Written this way round so that a NaN fails too.
    if not largest <= TOLERANCE:
        raise TrainingError(
            f"the ONNX files differ from PyTorch by {largest:.2g}, which is over {TOLERANCE}"
        )
    return largest


def _run(graph: bytes, inputs: Mapping[str, Tensor]) -> list[Tensor]:
    import onnxruntime  # type: ignore[import-untyped]

    arrays = {name: tensor.contiguous().numpy() for name, tensor in inputs.items()}
    return [torch.from_numpy(it) for it in onnxruntime.InferenceSession(graph).run(None, arrays)]
