//! A message per WebSocket frame. No pings are sent, so a peer that never pongs is as good as any.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use socket2::{SockRef, Socket, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{End, Link, Received};
use crate::protocol::wire::Refusal;
use crate::protocol::{ErrorCode, MAX_MESSAGE_BYTES, ProtocolError};

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// A message over the protocol's limit is refused and the next one served. One over this ends the connection.
const MAX_FRAME_BYTES: usize = 4 * MAX_MESSAGE_BYTES;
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
        format!("{}:{}", self.0.host_str().unwrap_or_default(), self.0.port_or_known_default().unwrap_or_default())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", self.0.scheme(), self.host_and_port())
    }
}

fn config() -> WebSocketConfig {
    let limit = Some(MAX_FRAME_BYTES);
    WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(16 << 10)
}

pub async fn connect(address: &Address) -> Result<Link> {
    let connecting = async {
        let stream = TcpStream::connect(address.host_and_port()).await?;
        tune(&stream)?;
        let socket = SockRef::from(&stream).try_clone().ok();
        let url = address.0.as_str();
        let (websocket, _) = tokio_tungstenite::client_async_tls_with_config(url, stream, Some(config()), None)
            .await
            .map_err(|error| anyhow!("{error}"))?;
        Ok(over(websocket, socket))
    };
    let connected: Result<Link> =
        tokio::time::timeout(HANDSHAKE_TIME, connecting).await.unwrap_or_else(|late| Err(late.into()));
    connected.with_context(|| format!("cannot connect to {address}"))
}

pub async fn accept(stream: TcpStream) -> Result<Link> {
    tune(&stream)?;
    let handshake = tokio_tungstenite::accept_async_with_config(stream, Some(config()));
    Ok(over(tokio::time::timeout(HANDSHAKE_TIME, handshake).await??, None))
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
) -> Link {
    let (mut output, mut input) = websocket.split();
    Link::new(
        |received| async move {
            let end = loop {
                let next = match input.next().await {
                    Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => message.into_data().into(),
                    Some(Ok(Message::Close(frame))) => {
                        let (code, reason) =
                            frame.map_or((1000, String::new()), |frame| (frame.code.into(), frame.reason.to_string()));
                        break End::Closed { code, reason };
                    }
                    Some(Ok(_)) => continue,
                    Some(Err(error)) => {
                        if let Some(refusal) = last_words(&error) {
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
                output.send(Message::text(message)).await.map_err(std::io::Error::other)?;
            }
            // The peer may have closed first.
            let _ = output.close().await;
            Ok(())
        },
    )
}

/// Faults after which a WebSocket cannot go on, but of which the peer should be told.
fn last_words(error: &Error) -> Option<Refusal> {
    match error {
        Error::Capacity(_) => Some(Refusal::too_large()),
        Error::Utf8(_) => {
            Some(Refusal { id: None, error: ProtocolError::new(ErrorCode::InvalidUtf8, "a text frame is not UTF-8") })
        }
        _ => None,
    }
}
