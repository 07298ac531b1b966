//! Accepts connections: `/healthz`, `/metrics`, a site's pages, and WebSockets within a limit.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::http::{Method, StatusCode};

use super::gate::Gate;
use super::http::{self, Head, Page};
use super::metrics::METRICS;
use super::{Link, signals, websocket};
use crate::throttle::Throttle;

/// For a request's head to arrive, and for its response to be taken.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// After a stop, for the connections to finish.
const TIME_TO_STOP: Duration = Duration::from_secs(8);
const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub trait Site: Send + Sync + 'static {
    /// A file that anybody may fetch.
    fn page(&self, _path: &str) -> Option<Page> {
        None
    }

    /// It should end soon after [`signals::stop`].
    fn serve(&self, link: Link) -> impl Future<Output = Result<()>> + Send;
}

pub struct Listener {
    pub socket: TcpListener,
    pub gate: Gate,
    pub max_connections: usize,
    pub max_message_bytes: usize,
}

struct Door<S> {
    site: S,
    gate: Gate,
    places: Semaphore,
    max_message_bytes: usize,
}

impl Listener {
    /// Until a stop is received for.
    pub async fn run(self, site: impl Site) {
        static WARNINGS: Throttle = Throttle::new();
        let Self { socket, gate, max_connections, max_message_bytes } = self;
        let door = Arc::new(Door {
            site,
            gate,
            places: Semaphore::new(max_connections),
            max_message_bytes,
        });
        let (mut visits, mut greeting) = (JoinSet::new(), VecDeque::<oneshot::Sender<()>>::new());
        loop {
            let accepted = tokio::select! {
                accepted = socket.accept() => accepted,
                Some(_) = visits.join_next() => continue,
                () = signals::stop() => break,
            };
            match accepted {
                Ok((stream, _)) => {
                    // Peers that say nothing must not keep others out, so the oldest of too many is dropped.
                    if greeting.len() >= max_connections.max(64) {
                        greeting.retain(|patience| !patience.is_closed());
                        greeting
                            .drain(..(greeting.len() + 1).saturating_sub(max_connections.max(64)));
                    }
                    let (patience, is_evicted) = oneshot::channel();
                    greeting.push_back(patience);
                    let door = door.clone();
                    visits.spawn(async move {
                        door.receive(stream, is_evicted)
                            .await
                            .inspect_err(|error| tracing::debug!("a connection failed: {error:#}"))
                    });
                }
                Err(error) => {
                    // Out of file descriptors, most likely: free one, and give other connections time to end.
                    if WARNINGS.allows() {
                        tracing::warn!("cannot accept a connection: {error}");
                    }
                    greeting.retain(|patience| !patience.is_closed());
                    greeting.pop_front();
                    tokio::time::sleep(Duration::from_millis(20)).await;
                }
            }
        }
        drop((socket, greeting));
        let _ = tokio::time::timeout(TIME_TO_STOP, async {
            while visits.join_next().await.is_some() {}
        })
        .await;
    }
}

impl<S: Site> Door<S> {
    async fn receive(
        &self,
        mut stream: TcpStream,
        is_evicted: oneshot::Receiver<()>,
    ) -> Result<()> {
        let (head, rest) = tokio::select! {
            read = tokio::time::timeout(HANDSHAKE_TIME, http::read_head(&mut stream)) => read??,
            _ = is_evicted => return Ok(()),
        };
        let page = match self.page(&head) {
            Some(page) => page,
            None => match self.places.try_acquire() {
                Err(_) => refusal(
                    "limit",
                    StatusCode::SERVICE_UNAVAILABLE,
                    "the limit of --max-connections is reached",
                ),
                Ok(_place) => {
                    let link =
                        websocket::accept(stream, &head, rest, self.max_message_bytes).await?;
                    let _open = Open::new();
                    return self.site.serve(link).await;
                }
            },
        };
        Ok(tokio::time::timeout(HANDSHAKE_TIME, page.send(&mut stream, head.method())).await??)
    }

    /// `None` for a WebSocket that may be opened.
    fn page(&self, head: &Head) -> Option<Page> {
        let (path, upgrades) = (head.uri().path(), websocket::is_asked_for(head));
        if ![Method::GET, Method::HEAD].contains(head.method()) {
            return Some(Page::plain(
                StatusCode::METHOD_NOT_ALLOWED,
                "only GET and HEAD are served",
            ));
        }
        if !self.gate.admits_origin(head) {
            return Some(refusal(
                "origin",
                StatusCode::FORBIDDEN,
                "pages of this origin are refused: see --allow-origin",
            ));
        }
        let public = if path == "/healthz" {
            Some(Page::plain(StatusCode::OK, "ok"))
        } else {
            self.site.page(path)
        };
        match public.filter(|_| !upgrades) {
            Some(page) => Some(page),
            None if !self.gate.admits_token(head) => Some(refusal(
                "token",
                StatusCode::UNAUTHORIZED,
                "send the token as `Authorization: Bearer`, or as ?token=",
            )),
            None if upgrades => None,
            None if path == "/metrics" => Some(Page {
                status: StatusCode::OK,
                content_type: OPENMETRICS,
                body: METRICS.text().into(),
            }),
            None => Some(Page::plain(
                StatusCode::NOT_FOUND,
                "open a WebSocket here, or get /healthz or /metrics",
            )),
        }
    }
}

fn refusal(reason: &str, status: StatusCode, text: &str) -> Page {
    METRICS.count_refusal(reason);
    Page::plain(status, text)
}

/// Counts a connection for as long as it lives, however it ends.
struct Open;

impl Open {
    fn new() -> Self {
        METRICS.accepted.inc();
        METRICS.connections.inc();
        Self
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        METRICS.connections.dec();
    }
}
