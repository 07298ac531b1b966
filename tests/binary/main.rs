//! The real binary, driven from outside. One test program, so that it is linked once.

mod argentum;
mod audit;
mod coworld;
mod decks;
mod engines;
mod goldfish;
mod matches;
mod operations;
mod runtimes;
mod shims;
mod stdio;
mod support;
mod tron;
mod websocket;
