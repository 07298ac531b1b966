//! As much HTTP as a listener needs: one request without a body, and one response.

use std::borrow::Cow;

use anyhow::{Result, bail};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::http::{Method, StatusCode};

pub type Head = tokio_tungstenite::tungstenite::http::Request<()>;

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
/// The table's page loads nothing from elsewhere, and runs no script but its own files.
const CONTENT_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Also gives the bytes that came after it.
pub async fn read_head(stream: &mut TcpStream) -> Result<(Head, Vec<u8>)> {
    let mut bytes = Vec::with_capacity(1024);
    loop {
        if bytes.len() > MAX_HEAD_BYTES || stream.read_buf(&mut bytes).await? == 0 {
            bail!("the request is cut off, or too long");
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(length) = parsed.parse(&bytes)? {
            let line = Head::builder()
                .method(parsed.method.unwrap_or_default())
                .uri(parsed.path.unwrap_or_default());
            let head = parsed
                .headers
                .iter()
                .fold(line, |head, header| head.header(header.name, header.value));
            return Ok((head.body(())?, bytes[length..].to_vec()));
        }
    }
}

pub fn header<'a>(head: &'a Head, name: &str) -> Option<&'a str> {
    head.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

pub struct Page {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub body: Cow<'static, str>,
}

impl Page {
    pub fn plain(status: StatusCode, text: &str) -> Self {
        Self { status, content_type: "text/plain; charset=utf-8", body: format!("{text}\n").into() }
    }

    pub async fn send(&self, stream: &mut TcpStream, method: &Method) -> std::io::Result<()> {
        let Self { status, content_type, body } = self;
        let challenge =
            if *status == StatusCode::UNAUTHORIZED { "WWW-Authenticate: Bearer\r\n" } else { "" };
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n{challenge}\
             Content-Security-Policy: {CONTENT_POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Referrer-Policy: no-referrer\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n{}",
            body.len(),
            if method == Method::HEAD { "" } else { body },
        );
        stream.write_all(response.as_bytes()).await?;
        stream.shutdown().await
    }
}
