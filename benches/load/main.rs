//! What a season does to `serve --listen`, on Linux: `cargo bench --bench load [-- PART…]` prints a JSON line per part.

mod daemon;
mod scaling;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use futures_util::{SinkExt, StreamExt};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use self::daemon::{Daemon, Peer, Recorded, deckpilot};

const CONNECTIONS: usize = 1000;
const DECISIONS: usize = 1_000_000;
const IDLE: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let requests = Arc::new(Recorded::of_games(30)?);
    allow_more_files();
    for part in ["startup", "season", "neighbours", "sizes", "connections", "games"] {
        let figures = match part {
            _ if !named.is_empty() && !named.iter().any(|name| name == part) => continue,
            "startup" => startup(&requests[0])?,
            "season" => season(&requests).await?,
            "neighbours" => neighbours(&requests).await?,
            "sizes" => scaling::sizes().await?,
            "connections" => scaling::connections(&requests).await?,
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

/// The least, the median, the 99th percentile and the most.
fn spread(mut samples: Vec<f64>) -> Value {
    samples.sort_by(f64::total_cmp);
    let at = |share: f64| {
        (1000.0 * samples[((samples.len() - 1) as f64 * share).round() as usize]).round() / 1000.0
    };
    json!({"samples": samples.len(), "least": at(0.0), "median": at(0.5), "p99": at(0.99), "most": at(1.0)})
}

fn milliseconds(since: Instant) -> f64 {
    1000.0 * since.elapsed().as_secs_f64()
}

/// From starting the process to its first answer.
fn startup(request: &Recorded) -> Result<Value> {
    let once = |runtime: &str| -> Result<f64> {
        let (started, mut answer) = (Instant::now(), String::new());
        let mut daemon = deckpilot(&["serve"])
            .env("DECKPILOT_RUNTIME", runtime)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        writeln!(daemon.stdin.take().context("no stdin")?, "{}", request.numbered(1))?;
        BufReader::new(daemon.stdout.take().context("no stdout")?).read_line(&mut answer)?;
        let time = milliseconds(started);
        ensure!(
            daemon.wait()?.success() && request.is_answered_by(&serde_json::from_str(&answer)?, 1),
            "{answer}"
        );
        Ok(time)
    };
    let times = |runtime| (0..20).map(|_| once(runtime)).collect::<Result<_>>().map(spread);
    Ok(json!({"onnxruntime_ms": times("onnxruntime")?, "tract_ms": times("tract")?}))
}

/// Every peer asks at once, `each` times. Gives the number of answers that were not the recorded one.
async fn ask_all(
    peers: &mut [Peer],
    requests: &[Recorded],
    first_id: usize,
    each: usize,
) -> Result<usize> {
    let asking = peers.iter_mut().enumerate().map(|(number, peer)| async move {
        let mut wrong = 0;
        for id in (first_id + number * each..).take(each) {
            let request = &requests[id % requests.len()];
            wrong +=
                usize::from(!request.is_answered_by(&peer.ask(request.numbered(id)).await?, id));
        }
        anyhow::Ok(wrong)
    });
    Ok(try_join_all(asking).await?.into_iter().sum())
}

async fn season(requests: &[Recorded]) -> Result<Value> {
    let daemon = Daemon::start()?;
    let mut peers = try_join_all((0..CONNECTIONS).map(|_| Peer::connect(&daemon.address))).await?;
    let (started, mut wrong, mut megabytes) = (Instant::now(), 0, Vec::new());
    for tenth in 0..10 {
        wrong +=
            ask_all(&mut peers, requests, tenth * DECISIONS / 10, DECISIONS / 10 / CONNECTIONS)
                .await?;
        megabytes.push(daemon.megabytes("VmRSS")?);
    }
    let seconds = started.elapsed().as_secs();
    // Spare threads end a little after the work does.
    tokio::time::sleep(IDLE + Duration::from_secs(2)).await;
    let busy = daemon.cpu_seconds();
    tokio::time::sleep(IDLE).await;
    Ok(json!({
        "connections": CONNECTIONS, "decisions": DECISIONS, "wrong_answers": wrong, "seconds": seconds,
        "megabytes_after_each_tenth": megabytes, "peak_megabytes": daemon.megabytes("VmHWM")?,
        "idle_seconds": IDLE.as_secs(), "idle_cpu_seconds": daemon.cpu_seconds() - busy,
    }))
}

/// One polite peer's latency: alone, and beside peers that flood, send huge messages, never read, or say nothing.
async fn neighbours(requests: &Arc<Vec<Recorded>>) -> Result<Value> {
    let daemon = Daemon::start()?;
    let mut polite = Peer::connect(&daemon.address).await?;
    let mut latencies = async || -> Result<Value> {
        let mut times = Vec::new();
        for (id, request) in requests.iter().enumerate() {
            let started = Instant::now();
            ensure!(request.is_answered_by(&polite.ask(request.numbered(id)).await?, id));
            times.push(milliseconds(started));
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        Ok(spread(times))
    };
    let alone = latencies().await?;
    let (address, ordinary) = (daemon.address.clone(), requests[0].numbered(0));
    let _mute: Vec<_> =
        (0..100).map(|_| std::net::TcpStream::connect(&address)).collect::<Result<_, _>>()?;
    let flood = async |request: String, reads: bool, address: &str| -> Result<()> {
        let ((mut output, input), message) =
            (Peer::connect(address).await?.0.split(), Message::text(request));
        let read = async {
            if reads {
                input.for_each(|_| async {}).await
            }
        };
        tokio::join!(read, async { while output.send(message.clone()).await.is_ok() {} });
        Ok(())
    };
    // On a thread of their own, so that they do not delay the one who measures. They end with the daemon.
    std::thread::spawn(move || {
        let huge = scaling::crowded(50_000, "goldfish").to_string();
        let all = try_join_all(
            [(ordinary.clone(), true), (ordinary, false), (huge, true)]
                .map(|(request, reads)| flood(request, reads, &address)),
        );
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(all)
    });
    tokio::time::sleep(Duration::from_secs(1)).await;
    Ok(
        json!({"alone_ms": alone, "beside_them_ms": latencies().await?, "peak_megabytes": daemon.megabytes("VmHWM")?}),
    )
}
