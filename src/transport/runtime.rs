//! The process's one Tokio runtime.

use std::sync::{LazyLock, OnceLock};

use tokio::runtime::{Builder, Runtime};

/// For a reload, and a line of the log.
const SPARE_THREADS: usize = 2;

static MOST_BLOCKED: OnceLock<usize> = OnceLock::new();

/// Runs every socket and pipe. It is never shut down, so a blocked read of stdin cannot hold up the exit.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    if let Some(blocked) = MOST_BLOCKED.get() {
        builder.max_blocking_threads(blocked + SPARE_THREADS);
    }
    builder.enable_all().build().expect("the operating system starts threads")
});

/// Says how many tasks may block at once, before the runtime's first use.
///
/// Under load Tokio would start up to 512 threads, and each one's heap keeps growing for a long time. With fewer
/// threads than blocked tasks, nobody is left to watch the sockets.
pub fn make_room_for(blocked: usize) {
    assert!(LazyLock::get(&RUNTIME).is_none(), "the runtime has already started");
    MOST_BLOCKED.get_or_init(|| blocked);
}
