//! A message per WebSocket frame. No pings are sent, so a peer that never pongs is as good as any.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use socket2::{SockRef, Socket, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::{create_response, write_response};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::http::Head;
use super::link::QUEUED_MESSAGES;
use super::{End, Link, Received, signals};
use crate::protocol::wire::Refusal;
use crate::protocol::{ErrorCode, MAX_MESSAGE_BYTES, ProtocolError};

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// A message over the limit is refused and the next one served. One over this many times it ends the connection.
const FRAME_TO_MESSAGE: usize = 4;
/// A peer that sends faster than it is answered is left to wait in its own socket.
const QUEUED_FOR_A_GUEST: usize = 1;
/// A peer that takes no message for this long is dropped.
const LONGEST_STALL: Duration = Duration::from_secs(60);
const KEEPALIVE: Duration = Duration::from_secs(30);

/// A `ws` or `wss` URL. It prints without its path, query and user, any of which may hold a token.
#[derive(Clone)]
pub struct Address(url::Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let url = url::Url::parse(text.trim()).map_err(|error| anyhow!("not a URL ({error})"))?;
        if !["ws", "wss"].contains(&url.scheme()) {
            bail!("the URL must begin with ws:// or wss://");
        }
        Ok(Self(url))
    }

    /// Gives this path to a URL that has none.
    pub fn default_path(&mut self, path: &str) {
        if self.0.path() == "/" {
            self.0.set_path(path);
        }
    }

    /// Adds this parameter to a URL that lacks it.
    pub fn default_query(&mut self, (name, value): (&str, &str)) {
        if !self.0.query_pairs().any(|(given, _)| given == name) {
            self.0.query_pairs_mut().append_pair(name, value);
        }
    }

    fn host_and_port(&self) -> String {
        format!(
            "{}:{}",
            self.0.host_str().unwrap_or_default(),
            self.0.port_or_known_default().unwrap_or_default()
        )
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", self.0.scheme(), self.host_and_port())
    }
}

fn config(max_message_bytes: usize) -> WebSocketConfig {
    let limit = Some(FRAME_TO_MESSAGE * max_message_bytes);
    WebSocketConfig::default()
        .max_message_size(limit)
        .max_frame_size(limit)
        .read_buffer_size(16 << 10)
}

pub async fn connect(address: &Address) -> Result<Link> {
    let connecting = async {
        let stream = TcpStream::connect(address.host_and_port()).await?;
        tune(&stream)?;
        let socket = SockRef::from(&stream).try_clone().ok();
        let url = address.0.as_str();
        let (websocket, _) = tokio_tungstenite::client_async_tls_with_config(
            url,
            stream,
            Some(config(MAX_MESSAGE_BYTES)),
            None,
        )
        .await
        .map_err(|error| anyhow!("{error}"))?;
        Ok(over(websocket, socket, QUEUED_MESSAGES, MAX_MESSAGE_BYTES))
    };
    let connected: Result<Link> =
        timeout(HANDSHAKE_TIME, connecting).await.unwrap_or_else(|late| Err(late.into()));
    connected.with_context(|| format!("cannot connect to {address}"))
}

pub(super) fn is_asked_for(head: &Head) -> bool {
    create_response(head).is_ok()
}

/// `rest` is what the peer sent after the head.
pub(super) async fn accept(
    mut stream: TcpStream,
    head: &Head,
    rest: Vec<u8>,
    max_message_bytes: usize,
) -> Result<Link> {
    tune(&stream)?;
    let mut response = Vec::new();
    write_response(&mut response, &create_response(head)?)?;
    stream.write_all(&response).await?;
    let websocket = WebSocketStream::from_partially_read(
        stream,
        rest,
        Role::Server,
        Some(config(max_message_bytes)),
    )
    .await;
    Ok(over(websocket, None, QUEUED_FOR_A_GUEST, max_message_bytes))
}

fn tune(stream: &TcpStream) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    SockRef::from(stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))
}

/// A peer that uses Nagle's algorithm, as the Coworld host does, holds each ack for 40 ms until we acknowledge.
fn acknowledge_now(_socket: Option<&Socket>) {
    #[cfg(target_os = "linux")]
    let _ = _socket.map(|socket| socket.set_tcp_quickack(true));
}

fn over(
    websocket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin + Send + 'static>,
    socket: Option<Socket>,
    queued: usize,
    max_message_bytes: usize,
) -> Link {
    let (mut output, mut input) = websocket.split();
    Link::new(
        queued,
        |received| async move {
            let end = loop {
                let next = match input.next().await {
                    Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                        message.into_data().into()
                    }
                    Some(Ok(Message::Close(frame))) => {
                        let (code, reason) = frame.map_or((1000, String::new()), |frame| {
                            (frame.code.into(), frame.reason.to_string())
                        });
                        break End::Closed { code, reason };
                    }
                    Some(Ok(_)) => continue,
                    Some(Err(error)) => {
                        if let Some(refusal) = last_words(&error, max_message_bytes) {
                            let _ = received.send(Received::Unreadable(refusal)).await;
                        }
                        break End::Lost(error.to_string());
                    }
                    None => break End::Lost("the connection ended".into()),
                };
                acknowledge_now(socket.as_ref());
                if received.send(Received::Message(next)).await.is_err() {
                    return;
                }
            };
            let _ = received.send(Received::End(end)).await;
        },
        |mut to_send| async move {
            while let Some(message) = to_send.recv().await {
                timeout(LONGEST_STALL, output.send(Message::text(message)))
                    .await?
                    .map_err(std::io::Error::other)?;
            }
            let code = if signals::is_stopping() { CloseCode::Away } else { CloseCode::Normal };
            let close = async {
                // The peer may have closed first.
                let _ =
                    output.send(Message::Close(Some(CloseFrame { code, reason: "".into() }))).await;
                let _ = output.close().await;
            };
            let _ = timeout(LONGEST_STALL, close).await;
            Ok(())
        },
    )
}

/// Faults after which a WebSocket cannot go on, but of which the peer should be told.
fn last_words(error: &Error, max_message_bytes: usize) -> Option<Refusal> {
    match error {
        Error::Capacity(_) => Some(Refusal::over(max_message_bytes)),
        Error::Utf8(_) => Some(Refusal {
            id: None,
            error: ProtocolError::new(ErrorCode::InvalidUtf8, "a text frame is not UTF-8"),
        }),
        _ => None,
    }
}
