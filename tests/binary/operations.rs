//! What an operator relies on: health, metrics, the token, limits, signals, and logs that fail.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use deckpilot::protocol::MAX_OPTIONS;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

const TOKEN: &str = "s3cret-t0ken";
const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\n\
                       Sec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: c2l4dGVlbiBieXRlIGtleQ==\r\n";

/// The status, and the body unless a WebSocket was opened.
fn get(url: &str, path: &str, headers: &str) -> (u16, String) {
    let address = url.trim_start_matches("ws://");
    let (mut stream, mut status, mut rest) =
        (patient(TcpStream::connect(address).unwrap()), [0; 12], String::new());
    stream
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n{headers}\r\n").as_bytes())
        .unwrap();
    stream.read_exact(&mut status).unwrap();
    let status = str::from_utf8(&status[9..]).unwrap().parse().unwrap();
    if status != 101 {
        stream.read_to_string(&mut rest).unwrap();
    }
    (status, rest.split_once("\r\n\r\n").unwrap_or_default().1.to_owned())
}

#[test]
fn metrics_count_what_happened() {
    let (_server, url) = Running::listening(&["--acks"]);
    assert_eq!(get(&url, "/healthz", ""), (200, "ok\n".into()));
    let mut peer = Peer::connect(&url);
    let mut late = lethal_bolt(2);
    late["deadline_ms"] = 0.into();
    late["kind"] = "made_up".into();
    for message in [lethal_bolt(1), json!({"reject": 1}), json!({"id": 9})] {
        peer.send(&message);
        peer.receive();
    }
    [json!({"ack": 1}), late].iter().for_each(|message| peer.send(message));
    peer.receive();
    let (_, metrics) = get(&url, "/metrics", "");
    for line in [
        r#"decisions_total{kind="main",by="policy"} 1"#,
        r#"decisions_total{kind="other",by="fallback"} 1"#,
        r#"errors_total{code="invalid_request"} 1"#,
        "decision_seconds_count 3",
        "fallbacks_total 1",
        "rejects_total 1",
        "connections 1",
    ] {
        assert!(metrics.contains(&format!("\ndeckpilot_{line}\n")), "{line} is not in {metrics}");
    }
}

#[test]
fn the_token_and_the_origin_are_checked_and_no_token_is_ever_printed() {
    let mut command = deckpilot(&["serve"]);
    let variables = [
        ("LISTEN", "0"),
        ("TOKEN", TOKEN),
        ("LOG_FORMAT", "json"),
        ("ALLOW_ORIGIN", "https://friend.test"),
    ];
    command
        .envs(variables.map(|(name, value)| (format!("DECKPILOT_{name}"), value)))
        .env("RUST_LOG", "deckpilot=trace");
    let mut server = Running::start(&mut command);
    let started: Value = serde_json::from_str(&server.logged("listening on")).unwrap();
    let url = started["message"].as_str().unwrap().trim_start_matches("listening on ");
    let bearer = format!("Authorization: Bearer {TOKEN}\r\n");
    let in_query = format!("/?token={TOKEN}");
    for (path, headers, status) in [
        ("/healthz", String::new(), 200),
        ("/metrics", String::new(), 401),
        ("/metrics", bearer.clone(), 200),
        ("/", UPGRADE.into(), 401),
        (&format!("{in_query}x"), UPGRADE.into(), 401),
        (&in_query, UPGRADE.into(), 101),
        ("/", format!("{UPGRADE}{bearer}"), 101),
        ("/", format!("{UPGRADE}{bearer}Origin: https://friend.test\r\n"), 101),
        ("/", format!("{UPGRADE}{bearer}Origin: https://other.test\r\n"), 403),
    ] {
        let (found, body) = get(url, path, &headers);
        assert!(found == status && !body.contains(TOKEN), "{path} {headers}: {found}");
    }
    server.signal(Signal::TERM);
    let finished = server.finish(b"");
    assert!(
        finished.status == Some(0)
            && !json_lines(&finished.stderr).iter().any(|line| line.to_string().contains(TOKEN))
    );

    let misplaced = format!("127.0.0.1:1/?token={TOKEN}");
    for flags in [
        ["--help", ""],
        ["--listen", &misplaced],
        ["--pilot", &misplaced],
        ["--connect", &misplaced],
    ] {
        let finished = run(deckpilot(&["serve"]).args(flags).env("DECKPILOT_TOKEN", TOKEN));
        assert!(!(finished.stdout + &finished.stderr).contains(TOKEN), "{flags:?}");
    }
}

