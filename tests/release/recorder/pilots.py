"""Requests from real games, the pilots' answers to them, and what a seed deals and scores."""

import hashlib
import json
import sys
from collections import defaultdict
from pathlib import Path

from common import (
    CHECKOUT,
    Json,
    Release,
    as_lines,
    compact,
    model_folder,
    parse_lines,
    read_text,
    write_lines,
)

MODELS = ("madness", "tron", "duel")
SHIPPED_DECKS = ("madness", "tron")
RUNTIMES = ("onnxruntime", "tract")
# A model's answer is pinned only if no runtime's rounding could change its choice.
LEAST_LEAD = 0.01
FORGE_PAIRS = (
    ("grixis-affinity", "blue-faeries"),
    ("elves", "rakdos-madness"),
    ("jund-wildfire", "white-weenie"),
)
DEALT_SEEDS = (0, 10_000, 2**64 - 10)


def requests_in(logs: list[Path]) -> list[Json]:
    entries = [entry for log in sorted(logs) for entry in parse_lines(read_text(log))]
    requests = [entry["request"] for entry in entries if entry["type"] == "decision"]
    for request in requests:
        # An answer must not depend on the speed of the machine.
        request.pop("deadline_ms", None)
        request.pop("clock_ms", None)
    return [request for request in requests if len(request["options"]) > 1]


def requests_of(release: Release, words: list[str]) -> list[Json]:
    with release.workplace() as place:
        print(*words, file=sys.stderr)
        release.run([*words, "--threads", "1", "--log", "logs"], place)
        return requests_in(list((place / "logs").iterdir()))


def situation(request: Json) -> str:
    """Most requests are priorities, so those are told apart by when they come."""
    if request["kind"] != "main":
        return str(request["kind"])
    state = request["state"]
    return compact([state["active"], state["phase"] in ("main1", "main2"), bool(state["stack"])])


