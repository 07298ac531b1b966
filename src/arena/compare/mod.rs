//! Which of two lists, or of two pilots, does better on paired games.

mod contender;
pub mod in_duels;
pub mod in_speed;

pub use contender::Contender;
