//! Starts a Coworld host on loopback for one game, and seats two pilots at it.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::json;
use tempfile::TempDir;

use super::child::{die_with_this_thread, last_output};
use super::corpus::{Corpus, DECK_IDS};
use super::hosted::{self, Stay};
use super::seated::Seated;
use crate::transport::websocket::Address;

const START_TIME: Duration = Duration::from_secs(60);
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub struct Host {
    process: Child,
    _folder: TempDir,
    output: File,
    addresses: [Address; 2],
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
        let address =
            |slot: usize| Address::parse(&format!("ws://127.0.0.1:{port}/player?slot={slot}&token={}", tokens[slot]));
        let addresses = [address(0)?, address(1)?];
        let process = command.spawn().with_context(|| format!("cannot start the host {}", program.display()))?;
        let mut host = Self { process, _folder: folder, output, addresses };

        let started = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            if host.process.try_wait()?.is_some() || started.elapsed() > START_TIME {
                bail!("the host {} did not start. It printed: {}", program.display(), last_output(&host.output));
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
        Ok(host)
    }

    /// An error means that the game has no result.
    pub fn play(mut self, seats: &mut [Seated; 2]) -> Result<()> {
        let given_up = AtomicBool::new(false);
        let stay = Stay { patience: START_TIME, given_up: Some(&given_up) };
        let mut results = std::thread::scope(|scope| {
            let players: Vec<_> = (seats.iter_mut().zip(&self.addresses))
                .map(|(seated, address)| {
                    let (stay, given_up) = (&stay, &given_up);
                    scope.spawn(move || {
                        let result = hosted::play_match(address, seated, stay);
                        let first_to_fail = result.is_err() && !given_up.swap(true, Ordering::Relaxed);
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
            let joined = players
                .into_iter()
                .map(|player| player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.collect::<Vec<_>>()
        });
        results.sort_by_key(|&(first_to_fail, _)| !first_to_fail);
        let result: Result<()> = results.into_iter().try_for_each(|(_, result)| result);
        result.map_err(|error| anyhow::anyhow!("{error:#}. The host printed: {}", last_output(&self.output)))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
