//! What a match says of its first pilot, and when that is clear.

use std::fmt;

use serde::Serialize;

use super::caveats::Caveats;
use super::schedule::{GameResult, Rotation};
use super::setbacks::Setbacks;
use crate::arena::fallbacks;
use crate::arena::statistics::share_interval;
use crate::daemon::Tally;

/// Equal pilots reach this Bayes factor in at most 1 match of 20, however long it goes on.
const CLEAR: f64 = 20.0;

#[derive(Serialize)]
pub struct Score {
    pub games: u64,
    #[serde(flatten)]
    pub tally: Tally,
    pub unfinished: u64,
    /// The share of the finished games.
    pub win_rate: Option<f64>,
    /// Half the width of `interval`.
    pub ci95: Option<f64>,
    /// Wilson's 95% interval.
    pub interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub struct DeckScore {
    pub deck: String,
    #[serde(flatten)]
    pub score: Score,
}

/// Pairs of games on one seed, by who won both.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Pairs {
    pub won: u64,
    pub lost: u64,
    pub split: u64,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    pub engine: &'static str,
    pub pilots: [String; 2],
    pub seed: u64,
    #[serde(flatten)]
    pub a: Score,
    pub by_deck: Vec<DeckScore>,
    pub pairs: Pairs,
    /// The pilot that the sequential test finds stronger, as `a` or `b`.
    pub stronger: Option<&'static str>,
    pub opponent: Tally,
    #[serde(flatten)]
    pub setbacks: Setbacks,
    #[serde(flatten)]
    pub caveats: Caveats,
}

impl Score {
    fn of<'a>(tallies: impl Iterator<Item = &'a Tally> + Clone) -> Self {
        let games = tallies.clone().count() as u64;
        let tally = tallies.fold(Tally::default(), |sum, tally| sum + *tally);
        let finished = tally.wins + tally.losses + tally.draws;
        let interval = (finished > 0).then(|| share_interval(tally.wins, finished));
        Self {
            games,
            tally,
            unfinished: games.saturating_sub(finished),
            win_rate: interval.map(|_| tally.wins as f64 / finished as f64),
            ci95: interval.map(|[low, high]| (high - low) / 2.0),
            interval,
        }
    }
}

impl Pairs {
    pub fn of(games: &[GameResult]) -> Self {
        games.as_chunks().0.iter().fold(Self::default(), Self::with)
    }

    fn with(mut self, pair: &[GameResult; 2]) -> Self {
        match pair[0].tallies[0] + pair[1].tallies[0] {
            Tally { wins: 2, .. } => self.won += 1,
            Tally { losses: 2, .. } => self.lost += 1,
            _ => self.split += 1,
        }
        self
    }

    /// The Bayes factor of unequal strength, with a uniform prior, against equal strength.
    fn evidence(self) -> f64 {
        let ln_factorial =
            |number: u64| (2..=number).map(|factor| (factor as f64).ln()).sum::<f64>();
        let decided = self.won + self.lost;
        (decided as f64 * 2_f64.ln() + ln_factorial(self.won) + ln_factorial(self.lost)
            - ln_factorial(decided + 1))
        .exp()
    }

    fn stronger(self) -> Option<&'static str> {
        (self.evidence() >= CLEAR).then_some(if self.won > self.lost { "a" } else { "b" })
    }
}

/// The fewest of these games after which one pilot is clearly stronger.
pub fn clear_after(games: &[GameResult]) -> Option<usize> {
    let mut pairs = Pairs::default();
    let is_clear = |pair| {
        pairs = pairs.with(pair);
        pairs.stronger().is_some()
    };
    games.as_chunks().0.iter().position(is_clear).map(|pair| 2 * pair + 2)
}

