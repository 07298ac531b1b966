//! The status, headers and close code that the RFCs give for a peer's mistakes.

use std::io::Write;
use std::net::TcpStream;

use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

/// The whole response, in lower case.
fn response(url: &str, start_line: &str, headers: &str) -> String {
    let address = url.trim_start_matches("ws://");
    let mut stream = patient(TcpStream::connect(address).unwrap());
    let request = format!("{start_line}\r\nHost: {address}\r\n{headers}\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    std::io::read_to_string(stream).unwrap().to_lowercase()
}

#[test]
fn a_bad_request_gets_its_status_and_headers() {
    let (_server, url) = Running::listening(&["--pilot", "rules"]);
    let padding = |bytes| format!("X-Padding: {}\r\n", "x".repeat(bytes));
    let upgrade = |version, key| {
        format!(
            "Connection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Version: {version}\r\nSec-WebSocket-Key: {key}\r\n"
        )
    };
    let key = "c2l4dGVlbiBieXRlIGtleQ==";
    for (start_line, headers, status, header) in [
        ("GET /healthz HTTP/1.1", padding(15 << 10), 200, ""),
        ("GET /healthz HTTP/1.1", padding(17 << 10), 431, ""),
        ("GET /healthz HTTP/1.1", padding(1 << 20), 431, ""),
        ("POST /healthz HTTP/1.1", String::new(), 405, "allow: get, head"),
        ("PUT / HTTP/1.1", upgrade(13, key), 405, "allow: get, head"),
        ("GET /healthz HTTP/1.0", String::new(), 200, ""),
        ("GET /healthz HTTP/3.0", String::new(), 505, ""),
        ("PRI * HTTP/2.0", String::new(), 505, ""),
        ("GET / HTTP/1.1", upgrade(8, key), 426, "sec-websocket-version: 13"),
        ("GET / HTTP/1.0", upgrade(13, key), 400, ""),
        ("GET / HTTP/1.1", upgrade(13, "short"), 400, ""),
        ("nonsense", String::new(), 400, ""),
    ] {
        let found = response(&url, start_line, &headers);
        assert!(
            found.get(9..12) == Some(status.to_string().as_str()) && found.contains(header),
            "{start_line}, {headers:.200}: {found}"
        );
    }
}

#[test]
fn a_bad_frame_gets_its_close_code() {
    let (_server, url) = Running::listening(&["--pilot", "rules", "--max-message-bytes", "2048"]);
    // A mask of zeros leaves the payload as it is.
    let frames: [(&str, &[u8], u16); 6] = [
        ("no mask", &[0x81, 1, b'x'], 1002),
        ("a reserved opcode", &[0x83, 0x80, 0, 0, 0, 0], 1002),
        ("a reserved bit", &[0xc1, 0x80, 0, 0, 0, 0], 1002),
        ("a continuation of nothing", &[0x80, 0x80, 0, 0, 0, 0], 1002),
        ("text that is not UTF-8", &[0x81, 0x81, 0, 0, 0, 0, 0xff], 1007),
        ("65,535 bytes", &[0x81, 0xfe, 0xff, 0xff, 0, 0, 0, 0], 1009),
    ];
    for (fault, frame, code) in frames {
        let Peer(mut socket) = Peer::connect(&url);
        socket.get_mut().write_all(frame).unwrap();
        let close = loop {
            if let Message::Close(close) = socket.read().expect(fault) {
                break close.expect(fault);
            }
        };
        assert_eq!(u16::from(close.code), code, "{fault}");
    }
}
