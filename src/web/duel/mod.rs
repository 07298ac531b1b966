//! A person's duel with a pilot, in the built-in simulator.
//!
//! A call carries both players' answers so far, and the game is played again from its seed. The
//! reply has only what the person can see.

pub mod call;
mod combat;
mod game;
pub mod opponent;
mod stops;
mod story;