#[test]
fn it_does_not_listen_beyond_loopback_without_a_token() {
    for command in ["serve", "table"] {
        run(&mut deckpilot(&[command, "--listen", "0.0.0.0:0"])).assert_fails(2, "--no-auth");
        run(deckpilot(&[command, "--listen", "0.0.0.0:0"])
            .env("DECKPILOT_TOKEN", "")
            .env("DECKPILOT_NO_AUTH", "0"))
        .assert_fails(2, "--no-auth");
        run(&mut deckpilot(&[command, "--listen", "0", "--token", " "]))
            .assert_fails(2, "one word");
    }
}

#[test]
fn every_flag_of_a_long_running_command_has_a_variable_which_the_command_line_beats() {
    for command in ["serve", "table", "play coworld", "play argentum", "play forge"] {
        let help = run(deckpilot(&[]).args(command.split(' ')).arg("-h")).stdout;
        let flags = help.lines().filter(|line| line.trim_start().starts_with("--")).count();
        assert!(flags > 8 && help.matches("[env: ").count() == flags, "{help}");
    }
    let by = |flags: &[&str]| {
        let mut command = deckpilot(&["serve", "--stdio"]);
        command.args(flags).env("DECKPILOT_PILOT", "rules").env("DECKPILOT_LISTEN", "nonsense");
        Running::start(&mut command).finish(lethal_bolt(1).to_string().as_bytes()).report()["by"]
            .clone()
    };
    assert_eq!([by(&[]), by(&["--pilot", "policy"])], ["rules", "policy"]);
    run(deckpilot(&["goldfish", "--games", "1", "--json"]).env("DECKPILOT_PILOT", "nobody"))
        .report();
}

