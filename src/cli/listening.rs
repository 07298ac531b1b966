//! The flags of a command that accepts connections.

use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use url::{Origin, Url};

use super::shared::Shared;
use crate::daemon::http::{HttpServer, ListenOptions};
use crate::output::secrets;
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::transport::access::AccessRules;
use crate::usage::usage;

#[derive(Args)]
#[command(next_help_heading = "Listening")]
pub struct Listening {
    /// Require this bearer token; the variable or --token-file keeps it out of the process list
    #[arg(long, group = "secret", allow_hyphen_values = true)]
    token: Option<String>,
    /// Read the token from this file
    #[arg(long, group = "secret", value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Listen beyond loopback even without a token
    #[arg(long)]
    no_auth: bool,
    /// Admit browser pages of this origin, such as https://example.org; may be repeated
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<Origin>,
    /// Write the address to this file, for `health` or to learn which port 0 became
    #[arg(long, value_name = "FILE")]
    address_file: Option<PathBuf>,
    /// The most WebSockets at once
    #[arg(long, default_value_t = 2048, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// The longest message
    #[arg(long, default_value_t = MAX_MESSAGE_BYTES as u32, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1024..=MAX_MESSAGE_BYTES as i64))]
    pub max_message_bytes: u32,
}

fn origin(text: &str) -> Result<Origin, String> {
    let origin = Url::parse(text).ok().map(|url| url.origin()).filter(Origin::is_tuple);
    origin.ok_or_else(|| "expected a scheme and a host, such as https://example.org".into())
}

impl Listening {
    /// `address` is a port on 127.0.0.1, or a host and a port.
    pub fn bind(&self, address: &str, shared: &Shared) -> Result<HttpServer> {
        let access = AccessRules::new(self.token()?.as_deref(), self.allow_origin.clone());
        let address = resolve(address)?;
        if !(address.ip().to_canonical().is_loopback() || access.has_token() || self.no_auth) {
            return Err(usage(format!(
                "{address} can be reached from other machines: set DECKPILOT_TOKEN or \
                 --token-file, or give --no-auth"
            )));
        }
        let options = ListenOptions {
            address,
            access,
            max_connections: self.max_connections,
            max_message_bytes: self.max_message_bytes as usize,
        };
        let server = HttpServer::bind(options, &shared.pilot, shared.threads())?;
        if let Some(path) = &self.address_file
            && let Err(error) = std::fs::write(path, format!("{}\n", server.listener.address()?))
        {
            tracing::warn!("--address-file {} cannot be written: {error}", path.display());
        }
        Ok(server)
    }

    fn token(&self) -> Result<Option<String>> {
        // The path is not printed: it may be the token itself, given to the wrong flag.
        let read = |path| {
            std::fs::read_to_string(path)
                .map_err(|error| usage(format!("--token-file cannot be read: {error}")))
        };
        let token =
            self.token.clone().map(Ok).or(self.token_file.as_ref().map(read)).transpose()?;
        let token = token.map(|token| token.trim_start_matches('\u{feff}').trim().to_owned());
        token.iter().for_each(|token| secrets::keep(token));
        if token.as_ref().is_some_and(|token| {
            token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            return Err(usage("the token must be one word of printable ASCII"));
        }
        Ok(token)
    }
}

pub fn resolve(address: &str) -> Result<SocketAddr> {
    if let Ok(port) = address.trim_start_matches(':').parse::<u16>() {
        return Ok(([127, 0, 0, 1], port).into());
    }
    // The address is not printed: a URL given here by mistake may hold a token.
    let bad_form = || usage("--listen takes PORT or HOST:PORT");
    if address.contains(['/', '@']) {
        return Err(bad_form());
    }
    match address.to_socket_addrs() {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Err(bad_form()),
        Err(error) => Err(usage(format!("--listen: the host cannot be found: {error}"))),
        Ok(found) => found.min_by_key(SocketAddr::is_ipv6).ok_or_else(bad_form),
    }
}
