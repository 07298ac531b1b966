//! Scryfall's bulk download.
//!
//! Its rules: name the program in `User-Agent`, send `Accept`, take the file's address from the
//! API, do not fetch a file again that has not changed, and do not go on after a 429.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use serde::Deserialize;
use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use super::collection::Collection;
use super::source::read_stream;

pub const SCRYFALL_API: &str = "https://api.scryfall.com";
const USER_AGENT: &str = concat!("deckpilot/", env!("CARGO_PKG_VERSION"));
const ACCEPT: &str = "application/json;q=0.9,*/*;q=0.8";
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(1800);

pub struct Scryfall {
    agent: Agent,
    api: String,
}

/// What the API says of the file that has one printing of each card.
#[derive(Deserialize)]
pub struct BulkFile {
    pub updated_at: Option<String>,
    jsonl_download_uri: Option<String>,
    /// The older form: one JSON array.
    download_uri: Option<String>,
}

impl Scryfall {
    pub fn at(api: &str) -> Self {
        #[expect(deprecated, reason = "the WebSockets use ring too, which needs no CMake")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(USER_AGENT)
            .accept(ACCEPT)
            .http_status_as_error(false)
            .timeout_connect(Some(ANSWER_TIMEOUT))
            .timeout_recv_response(Some(ANSWER_TIMEOUT))
            .timeout_recv_body(Some(DOWNLOAD_TIMEOUT));
        Self { agent: config.build().into(), api: api.trim_end_matches('/').into() }
    }

    pub fn newest_file(&self) -> Result<BulkFile> {
        let listing = self.get(&format!("{}/bulk-data/oracle_cards", self.api))?;
        let listing = listing.into_body().read_to_vec()?;
        serde_json::from_slice(&listing).context("its answer is not a description of bulk data")
    }

    /// `progress` counts the bytes received.
    pub fn download(&self, file: &BulkFile, progress: &ProgressBar) -> Result<Collection> {
        let address = file.jsonl_download_uri.as_ref().or(file.download_uri.as_ref());
        let body = self.get(address.context("its answer names no file to download")?)?.into_body();
        body.content_length().into_iter().for_each(|length| progress.set_length(length));
        read_stream(progress.wrap_read(body.into_reader())).context("its file cannot be read")
    }

    fn get(&self, address: &str) -> Result<Response<Body>> {
        let response = self.agent.get(address).call()?;
        match response.status().as_u16() {
            200 => Ok(response),
            429 => bail!("it has had too many requests from here (429): try again in a minute"),
            _ => bail!("it answered {}", response.status()),
        }
    }
}
