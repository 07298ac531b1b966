//! Measures the daemon under load, on Linux.
//!
//! `cargo bench --bench load [-- PART…]` prints a line of JSON for each part.

mod daemon;
mod figures;
mod peer;
mod requests;
mod scaling;
mod table;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};

use self::daemon::{Daemon, deckpilot};
use self::figures::{milliseconds_since, spread};
use self::peer::{Peer, ask_all};
use self::requests::{Recorded, crowded_goldfish};

const CONNECTIONS: usize = 1000;
const DECISIONS: usize = 1_000_000;
const IDLE: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let requests = Recorded::of_games(30)?;
    allow_more_files();
    for part in
        ["startup", "season", "neighbours", "sizes", "connections", "games", "duel", "review"]
    {
        let figures = match part {
            _ if !named.is_empty() && !named.iter().any(|name| name == part) => continue,
            "startup" => startup(&requests[0])?,
            "season" => season(&requests).await?,
            "neighbours" => neighbours(&requests).await?,
            "sizes" => scaling::sizes().await?,
            "connections" => scaling::connections(&requests).await?,
            "duel" => table::replies().await?,
            "review" => table::reviews().await?,
            _ => scaling::games()?,
        };
        println!("{}", json!({part: figures}));
    }
    Ok(())
}

fn allow_more_files() {
    let limit = getrlimit(Resource::Nofile);
    let current = Some(limit.maximum.map_or(8192, |most| most.min(8192)));
    setrlimit(Resource::Nofile, Rlimit { current, ..limit }).expect("it is within the hard limit");
}

/// The time from starting the process to its first answer, on each runtime.
fn startup(request: &Recorded) -> Result<Value> {
    let times = |runtime| {
        let samples = (0..20).map(|_| first_answer_ms(request, runtime));
        samples.collect::<Result<_>>().map(spread)
    };
    Ok(json!({"onnxruntime_ms": times("onnxruntime")?, "tract_ms": times("tract")?}))
}

fn first_answer_ms(request: &Recorded, runtime: &str) -> Result<f64> {
    let started = Instant::now();
    let mut daemon = deckpilot(&["serve"])
        .env("DECKPILOT_RUNTIME", runtime)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    writeln!(daemon.stdin.take().context("no stdin")?, "{}", request.numbered(1))?;
    let mut answer = String::new();
    BufReader::new(daemon.stdout.take().context("no stdout")?).read_line(&mut answer)?;
    let time = milliseconds_since(started);
    ensure!(
        daemon.wait()?.success() && request.is_answered_by(&serde_json::from_str(&answer)?, 1),
        "{answer}"
    );
    Ok(time)
}

/// A tournament season's decisions on one daemon: its memory on the way, and its CPU when idle.
async fn season(requests: &[Recorded]) -> Result<Value> {
    const PER_TENTH: usize = DECISIONS / 10;
    let daemon = Daemon::start()?;
    let mut peers = Peer::connect_many(&daemon.address, CONNECTIONS).await?;
    let started = Instant::now();
    let mut wrong = 0;
    let mut megabytes = Vec::new();
    for tenth in 0..10 {
        wrong += ask_all(&mut peers, requests, tenth * PER_TENTH, PER_TENTH / CONNECTIONS).await?;
        megabytes.push(daemon.megabytes()?);
    }
    let seconds = started.elapsed().as_secs();
    // Spare threads end a little after the work does.
    tokio::time::sleep(IDLE + Duration::from_secs(2)).await;
    let cpu_before_idle = daemon.cpu_seconds();
    tokio::time::sleep(IDLE).await;
    Ok(json!({
        "connections": CONNECTIONS,
        "decisions": DECISIONS,
        "wrong_answers": wrong,
        "seconds": seconds,
        "megabytes_after_each_tenth": megabytes,
        "peak_megabytes": daemon.peak_megabytes()?,
        "idle_seconds": IDLE.as_secs(),
        "idle_cpu_seconds": daemon.cpu_seconds() - cpu_before_idle,
    }))
}

/// One polite peer's latency: alone, and beside peers that flood, send huge messages, never read,
/// or say nothing.
async fn neighbours(requests: &[Recorded]) -> Result<Value> {
    let daemon = Daemon::start()?;
    let mut polite = Peer::connect(&daemon.address).await?;
    let alone = latencies(&mut polite, requests).await?;

    let _silent: Vec<TcpStream> =
        (0..100).map(|_| TcpStream::connect(&daemon.address)).collect::<Result<_, _>>()?;
    let address = daemon.address.clone();
    let request = requests[0].numbered(0);
    // On a thread of their own, so that they do not delay the polite one. They end with the daemon.
    std::thread::spawn(move || flood(&address, &request));
    tokio::time::sleep(Duration::from_secs(1)).await;
    let beside_them = latencies(&mut polite, requests).await?;
    Ok(json!({
        "alone_ms": alone,
        "beside_them_ms": beside_them,
        "peak_megabytes": daemon.peak_megabytes()?,
    }))
}

async fn latencies(peer: &mut Peer, requests: &[Recorded]) -> Result<Value> {
    let mut times = Vec::new();
    for (id, request) in requests.iter().enumerate() {
        let started = Instant::now();
        ensure!(request.is_answered_by(&peer.ask(request.numbered(id)).await?, id));
        times.push(milliseconds_since(started));
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    Ok(spread(times))
}

/// Three peers that never stop sending: one reads its answers, one does not, and one sends huge
/// requests.
#[tokio::main(flavor = "current_thread")]
async fn flood(address: &str, ordinary: &str) -> Result<()> {
    let huge = crowded_goldfish(50_000).to_string();
    let peer = async |request: &str, reads_answers: bool| {
        Peer::connect(address).await?.flood(request, reads_answers).await;
        anyhow::Ok(())
    };
    tokio::try_join!(peer(ordinary, true), peer(ordinary, false), peer(&huge, true))?;
    Ok(())
}
