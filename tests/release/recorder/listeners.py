"""What `serve --listen` and `table` answer over HTTP, their metrics, and the page's calls."""

import json
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse

from common import Json, Release, compact, environment, write_lines, write_text
from hosts import wait_until
from websockets.sync.client import connect

TOKEN = "open-sesame"
FRIEND = "https://friend.test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
# These are the server's own business.
UNPINNED_HEADERS = ("connection", "content-length", "date")
# The page's other modules are found through these, and may be renamed.
PAGE_FILES = ("/", "/index.html", "/style.css", "/icon.svg", "/main.js")


@dataclass
class Server:
    process: subprocess.Popen[str]
    address: str

    def ask(self, method: str, path: str, headers: dict[str, str]) -> HTTPResponse:
        connection = HTTPConnection(self.address)
        filled = {name: value.format(address=self.address) for name, value in headers.items()}
        connection.request(method, path, headers=filled)
        return connection.getresponse()


@contextmanager
def serving(release: Release, words: list[str]) -> Iterator[Server]:
    command = [str(release.binary), *words, "--listen", "0"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"://(127\.0\.0\.1:\d+)", line) for line in process.stderr or [])
            yield Server(process, next(filter(None, found))[1])
        finally:
            process.kill()


def get(path: str, headers: dict[str, str] | None = None, method: str = "GET") -> Json:
    return {"method": method, "path": path, "headers": headers or {}}


def open_requests() -> list[Json]:
    paths = ("/healthz", "/metrics", "/no-such-page", *PAGE_FILES)
    stranger, own = {"Origin": "https://stranger.test"}, {"Origin": "http://{address}"}
    return [
        *(get(path, method=method) for path in paths for method in ("GET", "HEAD")),
        *(get(path, method="POST") for path in ("/", "/healthz", "/metrics", "/no-such-page")),
        *(get("/healthz", method=method) for method in ("PUT", "DELETE", "OPTIONS")),
        get("/healthz?query=ignored"),
        *(get(path, UPGRADE) for path in ("/", "/calls", "/any/path", "/healthz", "/metrics")),
        *(get(path, stranger) for path in ("/", "/healthz", "/metrics")),
        *(get("/", UPGRADE | origin) for origin in (stranger, own, {"Origin": FRIEND})),
    ]


def guarded_requests() -> list[Json]:
    wrong = {"Authorization": "Bearer wrong"}
    return [
        *(get(path) for path in ("/healthz", "/metrics", "/no-such-page", "/", "/main.js")),
        *(get("/metrics", method=method) for method in ("HEAD", "POST")),
        *(get("/metrics", headers) for headers in (BEARER, wrong)),
        *(get(f"/metrics?token={token}", method="HEAD") for token in (TOKEN, "wrong")),
        get("/no-such-page", BEARER),
        *(get(path, UPGRADE) for path in ("/", "/healthz", f"/calls?token={TOKEN}")),
        *(get("/", UPGRADE | headers) for headers in (BEARER, wrong)),
        get("/", UPGRADE | BEARER | {"Origin": FRIEND}),
    ]


def exchange(server: Server, request: Json) -> Json:
    with server.ask(request["method"], request["path"], request["headers"]) as response:
        headers = {name.lower(): value for name, value in response.getheaders()}
        body = response.read().decode()
    answer = {
        "status": response.status,
        "headers": {name: headers[name] for name in headers if name not in UNPINNED_HEADERS},
        "has_body": bool(body),
    }
    if response.status == 200 and request["path"].startswith("/healthz"):
        answer["body"] = body
    return {"request": request, "response": answer}


def routes(release: Release, words: list[str], requests: list[Json], is_full: bool) -> list[Json]:
    with serving(release, words) as server, ExitStack() as stack:
        if is_full:
            stack.enter_context(connect(f"ws://{server.address}", proxy=None))
        setting = {"words": words, "is_full": is_full}
        return [setting | exchange(server, request) for request in requests]


def record_routes(release: Release) -> None:
    recorded = []
    for command in ("serve", "table"):
        words = [command, "--pilot", "rules"]
        recorded += routes(release, [*words, "--allow-origin", FRIEND], open_requests(), False)
        recorded += routes(release, [*words, "--token", TOKEN], guarded_requests(), False)
        when_full = [get("/", UPGRADE), get("/healthz"), get("/metrics")]
        recorded += routes(release, [*words, "--max-connections", "1"], when_full, True)
    write_lines(release.folder / "routes.jsonl", recorded)


def record_metrics(release: Release) -> None:
    """After an answer, an error, a refusal and a reload. tests/release/http.rs does the same."""
    request = {"kind": "confirm", "options": [{"action": "yes"}], "state": {}}
    with serving(release, ["serve"]) as server:

        def metrics() -> str:
            return server.ask("GET", "/metrics", {}).read().decode()

        with connect(f"ws://{server.address}", proxy=None) as socket:
            for message in (request, request | {"options": []}):
                socket.send(compact(message))
                socket.recv()
        server.ask("GET", "/", {"Origin": "https://stranger.test"}).close()
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloads_total" in metrics())
        write_text(release.folder / "metrics.txt", metrics())


def replies(release: Release, calls: list[Json]) -> list[Json]:
    with (
        serving(release, ["table"]) as server,
        connect(f"ws://{server.address}/calls", proxy=None) as socket,
    ):

        def reply(call: Json) -> Json:
            socket.send(compact(call))
            return dict(json.loads(socket.recv()))

        return [reply(call) for call in calls]


def printed_cards(release: Release) -> list[Json]:
    return list(replies(release, [{"call": "hello"}])[0]["result"]["cards"])


def record_calls(release: Release) -> None:
    game = {"call": "game", "list": "madness", "blanks": False, "draw": False, "steps": []}
    games = {"call": "games", "blanks": False, "draw": True, "seed": 10_000, "games": 2}
    with_a_blank = {"list": "20 Mountain\n36 Lightning Bolt\n4 No Such Card", "blanks": True}
    calls: list[Json] = [
        {"call": "hello"},
        game | {"seed": 10_003},
        game | {"seed": 10_003, "steps": [1], "finish": True},
        game | {"seed": 10_003, "list": "tron", "finish": True},
        game | {"seed": 10_003} | with_a_blank,
        game | {"seed": None, "steps": ["Mountain"]},
        games | {"lists": ["tron"]},
        games | {"lists": ["madness", "madness"]},
        game | {"seed": 10_003, "steps": [99]},
        {"call": "no_such_call"},
    ]
    calls = [{"id": number, **call} for number, call in enumerate(calls)]
    given = replies(release, calls)
    write_lines(
        release.folder / "calls.jsonl.gz",
        ({"call": call, "reply": reply} for call, reply in zip(calls, given, strict=True)),
    )
