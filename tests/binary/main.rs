//! The real binary, driven from outside. One test program, so that it is linked once.

mod coworld;
mod engines;
mod goldfish;
mod runtimes;
mod stdio;
mod support;
mod websocket;
