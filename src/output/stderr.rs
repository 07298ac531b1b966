//! Writes stderr on a thread of its own, so that a reader who stops reading stops no game.

use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

/// Beyond this, messages are dropped and counted.
const MOST_QUEUED_BYTES: usize = 4 << 20;
/// A reader who has not taken a write within this time is not waited for.
const PATIENCE: Duration = Duration::from_secs(1);

struct Queue {
    text: String,
    dropped: u64,
    /// When the write that is under way began.
    writing_since: Option<Instant>,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { text: String::new(), dropped: 0, writing_since: None });
static CHANGED: Condvar = Condvar::new();

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Never waits. The caller has made the line safe.
pub fn write_line(line: &str) {
    static WRITER: Once = Once::new();
    WRITER.call_once(|| drop(std::thread::Builder::new().name("stderr".into()).spawn(write_all)));
    let mut queue = queue();
    if queue.text.len() < MOST_QUEUED_BYTES {
        queue.text.extend([line, "\n"]);
        CHANGED.notify_all();
    } else {
        queue.dropped += 1;
    }
}

/// Waits a moment for what is queued. Call it before the process ends.
pub fn flush() {
    let queue = queue();
    let waited = queue.writing_since.map_or(Duration::ZERO, |since| since.elapsed());
    let is_busy = |queue: &mut Queue| !queue.text.is_empty() || queue.writing_since.is_some();
    drop(CHANGED.wait_timeout_while(queue, PATIENCE.saturating_sub(waited), is_busy));
}

fn write_all() {
    loop {
        let waiting = CHANGED.wait_while(queue(), |queue| queue.text.is_empty());
        let mut taken = waiting.unwrap_or_else(PoisonError::into_inner);
        let text = std::mem::take(&mut taken.text);
        let dropped = std::mem::take(&mut taken.dropped);
        taken.writing_since = Some(Instant::now());
        drop(taken);
        // A line at a time, because a pipe keeps only short writes apart from other processes'.
        for line in text.split_inclusive('\n') {
            let _ = std::io::stderr().write_all(line.as_bytes());
        }
        if dropped > 0 {
            tracing::warn!("{dropped} messages were dropped, because stderr was not being read");
        }
        queue().writing_since = None;
        CHANGED.notify_all();
    }
}
