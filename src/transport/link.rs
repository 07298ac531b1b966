//! A two-way stream of messages, whatever carries it.

use std::fmt;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::runtime::RUNTIME;
use crate::output::excerpt;
use crate::protocol::wire::Refusal;

/// In each direction. A seat must read ahead, to see whether its prompt has been replaced.
pub(super) const QUEUED_MESSAGES: usize = 16;

#[derive(Debug)]
pub enum Received {
    Message(Vec<u8>),
    /// A message that the transport could not take.
    Unreadable(Refusal),
    End(End),
}

#[derive(Debug, PartialEq)]
pub enum End {
    /// The end of a pipe.
    Input,
    /// A WebSocket Close frame.
    Closed {
        code: u16,
        reason: String,
    },
    Lost(String),
    /// By a signal.
    Stopped,
}

impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input => write!(out, "its output ended"),
            Self::Closed { code, reason } => {
                write!(out, "it was closed with code {code} ({})", excerpt(reason, 80))
            }
            Self::Lost(cause) => write!(out, "{cause}"),
            Self::Stopped => write!(out, "a signal stopped it"),
        }
    }
}

pub struct Link {
    incoming: mpsc::Receiver<Received>,
    outgoing: Option<mpsc::Sender<String>>,
    reader: JoinHandle<()>,
    writer: JoinHandle<std::io::Result<()>>,
}

impl Link {
    /// Starts a task for each direction. The writer's queue closes when the link is finished.
    pub(super) fn new<Read, Write>(
        queued: usize,
        read: impl FnOnce(mpsc::Sender<Received>) -> Read,
        write: impl FnOnce(mpsc::Receiver<String>) -> Write,
    ) -> Self
    where
        Read: Future<Output = ()> + Send + 'static,
        Write: Future<Output = std::io::Result<()>> + Send + 'static,
    {
        let (received, incoming) = mpsc::channel(queued);
        let (outgoing, to_send) = mpsc::channel(queued);
        Self {
            incoming,
            outgoing: Some(outgoing),
            reader: RUNTIME.spawn(read(received)),
            writer: RUNTIME.spawn(write(to_send)),
        }
    }

    /// `None` at the deadline.
    pub async fn receive(&mut self, deadline: Option<Instant>) -> Option<Received> {
        let next = async { self.incoming.recv().await.unwrap_or(Received::End(End::Input)) };
        match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline.into(), next).await.ok(),
            None => Some(next.await),
        }
    }

    /// False once the peer takes no more.
    pub async fn send(&self, message: String) -> bool {
        match &self.outgoing {
            Some(outgoing) => outgoing.send(message).await.is_ok(),
            None => false,
        }
    }

    /// Writes out what is queued, and closes the sending side.
    pub async fn finish(mut self) -> std::io::Result<()> {
        self.outgoing = None;
        (&mut self.writer).await?
    }

    pub fn receive_blocking(&mut self, deadline: Instant) -> Option<Received> {
        RUNTIME.block_on(self.receive(Some(deadline)))
    }

    /// What has already arrived.
    pub fn receive_now(&mut self) -> Option<Received> {
        self.incoming.try_recv().ok()
    }

    /// Never waits: false if the peer is gone, or has long stopped reading.
    pub fn send_now(&self, message: String) -> bool {
        self.outgoing.as_ref().is_some_and(|outgoing| outgoing.try_send(message).is_ok())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        const TIME_TO_CLOSE: Duration = Duration::from_secs(2);
        self.reader.abort();
        let writer = self.writer.abort_handle();
        RUNTIME.spawn(async move {
            tokio::time::sleep(TIME_TO_CLOSE).await;
            writer.abort();
        });
    }
}
