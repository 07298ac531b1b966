//! SIGTERM, Ctrl-C and SIGHUP, for the commands that run until they are told to stop.

use std::sync::LazyLock;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level::exit as exit_without_destructors;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::runtime::RUNTIME;

static STOPPING: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// From now on the first SIGTERM or Ctrl-C asks for a stop, and the second ends the process.
/// SIGHUP calls `reload`.
pub fn listen(reload: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let _context = RUNTIME.enter();
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    RUNTIME.spawn(async move {
        loop {
            let number = tokio::select! {
                _ = terminate.recv() => SIGTERM,
                _ = interrupt.recv() => SIGINT,
            };
            if STOPPING.send_replace(true) {
                // ONNX Runtime's destructors would crash a model that is at work.
                exit_without_destructors(128 + number);
            }
            // Writing blocks if nobody reads stderr, and this task must hear the second signal.
            tokio::task::spawn_blocking(|| {
                tracing::info!("finishing the work in hand; a second signal leaves at once")
            });
        }
    });
    RUNTIME.spawn(async move {
        while hang_up.recv().await.is_some() {
            tokio::task::block_in_place(&reload);
        }
    });
    Ok(())
}

pub fn is_stopping() -> bool {
    *STOPPING.borrow()
}

/// Resolves once a stop has been received for.
pub async fn stop() {
    let _ = STOPPING.subscribe().wait_for(|&stopping| stopping).await;
}

/// Ends the process with success, although other threads may be blocked or running a model.
pub fn exit_now() -> ! {
    // Answers and logs are written unbuffered, so nothing is lost.
    exit_without_destructors(0)
}
