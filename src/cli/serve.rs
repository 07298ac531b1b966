//! `deckpilot serve`

use std::ffi::OsString;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;

use super::crew::Crew;
use super::listening::Listening;
use super::{Shared, seconds, usage};
use crate::arena::child::die_with_this_thread;
use crate::arena::log::unix_ms;
use crate::arena::recorded::RecordedPilot;
use crate::protocol::Objective;
use crate::transport::backoff::Backoff;
use crate::transport::bridge::{self, Served, Terms};
use crate::transport::lanes::Lanes;
use crate::transport::listener::Site;
use crate::transport::websocket::{self, Address};
use crate::transport::{End, Link, RUNTIME, lines, signals, stdio};

const NORMAL_CLOSURE: u16 = 1000;
/// After a stop, for a child whose input has ended.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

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
    #[command(flatten)]
    listening: Listening,
}

struct Server {
    crew: Crew,
    terms: Terms,
    lanes: Lanes,
}

pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let address = arguments.connect.as_deref().map(Address::parse).transpose();
    let address = address.map_err(|error| usage(format!("--connect: {error}")))?;
    if shared.deck == "-"
        && address.is_none()
        && arguments.listen.is_none()
        && arguments.command.is_empty()
    {
        return Err(usage("standard input carries the requests, so it cannot also be the --deck"));
    }
    let terms = Terms {
        deck: shared.deck()?.choice(),
        objective: shared.objective.unwrap_or(Objective::Goldfish),
        deadline_ms: arguments.deadline_ms,
        ack_timeout: arguments.acks.then_some(arguments.ack_timeout),
        max_message_bytes: arguments.listening.max_message_bytes as usize,
    };
    let listener = arguments
        .listen
        .as_deref()
        .map(|address| arguments.listening.bind(address, shared))
        .transpose()?;
    let crew = Crew::on_duty(shared)?;
    let server = Server { lanes: crew.lanes(shared), crew, terms };
    match (listener, address) {
        (Some(listener), _) => {
            tracing::info!("listening on ws://{}", listener.socket.local_addr()?);
            RUNTIME.block_on(listener.run(server));
            signals::leave()
        }
        (_, Some(address)) => RUNTIME.block_on(server.connect(&address, arguments.connect_timeout)),
        _ if !arguments.command.is_empty() => {
            RUNTIME.block_on(server.serve_child(&arguments.command))
        }
        _ if arguments.acks => {
            ignoring_a_closed_pipe(RUNTIME.block_on(server.serve_link(lines::stdio()))?)
        }
        _ => ignoring_a_closed_pipe(stdio::serve(&mut server.hire()?, &server.terms)),
    }
}

impl Site for Server {
    async fn serve(&self, link: Link) -> Result<()> {
        self.serve_link(link)
            .await
            .map(drop)
            .inspect_err(|error| tracing::warn!("a connection cannot be served: {error:#}"))
    }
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
    fn hire(&self) -> Result<RecordedPilot> {
        let mut pilot = self.crew.hire()?;
        pilot.begin(&format!("serve-{}", unix_ms()), "bridge", None);
        Ok(pilot)
    }

    async fn serve_link(&self, link: Link) -> Result<Served> {
        let mut pilot = self.lanes.run(0, || self.hire()).await?;
        Ok(bridge::serve(link, &mut pilot, &self.terms, &self.lanes).await)
    }

    async fn serve_child(&self, command: &[OsString]) -> Result<()> {
        let mut engine = std::process::Command::new(&command[0]);
        die_with_this_thread(engine.args(&command[1..]));
        let (mut child, link) =
            lines::spawn(engine).map_err(|error| usage(format!("{error:#}")))?;
        ignoring_a_closed_pipe(self.serve_link(link).await?)?;
        let status = tokio::select! {
            status = child.wait() => status?,
            () = async { signals::stop().await; tokio::time::sleep(TIME_TO_EXIT).await } => return Ok(()),
        };
        if !status.success() && !signals::is_stopping() {
            bail!("{} ended with {status}", command[0].display());
        }
        Ok(())
    }

    async fn connect(&self, address: &Address, patience: Duration) -> Result<()> {
        let mut backoff = Backoff::new(patience);
        loop {
            let attempt = tokio::select! {
                attempt = websocket::connect(address) => attempt,
                () = signals::stop() => return Ok(()),
            };
            let failure = match attempt {
                Err(error) => error,
                Ok(link) => {
                    tracing::info!("connected to {address}");
                    let connected = Instant::now();
                    let Served { end, answers, .. } = self.serve_link(link).await?;
                    if matches!(end, End::Closed { code: NORMAL_CLOSURE, .. } | End::Stopped) {
                        return Ok(());
                    }
                    if answers > 0 || connected.elapsed() > patience {
                        backoff.reset();
                    }
                    tracing::warn!(
                        "the connection to {address} is lost, so another is made: {end}"
                    );
                    anyhow!("the connection to {address} was lost: {end}")
                }
            };
            tokio::time::sleep(backoff.after_failure(Instant::now()).ok_or(failure)?).await;
        }
    }
}
