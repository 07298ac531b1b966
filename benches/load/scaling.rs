//! How the cost grows with the size of a request, the connections and the games.

use std::time::Instant;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Map, Value, json};

use crate::daemon::{Daemon, deckpilot};
use crate::figures::{rounded, spread};
use crate::peer::{Peer, ask_all};
use crate::requests::{Recorded, crowded_duel, crowded_goldfish};

/// The daemon's CPU milliseconds for one request, by its number of permanents.
pub async fn sizes() -> Result<Value> {
    const REPEATS: usize = 20;
    let mut figures = Map::new();
    // A search costs what its budget says, and leaves the largest boards to the rules.
    for (objective, pilot) in [("goldfish", "policy"), ("duel", "rules")] {
        let daemon = Daemon::with_pilot(pilot)?;
        let mut peer = Peer::connect(&daemon.address).await?;
        let crowded = if objective == "duel" { crowded_duel } else { crowded_goldfish };
        for permanents in [5, 12, 50, 120, 500, 5000] {
            let mut request = crowded(permanents);
            peer.ask(request.to_string()).await?;
            let before = daemon.cpu_seconds();
            for game in 0..REPEATS {
                request["game"] = game.into();
                let answer = peer.ask(request.to_string()).await?;
                ensure!(answer["choice"].is_u64() && answer["by"] != "fallback", "{answer}");
            }
            let each = 1000.0 * (daemon.cpu_seconds() - before) / REPEATS as f64;
            figures.insert(format!("{objective}_{permanents}_ms"), rounded(each, 2).into());
        }
    }
    Ok(figures.into())
}

/// The daemon's CPU seconds for this many connections, of 50 decisions each.
pub async fn connections(requests: &[Recorded]) -> Result<Value> {
    let mut figures = Map::new();
    for count in [100, 1000] {
        let daemon = Daemon::start()?;
        let before = daemon.cpu_seconds();
        let mut peers = Peer::connect_many(&daemon.address, count).await?;
        ensure!(ask_all(&mut peers, requests, 0, 50).await? == 0, "an answer was wrong");
        let spent = daemon.cpu_seconds() - before;
        figures.insert(format!("{count}_cpu_seconds"), rounded(spent, 2).into());
    }
    Ok(figures.into())
}

/// `rules` in the built-in simulator, by the number of games and of threads. Two processes with
/// half of the games each show the best speed-up that the machine allows.
pub fn games() -> Result<Value> {
    const GAMES: u32 = 2_000;
    let mut per_cpu_second = Vec::new();
    let mut ten_times = Vec::new();
    let mut two_threads = Vec::new();
    let mut two_processes = Vec::new();
    for _ in 0..21 {
        let tenth = time_goldfish(GAMES / 10, 1)?;
        let single = time_goldfish(GAMES, 1)?;
        let threaded = time_goldfish(GAMES, 2)?;
        per_cpu_second.push(f64::from(GAMES) / single.cpu);
        ten_times.push(single.cpu / tenth.cpu);
        two_threads.push(single.wall / threaded.wall);
        two_processes.push(single.wall / two_processes_wall_seconds(GAMES / 2)?);
    }
    Ok(json!({
        "per_cpu_second": spread(per_cpu_second),
        "cost_of_ten_times": spread(ten_times),
        "two_threads_over_one": spread(two_threads),
        "two_processes_over_one": spread(two_processes),
    }))
}

struct Seconds {
    wall: f64,
    cpu: f64,
}

fn time_goldfish(games: u32, threads: u32) -> Result<Seconds> {
    let mut command = deckpilot(&["goldfish", "--pilot", "rules"]);
    command.args(["--games", &games.to_string(), "--threads", &threads.to_string()]);
    let started = Instant::now();
    let cpu_before = childrens_cpu_seconds();
    ensure!(command.output()?.status.success());
    Ok(Seconds { wall: started.elapsed().as_secs_f64(), cpu: childrens_cpu_seconds() - cpu_before })
}

fn two_processes_wall_seconds(games_each: u32) -> Result<f64> {
    let other = std::thread::spawn(move || time_goldfish(games_each, 1));
    let own = time_goldfish(games_each, 1)?;
    let other = other.join().expect("it only waits for a process")?;
    Ok(own.wall.max(other.wall))
}

fn childrens_cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("a process may read its own usage");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}
