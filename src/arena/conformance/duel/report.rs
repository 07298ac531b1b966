//! How often the simulator agreed with an engine, and over which cards it did not.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use deckpilot_sim::compare::{self, Aspect, Counts, Record};
use serde::Serialize;

use crate::arena::statistics::share_interval;
use crate::output::excerpt;

/// In the text report.
const MOST_CARDS: usize = 40;
const LONGEST_ACCOUNT: usize = 240;

pub struct ComparedGame {
    seed: u64,
    is_finished: bool,
    counts: Counts,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Difference {
    #[serde(skip)]
    card: Option<String>,
    seed: u64,
    /// Counts both seats' decisions, from 0.
    decision: usize,
    seat: usize,
    /// The request's, by which a log finds it.
    sequence: Option<u64>,
    aspect: Aspect,
    what: String,
}

#[derive(Serialize)]
struct CardDifferences {
    /// `None` for those that no card is blamed for.
    card: Option<String>,
    count: usize,
    /// The first with a difference.
    seed: u64,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Share {
    share: f64,
    /// Wilson's 95% interval.
    interval: [f64; 2],
}

#[derive(Serialize)]
struct Shares {
    same_options: Option<Share>,
    predicted: Option<Share>,
    /// Of the predicted.
    same_outcome: Option<Share>,
}

#[derive(Serialize)]
pub struct Report {
    engine: &'static str,
    pilot: String,
    seed: u64,
    games: usize,
    /// The decisions of such a game count up to where it stopped.
    unfinished_seeds: Vec<u64>,
    #[serde(flatten)]
    counts: Counts,
    shares: Shares,
    /// The most differences first.
    by_card: Vec<CardDifferences>,
}

impl ComparedGame {
    pub fn new(seed: u64, is_finished: bool, record: &Record, found: compare::Report) -> Self {
        let place = |compare::Difference { decision, aspect, card, what }| {
            let decided = &record.decisions[decision];
            let (seat, sequence) = (decided.seat, decided.request.sequence);
            Difference { card, seed, decision, seat, sequence, aspect, what }
        };
        let differences = found.differences.into_iter().map(place).collect();
        Self { seed, is_finished, counts: found.counts, differences }
    }
}

impl Share {
    fn of(part: u64, whole: u64) -> Option<Self> {
        let share = part as f64 / whole as f64;
        (whole > 0).then(|| Self { share, interval: share_interval(part, whole) })
    }
}

impl Report {
    /// `games` are in the order of their seeds.
    pub fn new(engine: &'static str, pilot: &str, seed: u64, games: Vec<ComparedGame>) -> Self {
        let mut counts = Counts::default();
        games.iter().for_each(|game| counts += &game.counts);
        let unfinished = games.iter().filter(|game| !game.is_finished);
        Self {
            engine,
            pilot: pilot.into(),
            seed,
            games: games.len(),
            unfinished_seeds: unfinished.map(|game| game.seed).collect(),
            shares: Shares {
                same_options: Share::of(counts.same_options, counts.decisions),
                predicted: Share::of(counts.predicted, counts.decisions),
                same_outcome: Share::of(counts.same_outcome, counts.predicted),
            },
            counts,
            by_card: by_card(games.into_iter().flat_map(|game| game.differences)),
        }
    }

    pub fn decisions(&self) -> u64 {
        self.counts.decisions
    }

    pub fn differences(&self) -> usize {
        self.by_card.iter().map(|card| card.count).sum()
    }
}

fn by_card(differences: impl Iterator<Item = Difference>) -> Vec<CardDifferences> {
    let mut groups: BTreeMap<Option<String>, Vec<Difference>> = BTreeMap::new();
    for difference in differences {
        groups.entry(difference.card.clone()).or_default().push(difference);
    }
    let mut by_card = Vec::new();
    for (card, differences) in groups {
        let (count, seed) = (differences.len(), differences[0].seed);
        by_card.push(CardDifferences { card, count, seed, differences });
    }
    by_card.sort_by_key(|card| Reverse(card.count));
    by_card
}

impl fmt::Display for CardDifferences {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Difference { seed, decision, aspect, what, .. } = &self.differences[0];
        let card = self.card.as_deref().unwrap_or("No one card");
        let aspect = if *aspect == Aspect::Options { "options" } else { "outcome" };
        writeln!(out, "{card}: {}. First at seed {seed}, decision {decision}:", self.count)?;
        write!(out, "    {aspect}: {}", excerpt(what, LONGEST_ACCOUNT))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { engine, pilot, seed, games, counts, shares, .. } = self;
        self.by_card.iter().take(MOST_CARDS).try_for_each(|card| writeln!(out, "{card}"))?;
        if self.by_card.len() > MOST_CARDS {
            writeln!(out, "{} more cards, which --json names", self.by_card.len() - MOST_CARDS)?;
        }
        for (label, part, whole, share) in [
            ("Same options", counts.same_options, counts.decisions, &shares.same_options),
            ("Predicted", counts.predicted, counts.decisions, &shares.predicted),
            ("Same outcome", counts.same_outcome, counts.predicted, &shares.same_outcome),
        ] {
            write!(out, "{label}: {part} of {whole}")?;
            if let Some(Share { share, interval: [low, high] }) = share {
                let [share, low, high] = [share, low, high].map(|it| 100.0 * it);
                write!(out, ": {share:.1}% (95% interval {low:.1}% to {high:.1}%)")?;
            }
            writeln!(out)?;
        }
        for seed in &self.unfinished_seeds {
            writeln!(out, "Unfinished: seed {seed}")?;
        }
        write!(out, "Games: {games} from seed {seed}. Engine: {engine}. Pilot: {pilot}.")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn game(seed: u64, blamed: &[Option<&str>]) -> ComparedGame {
        let difference = |card: &Option<&str>| Difference {
            card: card.map(String::from),
            seed,
            decision: 3,
            seat: 0,
            sequence: None,
            aspect: Aspect::Outcome,
            what: "a life total".into(),
        };
        let same_outcome = 5 - blamed.len() as u64;
        let counts = Counts { decisions: 10, same_options: 10, predicted: 5, ..Counts::default() };
        let differences = blamed.iter().map(difference).collect();
        ComparedGame {
            seed,
            is_finished: seed != 8,
            counts: Counts { same_outcome, ..counts },
            differences,
        }
    }

    #[test]
    fn differences_are_grouped_by_card_with_the_commonest_first() {
        let games = vec![game(7, &[None, Some("Zap")]), game(8, &[Some("Zap"), Some("Axe")])];
        let report = Report::new("phase", "random", 7, games);
        let written = json!(report);
        let cards = written["by_card"].as_array().unwrap().iter();
        let cards: Vec<_> = cards.map(|it| [&it["card"], &it["count"], &it["seed"]]).collect();
        assert_eq!(json!(cards), json!([["Zap", 2, 7], [null, 1, 7], ["Axe", 1, 8]]));
        assert_eq!(written["unfinished_seeds"], json!([8]));
        let text = report.to_string();
        assert!(text.contains("Same outcome: 6 of 10: 60.0% (95% interval 31.3% to 83.2%)"));
        assert!(text.starts_with("Zap: 2. First at seed 7, decision 3:\n    outcome: a life"));
    }
}
