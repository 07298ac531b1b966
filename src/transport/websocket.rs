//! A message per WebSocket frame. No pings are sent, so a peer that never pongs stays connected.

use std::future::ready;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::extract::ws;
use futures_util::{Sink, SinkExt, Stream, StreamExt, TryStreamExt};
use socket2::{SockRef, Socket, TcpKeepalive};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::client_async_tls_with_config;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::address::Address;
use super::link::{End, Link, QUEUED_MESSAGES, Received};
use super::signals;
use crate::protocol::wire::Refusal;
use crate::protocol::{ErrorCode, MAX_MESSAGE_BYTES, ProtocolError};

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// A message over the limit is read, so that it can be refused and the next one served. One that
/// is over this many times the limit is not read, and ends the connection.
const OVERSIZE_FACTOR: usize = 4;
const READ_BUFFER_BYTES: usize = 16 << 10;
/// A client that sends faster than it is answered fills its own socket, and not our memory.
const QUEUED_FOR_A_CLIENT: usize = 1;
/// A peer that takes no message for this long is dropped.
const LONGEST_STALL: Duration = Duration::from_secs(60);
const KEEPALIVE: Duration = Duration::from_secs(30);

/// The close code for a bad frame, which the reader finds and the writer sends.
type Fault = Arc<OnceLock<CloseCode>>;

pub async fn connect(address: &Address) -> Result<Link> {
    let connecting = async {
        let stream = TcpStream::connect(address.host_and_port()).await?;
        tune(&stream)?;
        let socket = SockRef::from(&stream).try_clone().ok();
        let limit = Some(OVERSIZE_FACTOR * MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default()
            .max_message_size(limit)
            .max_frame_size(limit)
            .read_buffer_size(READ_BUFFER_BYTES);
        let (websocket, _) =
            client_async_tls_with_config(address.0.as_str(), stream, Some(config), None)
                .await
                .map_err(|error| anyhow!("{error}"))?;
        let (output, input) = websocket.split();
        let fault = Fault::default();
        Ok(Link::new(
            QUEUED_MESSAGES,
            |received| read_frames(input, received, socket, MAX_MESSAGE_BYTES, fault.clone()),
            |to_send| write_frames(output, to_send, fault.clone()),
        ))
    };
    let connected: Result<Link> =
        timeout(HANDSHAKE_TIME, connecting).await.unwrap_or_else(|late| Err(late.into()));
    connected.with_context(|| format!("cannot connect to {address}"))
}

/// Gives the response that opens a client's WebSocket, and then runs `serve` on a task of its own.
pub fn accept<Serving: Future<Output = ()> + Send + 'static>(
    upgrade: ws::WebSocketUpgrade,
    max_message_bytes: usize,
    serve: impl FnOnce(Link) -> Serving + Send + 'static,
) -> axum::response::Response {
    let limit = OVERSIZE_FACTOR * max_message_bytes;
    upgrade
        .max_message_size(limit)
        .max_frame_size(limit)
        .read_buffer_size(READ_BUFFER_BYTES)
        .on_upgrade(move |websocket| {
            let (output, input) = websocket.split();
            let input = input.map_ok(from_axum).map_err(unwrap_axum_error);
            let output = output.with(|message| ready(Ok::<_, axum::Error>(into_axum(message))));
            let fault = Fault::default();
            serve(Link::new(
                QUEUED_FOR_A_CLIENT,
                |received| read_frames(input, received, None, max_message_bytes, fault.clone()),
                |to_send| write_frames(output, to_send, fault.clone()),
            ))
        })
}

/// axum wraps tungstenite's types. Unwrapped, a server's frames take the same path as a client's.
fn from_axum(message: ws::Message) -> Message {
    match message {
        ws::Message::Text(_) | ws::Message::Binary(_) => Message::Binary(message.into_data()),
        ws::Message::Ping(payload) => Message::Ping(payload),
        ws::Message::Pong(payload) => Message::Pong(payload),
        ws::Message::Close(frame) => Message::Close(frame.map(|frame| CloseFrame {
            code: frame.code.into(),
            reason: frame.reason.as_str().into(),
        })),
    }
}

