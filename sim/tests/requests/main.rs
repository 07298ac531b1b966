//! Positions as requests, requests as positions, and the comparison of whole games.

mod games;
mod mangled;
mod round_trips;
