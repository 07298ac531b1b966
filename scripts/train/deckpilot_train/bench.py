"""Times a whole decision over stdio against the same network in PyTorch and in bare ONNX Runtime,
on one core."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch

from .lessons import Batch, Lessons
from .networks import PolicyNetwork
from .onnx_graphs import import_weights
from .seeds import EVALUATION_SEED

Contender = Callable[[], Sequence[Any]]
"""Makes every decision once, and gives the outputs."""


def _model_flags(model: Path) -> list[str]:
    return ["--model", str(model), "--deck", str(model / "deck.txt")]


def _record(binary: str, model: Path, games: int, folder: Path) -> list[bytes]:
    """The requests of these games that reach the policy network, as an adapter would send them."""
    sizes = ["--games", str(games), "--seed", str(EVALUATION_SEED)]
    command = [binary, "goldfish", *sizes, *_model_flags(model)]
    subprocess.run([*command, "--log", folder], check=True, stdout=subprocess.DEVNULL)
    logs = sorted(folder.glob("*.jsonl"))
    entries = (json.loads(line) for log in logs for line in log.read_bytes().splitlines())
    requests = [entry["request"] for entry in entries if entry.get("by") == "policy"]
    return [
        json.dumps({"id": number, **request}, ensure_ascii=False).encode() + b"\n"
        for number, request in enumerate(requests)
    ]


def _widths(binary: str, model: Path) -> dict[str, int]:
    layout = subprocess.check_output([binary, "lab", "layout", "--json", *_model_flags(model)])
    return dict(json.loads(layout)["widths"])


def _batches(
    binary: str, model: Path, widths: dict[str, int], requests: list[bytes], folder: Path
) -> list[Batch]:
    """A batch of one for each request."""
    out = folder / "tensors.safetensors"
    command = [binary, "lab", "featurize", *_model_flags(model), "--out", str(out)]
    subprocess.run(command, input=b"".join(requests), check=True)
    lessons = Lessons(safetensors.numpy.load_file(out), widths, torch.device("cpu"))
    return [lessons.batch(np.array([index])) for index in range(len(lessons))]


def _over_stdio(
    stack: ExitStack, binary: str, model: Path, runtime: str, requests: list[bytes]
) -> Contender:
    environment = os.environ | {"DECKPILOT_RUNTIME": runtime, "VIRTUAL_ENV": sys.prefix}
    command = [binary, "serve", "--stdio", "--model", str(model)]
    daemon = stack.enter_context(
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    )
    assert daemon.stdin and daemon.stdout
    stdin = daemon.stdin.fileno()
    readline = daemon.stdout.readline
    return lambda: [os.write(stdin, request) and readline() for request in requests]


def _in_pytorch(model: Path, widths: dict[str, int], batches: list[Batch]) -> Contender:
    network = PolicyNetwork(widths).eval()
    import_weights(network, (model / "policy.onnx").read_bytes())
    return torch.inference_mode()(lambda: [network(batch) for batch in batches])


def _in_onnxruntime(model: Path, batches: list[Batch]) -> Contender:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        model / "policy.onnx", options, providers=["CPUExecutionProvider"]
    )
    named = [
        {"global": each.global_token, "cards": each.cards, "options": each.options}
        for each in batches
    ]
    feeds = [{name: tensor[0].numpy() for name, tensor in tensors.items()} for tensors in named]
    return lambda: [session.run(["logits", "turns_left"], feed) for feed in feeds]


def _check_agreement(contenders: dict[str, Contender]) -> None:
    """Timing is no use unless all four did the same work. This also warms them up."""
    outputs = {name: contender() for name, contender in contenders.items()}
    for daemon in ("deckpilot", "tract"):
        for number, answer in enumerate(map(json.loads, outputs[daemon])):
            if answer["id"] != number or answer["by"] != "policy":
                raise SystemExit("error: a request did not reach the model")
    pairs = zip(outputs["pytorch"], outputs["onnxruntime"], strict=True)
    for (torch_logits, _), (onnx_logits, _) in pairs:
        if np.abs(torch_logits.numpy().ravel() - onnx_logits.ravel()).max() > 1e-2:
            raise SystemExit("error: PyTorch and ONNX Runtime give different scores")


def measure(binary: str, model: Path, games: int, rounds: int) -> dict[str, Any]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        requests = _record(binary, model, games, folder)
        widths = _widths(binary, model)
        batches = _batches(binary, model, widths, requests, folder)
        # The daemons inherit the core.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        torch.set_num_threads(1)
        contenders = {
            "deckpilot": _over_stdio(stack, binary, model, "onnxruntime", requests),
            "pytorch": _in_pytorch(model, widths, batches),
            "onnxruntime": _in_onnxruntime(model, batches),
            "tract": _over_stdio(stack, binary, model, "tract", requests),
        }
        _check_agreement(contenders)
        times: dict[str, list[float]] = {name: [] for name in contenders}
        # They take turns, so that a change in the machine's speed meets them all.
        for _ in range(rounds):
            for name, contender in contenders.items():
                started = time.perf_counter()
                contender()
                times[name].append(1e6 * (time.perf_counter() - started) / len(requests))

    def ratios(name: str, over: str, under: str) -> dict[str, Any]:
        each = [one / other for one, other in zip(times[over], times[under], strict=True)]
        return {
            name: round(statistics.median(each), 3),
            f"{name}_range": [round(min(each), 3), round(max(each), 3)],
        }

    return {
        "requests": len(requests),
        "rounds": rounds,
        "mean_request_bytes": sum(map(len, requests)) // len(requests),
        **{f"{name}_us": round(statistics.median(each), 1) for name, each in times.items()},
        **ratios("speedup_over_pytorch", "pytorch", "deckpilot"),
        **ratios("ratio_to_onnxruntime", "deckpilot", "onnxruntime"),
        **ratios("tract_speedup_over_pytorch", "pytorch", "tract"),
        **ratios("tract_ratio_to_onnxruntime", "tract", "onnxruntime"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "--model",
        type=Path,
        required=True,
        metavar="DIR",
        help="default: the shipped Madness model",
    )
    parser.add_argument(
        "--games", type=int, default=30, metavar="N", help="games to record (default: 30)"
    )
    parser.add_argument(
        "--rounds",
        type=int,
        default=45,
        metavar="N",
        help="passes over their requests (default: 45)",
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    arguments = parser.parse_args()
    if min(arguments.games, arguments.rounds) < 1 or not (arguments.model / "deck.txt").is_file():
        parser.error(
            "--games and --rounds must be at least 1, and --model a goldfish model's folder"
        )
    report = measure(
        os.environ["DECKPILOT_BINARY"], arguments.model, arguments.games, arguments.rounds
    )
    lines = [f"{name:34}{value}" for name, value in report.items()]
    print(json.dumps(report) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
