//! One list against a field, in the simulator.

use std::fmt;

use anyhow::Result;
use deckpilot_sim::{Asked, Cards, FaceId, Id, Outcome, Settings, Table, limits};
use serde::Serialize;
use serde_json::json;

use super::duel::account;
use super::fallbacks;
use super::field::Field;
use super::inexact::InexactCards;
use super::parallel::Batch;
use super::progress::Pace;
use super::statistics::share_interval;
use crate::card_store::{at_hand, load_lists};
use crate::daemon::{PilotFactory, RecordedPilot};
use crate::deck::Deck;
use crate::pilot::Pilot;
use crate::protocol::DeckChoice;
use crate::usage::usage;

/// Half the width of the 95% interval that a run of no given length aims for.
const WANTED_MARGIN: f64 = 0.03;
/// Such a run begins with this many games, which a very strong or weak list may need.
pub const FIRST_ROUND: u64 = 400;
const LEAST_ROUND: u64 = 20;
pub const MOST_GAMES_FOR_PRECISION: u64 = 10_000;

/// Two lists, ready to be dealt.
pub struct Matchup {
    cards: Cards,
    decks: [Vec<FaceId>; 2],
    lists: [DeckChoice; 2],
}

#[derive(Clone, Copy)]
pub struct Played {
    /// By the first list. `None` for a draw.
    pub is_won: Option<bool>,
    /// Of both pilots.
    pub fallbacks: u64,
}

impl Played {
    pub fn wins(self) -> f64 {
        f64::from(self.is_won == Some(true))
    }
}

impl Matchup {
    /// `own` has a name for each copy. Lists of one size are shuffled alike, place for place.
    pub fn new(own: &[&str], opponent: &Deck) -> Result<Self> {
        let theirs = opponent.names();
        if let Some(size) = [own.len(), theirs.len()].into_iter().find(|it| *it > limits::DECK) {
            let most = limits::DECK;
            return Err(usage(format!("a list has {size} cards, and a duel takes up to {most}")));
        }
        let (cards, decks) = load_lists([own, &theirs], at_hand::catalog(), at_hand::texts());
        let list = |deck: &Vec<FaceId>| {
            Deck::from_counts(deck.iter().map(|card| (cards.name(*card), 1))).choice()
        };
        Ok(Self { lists: decks.each_ref().map(list), cards, decks })
    }

    pub fn against_each(own: &[&str], field: &Field) -> Result<Vec<Self>> {
        field.opponents.iter().map(|opponent| Self::new(own, &opponent.deck)).collect()
    }

    /// The first list's pilot comes first, and is on the play for an even seed. Each is told both
    /// lists, as in a tournament with open lists.
    pub fn play(&self, mut pilots: [&mut RecordedPilot; 2], seed: u64) -> Result<Played> {
        let side_in = |seat: usize| seat ^ (seed % 2) as usize;
        let decks = [0, 1].map(|seat| &self.decks[side_in(seat)][..]);
        let mut table = Table::deal(&self.cards, decks, seed, Settings::default())?;
        let name = format!("gauntlet-{seed}");
        pilots.iter_mut().for_each(|pilot| pilot.begin(&name, "builtin", Some(seed)));
        while let Some(Asked { seat, mut request }) = table.asked() {
            request.state.opponent.deck = Some(self.lists[1 - side_in(seat)].clone());
            table.answer(pilots[side_in(seat)].choose(&request).choice)?;
        }
        let end = table.position();
        let (slot, events) = (side_in(0), table.untold_events(side_in(0)));
        let detail = json!({"slot": slot, "outcome": account(end), "events": events});
        pilots[0].note("game_end", &detail);
        let is_won = match end.outcome() {
            Some(Outcome::Won(winner)) => Some(winner == Id::PLAYERS[side_in(0)]),
            _ => None,
        };
        Ok(Played { is_won, fallbacks: pilots.iter().map(|pilot| pilot.fallbacks).sum() })
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
    deck: String,
    engine: &'static str,
    seed: u64,
    games: usize,
    /// Each matchup counts for its share.
    win_rate: f64,
    /// Half the width of the 95% interval.
    ci95: Option<f64>,
    matchups: Vec<MatchupReport>,
    pub fallbacks: u64,
    inexact_cards: InexactCards,
}

#[derive(Serialize)]
struct MatchupReport {
    opponent: String,
    share: f64,
    games: u64,
    wins: u64,
    draws: u64,
    win_rate: f64,
    ci95: f64,
    interval: [f64; 2],
}

/// How long a gauntlet goes on, beyond the games of its batch.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Fixed,
    /// Until the overall rate is known to [`WANTED_MARGIN`].
    UntilPrecise,
}

