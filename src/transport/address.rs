//! The address of a WebSocket server.

use std::fmt;

use anyhow::{Result, anyhow, bail};

/// A `ws` or `wss` URL. It prints without its path, query and user, any of which may hold a token.
#[derive(Clone)]
pub struct Address(pub(super) url::Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let url = url::Url::parse(text.trim()).map_err(|error| anyhow!("not a URL ({error})"))?;
        if !["ws", "wss"].contains(&url.scheme()) {
            bail!("the URL must begin with ws:// or wss://");
        }
        Ok(Self(url))
    }

    /// Gives this path to a URL that has none.
    pub fn default_path(&mut self, path: &str) {
        if self.0.path() == "/" {
            self.0.set_path(path);
        }
    }

    /// Adds this parameter to a URL that lacks it.
    pub fn default_query(&mut self, [name, value]: [&str; 2]) {
        if !self.0.query_pairs().any(|(given, _)| given == name) {
            self.0.query_pairs_mut().append_pair(name, value);
        }
    }

    pub(super) fn host_and_port(&self) -> String {
        format!(
            "{}:{}",
            self.0.host_str().unwrap_or_default(),
            self.0.port_or_known_default().unwrap_or_default()
        )
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", self.0.scheme(), self.host_and_port())
    }
}
