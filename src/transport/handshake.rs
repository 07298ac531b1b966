//! The response to a WebSocket handshake that breaks RFC 6455 (4.2).

use axum::http::header::{SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

const VERSION: &str = "13";

pub fn is_attempted(headers: &HeaderMap) -> bool {
    headers
        .get(UPGRADE)
        .is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

/// Whether the key is 16 bytes in base 64, which axum does not check.
pub fn has_sound_key(headers: &HeaderMap) -> bool {
    let digits = headers.get(SEC_WEBSOCKET_KEY).and_then(|key| key.as_bytes().strip_suffix(b"=="));
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    digits.is_some_and(|digits| digits.len() == 22 && digits.iter().all(is_digit))
}

pub fn refusal(headers: &HeaderMap) -> Response {
    let version = (SEC_WEBSOCKET_VERSION, VERSION);
    if headers.get(SEC_WEBSOCKET_VERSION).is_some_and(|asked| asked != VERSION) {
        let advice = "only version 13 of WebSocket is served\n";
        return (StatusCode::UPGRADE_REQUIRED, [version, (UPGRADE, "websocket")], advice)
            .into_response();
    }
    let advice = "a WebSocket needs a GET in HTTP/1.1, with `Connection: Upgrade`, \
                  Sec-WebSocket-Key and Sec-WebSocket-Version\n";
    (StatusCode::BAD_REQUEST, [version], advice).into_response()
}
