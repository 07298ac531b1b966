//! The `deckpilot` command.

fn main() -> std::process::ExitCode {
    deckpilot::run_command_line()
}
