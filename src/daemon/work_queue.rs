//! Shares the cores among connections, first come first served.

use tokio::sync::Semaphore;

/// A larger message waits in a queue of its own, so that small ones never wait behind it.
const LARGEST_ORDINARY_BYTES: usize = 64 << 10;

pub struct WorkQueue {
    ordinary: Semaphore,
    large: Semaphore,
}

impl WorkQueue {
    pub fn new(at_once: usize) -> Self {
        let ordinary = Semaphore::new(at_once.min(Semaphore::MAX_PERMITS));
        Self { ordinary, large: Semaphore::new(1) }
    }

    /// Waits for a turn, and then does the work on this Tokio thread. Tokio moves the thread's
    /// other tasks elsewhere meanwhile.
    pub async fn run<T>(&self, message_bytes: usize, work: impl FnOnce() -> T) -> T {
        let is_large = message_bytes > LARGEST_ORDINARY_BYTES;
        let _turn = if is_large { &self.large } else { &self.ordinary }.acquire().await;
        tokio::task::block_in_place(work)
    }
}
