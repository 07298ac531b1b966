//! One place at which game follows game.

use std::panic::{AssertUnwindSafe, catch_unwind};

use deckpilot_sim::Outcome;
use deckpilot_sim::features::Observation;

use super::dealt::Dealt;
use super::field::Field;
use crate::goldfish::LAST_TURN;

/// A player who needs more decisions loses. Were it a draw, losers would learn to loop.
const CLOCK: u16 = 800;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    NotYet,
    FirstWon,
    SecondWon,
    Draw,
    /// The simulator panicked.
    Failed,
}

pub struct Game<'a> {
    field: &'a Field,
    next_seed: u64,
    stride: u64,
    /// `None` between games.
    dealt: Option<Dealt<'a>>,
    decisions: [u16; 2],
}

impl<'a> Game<'a> {
    pub fn new(field: &'a Field, first_seed: u64, stride: u64) -> Self {
        Self { field, next_seed: first_seed, stride, dealt: None, decisions: [0; 2] }
    }

    /// Makes the move, if a game is on, and writes what the next player to be asked sees. A game
    /// that ends is dealt again at once.
    pub fn step(&mut self, chosen: u8, seen: &mut Observation) -> Ending {
        let mut ending = Ending::NotYet;
        if self.dealt.is_some() {
            let play = || self.play(chosen).unwrap_or_else(|| self.observe(seen));
            ending = catch_unwind(AssertUnwindSafe(play)).unwrap_or(Ending::Failed);
        }
        if self.dealt.is_none() || ending != Ending::NotYet {
            (self.dealt, self.decisions) = (Some(self.field.deal(self.next_seed)), [0; 2]);
            self.next_seed = self.next_seed.wrapping_add(self.stride);
            self.observe(seen);
        }
        ending
    }

    pub fn turn(&self) -> u16 {
        self.dealt.as_ref().map_or(0, Dealt::turn)
    }

    pub fn deck_row(&self) -> u32 {
        self.dealt.as_ref().map_or(0, Dealt::deck_row)
    }

    pub fn dealt(&self) -> Option<&Dealt<'a>> {
        self.dealt.as_ref()
    }

    /// `None` if the game goes on.
    fn play(&mut self, chosen: u8) -> Option<Ending> {
        let dealt = self.dealt.as_mut()?;
        let player = dealt.asked().index();
        self.decisions[player] += 1;
        if self.decisions[player] > CLOCK {
            return Some(won_by(1 - player));
        }
        dealt.play(chosen.into());
        if dealt.is_goldfish && dealt.turn() > LAST_TURN.into() {
            return Some(Ending::Draw);
        }
        Some(match dealt.position.outcome()? {
            Outcome::Won(winner) => won_by(winner.index()),
            Outcome::Draw => Ending::Draw,
        })
    }

    fn observe(&self, seen: &mut Observation) -> Ending {
        self.dealt.iter().for_each(|dealt| dealt.position.observe(seen));
        Ending::NotYet
    }
}

fn won_by(player: usize) -> Ending {
    [Ending::FirstWon, Ending::SecondWon][player]
}
