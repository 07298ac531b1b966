//! `deckpilot serve`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use tokio::net::TcpListener;
use tokio::task::block_in_place;

use super::crew::Crew;
use super::{Shared, seconds, usage};
use crate::arena::child::die_with_this_thread;
use crate::arena::log::unix_ms;
use crate::protocol::Objective;
use crate::transport::backoff::Backoff;
use crate::transport::bridge::{self, Served, Terms};
use crate::transport::websocket::{self, Address};
use crate::transport::{End, Link, RUNTIME, lines};

const NORMAL_CLOSURE: u16 = 1000;

#[derive(Args)]
pub struct Arguments {
    /// Read requests from stdin and answer on stdout (the default)
    #[arg(long, group = "transport")]
    stdio: bool,
    /// Accept WebSocket connections; a bare port is on 127.0.0.1
    #[arg(long, group = "transport", value_name = "ADDR")]
    listen: Option<String>,
    /// Connect to a ws:// or wss:// URL, and serve until the peer closes normally
    #[arg(long, group = "transport", value_name = "URL")]
    connect: Option<String>,
    /// Start this command, and answer the requests that it prints
    #[arg(last = true, group = "transport")]
    command: Vec<OsString>,
    /// Wait for the peer to acknowledge or reject each answer
    #[arg(long)]
    acks: bool,
    /// How long to wait for an ack or a reject
    #[arg(long, default_value = "10", value_name = "SECONDS", value_parser = seconds, requires = "acks")]
    ack_timeout: Duration,
    /// How long a pilot may think before a rule answers for it
    #[arg(long, default_value_t = 5000, value_name = "MS")]
    deadline_ms: u64,
    /// With --connect: how long to keep trying to connect
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    connect_timeout: Duration,
}

struct Server {
    crew: Crew,
    terms: Terms,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let address = arguments.connect.as_deref().map(Address::parse).transpose();
    let address = address.map_err(|error| usage(format!("--connect: {error}")))?;
    if shared.deck == "-" && address.is_none() && arguments.listen.is_none() && arguments.command.is_empty() {
        return Err(usage("standard input carries the requests, so it cannot also be the --deck"));
    }
    let terms = Terms {
        deck: shared.deck()?.choice(),
        objective: shared.objective.unwrap_or(Objective::Goldfish),
        deadline_ms: arguments.deadline_ms,
        ack_timeout: arguments.acks.then_some(arguments.ack_timeout),
    };
    let server = Arc::new(Server { crew: Crew::new(&shared.pilot, shared)?, terms });
    RUNTIME.block_on(async {
        match (&arguments.listen, address) {
            (Some(listen), _) => server.listen(listen).await,
            (_, Some(address)) => server.connect(&address, arguments.connect_timeout).await,
            _ if arguments.command.is_empty() => ignoring_a_closed_pipe(server.serve(lines::stdio()).await?),
            _ => server.serve_child(&arguments.command).await,
        }
    })
}

fn ignoring_a_closed_pipe(served: Served) -> Result<()> {
    match (served.written, served.end) {
        (Err(error), _) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        (Err(error), _) => Err(error).context("cannot write the answers"),
        (Ok(()), End::Lost(cause)) => bail!("cannot read the requests: {cause}"),
        (Ok(()), _) => Ok(()),
    }
}

impl Server {
    async fn serve(&self, link: Link) -> Result<Served> {
        let mut pilot = block_in_place(|| self.crew.hire())?;
        pilot.begin(&format!("serve-{}", unix_ms()), "bridge", None);
        Ok(bridge::serve(link, &mut pilot, &self.terms).await)
    }

    async fn serve_child(&self, command: &[OsString]) -> Result<()> {
        let mut engine = std::process::Command::new(&command[0]);
        die_with_this_thread(engine.args(&command[1..]));
        let (mut child, link) = lines::spawn(engine).map_err(|error| usage(format!("{error:#}")))?;
        ignoring_a_closed_pipe(self.serve(link).await?)?;
        let status = child.wait().await?;
        if !status.success() {
            bail!("{} ended with {status}", command[0].display());
        }
        Ok(())
    }

    async fn listen(self: Arc<Self>, address: &str) -> Result<()> {
        let port = address.trim_start_matches(':').parse::<u16>();
        let address = port.map_or_else(|_| address.to_owned(), |port| format!("127.0.0.1:{port}"));
        let listener = TcpListener::bind(&address).await.map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => usage(format!("--listen takes PORT or HOST:PORT, not {address}")),
            _ => anyhow!("cannot listen on {address}: {error}"),
        })?;
        tracing::info!("listening on ws://{}", listener.local_addr()?);
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let server = self.clone();
                    tokio::spawn(async move {
                        match websocket::accept(stream).await {
                            Err(error) => tracing::debug!("{peer} did not open a WebSocket: {error}"),
                            Ok(link) => {
                                if let Err(error) = server.serve(link).await {
                                    tracing::warn!("{peer} cannot be served: {error:#}");
                                }
                            }
                        }
                    });
                }
                Err(error) => {
                    // Out of file descriptors, most likely: give some connections time to end.
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    async fn connect(&self, address: &Address, patience: Duration) -> Result<()> {
        let mut backoff = Backoff::new(patience);
        loop {
            let failure = match websocket::connect(address).await {
                Err(error) => error,
                Ok(link) => {
                    tracing::info!("connected to {address}");
                    let connected = Instant::now();
                    let Served { end, answers, .. } = self.serve(link).await?;
                    if matches!(end, End::Closed { code: NORMAL_CLOSURE, .. }) {
                        return Ok(());
                    }
                    if answers > 0 || connected.elapsed() > patience {
                        backoff.reset();
                    }
                    tracing::warn!("the connection to {address} is lost, so another is made: {end}");
                    anyhow!("the connection to {address} was lost: {end}")
                }
            };
            tokio::time::sleep(backoff.after_failure(Instant::now()).ok_or(failure)?).await;
        }
    }
}
