//! Pilot against pilot, or against an engine's own AI, with seats and decks rotated.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::host::Host;
use super::recorded::Recorded;
use super::seated::{Seated, Tally};
use super::shim::{Deal, Ending, Played, Shim, Sitter};
use super::statistics::share_interval;
use crate::deck::Deck;
use crate::engines::coworld;
use crate::protocol::Objective;

/// Who sits where. Every four games give each pilot each deck in each slot.
#[derive(Debug, PartialEq)]
pub struct Rotation {
    pub slot_of_a: usize,
    /// For each slot, an index into the corpus.
    pub decks: [usize; 2],
}

impl Rotation {
    pub fn of_game(game: u64) -> Self {
        Self { slot_of_a: (game % 2) as usize, decks: if game % 4 < 2 { [0, 1] } else { [1, 0] } }
    }
}

fn begin(pilots: &mut [Recorded], engine: &str, seed: u64) {
    for (pilot, side) in pilots.iter_mut().zip(["a", "b"]) {
        pilot.begin(&format!("match-{seed}-{side}"), engine, Some(seed));
    }
}

/// Gives the tallies of A and B. A game that fails is unfinished, not fatal.
pub fn play_on_host(
    host: Host,
    pilots: &mut [Recorded; 2],
    objective: Objective,
    seed: u64,
    rotation: &Rotation,
) -> [Tally; 2] {
    begin(pilots, "coworld", seed);
    let mut seats =
        pilots.each_mut().map(|pilot| Seated::new(pilot, Box::new(coworld::Seat::new(objective, Instant::now()))));
    seats.rotate_left(rotation.slot_of_a);
    if let Err(error) = host.play(&mut seats) {
        tracing::warn!("the game with seed {seed} is unfinished: {error:#}");
    }
    seats.rotate_left(rotation.slot_of_a);
    seats.map(|seated| seated.tally())
}

/// Like [`play_on_host`]. A lone pilot plays the engine's own AI, and sits in slot 0 with the deck of its rotation.
pub fn play_on_shim(
    shim: &mut Shim,
    pilots: &mut [Recorded],
    (decks, objective): (&[Deck; 2], Objective),
    seed: u64,
    rotation: &Rotation,
) -> Result<[Tally; 2]> {
    begin(pilots, shim.engine().key(), seed);
    let (mut seated, mut decks): (Vec<_>, _) = (pilots.iter_mut().collect(), rotation.decks.map(|index| &decks[index]));
    let opponent = if seated.len() == 2 { Sitter::Pilot } else { Sitter::Engine };
    match opponent {
        Sitter::Pilot => seated.rotate_left(rotation.slot_of_a),
        _ => decks.rotate_left(rotation.slot_of_a),
    }
    let Played { ending, tallies } = shim.play(&Deal::duel(decks, opponent, seed), objective, seated)?;
    if let Ending::Stuck(cause) = ending {
        tracing::warn!("the game with seed {seed} is unfinished: {cause:#}");
    }
    let a = tallies[rotation.slot_of_a % tallies.len()];
    let unwatched = Tally { wins: a.losses, losses: a.wins, draws: a.draws, ..Tally::default() };
    Ok([a, if opponent == Sitter::Pilot { tallies[1 - rotation.slot_of_a] } else { unwatched }])
}

#[derive(Serialize)]
pub struct Report {
    pub engine: &'static str,
    pub pilots: [String; 2],
    pub seed: u64,
    pub games: u64,
    #[serde(flatten)]
    pub a: Tally,
    pub unfinished: u64,
    /// A's share of the finished games.
    pub win_rate: Option<f64>,
    /// Half the width of `interval`.
    pub ci95: Option<f64>,
    /// Wilson's 95% interval.
    pub interval: Option<(f64, f64)>,
    pub opponent: Tally,
}

impl Report {
    pub fn new(engine: &'static str, pilots: [String; 2], seed: u64, tallies: &[[Tally; 2]]) -> Self {
        let [a, opponent] = [0, 1].map(|side| {
            let sum = |field: fn(&Tally) -> u64| tallies.iter().map(|game| field(&game[side])).sum();
            Tally {
                wins: sum(|tally| tally.wins),
                losses: sum(|tally| tally.losses),
                draws: sum(|tally| tally.draws),
                rejected: sum(|tally| tally.rejected),
                timeouts: sum(|tally| tally.timeouts),
                fallbacks: sum(|tally| tally.fallbacks),
            }
        });
        let (games, finished) = (tallies.len() as u64, a.wins + a.losses + a.draws);
        let interval = (finished > 0).then(|| share_interval(a.wins, finished));
        Self {
            engine,
            pilots,
            seed,
            games,
            a,
            unfinished: games.saturating_sub(finished),
            win_rate: interval.map(|_| a.wins as f64 / finished as f64),
            ci95: interval.map(|(low, high)| (high - low) / 2.0),
            interval,
            opponent,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { pilots: [a, b], games, seed, engine, unfinished, .. } = self;
        let Tally { wins, losses, draws, .. } = self.a;
        writeln!(out, "{a} against {b}: {wins} won, {losses} lost, {draws} drawn, {unfinished} unfinished")?;
        if let (Some(rate), Some((low, high))) = (self.win_rate, self.interval) {
            writeln!(out, "Win rate: {:.1}% (95% interval {:.1}% to {:.1}%)", 100.0 * rate, 100.0 * low, 100.0 * high)?;
        }
        write!(out, "Games: {games} from seed {seed}. Engine: {engine}.")?;
        for (name, Tally { rejected, timeouts, fallbacks, .. }) in [(a, self.a), (b, self.opponent)] {
            write!(out, "\n{name}: {rejected} rejected actions, {timeouts} timeouts, {fallbacks} fallbacks")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn four_games_give_every_slot_and_deck() {
        let seatings =
            (0..4).map(Rotation::of_game).map(|rotation| (rotation.slot_of_a, rotation.decks[rotation.slot_of_a]));
        assert_eq!(seatings.collect::<BTreeSet<_>>().len(), 4);
    }

    #[test]
    fn the_win_rate_is_of_finished_games() {
        let (won, lost) = (Tally { wins: 1, ..Tally::default() }, Tally { losses: 1, ..Tally::default() });
        let tallies = [[won, lost], [won, lost], [won, lost], [lost, won], [Tally::default(); 2]];
        let report = Report::new("phase", ["a".into(), "b".into()], 0, &tallies);
        assert_eq!((report.games, report.unfinished, report.win_rate), (5, 1, Some(0.75)));
    }
}
