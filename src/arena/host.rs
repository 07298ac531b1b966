//! Starts a Coworld host on loopback for one game, and seats two players at it.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::corpus::{Corpus, DECK_IDS};
use super::parallel::join;
use crate::daemon::Tally;
use crate::daemon::hosted::{self, Reconnecting};
use crate::daemon::seat::SeatedPilot;
use crate::engines::coworld::FULL_STATES;
use crate::output::secrets::Secret;
use crate::transport::Address;
use crate::transport::child::{ProcessGroup, die_with_this_thread, last_output};

const START_TIME: Duration = Duration::from_secs(60);
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub struct Host {
    process: Child,
    folder: TempDir,
    output: File,
    urls: [String; 2],
    _tokens: [Secret; 2],
}

pub enum Player<'a> {
    Pilot(Box<SeatedPilot<'a>>),
    /// A command that takes the seat named by `COWORLD_PLAYER_WS_URL`.
    Bot(&'a [String]),
}

pub struct HostedGame {
    /// For each slot.
    pub tallies: [Tally; 2],
    /// Why the game has no result.
    pub failure: Option<anyhow::Error>,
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
        let _tokens = tokens.map(|token| Secret::new(&token));
        let mut host = Self { process, folder, output, urls, _tokens };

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

    pub fn play(mut self, players: &mut [Player; 2]) -> HostedGame {
        let failure = self.run_players(players).err();
        let result = self.result(failure.is_none());
        let mut tallies = [Tally::default(); 2];
        for (slot, player) in players.iter_mut().enumerate() {
            match (player, &result) {
                (Player::Pilot(seated), _) => {
                    result.iter().for_each(|result| seated.pilot.note("host_result", result));
                    tallies[slot] = seated.tally();
                }
                (Player::Bot(_), Some(result)) => tallies[slot].count(slot, &result["games"][0]),
                (Player::Bot(_), None) => {}
            }
        }
        // We do not see a bot's frames. If an unfinished game was not our move, it was the bot's.
        for slot in [0, 1].into_iter().filter(|_| result.is_none()) {
            if let (Player::Bot(_), Player::Pilot(_)) = (&players[slot], &players[1 - slot]) {
                tallies[slot].stalls = 1 - tallies[1 - slot].stalls;
            }
        }
        let failure = tallies[0].result().is_none().then(|| {
            let cause = failure.unwrap_or_else(|| anyhow!("the host wrote no result"));
            anyhow!("{cause:#}. The host printed: {}", last_output(&self.output))
        });
        HostedGame { tallies, failure }
    }

    /// Gives the first failure, since it causes any other.
    fn run_players(&mut self, players: &mut [Player; 2]) -> Result<()> {
        let given_up = AtomicBool::new(false);
        let reconnecting = Reconnecting { patience: START_TIME, given_up: Some(&given_up) };
        let results_file = self.folder.path().join("results.json");
        let is_over = || results_file.exists() || given_up.load(Ordering::Relaxed);
        let first_failure = OnceLock::new();
        let run = |player: &mut Player, url: &str| {
            let result = match player {
                Player::Pilot(seated) => seat_pilot(seated, url, &reconnecting),
                Player::Bot(command) => run_bot(command, url, is_over),
            };
            if let Err(error) = result {
                let _ = first_failure.set(error);
                given_up.store(true, Ordering::Relaxed);
            }
        };
        std::thread::scope(|scope| {
            let seats = players.iter_mut().zip(&self.urls);
            let threads: Vec<_> =
                seats.map(|(player, url)| scope.spawn(move || run(player, url))).collect();
            while !threads.iter().all(|thread| thread.is_finished()) {
                if given_up.load(Ordering::Relaxed) {
                    let _ = self.process.kill();
                } else if !matches!(self.process.try_wait(), Ok(None)) {
                    given_up.store(true, Ordering::Relaxed);
                }
                std::thread::sleep(WATCH_INTERVAL);
            }
            threads.into_iter().for_each(join);
        });
        first_failure.into_inner().map_or(Ok(()), Err)
    }

    /// The host's `results.json`. It is written just after the match, so one that `is_due` is
    /// waited for.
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

fn seat_pilot(seated: &mut SeatedPilot, url: &str, reconnecting: &Reconnecting) -> Result<()> {
    let mut address = Address::parse(url)?;
    address.default_query(FULL_STATES.into());
    hosted::play_match(&address, seated, reconnecting)
}

/// The bot, and whatever it has started, is ended with the game.
fn run_bot(words: &[String], url: &str, is_over: impl Fn() -> bool) -> Result<()> {
    let output = tempfile::tempfile()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env("COWORLD_PLAYER_WS_URL", url);
    let mut bot = ProcessGroup::start(&command, &output)?;
    while !is_over() {
        match bot.leader.try_wait()? {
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
