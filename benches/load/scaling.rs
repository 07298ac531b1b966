//! What ten times as much costs.

use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Map, Value, json};

use crate::daemon::{Daemon, Peer, Recorded, deckpilot};
use crate::{ask_all, spread};

/// A main phase, or in a duel an attack, with this many permanents and an option for every fifth.
pub fn crowded(permanents: usize, objective: &str) -> Value {
    let creature = |id: usize| {
        let name = ["Guttersnipe", "Sneaky Snacker", "Masked Meower"][id % 3];
        json!({"name": name, "id": id, "power": 1 + id % 4, "toughness": 1 + id % 5})
    };
    let side = |first: usize, count: usize| -> Vec<Value> {
        (first..first + count)
            .map(|id| if id % 5 < 2 { json!("Mountain") } else { creature(id) })
            .collect()
    };
    let (kind, own) =
        if objective == "duel" { ("attack", permanents / 2) } else { ("main", permanents) };
    let option = |id| match kind {
        "attack" => json!({"action": "attack", "attackers": [creature(id)]}),
        _ => json!({"action": "activate", "card": creature(id)}),
    };
    let options: Vec<Value> = (2..own)
        .step_by(if kind == "attack" { 5 } else { 15 })
        .map(option)
        .chain([json!({"action": "pass"})])
        .collect();
    let hand = ["Lightning Bolt", "Fiery Temper"];
    let state = json!({"turn": 6, "hand": hand, "battlefield": side(0, own), "opponent": {"battlefield": side(own, permanents - own)}});
    json!({"kind": kind, "objective": objective, "options": options, "state": state})
}

/// The daemon's CPU milliseconds for one request, by its number of permanents.
pub async fn sizes() -> Result<Value> {
    const REPEATS: usize = 20;
    let daemon = Daemon::start()?;
    let (mut peer, mut figures) = (Peer::connect(&daemon.address).await?, Map::new());
    for objective in ["goldfish", "duel"] {
        for permanents in [5, 12, 50, 120, 500, 5000] {
            let mut request = crowded(permanents, objective);
            peer.ask(request.to_string()).await?;
            let before = daemon.cpu_seconds();
            for game in 0..REPEATS {
                request["game"] = game.into();
                let answer = peer.ask(request.to_string()).await?;
                ensure!(answer["choice"].is_u64() && answer["by"] != "fallback", "{answer}");
            }
            let each = 1000.0 * (daemon.cpu_seconds() - before) / REPEATS as f64;
            figures.insert(
                format!("{objective}_{permanents}_ms"),
                json!((100.0 * each).round() / 100.0),
            );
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
        let mut peers = try_join_all((0..count).map(|_| Peer::connect(&daemon.address))).await?;
        ensure!(ask_all(&mut peers, requests, 0, 50).await? == 0, "an answer was wrong");
        figures.insert(
            format!("{count}_cpu_seconds"),
            json!((100.0 * (daemon.cpu_seconds() - before)).round() / 100.0),
        );
    }
    Ok(figures.into())
}

fn childrens_cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("a process may read its own usage");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

/// `rules` on the built-in table, by the number of games and of threads. Two processes show what the machine allows.
pub fn games() -> Result<Value> {
    let run = |games: &str, threads: &str| -> Result<(f64, f64)> {
        let (started, before) = (Instant::now(), childrens_cpu_seconds());
        ensure!(
            deckpilot(&["goldfish", "--pilot", "rules", "--games", games, "--threads", threads])
                .output()?
                .status
                .success()
        );
        Ok((started.elapsed().as_secs_f64(), childrens_cpu_seconds() - before))
    };
    let [mut rate, mut two_threads, mut two_processes, mut tenfold] = [(); 4].map(|()| Vec::new());
    for _ in 0..21 {
        let [few, one, two] = [run("2000", "1")?, run("20000", "1")?, run("20000", "2")?];
        let halves = std::thread::scope(|scope| {
            let other = scope.spawn(|| run("10000", "1"));
            anyhow::Ok(
                run("10000", "1")?.0.max(other.join().expect("it only waits for a process")?.0),
            )
        })?;
        two_processes.push(one.0 / halves);
        rate.push(20_000.0 / one.1);
        two_threads.push(one.0 / two.0);
        tenfold.push(one.1 / few.1);
    }
    Ok(json!({
        "per_cpu_second": spread(rate), "cost_of_ten_times": spread(tenfold),
        "two_threads_over_one": spread(two_threads), "two_processes_over_one": spread(two_processes),
    }))
}
