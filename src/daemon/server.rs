//! Serves the bridge protocol on each transport.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::bridge::{self, BridgeOptions, Served};
use super::factory::PilotFactory;
use super::http::Service;
use super::log::unix_ms;
use super::recorded::RecordedPilot;
use super::stdio;
use super::work_queue::WorkQueue;
use crate::transport::backoff::Backoff;
use crate::transport::child::die_with_this_thread;
use crate::transport::lines::{self, PipedChild};
use crate::transport::relay::StderrRelay;
use crate::transport::{Address, End, Link, RUNTIME, signals, websocket};
use crate::usage::usage;

const NORMAL_CLOSURE: u16 = 1000;
/// After a stop, for a child whose input has ended.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub struct BridgeServer {
    pilots: PilotFactory,
    options: BridgeOptions,
    queue: WorkQueue,
}

impl BridgeServer {
    pub fn new(pilots: PilotFactory, options: BridgeOptions, threads: usize) -> Self {
        Self { queue: pilots.work_queue(threads), pilots, options }
    }

    pub fn serve_stdio(&self) -> Result<()> {
        let served = match self.options.ack_timeout {
            Some(_) => RUNTIME.block_on(self.serve_link(lines::stdio()))?,
            None => stdio::serve(&mut self.new_pilot()?, &self.options),
        };
        check_pipes(served)
    }

    /// Starts an engine, and answers the requests that it prints.
    pub fn serve_child(&self, command: &[OsString]) -> Result<()> {
        let mut engine = std::process::Command::new(&command[0]);
        die_with_this_thread(engine.args(&command[1..]).stderr(Stdio::piped()));
        let PipedChild { mut process, link } =
            lines::spawn(engine).map_err(|error| usage(format!("{error:#}")))?;
        let stderr = StderrRelay::start(&mut process);
        let serving = async {
            check_pipes(self.serve_link(link).await?)?;
            let status = tokio::select! {
                status = process.wait() => status?,
                () = signals::stop_and_wait(TIME_TO_EXIT) => return Ok(()),
            };
            if !status.success() && !signals::is_stopping() {
                bail!("{} ended with {status}", command[0].display());
            }
            Ok(())
        };
        let outcome = RUNTIME.block_on(serving);
        RUNTIME.block_on(stderr.finish());
        outcome
    }

    /// Connects to an engine, again after each loss, until it closes the connection normally.
    pub fn serve_address(&self, address: &Address, patience: Duration) -> Result<()> {
        RUNTIME.block_on(self.keep_connected(address, patience))
    }

    fn new_pilot(&self) -> Result<RecordedPilot> {
        let mut pilot = self.pilots.make()?;
        pilot.begin(&format!("serve-{}", unix_ms()), "bridge", None);
        Ok(pilot)
    }

    async fn serve_link(&self, link: Link) -> Result<Served> {
        let mut pilot = self.queue.run(0, || self.new_pilot()).await?;
        Ok(bridge::serve(link, &mut pilot, &self.options, &self.queue).await)
    }

    async fn keep_connected(&self, address: &Address, patience: Duration) -> Result<()> {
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

impl Service for BridgeServer {
    async fn serve(&self, link: Link) -> Result<()> {
        if let Err(error) = self.serve_link(link).await {
            tracing::warn!("a connection cannot be served: {error:#}");
        }
        Ok(())
    }
}

/// A peer that closes its pipe has simply finished. Any other failure is an error.
fn check_pipes(served: Served) -> Result<()> {
    match (served.written, served.end) {
        (Err(error), _) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        (Err(error), _) => Err(error).context("cannot write the answers"),
        (Ok(()), End::Lost(cause)) => bail!("cannot read the requests: {cause}"),
        (Ok(()), _) => Ok(()),
    }
}
