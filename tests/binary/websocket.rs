use std::sync::Arc;

use deckpilot::protocol::MAX_MESSAGE_BYTES;
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::json;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::support::*;

#[test]
fn many_connections_each_get_their_own_answers() {
    let (_server, url) = Running::listening(&[]);
    assert!(url.starts_with("ws://127.0.0.1:"));
    // A peer that never finishes its handshake holds nobody up.
    let _mute = std::net::TcpStream::connect(url.trim_start_matches("ws://")).unwrap();
    let mut peers: Vec<Peer> = (0..100).map(|_| Peer::connect(&url)).collect();
    for round in 0..3 {
        peers
            .iter_mut()
            .enumerate()
            .for_each(|(index, peer)| peer.send(&lethal_bolt(json!([index, round]))));
        for (index, peer) in peers.iter_mut().enumerate().rev() {
            let answer = peer.receive();
            assert_eq!((&answer["id"], &answer["choice"]), (&json!([index, round]), &json!(1)));
        }
    }
}

#[test]
fn a_bad_frame_gets_an_error_and_the_connection_goes_on() {
    let (_server, url) = Running::listening(&["--pilot", "rules"]);
    let mut peer = Peer::connect(&url);
    let frames = [
        (Message::text("{"), "invalid_json"),
        (Message::binary(vec![0xff]), "invalid_utf8"),
        (Message::text("x".repeat(MAX_MESSAGE_BYTES + 1)), "too_large"),
    ];
    for (frame, code) in frames {
        peer.0.send(frame).unwrap();
        assert_eq!(peer.receive()["error"]["code"], code);
    }
    peer.0.send(Message::text(format!("{:#}", lethal_bolt(1)))).unwrap();
    assert_eq!(peer.receive()["choice"], 1);
}

#[test]
fn it_connects_again_after_a_loss_which_ends_the_wait_for_an_ack() {
    let (listener, port) = bind();
    let url = format!("ws://127.0.0.1:{port}/bot?token=hunter2");
    let daemon = Running::start(&mut deckpilot(&[
        "serve",
        "--acks",
        "--ack-timeout",
        "1000",
        "--connect",
        &url,
    ]));
    for id in 1..=2 {
        let mut peer = Peer::accept(&listener);
        peer.send(&lethal_bolt(id));
        assert_eq!(peer.receive()["id"], id);
    }
    Peer::accept(&listener).close(1000);
    let finished = daemon.finish(b"");
    assert!(
        finished.status == Some(0) && !finished.stderr.contains("hunter2"),
        "{}",
        finished.stderr
    );
}

#[test]
#[allow(deprecated, reason = "rustls has deprecated its ring provider, which the binary uses too")]
fn wss_works_with_a_trusted_certificate_and_only_then() {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let roots = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&roots, identity.cert.pem()).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der()).into();
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    )
    .with_safe_default_protocol_versions()
    .unwrap()
    .with_no_client_auth()
    .with_single_cert(vec![identity.cert.der().clone()], key);
    let (config, (listener, port)) = (Arc::new(config.unwrap()), bind());
    let accept = || {
        let tls = rustls::StreamOwned::new(
            rustls::ServerConnection::new(config.clone()).unwrap(),
            accept_tcp(&listener),
        );
        tungstenite::accept(tls).ok().map(Peer)
    };
    let connect = || {
        deckpilot(&[
            "serve",
            "--connect-timeout",
            "0",
            "--connect",
            &format!("wss://127.0.0.1:{port}"),
        ])
    };

    let trusting = Running::start(connect().env("SSL_CERT_FILE", roots.path()));
    let mut peer = accept().unwrap();
    peer.send(&lethal_bolt(1));
    assert_eq!(peer.receive()["choice"], 1);
    peer.close(1000);
    assert_eq!(trusting.finish(b"").status, Some(0));

    let doubting = Running::start(&mut connect());
    assert!(accept().is_none());
    doubting.finish(b"").assert_fails(1, "certificate");
}

#[test]
fn bad_addresses_are_named() {
    run(&mut deckpilot(&["serve", "--listen", "nonsense"]))
        .assert_fails(2, "--listen takes PORT or HOST:PORT");
    run(&mut deckpilot(&["serve", "--connect", "http://127.0.0.1:1"])).assert_fails(2, "ws://");
    let (_taken, port) = bind();
    run(&mut deckpilot(&["serve", "--listen", &port.to_string()]))
        .assert_fails(1, "cannot listen on 127.0.0.1:");
}
