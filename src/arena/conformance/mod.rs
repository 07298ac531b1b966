//! Holds the built-in table and the adapters to each other: the same position must give the same request.

mod essentials;
mod follow;
mod replay;

pub use follow::play_and_follow;
pub use replay::replay_on_phase;

/// How a game that showed no unexplained difference went.
#[derive(Debug, PartialEq)]
pub enum Agreement {
    /// With the number of decisions that were compared.
    Same(usize),
    /// The same until the engine broke the printed rules in a known way.
    EngineFault,
}
