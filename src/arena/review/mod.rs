//! Where a duel was won and lost: what each decision cost, and what was luck.

pub mod judge;
pub mod log;
mod news;
pub mod report;
mod text;
mod words;
