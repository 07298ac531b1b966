//! Positions as requests, requests as positions, and the comparison of whole games.

mod comparisons;
mod engines;
mod games;
mod mangled;
mod round_trips;
mod secrets;
