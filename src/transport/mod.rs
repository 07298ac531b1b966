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
mod runtime;
pub mod signals;
pub mod stdio;
pub mod websocket;

pub use link::{End, Link, Received};
pub use runtime::{RUNTIME, make_room_for};
