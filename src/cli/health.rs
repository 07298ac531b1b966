//! `deckpilot health`

use std::fmt;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::listening::resolve;
use super::shared::Shared;
use crate::transport::probe;

#[derive(Args)]
#[group(id = "server", required = true, multiple = true)]
pub struct Arguments {
    /// The server's PORT or HOST:PORT
    #[arg(env = "DECKPILOT_LISTEN", hide_env_values = true, value_name = "ADDR")]
    address: Option<String>,
    /// The server's --address-file, which beats ADDR if it exists
    #[arg(long, env = "DECKPILOT_ADDRESS_FILE", value_name = "FILE")]
    address_file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    /// `None` if nothing listens.
    address: Option<SocketAddr>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.address {
            Some(address) => write!(out, "The server at {address} answers."),
            None => write!(out, "No server has written its address, so none is checked."),
        }
    }
}

/// A missing address file is no failure, because one image both serves and plays.
pub fn run(arguments: &Arguments, shared: &Shared) -> Result<()> {
    let written = match arguments.address_file.as_ref().map(std::fs::read_to_string) {
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => None,
        read => read.transpose().context("--address-file cannot be read")?,
    };
    let named = written.or(arguments.address.clone()).filter(|address| !address.is_empty());
    let address = named.map(|address| resolve(address.trim())).transpose()?;
    if let Some(address) = address {
        probe::get(address, "/healthz")
            .with_context(|| format!("the server at {address} does not answer"))?;
    }
    shared.report(&Report { address })
}
