//! Moving bytes: stdio, child processes and WebSockets, and the loops that join them to pilots and adapters.

mod acks;
pub mod backoff;
pub mod bridge;
pub mod gate;
pub mod http;
pub mod lanes;
pub mod lines;
mod link;
pub mod listener;
pub mod metrics;
pub mod remote;
pub mod signals;
pub mod stdio;
pub mod websocket;

use std::sync::LazyLock;

pub use link::{End, Link, Received};

/// Runs every socket and pipe. It is never shut down, so a blocked read of stdin cannot hold up the exit.
pub static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Runtime::new().expect("the operating system starts threads"));
