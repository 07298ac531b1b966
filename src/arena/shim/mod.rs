//! An engine in a child process, behind one of our shims.
//!
//! `docs/architecture.md` has the lines that they exchange.

mod deal;
mod launch;
mod phase_cards;

use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::process::Child;

pub use self::deal::{Controller, Deal};
pub use self::launch::{Engine, Launcher, NotStarted};
use crate::card_store::HOW_TO_FILL;
use crate::daemon::RecordedPilot;
use crate::daemon::Tally;
use crate::daemon::seat::{Next, SeatedPilot};
use crate::deck::Goal;
use crate::engines::{Adapter, Unseated, argentum, coworld, forge};
use crate::protocol::Objective;
use crate::transport::child::{die_with_this_thread, last_output};
use crate::transport::{Link, RUNTIME, Received, lines};

const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// Far more than any game needs: beyond it, the players are in a loop.
const MAX_COMMANDS: u32 = 20_000;
/// Forge's shim is JavaScript, whose numbers are exact only so far.
const LAST_FORGE_SEED: u64 = (1 << 53) - 1;

pub struct Shim {
    launcher: Launcher,
    running: Option<ShimProcess>,
    /// The engine's version, in the shim's words.
    pub version: String,
}

struct ShimProcess {
    process: Child,
    link: Link,
    stderr: File,
}

/// A line from a shim that is not a list of frames.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Notice {
    Ready(String),
    End(Value),
    Skipped(u64),
    UnknownCards(Vec<String>),
}

pub enum Ending {
    /// With `winner_slot`, `turns` of both players and `final_life`, or `tron_turn` and `payoff`.
    Finished(Value),
    /// The seed has the other player start.
    Skipped,
    /// The engine failed, or left no way to go on.
    Stuck(anyhow::Error),
}

pub struct Played {
    pub ending: Ending,
    /// One for each pilot.
    pub tallies: Vec<Tally>,
}

impl Shim {
    /// The process ends with the thread that starts it, so a shim stays on one thread.
    pub fn start(launcher: &Launcher) -> Result<Self> {
        let mut shim = Self { launcher: launcher.clone(), running: None, version: String::new() };
        shim.running =
            Some(shim.launch().map_err(|cause| NotStarted { engine: launcher.engine, cause })?);
        Ok(shim)
    }

    pub fn engine(&self) -> Engine {
        self.launcher.engine
    }

    fn launch(&mut self) -> Result<ShimProcess> {
        let stderr = tempfile::tempfile()?;
        let words = &self.launcher.command;
        let mut command = Command::new(&words[0]);
        die_with_this_thread(command.args(&words[1..]).stderr(stderr.try_clone()?));
        // In a group of its own, the engine does not get Ctrl-C, so we can finish the game.
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let lines::PipedChild { process, link } = lines::spawn(command)?;
        let mut running = ShimProcess { process, link, stderr };
        if let Some(greeting) = &self.launcher.greeting {
            running.link.send_now(greeting.to_string());
        }
        let line = running.read_line(Instant::now() + LONGEST_SILENCE)?.context("it is silent")?;
        let Notice::Ready(version) = notice(&line)? else {
            bail!("it did not say that it is ready")
        };
        self.version = version;
        Ok(running)
    }

    /// If the engine fails, this game is stuck and the next starts a new process. An `Err` is a
    /// mistake of the user's, such as an unknown card.
    pub fn play(
        &mut self,
        deal: &Deal,
        objective: Objective,
        pilots: Vec<&mut RecordedPilot>,
    ) -> Result<Played, Unseated> {
        if self.engine() == Engine::Forge && deal.seed > LAST_FORGE_SEED {
            return Err(Unseated::BadInput(format!("Forge takes seeds up to {LAST_FORGE_SEED}")));
        }
        let seat = |(slot, pilot)| SeatedPilot::new(pilot, self.adapter(deal, slot, objective));
        let mut seats: Vec<SeatedPilot> = pilots.into_iter().enumerate().map(seat).collect();
        let stops_at_tron = deal.goal == Goal::Tron;
        seats.iter_mut().for_each(|seated| seated.stops_at_tron = stops_at_tron);
        let ending = match self.run(deal, &mut seats) {
            Ok(Notice::End(outcome)) => {
                seats
                    .iter_mut()
                    .enumerate()
                    // The engine's own frames may have said so already.
                    .filter(|(_, seated)| seated.outcome.is_none())
                    .for_each(|(slot, seated)| seated.end_game(slot, outcome.clone()));
                Ending::Finished(outcome)
            }
            Ok(Notice::Skipped(seed)) => {
                seats
                    .iter_mut()
                    .for_each(|seated| seated.pilot.note("skipped", &json!({"seed": seed})));
                Ending::Skipped
            }
            Ok(Notice::UnknownCards(names)) => {
                let mut cause =
                    format!("{} does not know {}", self.engine().name(), names.join("; "));
                if self.engine() == Engine::Phase {
                    cause += &format!(". It plays the cards in the store: {HOW_TO_FILL}");
                }
                return Err(Unseated::BadInput(cause));
            }
            Ok(Notice::Ready(_)) => Ending::Stuck(anyhow!("the shim started again")),
            Err(error) => {
                seats.iter_mut().for_each(|seated| {
                    seated.pilot.note("stuck", &json!({"cause": format!("{error:#}")}))
                });
                Ending::Stuck(error.context(self.engine().name()))
            }
        };
        Ok(Played { ending, tallies: seats.iter().map(SeatedPilot::tally).collect() })
    }

