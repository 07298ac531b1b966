//! `play argentum` against a scripted lobby.

use serde_json::json;

use crate::support::*;

#[test]
fn a_lobbys_code_is_sent_as_it_was_given_and_a_refusal_is_bad_input() {
    let (listener, port) = bind();
    let url = format!("ws://127.0.0.1:{port}");
    let player = Running::start(&mut deckpilot(&[
        "play",
        "argentum",
        "--pilot",
        "rules",
        "--url",
        &url,
        "--join",
        " c67d-A5 ",
    ]));
    let mut server = Peer::accept(&listener);
    let mut answer = |reply| {
        let message = server.receive();
        assert_eq!(server.receive()["type"], "ping");
        server.send(&reply);
        server.send(&json!({"type": "pong"}));
        message
    };
    assert_eq!(
        answer(json!({"type": "connected", "playerId": "us", "token": "t"}))["type"],
        "connect"
    );
    assert_eq!(
        answer(json!({
            "type": "error", "code": "GAME_NOT_FOUND", "message": "No such lobby",
        }))["lobbyId"],
        "c67d-A5"
    );
    player.finish(b"").assert_fails(2, "the server refused: No such lobby");
}
