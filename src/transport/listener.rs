//! Accepts TCP connections and hands each one's HTTP request to a router.
//!
//! `axum::serve` sets no limit on peers that connect and then say nothing, so this drives hyper.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinHandle;

use super::lingering::{Lingering, MOST_LINGERING};
use super::runtime::RUNTIME;
use super::{signals, websocket};
use crate::throttle::Throttle;

const BACKLOG: u32 = 4096;
/// For a request to arrive and its response to be taken.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 16 << 10;
/// This many handshakes may be under way even where few WebSockets are allowed.
const LEAST_HANDSHAKES: usize = 64;
const WRONG_VERSION: &str =
    "HTTP/1.1 505 HTTP Version Not Supported\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(20);

pub struct Listener {
    socket: TcpListener,
    max_handshakes: usize,
}

impl Listener {
    pub fn bind(address: SocketAddr, max_connections: usize) -> std::io::Result<Self> {
        // Each connection may have a socket, a log, and a handshake waiting beside it.
        raise_open_file_limit((3 * max_connections + MOST_LINGERING + 128) as u64);
        let _context = RUNTIME.enter();
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        let max_handshakes = max_connections.max(LEAST_HANDSHAKES);
        Ok(Self { socket: socket.listen(BACKLOG)?, max_handshakes })
    }

    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Accepts until a stop is asked for. WebSockets that are open by then go on.
    pub async fn run(self, router: Router) {
        static WARNINGS: Throttle = Throttle::new();
        let mut handshakes = Handshakes::default();
        loop {
            let accepted = tokio::select! {
                accepted = self.socket.accept() => accepted,
                () = signals::stop() => break,
            };
            match accepted {
                Ok((stream, _)) => {
                    // Silent peers must not keep others out.
                    handshakes.keep_newest(self.max_handshakes - 1);
                    handshakes.0.push_back(tokio::spawn(answer(stream, router.clone())));
                }
                Err(error) => {
                    if WARNINGS.allows() {
                        tracing::warn!("cannot accept a connection: {error}");
                    }
                    // Most likely no file descriptor is left: free one, and let connections end.
                    handshakes.drop_oldest();
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
        handshakes.keep_newest(0);
    }
}

/// The tasks of connections that have had neither a response nor an upgrade, oldest first.
#[derive(Default)]
struct Handshakes(VecDeque<JoinHandle<()>>);

impl Handshakes {
    fn keep_newest(&mut self, most: usize) {
        if self.0.len() > most {
            self.0.retain(|task| !task.is_finished());
            let excess = self.0.len().saturating_sub(most);
            self.0.drain(..excess).for_each(|task| task.abort());
        }
    }

    fn drop_oldest(&mut self) {
        self.0.retain(|task| !task.is_finished());
        self.keep_newest(self.0.len().saturating_sub(1));
    }
}

async fn answer(stream: TcpStream, router: Router) {
    let exchange = async {
        websocket::tune(&stream)?;
        let is_wrong_version = asks_for_another_version(&stream).await?;
        let mut stream = Lingering::new(stream);
        if is_wrong_version {
            return Ok(stream.write_all(WRONG_VERSION.as_bytes()).await?);
        }
        let connection = http1::Builder::new()
            .max_header_size(MAX_HEAD_BYTES)
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
            .with_upgrades();
        anyhow::Ok(connection.await?)
    };
    if let Ok(Err(error)) = tokio::time::timeout(HANDSHAKE_TIME, exchange).await {
        tracing::debug!("a connection failed: {error:#}");
    }
}

/// hyper would answer such a request with 400, and the start of HTTP/2 with nothing.
async fn asks_for_another_version(stream: &TcpStream) -> std::io::Result<bool> {
    let mut start = [0; 512];
    let length = stream.peek(&mut start).await?;
    let start = String::from_utf8_lossy(&start[..length]);
    let version = start.split_once("\r\n").and_then(|(line, _)| line.rsplit_once(" HTTP/"));
    Ok(version.is_some_and(|(_, version)| matches!(version.as_bytes(), [b'0' | b'2'..=b'9', ..])))
}

/// The usual soft limit is 1,024. If it cannot be raised, `accept` reports that when it matters.
fn raise_open_file_limit(wanted: u64) {
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < wanted) {
        let current = Some(limit.maximum.map_or(wanted, |maximum| maximum.min(wanted)));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}
