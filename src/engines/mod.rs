//! Adapters: each turns an engine's frames into requests, and an index into that engine's action. They do no I/O.

pub mod coworld;
