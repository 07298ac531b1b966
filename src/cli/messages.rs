//! Sends messages, errors and panics to stderr, without secrets or escape codes.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{IsTerminal, Write};

use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::debug_fn;

use super::shared::LogFormat;
use crate::output::{safe_json, safe_line, safe_text, stderr};

pub fn start(format: LogFormat) {
    let filter =
        EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("deckpilot=info"));
    let subscriber = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_ansi(std::io::stderr().is_terminal())
        .with_writer(move || EventWriter(format))
        .log_internal_errors(false);
    // Text is made safe field by field, because the finished line has colours of its own.
    let safe_fields = debug_fn(|out, field, value| match field.name() {
        "message" => out.write_str(&safe_line(&format!("{value:?}"))),
        name => out.write_str(&safe_line(&format!("{name}={value:?}"))),
    });
    // `init` would also forward the `log` crate, where tungstenite traces URLs with their tokens.
    let _ = match format {
        LogFormat::Text => tracing::subscriber::set_global_default(
            subscriber.fmt_fields(safe_fields.delimited(" ")).finish(),
        ),
        LogFormat::Json => {
            tracing::subscriber::set_global_default(subscriber.json().flatten_event(true).finish())
        }
    };
    std::panic::set_hook(Box::new(move |panic| {
        let trace = Backtrace::capture();
        match trace.status() {
            BacktraceStatus::Captured => error(format, &format!("{panic}\n{trace}")),
            _ => error(format, &panic.to_string()),
        }
        stderr::flush();
    }));
}

pub fn error(format: LogFormat, message: &str) {
    match format {
        LogFormat::Text => stderr::write_line(&format!("error: {}", safe_text(message))),
        LogFormat::Json => tracing::error!("{message}"),
    }
}

/// The subscriber writes each event in one piece.
struct EventWriter(LogFormat);

impl Write for EventWriter {
    fn write(&mut self, event: &[u8]) -> std::io::Result<usize> {
        let line = String::from_utf8_lossy(event.trim_ascii_end());
        match self.0 {
            LogFormat::Text => stderr::write_line(&line),
            LogFormat::Json => stderr::write_line(&safe_json(line.into_owned())),
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
