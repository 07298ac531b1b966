//! Passes a child's stderr on to ours. Shared, it could carry a secret or an escape code, and would
//! stall the child when nobody reads it.

use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{Child, ChildStderr};
use tokio::task::JoinHandle;

use super::runtime::RUNTIME;
use crate::output::{safe_line, stderr};

/// A longer line is passed on in pieces.
const LONGEST_LINE_BYTES: u64 = 64 << 10;
/// A process that the child left behind may hold the pipe open.
const TIME_TO_FINISH: Duration = Duration::from_millis(500);

pub struct StderrRelay(Option<JoinHandle<()>>);

impl StderrRelay {
    /// The child's stderr must be piped.
    pub fn start(child: &mut Child) -> Self {
        Self(child.stderr.take().map(|pipe| RUNTIME.spawn(pass_on(pipe))))
    }

    /// Waits for the last words of a child that has ended.
    pub async fn finish(self) {
        if let Some(task) = self.0 {
            let _ = tokio::time::timeout(TIME_TO_FINISH, task).await;
        }
    }
}

async fn pass_on(pipe: ChildStderr) {
    let mut input = BufReader::new(pipe);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut input).take(LONGEST_LINE_BYTES).read_until(b'\n', &mut line).await {
        stderr::write_line(&safe_line(&String::from_utf8_lossy(line.trim_ascii_end())));
        line.clear();
    }
}
