//! One HTTP request to a server of our own, for a health check in an image that has no `curl`.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Result, ensure};

/// For connecting, and again for the response.
const PATIENCE: Duration = Duration::from_secs(4);
const SUCCESS: &[u8; 12] = b"HTTP/1.1 200";

/// Succeeds on status 200. A server that listens on every address is asked on loopback.
pub fn get(mut address: SocketAddr, path: &str) -> Result<()> {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes())?;
    let mut status = [0; SUCCESS.len()];
    stream.read_exact(&mut status)?;
    ensure!(&status == SUCCESS, "it said {}", String::from_utf8_lossy(&status));
    Ok(())
}
