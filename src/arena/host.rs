//! Starts a Coworld host on loopback for one game, and seats two players at it.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::child::{Family, die_with_this_thread, last_output};
use super::corpus::{Corpus, DECK_IDS};
use super::hosted::{self, Stay};
use super::seated::{SeatedPilot, Tally};
use crate::engines::coworld::FULL_STATES;
use crate::transport::websocket::Address;

const START_TIME: Duration = Duration::from_secs(60);
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub struct Host {
    process: Child,
    folder: TempDir,
    output: File,
    urls: [String; 2],
}

pub enum Guest<'a> {
    Pilot(Box<SeatedPilot<'a>>),
    /// A command that takes the seat named by `COWORLD_PLAYER_WS_URL`.
    Bot(&'a [String]),
}

impl Host {
    /// `decks` has each slot's index into the corpus. The clocks are those of hosted play.
    pub fn start(program: &Path, corpus: &Corpus, decks: [usize; 2], seed: u64) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("deckpilot-host-").tempdir()?;
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let tokens = [(); 2].map(|()| format!("{:032x}", rand::random::<u128>()));
        let config = json!({
            "tokens": tokens,
            "players": [{"name": "slot-0"}, {"name": "slot-1"}],
            "seed": seed,
            "decks": decks.map(|index| DECK_IDS[index]),
            "games_to_win": 1,
            "clock_s": 480,
            "decision_cap_s": 30,
            "player_connect_timeout_s": 60,
        });
        std::fs::write(folder.path().join("config.json"), config.to_string())?;
        let output = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command
            .env("COGAME_HOST", Ipv4Addr::LOCALHOST.to_string())
            .env("COGAME_PORT", port.to_string())
            .env("COGAME_CORPUS_DIR", &corpus.folder)
            .env("COGAME_CONFIG_URI", folder.path().join("config.json"))
            .env("COGAME_RESULTS_URI", folder.path().join("results.json"))
            .env("COGAME_SAVE_REPLAY_URI", folder.path().join("replay.json"))
            .env_remove("COGAME_LOAD_REPLAY_URI")
            .env_remove("COGAME_LOG_URI")
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?);
        die_with_this_thread(&mut command);
        let urls = [0, 1]
            .map(|slot| format!("ws://127.0.0.1:{port}/player?slot={slot}&token={}", tokens[slot]));
        let process = command
            .spawn()
            .with_context(|| format!("cannot start the host {}", program.display()))?;
        let mut host = Self { process, folder, output, urls };

        let started = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            if host.process.try_wait()?.is_some() || started.elapsed() > START_TIME {
                bail!(
                    "the host {} did not start. It printed: {}",
                    program.display(),
                    last_output(&host.output)
                );
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
        Ok(host)
    }

    /// Gives each slot's tally, and the failure if the game has no result.
    pub fn play(mut self, guests: &mut [Guest; 2]) -> ([Tally; 2], Option<anyhow::Error>) {
        let failure = self.attend(guests).err();
        let result = self.result(failure.is_none());
        let mut tallies = [Tally::default(); 2];
        for (slot, guest) in guests.iter_mut().enumerate() {
            match guest {
                Guest::Pilot(seated) => {
                    result.iter().for_each(|result| seated.pilot.note("host_result", result));
                    tallies[slot] = seated.tally();
                }
                Guest::Bot(_) => {
                    result.iter().for_each(|result| tallies[slot].count(slot, &result["games"][0]))
                }
            }
        }
        // A bot's frames are not seen, but a game waits for somebody.
        for slot in [0, 1].into_iter().filter(|_| result.is_none()) {
            if let (Guest::Bot(_), Guest::Pilot(_)) = (&guests[slot], &guests[1 - slot]) {
                tallies[slot].stalls = 1 - tallies[1 - slot].stalls;
            }
        }
        let is_finished = tallies[0].result().is_some();
        let failure = failure.unwrap_or_else(|| anyhow!("the host wrote no result"));
        (
            tallies,
            (!is_finished)
                .then(|| anyhow!("{failure:#}. The host printed: {}", last_output(&self.output))),
        )
    }

    fn attend(&mut self, guests: &mut [Guest; 2]) -> Result<()> {
        let given_up = AtomicBool::new(false);
        let stay = Stay { patience: START_TIME, given_up: Some(&given_up) };
        let results_file = self.folder.path().join("results.json");
        let mut results = std::thread::scope(|scope| {
            let players: Vec<_> = (guests.iter_mut().zip(&self.urls))
                .map(|(guest, url)| {
                    let (stay, given_up, results_file) = (&stay, &given_up, &results_file);
                    scope.spawn(move || {
                        let result = match guest {
                            Guest::Pilot(seated) => seat_pilot(seated, url, stay),
                            Guest::Bot(command) => run_bot(command, url, || {
                                results_file.exists() || given_up.load(Ordering::Relaxed)
                            }),
                        };
                        let first_to_fail =
                            result.is_err() && !given_up.swap(true, Ordering::Relaxed);
                        (first_to_fail, result)
                    })
                })
                .collect();
            while !players.iter().all(|player| player.is_finished()) {
                if given_up.load(Ordering::Relaxed) {
                    let _ = self.process.kill();
                } else if !matches!(self.process.try_wait(), Ok(None)) {
                    given_up.store(true, Ordering::Relaxed);
                }
                std::thread::sleep(WATCH_INTERVAL);
            }
            let joined = players.into_iter().map(|player| {
                player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            joined.collect::<Vec<_>>()
        });
        results.sort_by_key(|&(first_to_fail, _)| !first_to_fail);
        results.into_iter().try_for_each(|(_, result)| result)
    }

    /// The host's `results.json`, which it writes just after the match.
    fn result(&mut self, is_due: bool) -> Option<Value> {
        let started = Instant::now();
        loop {
            let is_running = matches!(self.process.try_wait(), Ok(None));
            let read = std::fs::read(self.folder.path().join("results.json")).ok();
            let result = read.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            if result.is_some() || !(is_due && is_running) || started.elapsed() > START_TIME {
                return result;
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }
}

fn seat_pilot(seated: &mut SeatedPilot, url: &str, stay: &Stay) -> Result<()> {
    let mut address = Address::parse(url)?;
    address.default_query(FULL_STATES);
    hosted::play_match(&address, seated, stay)
}

/// The bot, and whatever it has started, is ended with the game.
fn run_bot(words: &[String], url: &str, is_over: impl Fn() -> bool) -> Result<()> {
    let (mut command, output) = (Command::new(&words[0]), tempfile::tempfile()?);
    command.args(&words[1..]).env("COWORLD_PLAYER_WS_URL", url);
    let mut bot = Family::start(&command, &output)?;
    while !is_over() {
        match bot.process.try_wait()? {
            Some(status) if status.success() => break,
            Some(status) => bail!(
                "the bot {} ended with {status}. It printed: {}",
                words[0],
                last_output(&output)
            ),
            None => std::thread::sleep(WATCH_INTERVAL),
        }
    }
    Ok(())
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
