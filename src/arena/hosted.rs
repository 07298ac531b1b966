//! Keeps a seat on a WebSocket server until the match ends, through any number of connections.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use super::seated::{Next, SeatedPilot};
use crate::transport::backoff::Backoff;
use crate::transport::websocket::{self, Address};
use crate::transport::{End, Link, RUNTIME, Received, signals};

const POLICY_VIOLATION: u16 = 1008;
const LOBBY_CHECK: Duration = Duration::from_millis(500);

pub struct Stay<'a> {
    /// How long to keep trying to connect.
    pub patience: Duration,
    /// For a host of our own: set when the game is given up, by either seat or because the host has exited.
    pub given_up: Option<&'a AtomicBool>,
}

/// Succeeds only when the server says that the match is over: a closed socket is not a result.
pub fn play_match(address: &Address, seated: &mut SeatedPilot, stay: &Stay) -> Result<()> {
    let mut backoff = Backoff::new(stay.patience);
    let mut is_first_try = true;
    loop {
        let progress = seated.seat.progress();
        leave_if_asked(seated)?;
        let failure = match RUNTIME.block_on(websocket::connect(address)) {
            Err(error) if std::mem::take(&mut is_first_try) => {
                tracing::warn!("{error:#}; trying again for {:?}", stay.patience);
                error
            }
            Err(error) => error,
            Ok(mut link) => {
                let Some(cause) = play_connection(&mut link, seated, stay)? else { return Ok(()) };
                if stay.given_up.is_none() {
                    tracing::warn!(
                        "the connection to {address} is lost, so another is made: {cause}"
                    );
                }
                seated.pilot.note("disconnect", &json!({"cause": cause}));
                anyhow!("the connection to {address} was lost: {cause}")
            }
        };
        if seated.seat.progress() != progress {
            backoff.reset();
        }
        match backoff.after_failure(Instant::now()) {
            Some(wait) if !stay.given_up.is_some_and(|flag| flag.load(Ordering::Relaxed)) => {
                std::thread::sleep(wait)
            }
            _ => return Err(failure.context("the match did not finish")),
        }
    }
}

/// A match that has begun is the work in hand. Until then, a signal ends the wait.
fn leave_if_asked(seated: &SeatedPilot) -> Result<()> {
    if signals::is_stopping() && seated.seat.progress() == 0 {
        bail!("a signal came before the match began");
    }
    Ok(())
}

/// `None` when the match is over, and otherwise why the connection is no longer of use.
fn play_connection(
    link: &mut Link,
    seated: &mut SeatedPilot,
    stay: &Stay,
) -> Result<Option<String>> {
    seated.seat.handle_connected(Instant::now());
    let mut end = None;
    loop {
        let mut received = match seated.step() {
            Next::MatchOver => return Ok(None),
            Next::Unseated(cause) => return Err(cause.into()),
            Next::Reconnect(silence) => {
                return Ok(Some(format!("the host was silent for {silence:.0?}")));
            }
            Next::Stuck(cause) if stay.given_up.is_some() => bail!(cause),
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
            // Frames that came before the end, the match's end above all, have now had their effect.
            Next::WaitUntil(deadline) => match end {
                Some(End::Closed { code: POLICY_VIOLATION, .. }) => {
                    bail!("the host refused the seat: check the URL's slot and token")
                }
                Some(End::Closed { reason, .. }) if reason == "replaced" => {
                    bail!("another connection has taken this seat")
                }
                Some(end) => return Ok(Some(end.to_string())),
                None if seated.seat.progress() > 0 => link.receive_blocking(deadline),
                None => {
                    leave_if_asked(seated)?;
                    link.receive_blocking(deadline.min(Instant::now() + LOBBY_CHECK))
                }
            },
        };
        while let Some(next) = received.take().or_else(|| link.receive_now()) {
            match next {
                Received::Message(frame) => seated.hear(&frame),
                Received::Unreadable(refusal) => {
                    tracing::warn!("a frame from the host cannot be read: {}", refusal.error)
                }
                Received::End(how) => end = Some(how),
            }
        }
    }
}
