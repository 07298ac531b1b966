//! The routes of `serve --listen` and `table`, their metrics, and the calls of the table's page.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite;

use crate::comparison::{Fields, ROUNDING, assert_none, changed_values};
use crate::host::wait_until;
use crate::release::{Release, deckpilot};
use crate::support::{Peer, Running, patient};

const SWITCHING_PROTOCOLS: u16 = 101;

#[derive(Debug, Deserialize)]
struct Request {
    method: String,
    path: String,
    /// `{address}` is the server's.
    headers: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Response {
    status: u16,
    /// With their names in lower case.
    headers: BTreeMap<String, String>,
    has_body: bool,
    body: String,
}

#[derive(Deserialize)]
struct Route {
    words: Vec<String>,
    /// Whether a WebSocket is open, which is all that the server may have.
    is_full: bool,
    request: Request,
    response: Value,
}

#[derive(Deserialize)]
struct Call {
    call: Value,
    reply: Value,
}

struct Server {
    process: Running,
    address: String,
}

impl Request {
    fn get(path: &str) -> Self {
        Self { method: "GET".into(), path: path.into(), headers: BTreeMap::new() }
    }
}

impl Server {
    fn start(words: &[impl AsRef<str>]) -> Self {
        let mut process = Running::start(deckpilot(words).args(["--listen", "0"]));
        let line = process.logged("://127.0.0.1:");
        let after_scheme = line.split("://").nth(1).unwrap();
        let address = after_scheme.split([' ', '/']).next().unwrap().to_owned();
        Self { process, address }
    }

    fn connect(&self, path: &str) -> Peer {
        let stream = patient(TcpStream::connect(&self.address).unwrap());
        Peer(tungstenite::client(format!("ws://{}{path}", self.address), stream).unwrap().0)
    }

    fn ask(&self, Request { method, path, headers }: &Request) -> Response {
        let mut head = format!("{method} {path} HTTP/1.1\r\nHost: {}\r\n", self.address);
        for (name, value) in headers {
            head += &format!("{name}: {}\r\n", value.replace("{address}", &self.address));
        }
        let is_upgrade = headers.contains_key("Upgrade");
        head += if is_upgrade { "\r\n" } else { "Connection: close\r\n\r\n" };
        let mut stream = patient(TcpStream::connect(&self.address).unwrap());
        stream.write_all(head.as_bytes()).unwrap();

        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map(Result::unwrap);
        let status = lines.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
        let headers: BTreeMap<String, String> = lines
            .map_while(|line| {
                let (name, value) = line.split_once(':')?;
                Some((name.to_lowercase(), value.trim().to_owned()))
            })
            .collect();
        // After an upgrade, even a refused one, the server need not close the connection.
        let length = match headers.get("content-length") {
            _ if status == SWITCHING_PROTOCOLS => 0,
            Some(length) if is_upgrade => length.parse().unwrap(),
            _ => u64::MAX,
        };
        let body = std::io::read_to_string(reader.take(length)).unwrap();
        Response { status, headers, has_body: !body.is_empty(), body }
    }
}

#[test]
fn every_route_keeps_its_status_and_headers() {
    for release in Release::all() {
        let (routes, mut changes): (Vec<Route>, _) = (release.records("routes.jsonl"), Vec::new());
        for routes in routes.chunk_by(|one, next| one.words == next.words) {
            let server = Server::start(&routes[0].words);
            let _guest = routes[0].is_full.then(|| server.connect("/"));
            for Route { words, request, response, .. } in routes {
                let name = format!("`{}`, {request:?}", words.join(" "));
                let now = json!(server.ask(request));
                changes.extend(changed_values(&name, response, &now, ROUNDING));
            }
        }
        assert_none(&changes, format!("routes have changed since {release}"));
    }
}

/// Each metric's type, and each series with its labels. The counts and the prose are left out.
fn series(metrics: &str) -> BTreeSet<&str> {
    fn without_count(line: &str) -> Option<&str> {
        if line.starts_with('#') {
            return (!line.starts_with("# HELP")).then_some(line);
        }
        Some(line.rsplit_once(' ')?.0)
    }
    metrics.lines().filter_map(without_count).collect()
}

#[test]
fn every_metric_keeps_its_name_type_and_labels() {
    // An answer, an error, a refusal and a reload, as in `recorder/listeners.py`.
    let server = Server::start(&["serve"]);
    let mut engine = server.connect("/");
    for options in [json!([{"action": "yes"}]), json!([])] {
        engine.send(&json!({"kind": "confirm", "options": options, "state": {}}));
        engine.receive();
    }
    let headers = [("Origin".into(), "https://stranger.test".into())].into();
    server.ask(&Request { headers, ..Request::get("/") });
    let hang_up = format!("kill -HUP {}", server.process.child.id());
    assert!(Command::new("sh").args(["-c", &hang_up]).status().unwrap().success());
    let metrics = || server.ask(&Request::get("/metrics")).body;
    wait_until("the reload is counted", || metrics().contains("reloads_total"));

    let now = metrics();
    for release in Release::all() {
        let released = release.text("metrics.txt");
        assert!(!series(&released).is_empty(), "{release} has no metrics");
        let lost: Vec<_> =
            (&series(&released) - &series(&now)).into_iter().map(From::from).collect();
        assert_none(&lost, format!("metrics of {release} are gone"));
    }
}

#[test]
fn the_pages_calls_keep_their_fields() {
    let server = Server::start(&["table"]);
    let mut page = server.connect("/calls");
    for release in Release::all() {
        let mut lost = Vec::new();
        for Call { call, reply } in release.records("calls.jsonl.gz") {
            page.send(&call);
            let (name, now) = (call.to_string(), page.receive());
            assert_eq!(now["id"], call["id"]);
            lost.extend(Fields::of(&name, [&reply]).lost_in(&Fields::of(&name, [&now])));
        }
        assert_none(&lost, format!("the page's calls have changed since {release}"));
    }
}
