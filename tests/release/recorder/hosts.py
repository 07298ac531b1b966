"""Scripts that stand in for an engine's server. tests/release/host.rs plays the same steps."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import CHECKOUT, PATIENCE_SECONDS, Json, compact, parse_lines, read_text
from websockets.sync.server import ServerConnection, serve

ACCEPT = {"do": "accept"}
RECEIVE = {"do": "receive"}
HANG_UP = {"do": "hang_up"}


def send(frame: Json) -> Json:
    return {"do": "send", "frame": frame}


def wait_for(text: str) -> Json:
    """Until a file in `logs` has this text."""
    return {"do": "wait_for", "text": text}


def prompt(turn: int, cap_ms: int = 30_000, answers: tuple[bool, ...] = (True, False)) -> Json:
    actions = [{"type": "DecideOptionalEffect", "data": {"accept": answer}} for answer in answers]
    state = {
        "turn": turn,
        "phase": "Upkeep",
        "waiting_for": {"type": "OptionalEffectChoice", "data": {"player": 0}},
        "legal_actions": actions,
    }
    clocks = {"clocks_ms": [480_000, 480_000], "decision_cap_ms": cap_ms}
    return send({"type": "state", "game_number": 1, "state": state, **clocks})


HELLO = send({"type": "hello", "slot": 0, "seat": 0, "decklist": {"cards": [{"name": "Forest"}]}})
WIN = [
    send({"type": "game_end", "outcome": {"winner_slot": 0, "turns": 9, "final_life": [3, 0]}}),
    send({"type": "match_end", "scores": [1.0, 0.0]}),
]
COWORLD_WIN = [ACCEPT, HELLO, prompt(1), RECEIVE, *WIN]
COWORLD_TROUBLE = [
    *[ACCEPT, HELLO, prompt(1), RECEIVE],
    *[send({"type": "reject", "cmd_id": 1, "error": {"kind": "illegal_action"}}), RECEIVE],
    *[HANG_UP, ACCEPT, HELLO],
    *[prompt(2, cap_ms=0), wait_for("late_answer")],
    *[prompt(3, answers=()), wait_for("no_legal_action")],
    *WIN,
]
# It never answers, and shows the script when it has been asked.
SILENT_BOT = "exec:sh -c 'cat >logs/asked'"
COWORLD_MOVES_ON = [
    *[ACCEPT, HELLO, prompt(1, cap_ms=5000), wait_for('"options"')],
    *[prompt(2, answers=(True,)), RECEIVE],
    *WIN,
]


def argentum_concession() -> list[Json]:
    """A real server's frames from the lobby to the first mulligan, and then the game's end."""
    entries = parse_lines(read_text(CHECKOUT / "tests/recordings/argentum-server.jsonl.gz"))
    frames = [entry for entry in entries if entry["type"] == "frame"]
    kinds = [entry["frame"]["type"] for entry in frames]
    opening = frames[: kinds.index("ping", kinds.index("mulliganDecision")) + 1]
    steps = [send(entry["frame"]) if entry["dir"] == "in" else RECEIVE for entry in opening]
    player = frames[kinds.index("connected")]["frame"]["playerId"]
    return [ACCEPT, *steps, send({"type": "gameOver", "winnerId": player})]


def wait_until(is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError("deckpilot did not do what the script waits for")
        time.sleep(0.01)


class Host:
    def __init__(self, port: int, connections: queue.Queue[ServerConnection]) -> None:
        self.port = port
        self.connections = connections

    def play(self, script: list[Json], logs: Path) -> None:
        def is_logged(text: str) -> Callable[[], bool]:
            return lambda: any(text in path.read_text() for path in logs.iterdir())

        for step in script:
            match step["do"]:
                case "accept":
                    player = self.connections.get(timeout=PATIENCE_SECONDS)
                case "send":
                    player.send(compact(step["frame"]))
                case "receive":
                    player.recv(PATIENCE_SECONDS)
                case "hang_up":
                    player.close()
                case "wait_for":
                    wait_until(is_logged(step["text"]))


@contextmanager
def listening(port: int) -> Iterator[Host]:
    connections: queue.Queue[ServerConnection] = queue.Queue()
    is_over = threading.Event()

    def hold(connection: ServerConnection) -> None:
        connections.put(connection)
        is_over.wait()

    with serve(hold, "127.0.0.1", port, ping_interval=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Host(server.socket.getsockname()[1], connections)
        finally:
            is_over.set()
