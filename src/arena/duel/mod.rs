//! A pilot against another, an outside bot or an engine's AI, with seats and decks rotated.

mod caveats;
mod in_simulator;
mod journal;
mod on_host;
mod on_shim;
mod pilots;
mod report;
mod runner;
mod schedule;
mod setbacks;

pub use in_simulator::{account, play_in_simulator};
pub use on_host::{Entrant, play_on_hosts};
pub use on_shim::play_on_shims;
pub use pilots::{MatchPilots, SideOfGame};
pub use report::Report;
pub use runner::{Match, MatchOptions};
