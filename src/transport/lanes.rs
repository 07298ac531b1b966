//! Shares the cores among connections. Each has one message at work at most, and they take turns.

use tokio::sync::Semaphore;

/// A larger message waits in a lane of its own, so that small ones never queue behind it.
const LARGEST_ORDINARY_BYTES: usize = 64 << 10;

pub struct Lanes {
    ordinary: Semaphore,
    large: Semaphore,
}

impl Lanes {
    pub fn new(at_once: usize) -> Self {
        Self {
            ordinary: Semaphore::new(at_once.min(Semaphore::MAX_PERMITS)),
            large: Semaphore::new(1),
        }
    }

    pub async fn run<T>(&self, message_bytes: usize, work: impl FnOnce() -> T) -> T {
        let lane =
            if message_bytes > LARGEST_ORDINARY_BYTES { &self.large } else { &self.ordinary };
        let _turn = lane.acquire().await;
        tokio::task::block_in_place(work)
    }
}