impl Report {
    /// `games` are the first ones of the match, in order.
    pub fn new(
        engine: &'static str,
        pilots: [String; 2],
        decks: [String; 2],
        seed: u64,
        games: &[GameResult],
    ) -> Self {
        let with_deck = |(index, deck)| {
            let played =
                games.iter().filter(|game| Rotation::of_game(game.number).deck_of_a() == index);
            DeckScore { deck, score: Score::of(played.map(|game| &game.tallies[0])) }
        };
        let pairs = Pairs::of(games);
        let [a, b] = [0, 1].map(|side| Score::of(games.iter().map(|game| &game.tallies[side])));
        let warnings: Vec<String> = (pilots.iter().zip([&a, &b]))
            .filter_map(|(pilot, score)| fallbacks::warning(pilot, score.tally.fallbacks))
            .collect();
        Self {
            warning: (!warnings.is_empty()).then(|| warnings.join("\n")),
            setbacks: Setbacks::among(games, seed, &decks),
            caveats: Caveats::among(games, seed),
            engine,
            pilots,
            seed,
            a,
            by_deck: decks.into_iter().enumerate().map(with_deck).collect(),
            pairs,
            stronger: pairs.stronger(),
            opponent: b.tally,
        }
    }

    /// Of both pilots.
    pub fn fallbacks(&self) -> u64 {
        self.a.tally.fallbacks + self.opponent.fallbacks
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { wins, losses, draws, .. } = self.tally;
        write!(out, "{wins} won, {losses} lost, {draws} drawn, {} unfinished", self.unfinished)?;
        match self.win_rate.zip(self.interval) {
            Some((rate, [low, high])) => {
                write!(
                    out,
                    ": {:.1}% (95% interval {:.1}% to {:.1}%)",
                    100.0 * rate,
                    100.0 * low,
                    100.0 * high
                )
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { pilots: [a, b], seed, engine, pairs: Pairs { won, lost, split }, .. } = self;
        self.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
        self.caveats.fmt(out)?;
        writeln!(out, "{a} against {b}: {}", self.a)?;
        self.by_deck
            .iter()
            .try_for_each(|DeckScore { deck, score }| writeln!(out, "  with {deck}: {score}"))?;
        let verdict = self.stronger.map_or("Neither is clearly".into(), |side| {
            format!("{} is", if side == "a" { a } else { b })
        });
        writeln!(
            out,
            "Pairs of games on one seed: {won} won, {lost} lost, {split} split. \
             {verdict} stronger."
        )?;
        write!(out, "Games: {} from seed {seed}. Engine: {engine}.", self.a.games)?;
        for (name, Tally { rejected, timeouts, fallbacks, unknown_prompts, stalls, .. }) in
            [(a, self.a.tally), (b, self.opponent)]
        {
            write!(
                out,
                "\n{name}: {rejected} rejected actions, {timeouts} timeouts, \
                 {fallbacks} fallbacks, {unknown_prompts} unknown prompts"
            )?;
            if self.a.unfinished > 0 {
                write!(out, ", to move in {stalls} unfinished games")?;
            }
        }
        self.setbacks.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// A letter for each game: won, lost or unfinished.
    fn games(results: &str) -> Vec<GameResult> {
        let tally = |letter| Tally {
            wins: (letter == 'w').into(),
            losses: (letter == 'l').into(),
            ..Tally::default()
        };
        (0..)
            .zip(results.chars())
            .map(|(number, letter)| GameResult {
                number,
                tallies: [tally(letter), Tally::default()],
                log: None,
                limits: Vec::new(),
            })
            .collect()
    }

    #[test]
    fn the_win_rate_is_of_finished_games_and_is_split_by_deck() {
        let names = || ["a".into(), "b".into()];
        let report = Report::new("phase", names(), names(), 0, &games("wlwwu"));
        assert_eq!((report.a.games, report.a.unfinished, report.a.win_rate), (5, 1, Some(0.75)));
        assert_eq!(
            report.by_deck.iter().map(|deck| deck.score.win_rate).collect::<Vec<_>>(),
            [Some(1.0), Some(0.5)]
        );
        assert_eq!((report.pairs.won, report.pairs.split, report.stronger), (1, 1, None));
    }

    #[test]
    fn the_sequential_test_stops_on_a_sweep_and_seldom_between_equals() {
        assert_eq!(clear_after(&games(&"ww".repeat(20))), Some(16));
        assert_eq!(Pairs::of(&games(&"ll".repeat(8))).stronger(), Some("b"));
        assert_eq!(clear_after(&games(&"wl".repeat(200))), None);

        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut even_match =
            || (0..400).map(|_| if random.random() { 'w' } else { 'l' }).collect::<String>();
        let false_verdicts =
            (0..400).filter(|_| clear_after(&games(&even_match())).is_some()).count();
        assert!((1..=20).contains(&false_verdicts), "{false_verdicts}");
    }
}
