//! A connection that is closed in stages, as RFC 9112 (9.6) asks.
//!
//! Closing a socket that has unread input resets it, and the peer loses our last words: the very
//! status or Close frame that says why its input was not read.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use super::runtime::RUNTIME;

const LINGER_TIME: Duration = Duration::from_secs(2);
/// Further connections are closed at once, so that peers cannot use up our file descriptors.
pub const MOST_LINGERING: usize = 64;

pub struct Lingering {
    /// `None` only while it is dropped.
    stream: Option<TcpStream>,
    has_written: bool,
}

impl Lingering {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream: Some(stream), has_written: false }
    }

    fn stream(&mut self) -> Pin<&mut TcpStream> {
        Pin::new(self.stream.as_mut().expect("it has not been dropped"))
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        static PLACES: Semaphore = Semaphore::const_new(MOST_LINGERING);
        let Some(mut stream) = self.stream.take().filter(|_| self.has_written) else { return };
        let Ok(place) = PLACES.try_acquire() else { return };
        RUNTIME.spawn(async move {
            let _place = place;
            let discard_input = async {
                let _ = stream.shutdown().await;
                tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
            };
            let _ = tokio::time::timeout(LINGER_TIME, discard_input).await;
        });
    }
}

impl AsyncRead for Lingering {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.stream().poll_read(context, buffer)
    }
}

impl AsyncWrite for Lingering {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.has_written = true;
        self.stream().poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(context)
    }
}
