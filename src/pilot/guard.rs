//! Guards stand around a pilot: they withhold options that lose for nothing, and end loops.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use super::choice::{Pilot, choose_among};
use crate::card_text::oracle::CardFacts;
use crate::card_text::targeting::aims_at_own_side;
use crate::protocol::{Action, By, Decision, Kind, Player, Request, State};

/// How often one prompt gets the same answer before that answer is withheld.
pub const MAX_REPEATS: u32 = 3;
/// After this many decisions in one turn, every prompt is declined.
pub const MAX_DECISIONS_PER_TURN: u32 = 200;
/// For one connection. A server has thousands, and is never told that a game is over.
const MAX_GAMES_REMEMBERED: usize = 64;

pub struct Guarded<P> {
    pilot: P,
    /// The one that was last asked about is last.
    games: Vec<(u64, TurnMemory)>,
}

#[derive(Default)]
struct TurnMemory {
    turn: (u32, bool),
    /// Counts that only rise within a turn. When one falls, this is another game's turn of the same number.
    tallies: [u32; 3],
    decisions: u32,
    /// How often each answer was given to each prompt.
    answers: HashMap<(u64, u64), u32>,
}

impl<P: Pilot> Guarded<P> {
    pub fn new(pilot: P) -> Self {
        Self { pilot, games: Vec::new() }
    }
}

impl<P: Pilot> Pilot for Guarded<P> {
    fn choose(&mut self, request: &Request) -> Decision {
        let game = hash(&request.game);
        let known = self
            .games
            .iter()
            .rposition(|(other, _)| *other == game)
            .map(|place| self.games.remove(place));
        if self.games.len() == MAX_GAMES_REMEMBERED {
            self.games.remove(0);
        }
        let (_, memory) = self.games.push_mut(known.unwrap_or((game, TurnMemory::default())));
        memory.follow(request);
        let (options, prompt) =
            (&request.options, hash(&(&request.kind, &request.options, &request.state)));

        let mut allowed = safe_options(request);
        let looping = memory.decisions >= MAX_DECISIONS_PER_TURN;
        let tries = |index: usize| {
            memory.answers.get(&(prompt, hash(&options[index]))).copied().unwrap_or(0)
        };
        if looping {
            narrow(&mut allowed, |index| options[index].declines());
            narrow(&mut allowed, |index| options[index].action == Action::Cancel);
        }
        let fewest_rounds = allowed.iter().map(|&index| tries(index) / MAX_REPEATS).min();
        narrow(&mut allowed, |index| Some(tries(index) / MAX_REPEATS) == fewest_rounds);

        let mut decision = choose_among(&mut self.pilot, request, &allowed);
        if allowed.len() == 1 && options.len() > 1 {
            decision.by = By::Guard;
        }
        // Declining starts nothing, so it cannot be the cause of a loop.
        if !options[decision.choice].declines() {
            if memory.answers.len() > 4 * MAX_DECISIONS_PER_TURN as usize {
                memory.answers.clear();
            }
            *memory.answers.entry((prompt, hash(&options[decision.choice]))).or_default() += 1;
            memory.decisions = memory.decisions.saturating_add(1);
        }
        decision
    }

    fn begin_game(&mut self, seed: u64) {
        self.games.clear();
        self.pilot.begin_game(seed);
    }
}

impl TurnMemory {
    fn follow(&mut self, request: &Request) {
        let state = &request.state;
        let tallies = [state.land_played.into(), state.cards_drawn, state.spells_cast];
        let fell = tallies.iter().zip(self.tallies).any(|(&now, before)| now < before);
        if fell
            || self.turn != (state.turn, state.active)
            || matches!(request.kind, Kind::Mulligan | Kind::Bottom)
        {
            *self = Self { turn: (state.turn, state.active), ..Self::default() };
        }
        self.tallies = tallies;
    }
}

/// The options that are left once the plainly losing ones are withheld. Never empty.
pub fn safe_options(request: &Request) -> Vec<usize> {
    let (options, state) = (&request.options, &request.state);
    let mut allowed: Vec<usize> = (0..options.len()).collect();
    narrow(&mut allowed, |index| options[index].action != Action::Concede);
    narrow(&mut allowed, |index| !options[index].unpayable);
    if options.iter().any(|option| option.player == Some(Player::Opponent))
        && may_deal_damage(state)
    {
        narrow(&mut allowed, |index| !aims_at_own_side(&options[index], state));
    }
    allowed
}

/// A source that cannot be read is taken to be harmful.
fn may_deal_damage(state: &State) -> bool {
    let source = state.source.as_ref().or(state.stack.last());
    source.is_none_or(|card| card.text().is_empty() || card.says("damage"))
}

/// Keeps the wanted options, unless that would leave none.
fn narrow(allowed: &mut Vec<usize>, wanted: impl Fn(usize) -> bool) {
    if allowed.iter().any(|&index| wanted(index)) {
        allowed.retain(|&index| wanted(index));
    }
}

fn hash(value: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