def sample(requests: list[Json], most: int) -> list[Json]:
    """Up to `most` of each situation, evenly spread over the games. More where choices are hard."""
    groups = defaultdict(list)
    for request in {compact(request): request for request in requests}.values():
        groups[situation(request)].append(request)
    chosen = []
    for name, group in sorted(groups.items()):
        is_hard = name in ("attack", "block", "target", compact([True, True, False]))
        count = min(len(group), 3 * most if is_hard else most)
        chosen += [group[place * len(group) // count] for place in range(count)]
    return chosen


def tournament_requests(release: Release) -> list[Json]:
    corpus = ["--engine", "phase", "--corpus", str(release.shared / "coworld/corpus-sos")]
    requests = requests_of(release, ["match", "rules", "cogas", "--games", "8", *corpus])
    requests += requests_of(
        release, ["match", "rules", "random", "--games", "4", "--seed", "20000", *corpus]
    )
    # The tournament's lists are not ours to publish.
    for request in requests:
        request.pop("deck", None)
        request["state"].pop("library", None)
    return requests


def forge_requests(release: Release) -> list[Json]:
    pairs = [[CHECKOUT / f"examples/decks/{name}.txt" for name in ("green", "white")]]
    pairs += [[release.shared / f"pauper/{name}.txt" for name in pair] for pair in FORGE_PAIRS]
    requests = []
    for deck, opponent_deck in pairs:
        decks = ["--deck", str(deck), "--opponent-deck", str(opponent_deck)]
        words = ["match", "rules", "rules", "--engine", "forge", "--games", "1", *decks]
        requests += requests_of(release, words)
    return requests


def goldfish_requests(release: Release, deck: str) -> list[Json]:
    words = ["goldfish", "--deck", deck]
    requests = requests_of(release, [*words, "--games", "20"])
    return requests + requests_of(release, [*words, "--games", "5", "--draw", "--pilot", "random"])


def record_requests(release: Release) -> None:
    recordings = [CHECKOUT / "tests/recordings/argentum-server.jsonl.gz"]
    recordings += [CHECKOUT / "tests/recordings/coworld-duel.jsonl.gz"]
    own_corpus = ["--engine", "phase", "--corpus", "inputs/corpus", "--games", "4"]
    by_source = {
        "duel-tournament": sample(tournament_requests(release), 14),
        "duel-burn": sample(requests_of(release, ["match", "rules", "random", *own_corpus]), 5),
        "duel-forge": sample(forge_requests(release), 10),
        "duel-recorded": sample(requests_in(recordings), 3),
        **{deck: sample(goldfish_requests(release, deck), 8) for deck in SHIPPED_DECKS},
    }
    write_lines(
        release.folder / "requests.jsonl.gz",
        (
            {"id": f"{source}-{number}", **request, "game": f"{source}-{number}", "explain": True}
            for source, requests in by_source.items()
            for number, request in enumerate(requests)
        ),
    )


def answers(release: Release, flags: list[str], requests: list[Json], runtime: str) -> list[Json]:
    words = ["serve", "--deadline-ms", "600000", *flags]
    printed = release.run(words, text=as_lines(requests), variables={"DECKPILOT_RUNTIME": runtime})
    return [
        {field: value for field, value in answer.items() if field != "option"}
        for answer in parse_lines(printed)
    ]


def is_clear(answer: Json) -> bool:
    """Options that are the same to a model have exactly the same score."""
    best, *others = sorted(set(answer.get("scores", [1.0])), reverse=True)
    return not others or bool(best - others[0] > LEAST_LEAD)


def record_answers(release: Release) -> None:
    requests = parse_lines(read_text(release.folder / "requests.jsonl.gz"))

    def named(prefix: str) -> list[Json]:
        return [request for request in requests if request["id"].startswith(prefix)]

    for pilot, asked in (("rules", requests), ("cogas", named("duel"))):
        given = answers(release, ["--pilot", pilot], asked, "tract")
        write_lines(release.folder / f"answers/{pilot}.jsonl", given)
    for model in MODELS:
        flags = ["--model", str(model_folder(model))]
        first, second = (answers(release, flags, named(model), runtime) for runtime in RUNTIMES)
        clear = [
            one
            for one, other in zip(first, second, strict=True)
            if is_clear(one) and one["choice"] == other["choice"]
        ]
        write_lines(release.folder / f"answers/{model}.jsonl", clear)
    write_lines(
        release.folder / "models.jsonl",
        (
            {
                "model": model,
                "file": path.name,
                "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            }
            for model in MODELS
            for path in sorted(model_folder(model).iterdir())
            if path.suffix in (".json", ".onnx")
        ),
    )


def name_of(card: Json | str) -> str:
    return card if isinstance(card, str) else str(card["name"])


def dealt_hands(release: Release, words: list[str], first_seed: int) -> Json:
    with release.workplace() as place:
        words = [*words, "--seed", str(first_seed), "--games", "4"]
        words += ["--pilot", "exec:sh inputs/mulligans.sh"]
        release.run([*words, "--log", "logs"], place)
        hands = {
            log.name: [
                sorted(map(name_of, request["state"]["hand"]))
                for request in requests_in([log])
                if request["kind"] == "mulligan"
            ]
            for log in sorted((place / "logs").iterdir())
        }
    return {"words": words, "hands": hands}


def goldfish_figure(release: Release, deck: str, pilot: str, side: list[str]) -> Json:
    games = "50" if pilot == "policy" else "300"
    words = ["goldfish", "--json", "--deck", deck, "--pilot", pilot, "--games", games, *side]
    first, second = (release.run(words, variables={"DECKPILOT_RUNTIME": name}) for name in RUNTIMES)
    if first != second:
        raise ValueError(f"the runtimes differ on {words}: choose other seeds")
    return {"words": words, "pilot": pilot, "deck": deck, "report": json.loads(first)}


def record_seeds(release: Release) -> None:
    sides = [["--seed", "10000"], ["--seed", "77", "--draw"]]
    write_lines(
        release.folder / "hands.jsonl",
        (
            dealt_hands(release, ["goldfish", "--deck", deck, *side], seed)
            for deck in SHIPPED_DECKS
            for seed, side in zip(DEALT_SEEDS, ([], [], ["--draw"]), strict=True)
        ),
    )
    write_lines(
        release.folder / "figures.jsonl",
        (
            goldfish_figure(release, deck, pilot, side)
            for pilot in ("policy", "rules", "random")
            for deck in SHIPPED_DECKS
            for side in sides
        ),
    )
