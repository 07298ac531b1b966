//! The flags of a command that accepts connections, and the listener that they describe.

use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tokio::net::TcpSocket;
use url::{Origin, Url};

use super::crew::is_remote;
use super::{Shared, usage};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::transport::gate::Gate;
use crate::transport::listener::Listener;
use crate::transport::{RUNTIME, make_room_for};

const BACKLOG: u32 = 4096;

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
    /// The most WebSockets at once
    #[arg(long, default_value_t = 2048, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// The longest message
    #[arg(long, default_value_t = MAX_MESSAGE_BYTES as u32, value_name = "N", value_parser = clap::value_parser!(u32).range(1024..=MAX_MESSAGE_BYTES as i64))]
    pub max_message_bytes: u32,
}

fn origin(text: &str) -> Result<Origin, String> {
    let origin = Url::parse(text).ok().map(|url| url.origin()).filter(Origin::is_tuple);
    origin.ok_or_else(|| "expected a scheme and a host, such as https://example.org".into())
}

impl Listening {
    /// `address` is a port on 127.0.0.1, or a host and a port.
    pub fn bind(&self, address: &str, shared: &Shared) -> Result<Listener> {
        let gate = Gate::new(self.token()?.as_deref(), self.allow_origin.clone());
        let address = resolve(address)?;
        if !(address.ip().to_canonical().is_loopback() || gate.has_token() || self.no_auth) {
            return Err(usage(format!(
                "{address} can be reached from other machines: set DECKPILOT_TOKEN or --token-file, or give --no-auth"
            )));
        }
        raise_the_file_limit(self.max_connections);
        // Each connection may wait for a pilot elsewhere, and for the look-up of its address. Our own pilots take
        // turns in the lanes.
        let connections = self.max_connections as usize;
        make_room_for(if is_remote(&shared.pilot) {
            2 * connections
        } else {
            shared.threads().min(connections) + 1
        });
        let _context = RUNTIME.enter();
        let listen = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(true)?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        let socket = listen().with_context(|| format!("cannot listen on {address}"))?;
        Ok(Listener {
            socket,
            gate,
            max_connections: connections,
            max_message_bytes: self.max_message_bytes as usize,
        })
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
        if token.as_ref().is_some_and(|token| {
            token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic())
        }) {
            return Err(usage("the token must be one word of printable ASCII"));
        }
        Ok(token)
    }
}

fn resolve(address: &str) -> Result<SocketAddr> {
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

/// The usual soft limit of 1,024 is below what the connections, their logs and the waiting handshakes need.
fn raise_the_file_limit(connections: u32) {
    let (mut limit, wanted) =
        (libc::rlimit { rlim_cur: 0, rlim_max: 0 }, 3 * libc::rlim_t::from(connections) + 128);
    // SAFETY: both calls only read or write `limit`.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit) == 0 && limit.rlim_cur < wanted {
            limit.rlim_cur = wanted.min(limit.rlim_max);
            libc::setrlimit(libc::RLIMIT_NOFILE, &raw const limit);
        }
    }
}
