//! What SIGTERM, Ctrl-C and SIGHUP do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_shutdown};
use signal_hook::low_level::exit as exit_without_destructors;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::runtime::RUNTIME;
use crate::output::stderr;

/// After a stop, a reader who takes no output for this long is given up.
pub const TIME_TO_READ: Duration = Duration::from_secs(2);

static STOPPING: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));
/// Until [`listen_for_stop`].
static STOP_IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static HUNG_UP_EARLY: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A container's first process is spared the signals that it does not handle, so `docker stop`
/// would wait for it in vain. This makes SIGTERM and Ctrl-C end it like any other process.
pub fn obey_as_first_process() -> std::io::Result<()> {
    if std::process::id() == 1 {
        for signal in [SIGTERM, SIGINT] {
            register_conditional_shutdown(signal, 128 + signal, STOP_IS_FATAL.clone())?;
        }
    }
    Ok(())
}

/// Keeps a SIGHUP for [`on_hang_up`]. It needs no runtime, so it can be called first of all.
pub fn hold_hang_ups() -> std::io::Result<()> {
    register(SIGHUP, HUNG_UP_EARLY.clone()).map(drop)
}

pub fn on_hang_up(reload: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let _context = RUNTIME.enter();
    let mut hang_up = signal(SignalKind::hangup())?;
    let mut is_owed = HUNG_UP_EARLY.load(Ordering::Relaxed);
    RUNTIME.spawn(async move {
        while std::mem::take(&mut is_owed) || hang_up.recv().await.is_some() {
            tokio::task::block_in_place(&reload);
        }
    });
    Ok(())
}

/// From now on the first SIGTERM or Ctrl-C asks for a stop, and the second ends the process.
pub fn listen_for_stop() -> std::io::Result<()> {
    let _context = RUNTIME.enter();
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    STOP_IS_FATAL.store(false, Ordering::Relaxed);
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
            tracing::info!("finishing the work in hand; a second signal leaves at once");
        }
    });
    Ok(())
}

/// Ends the process with this status if it is still there that long after a stop.
pub fn limit_stop(time: Duration, status: i32) {
    // Otherwise the signal itself ends the process.
    if !STOP_IS_FATAL.load(Ordering::Relaxed) {
        RUNTIME.spawn(async move {
            stop_and_wait(time).await;
            tracing::warn!("leaving with work in hand, {time:?} after the signal");
            exit_now(status)
        });
    }
}

pub fn is_stopping() -> bool {
    *STOPPING.borrow()
}

/// Resolves once a stop has been asked for.
pub async fn stop() {
    let _ = STOPPING.subscribe().wait_for(|&stopping| stopping).await;
}

pub async fn stop_and_wait(time: Duration) {
    stop().await;
    tokio::time::sleep(time).await;
}

/// Ends the process, although other threads may be blocked or running a model.
pub fn exit_now(status: i32) -> ! {
    // Answers and logs are written unbuffered.
    stderr::flush();
    exit_without_destructors(status)
}
