//! Moves bytes: over stdio, child processes, WebSockets and HTTP. It knows no pilot and no game.

pub mod access;
mod address;
pub mod backoff;
pub mod child;
pub mod handshake;
pub mod lines;
mod lingering;
mod link;
pub mod listener;
pub mod probe;
pub mod relay;
mod runtime;
pub mod signals;
pub mod websocket;

pub use address::Address;
pub use link::{End, Link, Received};
pub use runtime::{RUNTIME, limit_blocking_threads};
