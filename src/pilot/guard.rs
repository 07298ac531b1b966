//! Guards stand around a pilot: they withhold options that lose for nothing, and end loops.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use super::choice::{Pilot, choose_among};
use super::sides::Sides;
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Action, By, Choice, Decision, Kind, Objective, Player, Request, State};

/// How often one prompt gets the same answer before that answer is withheld.
pub const MAX_REPEATS: u32 = 3;
/// After this many decisions in one turn, every prompt is declined.
pub const MAX_DECISIONS_PER_TURN: u32 = 200;
/// For each connection. The protocol never says that a game is over, so old ones must be dropped.
const MAX_GAMES_REMEMBERED: usize = 64;

pub struct Guarded<P> {
    pilot: P,
    games: RecentGames,
}

/// The game that was last asked about is last.
#[derive(Default)]
struct RecentGames(Vec<RecentGame>);

struct RecentGame {
    id_hash: u64,
    memory: TurnMemory,
}

impl RecentGames {
    fn recall(&mut self, id_hash: u64) -> &mut TurnMemory {
        let game = match self.0.iter().rposition(|game| game.id_hash == id_hash) {
            Some(place) => self.0.remove(place),
            None => RecentGame { id_hash, memory: TurnMemory::default() },
        };
        if self.0.len() == MAX_GAMES_REMEMBERED {
            self.0.remove(0);
        }
        &mut self.0.push_mut(game).memory
    }
}

/// The hashes of a prompt and of the option that was taken.
#[derive(PartialEq, Eq, Hash)]
struct Answer {
    prompt: u64,
    option: u64,
}

#[derive(Default)]
struct TurnMemory {
    turn: u32,
    active: bool,
    /// Counts that only rise within a turn. When one falls, this is another game's turn of the same
    /// number.
    tallies: [u32; 3],
    decisions: u32,
    /// How often each answer was given to each prompt.
    answers: HashMap<Answer, u32>,
}

impl<P: Pilot> Guarded<P> {
    pub fn new(pilot: P) -> Self {
        Self { pilot, games: RecentGames::default() }
    }
}

impl<P: Pilot> Pilot for Guarded<P> {
    fn choose(&mut self, request: &Request) -> Decision {
        let memory = self.games.recall(hash(&request.game));
        memory.follow(request);
        let options = &request.options;
        let prompt = hash(&(&request.kind, options, &request.state));
        let answer = |index: usize| Answer { prompt, option: hash(&options[index]) };

        let mut allowed = safe_options(request);
        if memory.decisions >= MAX_DECISIONS_PER_TURN {
            narrow(&mut allowed, |index| options[index].declines());
            narrow(&mut allowed, |index| options[index].action == Action::Cancel);
        }
        // An answer that has had its repeats waits until every other has had as many.
        let rounds =
            |index| memory.answers.get(&answer(index)).map_or(0, |times| times / MAX_REPEATS);
        let fewest_rounds = allowed.iter().map(|&index| rounds(index)).min();
        narrow(&mut allowed, |index| Some(rounds(index)) == fewest_rounds);

        let mut decision = choose_among(&mut self.pilot, request, &allowed);
        if allowed.len() == 1 && options.len() > 1 {
            decision.by = By::Guard;
        }
        // Declining starts nothing, so it cannot be the cause of a loop.
        if !options[decision.choice].declines() {
            memory.count(answer(decision.choice));
        }
        decision
    }

    fn begin_game(&mut self, seed: u64) {
        self.games.0.clear();
        self.pilot.begin_game(seed);
    }
}

impl TurnMemory {
    fn count(&mut self, answer: Answer) {
        // A turn that never ends must not grow this without bound.
        if self.answers.len() > 4 * MAX_DECISIONS_PER_TURN as usize {
            self.answers.clear();
        }
        *self.answers.entry(answer).or_default() += 1;
        self.decisions = self.decisions.saturating_add(1);
    }

    /// Starts afresh when the request is of another turn.
    fn follow(&mut self, request: &Request) {
        let state = &request.state;
        let tallies = [state.land_played.into(), state.cards_drawn, state.spells_cast];
        let fell = tallies.iter().zip(self.tallies).any(|(&now, before)| now < before);
        if fell
            || self.turn != state.turn
            || self.active != state.active
            || matches!(request.kind, Kind::Mulligan | Kind::Bottom)
        {
            *self = Self { turn: state.turn, active: state.active, ..Self::default() };
        }
        self.tallies = tallies;
    }
}

/// The options that are left once the plainly losing ones are withheld. Never empty.
pub fn safe_options(request: &Request) -> Vec<usize> {
    let Request { options, state, .. } = request;
    let mut allowed: Vec<usize> = (0..options.len()).collect();
    narrow(&mut allowed, |index| options[index].action != Action::Concede);
    narrow(&mut allowed, |index| !options[index].unpayable);
    // A duellist weighs cancelling for itself: a fight begins with one of its own creatures.
    let is_way_out = |option: &Choice| {
        option.player == Some(Player::Opponent)
            || (option.action == Action::Cancel && request.objective == Some(Objective::Goldfish))
    };
    if options.iter().any(is_way_out) && may_deal_damage(state) {
        let sides = Sides::of(state);
        narrow(&mut allowed, |index| !sides.is_own(&options[index]));
    }
    allowed
}

/// The `open` options of a request whose others the engine has rejected. A play that the pilot
/// aimed at the opponent's side is harmful, so it is given up before it is aimed at our own.
pub fn safe_after_rejects(request: &Request, open: &[usize]) -> Vec<usize> {
    let Request { options, state, .. } = request;
    let mut allowed = open.to_vec();
    if open.len() < options.len() {
        let sides = Sides::of(state);
        let mut rejected = (0..options.len()).filter(|index| open.binary_search(index).is_err());
        if rejected.any(|index| sides.is_opposing(&options[index])) {
            narrow(&mut allowed, |index| {
                !sides.is_own(&options[index]) && options[index].action != Action::Concede
            });
        }
    }
    allowed
}

/// The option that cancels, if the choice aims damage at the player itself.
pub fn way_out_of_self_harm(request: &Request, choice: usize) -> Option<usize> {
    let Request { options, state, .. } = request;
    let is_harm = options[choice].player == Some(Player::Own) && may_deal_damage(state);
    options.iter().position(|option| is_harm && option.action == Action::Cancel)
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
