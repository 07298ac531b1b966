//! The `deckpilot` command.

fn main() -> std::process::ExitCode {
    // ONNX Runtime would store a device id and send usage reports. Its API can stop that only after it has begun.
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    deckpilot::run_command_line()
}
