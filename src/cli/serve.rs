//! `deckpilot serve`

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::listening::Listening;
use super::shared::{Shared, seconds};
use crate::daemon::bridge::BridgeOptions;
use crate::daemon::server::BridgeServer;
use crate::transport::Address;
use crate::usage::usage;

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
    #[arg(long, default_value = "10", value_name = "SECONDS", value_parser = seconds)]
    #[arg(requires = "acks")]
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
    let deck = shared.deck()?.choice();
    let listen = arguments.listen.as_deref();
    let http = listen.map(|address| arguments.listening.bind(address, shared)).transpose()?;
    let pilots = shared.server_pilots()?;
    let options = BridgeOptions {
        deck,
        is_deck_for_duels: shared.is_deck_named || !pilots.guesses_lists(),
        objective: shared.objective,
        deadline_ms: arguments.deadline_ms,
        ack_timeout: arguments.acks.then_some(arguments.ack_timeout),
        max_message_bytes: arguments.listening.max_message_bytes as usize,
    };
    let server = BridgeServer::new(pilots, options, shared.threads());
    if let Some(http) = http {
        tracing::info!("listening on ws://{}", http.listener.address()?);
        http.run(server)
    } else if let Some(address) = address {
        server.serve_address(&address, arguments.connect_timeout)
    } else if arguments.command.is_empty() {
        server.serve_stdio()
    } else {
        server.serve_child(&arguments.command)
    }
}
