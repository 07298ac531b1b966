//! SIGTERM, Ctrl-C and SIGHUP, for the commands that run until they are told to stop.

use std::sync::LazyLock;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::RUNTIME;

static STOPPING: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// From now on the first SIGTERM or Ctrl-C asks for a stop, the second ends the process, and SIGHUP calls `reload`.
pub fn listen(reload: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let _context = RUNTIME.enter();
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut hang_up = signal(SignalKind::hangup())?;
    RUNTIME.spawn(async move {
        loop {
            let number = tokio::select! {
                _ = terminate.recv() => libc::SIGTERM,
                _ = interrupt.recv() => libc::SIGINT,
            };
            if STOPPING.send_replace(true) {
                // SAFETY: it only ends the process. `exit` would run ONNX Runtime's destructors under a model at work.
                unsafe { libc::_exit(128 + number) };
            }
            // A log that nobody reads must not keep the second signal from being heard.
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

/// Ends the process with success, from a thread that cannot unwind the others.
pub fn leave() -> ! {
    // SAFETY: as above. Answers and logs are written unbuffered, so nothing is lost.
    unsafe { libc::_exit(0) }
}
