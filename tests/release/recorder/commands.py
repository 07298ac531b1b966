"""Each command's help, and runs of it with their status, report and game logs."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path

import hosts
from common import (
    CHECKOUT,
    ENGINE_VARIABLES,
    PATIENCE_SECONDS,
    Json,
    Release,
    as_lines,
    environment,
    model_folder,
    parse_lines,
    read_text,
    write_lines,
    write_text,
)

HIDDEN_COMMANDS = ["lab"]
ON_PHASE = "--engine phase --corpus inputs/corpus"
ON_A_HOST = "--host inputs/host.sh --corpus inputs/corpus"
HAND = "mountain mountain kessig bolt grab fireblast dart"
# Forge puts the player on the draw with this seed, and on the play with the next.
SKIPPED_SEED = 10_001


@dataclass
class Run:
    name: str
    # `{port}` is the script's port, and `{madness}` the folder of the release's Madness model.
    command: str
    status: int = 0
    needs: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    input: str = ""
    # A command to run first, in the same folder.
    after: str = ""
    script: list[Json] = field(default_factory=list)
    # False for a game that takes too long to play in every test run. Its log is still read.
    repeat: bool = True


def full_request() -> Json:
    """It has every field of the protocol, so that the log shows each one."""
    card = {
        "name": "Guttersnipe",
        "id": 1,
        "controller": "self",
        "ability": True,
        "tapped": True,
        "summoning_sick": True,
        "attacking": True,
        "blocking": 2,
        "plotted": "earlier",
        "type_line": "Creature",
        "mana_cost": "{2}{R}",
        "oracle_text": "Flying",
        "power": 2,
        "toughness": 2,
        "counters": {"+1/+1": 1},
    }
    zones = ("hand", "graveyard", "exile", "stack", "picked")
    counts = ("cards_drawn", "spells_cast", "mulligans", "block_limit", "mana_due", "pending_draws")
    state = {
        **{zone: ["Mountain"] for zone in zones},
        **dict.fromkeys(counts, 1),
        "battlefield": [card],
        "opponent": {"life": 3, "battlefield": ["Island"], "graveyard": ["Island"], "hand_size": 2},
        "blocks_declared": True,
        "library": {"Mountain": 9},
        "source": "Lightning Bolt",
        "mana_pool": {"R": 2},
    }
    options = [
        {"action": "target", "player": "opponent", "text": "their face", "value": 3},
        {"action": "cast", "card": "Lava Dart", "via": "flashback", "unpayable": True},
        {"action": "attack", "attackers": ["Guttersnipe"]},
        {"action": "block", "blocks": [{"blocker": "Guttersnipe", "attacker": "Island"}]},
    ]
    terms = {"deck": "madness", "objective": "duel", "deadline_ms": 60_000, "clock_ms": 90_000}
    return {"id": 1, "kind": "target", "options": options, "state": state, "game": 1, **terms}


def bridge_messages() -> str:
    bolt = {
        "id": 2,
        "kind": "main",
        "options": [{"action": "pass"}, {"action": "cast", "card": "Lightning Bolt"}],
        "state": {"hand": ["Lightning Bolt"], "battlefield": ["Mountain"], "opponent": {"life": 3}},
        "explain": True,
        "deadline_ms": 60_000,
    }
    return as_lines([full_request(), bolt, {"id": 3, "kind": "main", "options": [], "state": {}}])


def runs_with_logs() -> list[Run]:
    seat = "--url ws://127.0.0.1:{port}/player"
    decks = "--deck inputs/burn.txt --opponent-deck madness"
    runs = [
        Run("goldfish", "goldfish --games 2"),
        Run("goldfish-tron", "goldfish --deck tron --games 2 --pilot rules --log-frames"),
        Run("compare", "compare madness inputs/burn.txt --games 2 --pilot rules"),
        Run("serve", "serve --stdio", input=bridge_messages()),
        Run("goldfish-phase", "goldfish --engine phase --games 1 --log-frames", needs="phase"),
        Run(
            "goldfish-stuck", "goldfish --engine phase --games 1 --phase inputs/dying-engine.sh", 1
        ),
        Run("verify-phase", "verify --games 1", needs="phase"),
        Run("match-phase", f"match rules cogas --games 1 {ON_PHASE}", needs="phase"),
        Run(
            "match-phase-frames",
            f"match rules engine --games 1 --log-frames {ON_PHASE}",
            needs="phase",
            repeat=False,
        ),
        Run(
            "match-coworld", f"match rules bot:true --games 1 {ON_A_HOST}", script=hosts.COWORLD_WIN
        ),
        Run("play-coworld", f"play coworld {seat} --log-frames", script=hosts.COWORLD_TROUBLE),
        Run(
            "play-coworld-silent-bot",
            f"play coworld {seat} --pilot {shlex.quote(hosts.SILENT_BOT)}",
            script=hosts.COWORLD_MOVES_ON,
        ),
        Run(
            "play-argentum",
            f"play argentum {seat} {decks} --log-frames",
            script=hosts.argentum_concession(),
        ),
        Run(
            "play-forge", "play forge --opponent goldfish --seed 10002 --log-frames", needs="forge"
        ),
        Run(
            "goldfish-forge-tron",
            f"goldfish --engine forge --deck tron --games 1 --seed {SKIPPED_SEED}",
            needs="forge",
        ),
        Run("verify-forge", "verify --engine forge --games 1", needs="forge", repeat=False),
        Run(
            "match-forge",
            f"match rules engine --engine forge --games 1 {decks}",
            needs="forge",
            repeat=False,
        ),
    ]
    for run in runs:
        run.command += " --json --log logs --threads 1"
    return runs


def runs_with_reports() -> list[Run]:
    teach = "lab teach --out teacher.safetensors"
    nowhere = "--phase nowhere --forge nowhere --argentum nowhere --host inputs/host.sh"
    runs = [
        Run("mulligan", f"mulligan {HAND} --mulligans 1 --draw"),
        Run("deck", "deck inputs/burn.txt"),
        Run("deck-from-input", "deck --blanks", input="20 Mountain\n40 Black Lotus\n"),
        Run("compare-clear", "compare madness - --games 50", input="52 Mountain\n8 Lava Dart\n"),
        Run("doctor", f"doctor {nowhere}", variables={"DECKPILOT_RUNTIME": "tract"}),
        Run("audit", "audit games", after="goldfish --games 1 --pilot rules --log games"),
        Run(
            "audit-results",
            "audit games --results inputs/results.json",
            1,
            after="goldfish --games 1 --pilot rules --log games",
        ),
        Run("lab-layout", "lab layout"),
        Run("lab-duel-layout", "lab duel-layout"),
        Run("lab-mulligan-turns", "lab mulligan-turns --model {madness} --games 20"),
        Run("lab-rate-teacher", "lab rate-teacher --teacher teacher.safetensors", after=teach),
    ]
    for run in runs:
        run.command += " --json"
    return runs


def runs_with_a_status() -> list[Run]:
    """What the help does not show, and the statuses: 1 for a failure, 2 for bad usage or input."""
    goldfish = "goldfish --games 1"
    return [
        Run("version", "--version"),
        Run("short-flags", "-V"),
        Run("hidden-lessons", "match rules rules --lessons lessons.safetensors --help"),
        Run("flags-before-the-command", f"--pilot rules --deck tron {goldfish}"),
        Run("pilot-model", f"{goldfish} --pilot model:{{madness}}"),
        Run("pilot-explore", f"{goldfish} --pilot explore:{{madness}}"),
        Run("pilot-cogas", f"{goldfish} --pilot cogas"),
        Run("repeated-model", f"{goldfish} --model {{madness}} --model {{madness}}"),
        Run("serve-a-child", "serve --pilot rules -- true"),
        Run("serve-a-failing-child", "serve --pilot rules -- false", 1),
        Run("variable-of-a-server", "serve", 2, variables={"DECKPILOT_PILOT": "nobody"}),
        Run("flag-over-variable", "serve --pilot rules", variables={"DECKPILOT_PILOT": "nobody"}),
        Run("variable-not-of-goldfish", goldfish, variables={"DECKPILOT_PILOT": "nobody"}),
        *(
            Run(f"runtime-{name}", goldfish, status, variables={"DECKPILOT_RUNTIME": name})
            for name, status in (("auto", 0), ("tract", 0), ("unknown", 1))
        ),
        Run("library-missing", goldfish, 1, variables={"ORT_DYLIB_PATH": "missing.so"}),
        Run(
            "node-missing",
            f"{goldfish} --engine forge",
            1,
            needs="forge",
            variables={"DECKPILOT_NODE": "nowhere"},
        ),
        Run("engine-missing", f"{goldfish} --engine phase --phase nowhere", 1),
        Run("json-messages", "deck nowhere.txt --log-format json", 2),
        Run("no-command", "", 2),
        Run("unknown-command", "no-such-command", 2),
        Run("unknown-flag", "goldfish --no-such-flag", 2),
        Run("unknown-engine", "goldfish --engine no-such-engine", 2),
        Run("unknown-pilot", "goldfish --pilot nobody", 2),
        Run("no-games", "goldfish --games 0", 2),
        Run("seed-overflow", f"goldfish --seed {2**64 - 1} --games 2", 2),
        Run("missing-deck", "goldfish --deck nowhere.txt", 2),
        Run("unknown-card", "goldfish --deck -", 2, input="20 Mountain\n40 No Such Card\n"),
        Run("missing-model", "goldfish --model nowhere", 2),
        Run("frames-without-a-log", "goldfish --log-frames", 2),
        Run("goldfish-duel", "goldfish --objective duel", 2),
        Run("short-hand", "mulligan mountain", 2),
        Run("one-list", "compare madness", 2),
        Run("missing-log", "audit nowhere.jsonl", 2),
        Run("not-a-log", "audit inputs/burn.txt", 2),
        Run("no-corpus", "match rules cogas --engine phase", 2),
        Run("not-a-journal", f"match rules cogas {ON_A_HOST} --resume inputs/burn.txt", 2),
        Run("no-seat", "play coworld", 2),
        Run("bad-url", "serve --connect nonsense", 2),
        Run("bad-address", "table --listen ws://nonsense", 2),
        Run("two-transports", "serve --stdio --listen 0", 2),
        Run("job-without-its-file", "lab clone", 2),
    ]


def perform(release: Release, run: Run, place: Path) -> Json:
    """Gives the run as the tests read it, with what the release printed."""
    print(" ", run.name, file=sys.stderr)
    words = shlex.split(run.command)
    if run.after:
        release.run(shlex.split(run.after), place)
    with ExitStack() as stack:
        takes_a_seat = any("{port}" in word for word in words)
        host = stack.enter_context(hosts.listening(0)) if takes_a_seat else None
        filled = {"port": host and host.port, "madness": model_folder("madness")}
        process = subprocess.Popen(
            [release.binary, *(word.format_map(filled) for word in words)],
            cwd=place,
            env=environment() | run.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        stack.callback(process.kill)
        if run.script and not host:
            hosts.wait_until((place / "port").exists)
            host = stack.enter_context(hosts.listening(int((place / "port").read_text())))
        if host:
            host.play(run.script, place / "logs")
        printed, messages = process.communicate(run.input, PATIENCE_SECONDS)
    if process.returncode != run.status:
        raise RuntimeError(f"{run.name} ended with {process.returncode}: {messages}")
    recorded = asdict(run) | {"words": words, "after": shlex.split(run.after)}
    del recorded["command"]
    recorded["reports"] = parse_lines(printed) if "--json" in words else []
    recorded["messages"] = parse_lines(messages) if "--log-format" in words else []
    return {name: value for name, value in recorded.items() if value not in (None, "", [], {})}


def audit(release: Release, log: Path) -> Json:
    with release.workplace() as place:
        (place / "game.jsonl").write_text(read_text(log))
        words: list[str | Path] = [release.binary, "audit", "--json", "game.jsonl"]
        finished = subprocess.run(words, cwd=place, capture_output=True, check=False)
    name = str(log.relative_to(release.folder))
    return {"log": name, "status": finished.returncode, "report": json.loads(finished.stdout)}


def record_runs(release: Release) -> None:
    logs = release.folder / "logs"
    shutil.rmtree(logs, ignore_errors=True)
    recorded = []
    for run in [*runs_with_logs(), *runs_with_reports(), *runs_with_a_status()]:
        with release.workplace() as place:
            recorded.append(perform(release, run, place))
            for log in place.glob("logs/*.jsonl"):
                write_text(logs / run.name / f"{log.name}.gz", log.read_text())
    write_lines(release.folder / "runs.jsonl", recorded)
    real_host = CHECKOUT / "tests/recordings/coworld-duel.jsonl.gz"
    write_text(logs / "recorded" / real_host.name, read_text(real_host))
    audits = (audit(release, log) for log in sorted(logs.glob("*/*")))
    write_lines(release.folder / "audits.jsonl", audits)


def record_journals(release: Release) -> None:
    resume = "--json --threads 1 --resume journal.jsonl"
    runs = [
        Run("phase", f"match policy random {ON_PHASE} {resume} --games 3", needs="phase"),
        Run("coworld", f"match rules bot:true {ON_A_HOST} {resume} --games 1"),
    ]
    runs[1].script = hosts.COWORLD_WIN
    recorded = []
    for run in runs:
        with release.workplace() as place:
            recorded.append(perform(release, run, place))
            journal = (place / "journal.jsonl").read_text()
            write_text(release.folder / f"journals/{run.name}.jsonl", journal)
    write_lines(release.folder / "matches.jsonl", recorded)


def record_help(release: Release) -> None:
    # The help shows the values of some variables.
    bare = {name: value for name, value in environment().items() if name not in ENGINE_VARIABLES}
    commands: list[list[str]] = [[], *([name] for name in HIDDEN_COMMANDS)]
    while commands:
        words = ["deckpilot", *commands.pop()]
        text = subprocess.check_output(
            [*words, "--help"], executable=release.binary, env=bare, text=True
        )
        trimmed = re.sub(r" +$", "", text, flags=re.MULTILINE)
        write_text(release.folder / f"help/{'.'.join(words)}.txt", trimmed)
        listed = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
        names = [line.split()[0] for line in listed.splitlines()]
        commands += [[*words[1:], name] for name in names if name != "help"]