/// `pilots` are the list's and the field's.
pub fn run(
    name: &str,
    deck: &Deck,
    field: &Field,
    pilots: [&PilotFactory; 2],
    batch: Batch,
    length: Length,
) -> Result<Report> {
    let matchups = Matchup::against_each(&deck.names(), field)?;
    let start = || Ok([pilots[0].make()?, pilots[1].make()?]);
    let (mut played, mut games) = (Vec::new(), batch.games);
    let (schedule, overall) = loop {
        let (schedule, done) = (field.schedule(games), played.len() as u64);
        let round = Batch { games: games - done, ..batch };
        played.extend(round.play_at(Pace::Told, start, |pilots, game| {
            let (opponent, seed) =
                (schedule[(done + game) as usize], batch.first_seed + done + game);
            matchups[opponent].play(pilots.each_mut(), seed)
        })?);
        let overall = field.mean(schedule.iter().copied().zip(played.iter().map(|it| it.wins())));
        let needed = games_needed(games, overall.margin.unwrap_or_default());
        if length == Length::Fixed || needed == games {
            break (schedule, overall);
        }
        tracing::info!("{} more games should give the wanted interval", needed - games);
        games = needed;
    };
    let results = || schedule.iter().copied().zip(&played);
    let matchup = |(index, opponent): (usize, &super::field::Opponent)| {
        let ends = || results().filter(|it| it.0 == index).map(|it| it.1.is_won);
        let count = |end| ends().filter(|it| *it == end).count() as u64;
        let (games, wins) = (ends().count() as u64, count(Some(true)));
        let interval @ [low, high] = (games > 0).then(|| share_interval(wins, games))?;
        Some(MatchupReport {
            opponent: opponent.name.clone(),
            share: opponent.share,
            games,
            wins,
            draws: count(None),
            win_rate: wins as f64 / games as f64,
            ci95: (high - low) / 2.0,
            interval,
        })
    };
    let fallbacks = played.iter().map(|game| game.fallbacks).sum();
    let decks = [deck].into_iter().chain(field.opponents.iter().map(|it| &it.deck));
    Ok(Report {
        warning: fallbacks::warning("a pilot", fallbacks),
        deck: name.into(),
        engine: "builtin",
        seed: batch.first_seed,
        games: played.len(),
        win_rate: overall.value,
        ci95: overall.margin,
        matchups: field.opponents.iter().enumerate().filter_map(matchup).collect(),
        fallbacks,
        inexact_cards: InexactCards::of(decks, at_hand::catalog()),
    })
}

/// In all and in pairs, if so many have given this margin. Each round at most doubles them, as a
/// field of many lists begins with a wide margin that soon shrinks.
fn games_needed(games: u64, margin: f64) -> u64 {
    if margin <= WANTED_MARGIN {
        return games;
    }
    let estimate = (games as f64 * (margin / WANTED_MARGIN).powi(2)) as u64;
    let most = (2 * games).min(MOST_GAMES_FOR_PRECISION).max(games);
    estimate.max(games + LEAST_ROUND).next_multiple_of(2).min(most)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { deck, games, seed, .. } = self;
        self.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
        let margin = self.ci95.map(|it| format!(" ± {:.1} (95% interval)", 100.0 * it));
        let (rate, margin) = (100.0 * self.win_rate, margin.unwrap_or_default());
        writeln!(out, "{deck} wins {rate:.1}%{margin} against the field")?;
        writeln!(out, "Games: {games} from seed {seed}, half on the play. Engine: builtin.")?;
        write!(out, "{}\n share  games    won   interval  opponent", self.inexact_cards)?;
        for MatchupReport { opponent, share, games, win_rate, interval, .. } in &self.matchups {
            let [share, rate, low, high] =
                [*share, *win_rate, interval[0], interval[1]].map(|it| 100.0 * it);
            write!(
                out,
                "\n{share:>5.1}% {games:>6} {rate:>5.0}% {low:>3.0} to {high:>3.0}  {opponent}"
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_grows_until_its_margin_is_met_and_always_ends() {
        assert_eq!(games_needed(400, 0.03), 400);
        assert_eq!(games_needed(400, 0.0301), 420);
        assert_eq!(games_needed(400, 0.04), 712);
        assert_eq!(games_needed(400, 0.2), 800);
        assert_eq!(games_needed(MOST_GAMES_FOR_PRECISION, 0.2), MOST_GAMES_FOR_PRECISION);
    }
}