    /// The cards of a deal that Forge lacks, or that Phase cannot read to their last word.
    pub fn unknown_cards(&mut self, deal: Deal) -> Result<Vec<String>> {
        match self.run(&Deal { is_trial: true, ..deal }, &mut [])? {
            Notice::UnknownCards(names) => Ok(names),
            _ => bail!("{} did not say which cards it knows", self.engine().name()),
        }
    }

    fn adapter(&self, deal: &Deal, slot: usize, objective: Objective) -> Box<dyn Adapter> {
        let on_the_play = deal.first_player.map(|first| usize::from(first) == slot);
        match self.engine() {
            Engine::Phase => Box::new(coworld::Seat::new(objective, Instant::now())),
            Engine::Argentum => {
                Box::new(argentum::Seat::new(objective, deal.decks[slot], None, Instant::now()))
            }
            Engine::Forge => Box::new(forge::Seat::new(objective, deal.decks[slot], on_the_play)),
        }
    }

    fn run(&mut self, deal: &Deal, seats: &mut [SeatedPilot]) -> Result<Notice> {
        let mut running = self.running.take().map_or_else(|| self.launch(), Ok)?;
        running.link.send_now(json!({"deal": deal}).to_string());
        let ending = running.relay(seats)?;
        self.running = Some(running);
        Ok(ending)
    }
}

impl ShimProcess {
    fn relay(&mut self, seats: &mut [SeatedPilot]) -> Result<Notice> {
        let mut commands = 0;
        let mut last_heard = Instant::now();
        loop {
            let mut wake = last_heard + LONGEST_SILENCE;
            for (slot, seated) in seats.iter_mut().enumerate() {
                loop {
                    if let Some(account) = seated.tron_outcome.take() {
                        return Ok(Notice::End(account));
                    }
                    match seated.step() {
                        // Silence on a pipe is only a slow engine, so there is no reconnecting.
                        Next::CatchUp | Next::Reconnect(_) | Next::MatchOver => {}
                        Next::Stuck(cause) => bail!(cause),
                        Next::Unseated(cause) => bail!(cause),
                        Next::Send(_) if commands == MAX_COMMANDS => {
                            bail!("the game is not over after {MAX_COMMANDS} actions")
                        }
                        Next::Send(command) => {
                            commands += 1;
                            last_heard = Instant::now();
                            self.link
                                .send_now(json!({"slot": slot, "command": command}).to_string());
                        }
                        Next::WaitUntil(deadline) => break wake = wake.min(deadline),
                    }
                }
            }
            match self.read_line(wake)? {
                Some(line) if line.starts_with(b"[") => {
                    last_heard = Instant::now();
                    for (slot, frame) in serde_json::from_slice::<Vec<(usize, &RawValue)>>(&line)? {
                        seats
                            .get_mut(slot)
                            .context("it wrote to an empty slot")?
                            .handle_frame(frame.get().as_bytes());
                    }
                }
                Some(line) => return notice(&line),
                None if last_heard.elapsed() >= LONGEST_SILENCE => {
                    bail!("it was silent for {LONGEST_SILENCE:?}")
                }
                None => {}
            }
        }
    }

    /// `None` at the deadline.
    fn read_line(&mut self, deadline: Instant) -> Result<Option<Vec<u8>>> {
        match self.link.receive_blocking(deadline) {
            Some(Received::Message(line)) => Ok(Some(line)),
            Some(Received::Unreadable(refusal)) => Err(refusal.error.into()),
            Some(Received::End(_)) => {
                let exit = RUNTIME.block_on(async {
                    tokio::time::timeout(Duration::from_secs(2), self.process.wait()).await
                });
                let status = exit
                    .ok()
                    .and_then(Result::ok)
                    .map_or(String::new(), |status| format!(" ({status})"));
                bail!("it stopped{status}, and printed: {}", last_output(&self.stderr))
            }
            None => Ok(None),
        }
    }
}

fn notice(line: &[u8]) -> Result<Notice> {
    serde_json::from_slice(line)
        .map_err(|_| anyhow!("it printed: {:.500}", String::from_utf8_lossy(line)))
}
