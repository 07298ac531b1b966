//! A message per line: on our own stdio, or on a child process's.

use std::ffi::OsStr;
use std::process::Stdio;

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

use super::link::QUEUED_MESSAGES;
use super::{End, Link, RUNTIME, Received};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::protocol::wire::Refusal;

pub(super) const READ_BUFFER_BYTES: usize = 64 << 10;
pub(super) const LINE_LIMIT: usize = MAX_MESSAGE_BYTES + "\r\n".len();

pub fn stdio() -> Link {
    over(tokio::io::stdin(), tokio::io::stdout())
}

/// The child shares our stderr, and is killed when its handle is dropped.
pub fn child(command: &[impl AsRef<OsStr>]) -> Result<(Child, Link)> {
    let (program, arguments) = command.split_first().context("the command is empty")?;
    let mut command = std::process::Command::new(program);
    // A pilot that is another deckpilot would start itself for ever.
    command.args(arguments).env_remove("DECKPILOT_PILOT");
    spawn(command)
}

/// Like [`child`], for a command that is set up already.
pub fn spawn(command: std::process::Command) -> Result<(Child, Link)> {
    let (program, _context) = (command.get_program().to_owned(), RUNTIME.enter());
    let mut child = (Command::from(command)
        .env_remove("DECKPILOT_TOKEN")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true))
    .spawn()
    .with_context(|| format!("cannot start {}", program.display()))?;
    let link =
        over(child.stdout.take().context("no stdout")?, child.stdin.take().context("no stdin")?);
    Ok((child, link))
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
                let next = read_line(&mut input)
                    .await
                    .unwrap_or_else(|error| Received::End(End::Lost(error.to_string())));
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
async fn read_line(input: &mut BufReader<impl AsyncRead + Unpin>) -> std::io::Result<Received> {
    let (mut line, mut too_large) = (Vec::new(), false);
    while (&mut *input).take(LINE_LIMIT as u64).read_until(b'\n', &mut line).await? == LINE_LIMIT
        && !line.ends_with(b"\n")
    {
        too_large = true;
        line.clear();
    }
    Ok(finished_line(line, too_large))
}

pub(super) fn finished_line(mut line: Vec<u8>, too_large: bool) -> Received {
    if too_large {
        return Received::Unreadable(Refusal::over(MAX_MESSAGE_BYTES));
    }
    if line.is_empty() {
        return Received::End(End::Input);
    }
    line.pop_if(|byte| *byte == b'\n');
    line.pop_if(|byte| *byte == b'\r');
    Received::Message(line)
}