/// We send only text and Close frames.
fn into_axum(message: Message) -> ws::Message {
    match message {
        Message::Close(frame) => ws::Message::Close(frame.map(|frame| ws::CloseFrame {
            code: frame.code.into(),
            reason: frame.reason.as_str().into(),
        })),
        text => ws::Message::text(text.to_text().unwrap_or_default()),
    }
}

fn unwrap_axum_error(error: axum::Error) -> Error {
    match error.into_inner().downcast() {
        Ok(error) => *error,
        Err(other) => Error::Io(std::io::Error::other(other)),
    }
}

pub(super) fn tune(stream: &TcpStream) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    SockRef::from(stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))
}

/// A peer that uses Nagle's algorithm, as the Coworld host does, holds its next frame until TCP
/// acknowledges the last. Linux would wait 40 ms to do that.
fn acknowledge_now(_socket: Option<&Socket>) {
    #[cfg(target_os = "linux")]
    let _ = _socket.map(|socket| socket.set_tcp_quickack(true));
}

async fn read_frames(
    mut input: impl Stream<Item = Result<Message, Error>> + Unpin,
    received: mpsc::Sender<Received>,
    socket: Option<Socket>,
    max_message_bytes: usize,
    fault: Fault,
) {
    let end = loop {
        let bytes = match input.next().await {
            Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => message.into_data(),
            Some(Ok(Message::Close(frame))) => {
                let frame =
                    frame.unwrap_or(CloseFrame { code: CloseCode::Normal, reason: "".into() });
                break End::Closed { code: frame.code.into(), reason: frame.reason.to_string() };
            }
            Some(Ok(_)) => continue,
            Some(Err(error)) => {
                if let Some(code) = close_code_for(&error) {
                    let _ = fault.set(code);
                }
                if let Some(refusal) = refusal_for(&error, max_message_bytes) {
                    let _ = received.send(Received::Unreadable(refusal)).await;
                }
                break End::Lost(error.to_string());
            }
            None => break End::Lost("the connection ended".into()),
        };
        acknowledge_now(socket.as_ref());
        if received.send(Received::Message(bytes.into())).await.is_err() {
            return;
        }
    };
    let _ = received.send(Received::End(end)).await;
}

async fn write_frames<E: std::error::Error + Send + Sync + 'static>(
    mut output: impl Sink<Message, Error = E> + Unpin,
    mut to_send: mpsc::Receiver<String>,
    fault: Fault,
) -> std::io::Result<()> {
    while let Some(message) = to_send.recv().await {
        let sent = timeout(LONGEST_STALL, output.send(Message::text(message))).await?;
        sent.map_err(std::io::Error::other)?;
    }
    let usual = if signals::is_stopping() { CloseCode::Away } else { CloseCode::Normal };
    let code = fault.get().copied().unwrap_or(usual);
    let close = async {
        // These fail if the peer has closed first.
        let _ = output.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
        let _ = output.close().await;
    };
    let _ = timeout(LONGEST_STALL, close).await;
    Ok(())
}

/// RFC 6455 (7.4.1).
fn close_code_for(error: &Error) -> Option<CloseCode> {
    match error {
        Error::Protocol(_) => Some(CloseCode::Protocol),
        Error::Utf8(_) => Some(CloseCode::Invalid),
        Error::Capacity(_) => Some(CloseCode::Size),
        _ => None,
    }
}

/// Faults after which a WebSocket cannot go on, but of which the peer should be told.
fn refusal_for(error: &Error, max_message_bytes: usize) -> Option<Refusal> {
    match error {
        Error::Capacity(_) => Some(Refusal::over(max_message_bytes)),
        Error::Utf8(_) => Some(Refusal {
            id: None,
            error: ProtocolError::new(ErrorCode::InvalidUtf8, "a text frame is not UTF-8"),
        }),
        _ => None,
    }
}
