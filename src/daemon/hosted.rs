//! Keeps a seat on a WebSocket server until the match ends, through any number of connections.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use super::seat::{Next, SeatedPilot};
use crate::transport::backoff::Backoff;
use crate::transport::{Address, End, Link, RUNTIME, Received, signals, websocket};

const POLICY_VIOLATION: u16 = 1008;
/// How often a seat that waits for its match to begin looks for a signal.
const LOBBY_CHECK: Duration = Duration::from_millis(500);

/// When to stop trying to get the seat back.
pub struct Reconnecting<'a> {
    /// How long to keep trying to connect.
    pub patience: Duration,
    /// For a host that we started: set when either seat gives up, or the host exits.
    pub given_up: Option<&'a AtomicBool>,
}

/// Succeeds only when the server says that the match is over: a closed socket is not a result.
pub fn play_match(
    address: &Address,
    seated: &mut SeatedPilot,
    reconnecting: &Reconnecting,
) -> Result<()> {
    let mut backoff = Backoff::new(reconnecting.patience);
    let mut is_first_try = true;
    loop {
        let progress = seated.adapter.progress();
        leave_if_asked(seated)?;
        let attempt = RUNTIME.block_on(async {
            tokio::select! {
                attempt = websocket::connect(address) => Some(attempt),
                () = signals::stop(), if progress == 0 => None,
            }
        });
        let Some(attempt) = attempt else { continue };
        let failure = match attempt {
            Err(error) if std::mem::take(&mut is_first_try) => {
                tracing::warn!("{error:#}; trying again for {:?}", reconnecting.patience);
                error
            }
            Err(error) => error,
            Ok(mut link) => {
                let Some(cause) = play_connection(&mut link, seated, reconnecting)? else {
                    return Ok(());
                };
                if reconnecting.given_up.is_none() {
                    tracing::warn!(
                        "the connection to {address} is lost, so another is made: {cause}"
                    );
                }
                seated.pilot.note("disconnect", &json!({"cause": cause}));
                anyhow!("the connection to {address} was lost: {cause}")
            }
        };
        if seated.adapter.progress() != progress {
            backoff.reset();
        }
        match backoff.after_failure(Instant::now()) {
            Some(wait)
                if !reconnecting.given_up.is_some_and(|flag| flag.load(Ordering::Relaxed)) =>
            {
                std::thread::sleep(wait)
            }
            _ => return Err(failure.context("the match did not finish")),
        }
    }
}

/// A signal ends the wait for a match. A match that has begun is played to its end.
fn leave_if_asked(seated: &SeatedPilot) -> Result<()> {
    if signals::is_stopping() && seated.adapter.progress() == 0 {
        bail!("a signal came before the match began");
    }
    Ok(())
}

/// `None` when the match is over, and otherwise why the connection is no longer of use.
fn play_connection(
    link: &mut Link,
    seated: &mut SeatedPilot,
    reconnecting: &Reconnecting,
) -> Result<Option<String>> {
    seated.adapter.handle_connected(Instant::now());
    let mut end = None;
    loop {
        let mut received = match seated.step() {
            Next::MatchOver => return Ok(None),
            Next::Unseated(cause) => return Err(cause.into()),
            Next::Reconnect(silence) => {
                return Ok(Some(format!("the host was silent for {silence:.0?}")));
            }
            Next::Stuck(cause) if reconnecting.given_up.is_some() => bail!(cause),
            Next::Stuck(cause) => {
                tracing::error!("{cause}");
                None
            }
            Next::Send(command) => {
                if !link.send_now(command.to_string()) {
                    tracing::debug!(
                        "a command could not be sent, and the connection's end will follow"
                    );
                }
                None
            }
            Next::CatchUp => None,
            // A closed connection counts only now, when its last frames have had their effect:
            // one of them may have ended the match.
            Next::WaitUntil(deadline) => match end {
                Some(End::Closed { code: POLICY_VIOLATION, .. }) => {
                    bail!("the host refused the seat: check the URL's slot and token")
                }
                Some(End::Closed { reason, .. }) if reason == "replaced" => {
                    bail!("another connection has taken this seat")
                }
                Some(end) => return Ok(Some(end.to_string())),
                None if seated.adapter.progress() > 0 => link.receive_blocking(deadline),
                None => {
                    leave_if_asked(seated)?;
                    link.receive_blocking(deadline.min(Instant::now() + LOBBY_CHECK))
                }
            },
        };
        while let Some(next) = received.take().or_else(|| link.receive_now()) {
            match next {
                Received::Message(frame) => seated.handle_frame(&frame),
                Received::Unreadable(refusal) => {
                    tracing::warn!("a frame from the host cannot be read: {}", refusal.error)
                }
                Received::End(how) => end = Some(how),
            }
        }
    }
}
