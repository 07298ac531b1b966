//! A message per line: on our own stdio, or on a child process's.

use std::io::{BufRead, Read};
use std::process::Stdio;

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::child::program_name;
use super::link::{End, Link, QUEUED_MESSAGES, Received};
use super::runtime::RUNTIME;
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::protocol::wire::Refusal;

pub const READ_BUFFER_BYTES: usize = 64 << 10;
const LINE_LIMIT: usize = MAX_MESSAGE_BYTES + "\r\n".len();

/// A child process, which is killed when this is dropped, and the link to its stdin and stdout.
pub struct PipedChild {
    pub process: Child,
    pub link: Link,
}

pub fn stdio() -> Link {
    over(tokio::io::stdin(), tokio::io::stdout())
}

/// Starts a program, with its stdin and stdout as the link.
pub fn spawn(command: std::process::Command) -> Result<PipedChild> {
    let program = program_name(command.get_program());
    let _context = RUNTIME.enter();
    let mut process = Command::from(command)
        .env_remove("DECKPILOT_TOKEN")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .with_context(|| format!("cannot start {program}"))?;
    let stdout = process.stdout.take().context("no stdout")?;
    let stdin = process.stdin.take().context("no stdin")?;
    Ok(PipedChild { process, link: over(stdout, stdin) })
}

fn over(
    input: impl AsyncRead + Unpin + Send + 'static,
    mut output: impl AsyncWrite + Unpin + Send + 'static,
) -> Link {
    Link::new(
        QUEUED_MESSAGES,
        |received| async move {
            let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, input);
            loop {
                let next = read_line(&mut input).await;
                let last = matches!(next, Received::End(_));
                if received.send(next).await.is_err() || last {
                    return;
                }
            }
        },
        |mut to_send| async move {
            while let Some(message) = to_send.recv().await {
                output.write_all((message + "\n").as_bytes()).await?;
                output.flush().await?;
            }
            Ok(())
        },
    )
}

/// A line over the limit is skipped piece by piece, so it costs no more memory than the limit.
async fn read_line(input: &mut BufReader<impl AsyncRead + Unpin>) -> Received {
    let mut line = PartialLine::default();
    loop {
        let read = (&mut *input).take(LINE_LIMIT as u64).read_until(b'\n', &mut line.bytes).await;
        if let Some(received) = line.after_read(read) {
            return received;
        }
    }
}

/// Like [`read_line`], for a thread that does nothing else.
pub fn read_line_blocking(input: &mut impl BufRead) -> Received {
    let mut line = PartialLine::default();
    loop {
        let read = input.take(LINE_LIMIT as u64).read_until(b'\n', &mut line.bytes);
        if let Some(received) = line.after_read(read) {
            return received;
        }
    }
}

#[derive(Default)]
struct PartialLine {
    bytes: Vec<u8>,
    is_too_large: bool,
}

impl PartialLine {
    /// `None` while the line goes on.
    fn after_read(&mut self, read: std::io::Result<usize>) -> Option<Received> {
        match read {
            Err(error) => Some(Received::End(End::Lost(error.to_string()))),
            Ok(LINE_LIMIT) if !self.bytes.ends_with(b"\n") => {
                self.is_too_large = true;
                self.bytes.clear();
                None
            }
            Ok(_) if self.is_too_large => {
                Some(Received::Unreadable(Refusal::over(MAX_MESSAGE_BYTES)))
            }
            Ok(0) => Some(Received::End(End::Input)),
            Ok(_) => {
                self.bytes.pop_if(|byte| *byte == b'\n');
                self.bytes.pop_if(|byte| *byte == b'\r');
                Some(Received::Message(std::mem::take(&mut self.bytes)))
            }
        }
    }
}