#[test]
fn limits_are_kept_and_a_peer_that_never_reads_holds_nobody_up() {
    let (_server, url) = Running::listening(&[
        "--max-connections",
        "2",
        "--max-message-bytes",
        "300000",
        "--threads",
        "1",
    ]);
    let _mute: Vec<_> =
        (0..100).map(|_| TcpStream::connect(url.trim_start_matches("ws://")).unwrap()).collect();
    let mut deaf = Peer::connect(&url);
    let mut peer = Peer::connect(&url);
    assert_eq!((get(&url, "/", UPGRADE).0, get(&url, "/healthz", "").0), (503, 200));
    // Each answer repeats the id, so they soon fill the socket, and then the requests do.
    deaf.0.get_ref().set_write_timeout(Some(std::time::Duration::from_millis(500))).unwrap();
    assert!(
        (0..5000).any(|_| deaf
            .0
            .send(Message::text(lethal_bolt("x".repeat(50_000)).to_string()))
            .is_err())
    );

    let mut many = lethal_bolt(1);
    many["options"] = vec![json!({"action": "pass"}); MAX_OPTIONS + 1].into();
    for (message, limit) in [(many, "10000"), (lethal_bolt("x".repeat(300_000)), "300000")] {
        peer.send(&message);
        let error = &peer.receive()["error"];
        assert!(
            error["code"] == "too_large" && error["message"].as_str().unwrap().contains(limit),
            "{error}"
        );
    }
    peer.send(&lethal_bolt(2));
    assert_eq!(peer.receive()["choice"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_burst_of_requests_starts_no_more_threads_than_can_be_at_work() {
    let (server, url) = Running::listening(&["--threads", "2"]);
    let threads =
        || std::fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap().count();
    let at_rest = threads();
    let mut peers: Vec<_> = (0..200).map(|_| Peer::connect(&url)).collect();
    for round in 0..10 {
        peers.iter_mut().for_each(|peer| peer.send(&lethal_bolt(round)));
        peers.iter_mut().for_each(|peer| assert_eq!(peer.receive()["id"], round));
    }
    assert!(threads() <= at_rest + 5, "{at_rest} threads became {}", threads());
}

/// A pilot that says when it is asked, and answers once the file is there.
fn waiting_pilot(file: &Path) -> String {
    let wait = format!(
        "while [ ! -e {0} -a -d {1} ]; do sleep 0.05; done",
        file.display(),
        file.parent().unwrap().display()
    );
    format!(r#"exec:sh -c 'read -r line; echo thinking >&2; {wait}; echo {{\"choice\":0}}'"#)
}

#[test]
fn the_first_signal_finishes_the_work_in_hand() {
    for over_a_socket in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let go = folder.path().join("go");
        let flags = ["--deadline-ms", "100000", "--pilot", &waiting_pilot(&go)];
        let (mut server, mut peer) = match over_a_socket.then(|| Running::listening(&flags)) {
            Some((server, url)) => (server, Some(Peer::connect(&url))),
            None => (Running::start(deckpilot(&["serve"]).args(flags)), None),
        };
        peer.as_mut()
            .map_or_else(|| server.send(&lethal_bolt(1)), |peer| peer.send(&lethal_bolt(1)));
        server.logged("thinking");
        server.signal(Signal::TERM);
        server.logged("finishing the work in hand");
        std::fs::write(&go, "").unwrap();
        assert_eq!(peer.as_mut().map_or_else(|| server.receive(), Peer::receive)["by"], "policy");
        if let Some(Peer(socket)) = &mut peer {
            let Ok(Message::Close(Some(frame))) = socket.read() else { panic!("no Close frame") };
            assert_eq!(u16::from(frame.code), 1001);
        }
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn an_idle_daemon_leaves_at_the_first_signal_and_a_busy_one_at_the_second() {
    for flags in [&["serve"][..], &["serve", "--acks"]] {
        let mut idle = Running::start(&mut deckpilot(flags));
        idle.send(&lethal_bolt(1));
        idle.receive();
        let _still_open = idle.child.stdin.take();
        idle.signal(Signal::INT);
        assert_eq!(idle.child.wait().unwrap().code(), Some(0));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut busy = Running::start(&mut deckpilot(&[
        "serve",
        "--deadline-ms",
        "100000",
        "--pilot",
        &waiting_pilot(&folder.path().join("never")),
    ]));
    busy.send(&lethal_bolt(1));
    for awaited in ["thinking", "finishing the work in hand"] {
        busy.logged(awaited);
        busy.signal(Signal::INT);
    }
    assert_eq!(busy.child.wait().unwrap().code(), Some(130));
}

fn copy_of_the_model(name: &str, folder: &Path) {
    for file in ["manifest.json", "policy.onnx", "scorer.onnx"] {
        std::fs::copy(in_checkout("models/madness").join(file), folder.join(file)).unwrap();
    }
    let manifest = std::fs::read_to_string(folder.join("manifest.json")).unwrap();
    std::fs::write(
        folder.join("manifest.json"),
        manifest.replace("\"madness\"", &format!("\"{name}\"")),
    )
    .unwrap();
}

#[test]
fn a_hang_up_loads_new_models_and_a_bad_file_leaves_the_old_one_serving() {
    let folder = tempfile::tempdir().unwrap();
    copy_of_the_model("first", folder.path());
    let (mut server, url) = Running::listening(&["--model", folder.path().to_str().unwrap()]);
    let mut peer = Peer::connect(&url);
    let mut model = || (peer.send(&lethal_bolt(1)), peer.receive()["model"].clone()).1;
    copy_of_the_model("second", folder.path());
    assert_eq!(model(), "first");
    server.signal(Signal::HUP);
    server.logged("loaded again");
    assert_eq!(model(), "second");
    copy_of_the_model("third", folder.path());
    std::fs::write(folder.path().join("scorer.onnx"), "cut").unwrap();
    server.signal(Signal::HUP);
    assert!(server.logged("the old models go on serving").contains("scorer.onnx"));
    assert_eq!(model(), "second");
}

#[test]
fn a_model_that_cannot_be_used_is_one_line_at_start_up() {
    type Spoiler = fn(&Path);
    let spoilers: [(&str, Spoiler); 4] = [
        ("cannot read policy.onnx", |file| std::fs::remove_file(file).unwrap()),
        ("SHA-256 of policy.onnx", |file| {
            std::fs::write(file, &std::fs::read(file).unwrap()[..999]).unwrap()
        }),
        ("manifest.json is not valid", |file| {
            std::fs::write(file.with_file_name("manifest.json"), "{\"form").unwrap()
        }),
        ("not a plain file", |file| {
            assert!(
                std::fs::remove_file(file)
                    .and_then(|()| Command::new("mkfifo").arg(file).status())
                    .unwrap()
                    .success()
            )
        }),
    ];
    for (cause, spoil) in spoilers {
        let folder = tempfile::tempdir().unwrap();
        copy_of_the_model("spoilt", folder.path());
        spoil(&folder.path().join("policy.onnx"));
        let finished = run(deckpilot(&["serve", "--listen", "0", "--model"]).arg(folder.path()));
        finished.assert_fails(2, cause);
        assert_eq!(finished.stderr.lines().count(), 1, "{}", finished.stderr);
    }
}

#[test]
fn a_log_that_cannot_be_written_costs_no_answer_and_one_that_is_cut_off_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let requests: String = (0..20).map(|id| format!("{}\n", lethal_bolt(id))).collect();
    for logs in [folder.path(), file.path()] {
        let mut with_little_room = Command::new("sh");
        with_little_room
            .args(["-c", r#"ulimit -f 4; exec "$@""#, "sh", BINARY, "serve", "--log"])
            .arg(logs);
        let finished = Running::start(&mut with_little_room).finish(requests.as_bytes());
        assert!(
            finished.lines().len() == 20
                && finished.stderr.contains("play goes on without a game log"),
            "{}",
            finished.stderr
        );
    }
    let audit = &run(deckpilot(&["audit", "--json"]).arg(folder.path())).report()["matches"][0];
    assert!(audit["cut_off"] == true && audit["decisions"].as_u64() > Some(0), "{audit}");
}
