//! The two-player game.
