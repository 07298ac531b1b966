//! The `deckpilot` command.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGXFSZ;

/// A request is mostly short strings, on which the system's allocator spends a tenth of a decision.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // ONNX Runtime would store a device id and send usage reports, and its API stops that too late.
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    // Unhandled, this signal kills a process whose log passes the limit on a file's size. Handled,
    // the write fails as on a full disk, and the game goes on.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)))
        .expect("SIGXFSZ can be handled");
    deckpilot::run_command_line()
}
