//! The rules, as methods of a position. A file has one part of them.

mod actions;
mod amounts;
mod arrivals;
mod attacks;
mod blocks;
mod casting;
mod combat_damage;
mod costs;
mod damage;
mod deal;
mod filters;
mod flow;
mod goldfish;
mod layers;
mod library;
mod mana_payment;
mod mana_plan;
mod mana_sources;
mod offers;
mod permanents;
mod picks;
mod player_actions;
mod plays;
mod priority;
mod programs;
mod purse;
mod resolution;
mod selectors;
mod state_based;
mod targets;
#[cfg(test)]
mod tests;
mod triggers;
mod turn;
mod zones;

pub(crate) use casting::offered_as;
pub(crate) use selectors::Past;
