//! The real binary, driven from outside. One test program, so that it is linked once.

mod argentum;
mod audit;
mod bots;
mod cards;
mod coworld;
mod deadlines;
mod decks;
mod engines;
mod fidelity;
mod goldfish;
mod health;
mod http;
mod matches;
mod operations;
mod output;
mod reports;
mod requests;
mod runtimes;
mod shims;
mod signals;
mod simulator;
mod stdio;
mod support;
mod tron;
mod websocket;
