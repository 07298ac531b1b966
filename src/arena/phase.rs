//! Phase without the host: our shim, `scripts/hosts/phase_host.py`, run by a Python that has `phase-python`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::process::Child;

use super::seated::{Next, Seated};
use crate::deck::printed;
use crate::transport::{Link, Received, lines};

const SHIM: &str = include_str!("../../scripts/hosts/phase_host.py");
const HOW_TO_INSTALL: &str =
    "run `pip install phase-python==0.103.0`, and name that Python with --phase or DECKPILOT_PHASE";
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
/// Far more than any game needs: beyond it, the players are in a loop.
const MAX_COMMANDS: u32 = 20_000;

#[derive(Serialize)]
pub struct Deal<'a> {
    pub decks: [Vec<&'a str>; 2],
    pub seed: u64,
    /// `None` leaves it to the seed.
    pub first_player: Option<u8>,
    /// The shim itself sits in slot 1 and does nothing, and ends the game after this many turns of slot 0.
    pub goldfish_turns: Option<u8>,
    /// Slot 0's library, top first, after each number of mulligans. Empty leaves the shuffles to the seed.
    pub libraries: Vec<Vec<&'a str>>,
}

pub struct PhaseEngine {
    python: PathBuf,
    card_data: Option<PathBuf>,
    running: Option<(Child, Link)>,
}

impl PhaseEngine {
    /// Without `card_data`, Phase parses the printed cards of the shipped decks.
    pub fn start(python: &Path, card_data: Option<PathBuf>) -> Result<Self> {
        let mut engine = Self { python: python.to_owned(), card_data, running: None };
        engine.running = Some(engine.launch()?);
        Ok(engine)
    }

    fn launch(&self) -> Result<(Child, Link)> {
        let advice = || format!("Phase did not start ({HOW_TO_INSTALL})");
        let (process, mut link) =
            lines::child(&[self.python.as_os_str(), OsStr::new("-c"), OsStr::new(SHIM)]).with_context(advice)?;
        link.send_now(json!({"card_data": self.card_data, "cards": &printed::ALL[..]}).to_string());
        read_line(&mut link, Instant::now() + LONGEST_SILENCE)
            .and_then(|line| line.context("it is silent"))
            .with_context(advice)?;
        Ok((process, link))
    }

    /// An error costs only this game: the next one starts a new engine.
    pub fn play(&mut self, deal: &Deal, seats: &mut [Seated]) -> Result<()> {
        let (process, mut link) = self.running.take().map_or_else(|| self.launch(), Ok)?;
        link.send_now(json!({"deal": deal}).to_string());
        relay(&mut link, seats)?;
        self.running = Some((process, link));
        Ok(())
    }
}

fn relay(link: &mut Link, seats: &mut [Seated]) -> Result<()> {
    let (mut commands, mut playing, mut last_heard) = (0, seats.len(), Instant::now());
    while playing > 0 {
        let mut wake = last_heard + LONGEST_SILENCE;
        for (slot, seated) in seats.iter_mut().enumerate() {
            loop {
                match seated.step() {
                    // A pipe cannot die unnoticed, so a slow engine gets more time than a host would.
                    Next::CatchUp | Next::Reconnect(_) => {}
                    Next::MatchOver => playing -= 1,
                    Next::Stuck(cause) => bail!(cause),
                    Next::Send(_) if commands == MAX_COMMANDS => {
                        bail!("the game is not over after {MAX_COMMANDS} actions")
                    }
                    Next::Send(command) => {
                        (commands, last_heard) = (commands + 1, Instant::now());
                        link.send_now(json!({"slot": slot, "command": command}).to_string());
                    }
                    Next::WaitUntil(deadline) => break wake = wake.min(deadline),
                }
            }
        }
        if playing > 0 {
            match read_line(link, wake)? {
                Some(frames) => {
                    last_heard = Instant::now();
                    let frames: Vec<(usize, &serde_json::value::RawValue)> = serde_json::from_slice(&frames)?;
                    for (slot, frame) in frames {
                        seats.get_mut(slot).context("Phase wrote to an empty slot")?.hear(frame.get().as_bytes());
                    }
                }
                None if last_heard.elapsed() >= LONGEST_SILENCE => bail!("Phase was silent for {LONGEST_SILENCE:?}"),
                None => {}
            }
        }
    }
    Ok(())
}

/// A line is a list of slots and frames, or an object with the error that ended the shim. `None` at the deadline.
fn read_line(link: &mut Link, deadline: Instant) -> Result<Option<Vec<u8>>> {
    match link.receive_blocking(deadline) {
        Some(Received::Message(line)) if line.starts_with(b"[") => Ok(Some(line)),
        Some(Received::Message(line)) => {
            let said: Value = serde_json::from_slice(&line).unwrap_or_default();
            bail!("{:.500}", said["error"].as_str().unwrap_or(&String::from_utf8_lossy(&line)))
        }
        Some(Received::Unreadable(refusal)) => Err(refusal.error.into()),
        Some(Received::End(end)) => bail!("Phase stopped: {end}"),
        None => Ok(None),
    }
}
