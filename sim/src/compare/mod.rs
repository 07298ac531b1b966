//! The simulator beside a real engine, over the decisions of one game.
//!
//! At each decision the position is rebuilt from the request, and the options are compared. Then
//! the chosen move is played, up to the game's next priority, attack or block request, and the
//! position there is compared with that request's state.

mod forecast;
mod knowledge;
mod line;
mod options;
mod outcomes;
mod report;
mod states;

use deckpilot_cards::Catalog;
use deckpilot_protocol::{Choice, DeckCounts, Kind, Request};

use self::forecast::Verdict;
pub use self::report::{Aspect, Counts, Difference, Report, Unpredicted};
use crate::bridge::{Cards, Rebuilt};

/// One game, as its two players were asked.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub decks: [DeckCounts; 2],
    /// Both seats', in the order of play.
    pub decisions: Vec<Decided>,
    /// The seat that won by the rules. `None` after a draw, or a game that was broken off.
    pub winner: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Decided {
    /// 0 or 1.
    pub seat: usize,
    pub request: Request,
    /// An index into its options.
    pub choice: usize,
}

impl Decided {
    fn option(&self) -> Option<&Choice> {
        self.request.options.get(self.choice)
    }

    /// Whether nothing is being cast or resolved.
    fn is_at_rest(&self) -> bool {
        matches!(self.request.kind, Kind::Main | Kind::Attack | Kind::Block)
    }
}

/// Every decision is counted, and every difference listed.
pub fn game(catalog: &Catalog, record: &Record) -> Report {
    let mut cards = Cards::default();
    record.decks.iter().for_each(|deck| _ = cards.add_deck(catalog, deck));
    record.decisions.iter().for_each(|decided| cards.learn(catalog, &decided.request));
    game_with(&cards, record)
}

/// As [`game`], with cards that are described already.
pub fn game_with(cards: &Cards, record: &Record) -> Report {
    let mut report = Report::default();
    for (index, decided) in record.decisions.iter().enumerate() {
        if options::is_payment(cards, &decided.request) {
            report.counts.payments += 1;
            continue;
        }
        report.counts.decisions += 1;
        let mut request = decided.request.clone();
        request.deck =
            Some(deckpilot_protocol::DeckChoice::Counts(record.decks[decided.seat & 1].clone()));
        let rebuilt = Rebuilt::new(cards, &request);
        let withheld = options::withheld(&record.decisions[..index], decided);
        match options::fault(cards, &request, &withheld, &rebuilt) {
            None => report.counts.same_options += 1,
            Some(fault) => report.add(index, Aspect::Options, fault),
        }
        let verdict = rebuilt.map_or(Verdict::Unpredicted(Unpredicted::NoSuchMove), |rebuilt| {
            outcomes::verdict(cards, record, index, &rebuilt)
        });
        match verdict {
            Verdict::Unpredicted(reason) => {
                *report.counts.unpredicted.entry(reason).or_default() += 1;
                continue;
            }
            Verdict::Same => report.counts.same_outcome += 1,
            Verdict::Different(fault) => report.add(index, Aspect::Outcome, fault),
        }
        report.counts.predicted += 1;
    }
    report
}
