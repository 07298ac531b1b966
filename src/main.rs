//! The `deckpilot` command.

/// A request is mostly short strings, and the system's allocator spends a tenth of a decision on them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // ONNX Runtime would store a device id and send usage reports. Its API can stop that only after it has begun.
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    // A log that passes the limit on a file's size then gets an error, as on a full disk, and the game goes on.
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    deckpilot::run_command_line()
}
