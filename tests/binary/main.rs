//! The real binary, driven from outside. One test program, so that it is linked once.

mod argentum;
mod coworld;
mod engines;
mod goldfish;
mod runtimes;
mod shims;
mod stdio;
mod support;
mod websocket;
