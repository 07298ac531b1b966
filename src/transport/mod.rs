//! Moves bytes: over stdio, child processes, WebSockets and HTTP. It knows no pilot and no game.

pub mod access;
mod address;
pub mod backoff;
pub mod child;
pub mod lines;
mod link;
pub mod listener;
mod runtime;
pub mod signals;
pub mod websocket;

pub use address::Address;
pub use link::{End, Link, Received};
pub use runtime::{RUNTIME, limit_blocking_threads};
