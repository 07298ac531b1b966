//! The process's one Tokio runtime.

use std::sync::{LazyLock, OnceLock};

use tokio::runtime::{Builder, Runtime};

/// A reload of the models blocks a thread too.
const SPARE_THREADS: usize = 2;

static MOST_BLOCKED: OnceLock<usize> = OnceLock::new();

/// Runs every socket and pipe. It is never shut down: that would wait for a blocked read of stdin.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    if let Some(blocked) = MOST_BLOCKED.get() {
        builder.max_blocking_threads(blocked + SPARE_THREADS);
    }
    builder.enable_all().build().expect("the operating system starts threads")
});

/// Says how many tasks may block at once. Call it before the runtime's first use.
///
/// Without a limit Tokio starts up to 512 threads under load, each with a heap that keeps growing.
/// With too low a limit every thread can be blocked, and none is left to read the sockets.
pub fn limit_blocking_threads(blocked: usize) {
    assert!(LazyLock::get(&RUNTIME).is_none(), "the runtime has already started");
    MOST_BLOCKED.get_or_init(|| blocked);
}
