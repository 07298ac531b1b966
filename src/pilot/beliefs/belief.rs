//! Weighs the lists that a player may have, by the cards that they have shown.

use std::collections::BTreeMap;

use super::known_lists::{KnownList, PAUPER, front_key};
use crate::protocol::{Card, DeckChoice, DeckCounts, Player, Request};

/// The share of players whose list is like no known one.
const OTHER_SHARE: f64 = 0.07;
/// The share of opponents who play the player's own list.
const MIRROR_SHARE: f64 = 0.05;
/// The chance that a card of a deck is not in the known list that the deck is like.
const STRAY_CARD: f64 = 0.05;
/// In a deck of which nothing is known: the chance that a card has a given name, and the same once
/// a copy has been seen.
const ANY_NAME: [f64; 2] = [0.002, 0.04];
const BASIC_LAND: [f64; 2] = [0.05, 0.2];
const BASIC_LANDS: [&str; 5] = ["plains", "island", "swamp", "mountain", "forest"];
/// Only this many lists are kept, and only those that are at least this likely.
const MOST_LISTS: usize = 6;
const LEAST_CHANCE: f64 = 0.02;
/// More cards would tell no more, and their joint chance would round to nothing.
const MOST_EVIDENCE: usize = 40;

/// About one player.
pub struct Belief {
    /// Their chances add up to 1 at most. What is left is that of a deck like the cards shown.
    pub lists: Vec<LikelyList>,
    /// Whether the request gave the list.
    pub is_given: bool,
    /// The names of the cards shown, one for each copy, sorted.
    pub shown: Vec<String>,
}

pub struct LikelyList {
    pub counts: DeckCounts,
    pub chance: f64,
}

impl Belief {
    /// The player's own, and the opponent's. Only a deck that is written as counts is given.
    pub fn of_both(request: &Request) -> [Self; 2] {
        let counts = |deck: &Option<DeckChoice>| match deck {
            Some(DeckChoice::Counts(counts)) if !counts.is_empty() => Some(counts.clone()),
            _ => None,
        };
        let (own, theirs) = (counts(&request.deck), counts(&request.state.opponent.deck));
        let mirror = own.clone().filter(|_| theirs.is_none());
        let mirror = mirror.map(|counts| KnownList::new(counts, MIRROR_SHARE));
        [
            Self::new(own, None, shown_by(request, &Player::Own)),
            Self::new(theirs, mirror.as_ref(), shown_by(request, &Player::Opponent)),
        ]
    }

    fn new(given: Option<DeckCounts>, mirror: Option<&KnownList>, shown: Vec<String>) -> Self {
        let is_given = given.is_some();
        let lists = match given {
            Some(counts) => vec![LikelyList { counts, chance: 1.0 }],
            None => fitting_lists(PAUPER.iter().chain(mirror).collect(), &shown),
        };
        Self { lists, is_given, shown }
    }

    /// The index of the list that a number from 0 to 1 draws. `None` for a deck like no known one.
    pub fn draw(&self, mut number: f64) -> Option<usize> {
        self.lists.iter().position(|list| {
            number -= list.chance;
            number < 0.0
        })
    }
}

/// One card that was shown.
struct Evidence {
    key: String,
    earlier_copies: u32,
    chance_in_any_deck: f64,
}

fn evidence(shown: &[String]) -> Vec<Evidence> {
    let mut copies = BTreeMap::<String, u32>::new();
    let weigh = |name: &String| {
        let key = front_key(name);
        let earlier_copies = *copies.entry(key.clone()).and_modify(|it| *it += 1).or_default();
        let chances = if BASIC_LANDS.contains(&key.as_str()) { BASIC_LAND } else { ANY_NAME };
        Evidence { key, earlier_copies, chance_in_any_deck: chances[(earlier_copies > 0) as usize] }
    };
    shown.iter().take(MOST_EVIDENCE).map(weigh).collect()
}

/// How much likelier these cards are from this list than from any deck.
fn fit(list: &KnownList, evidence: &[Evidence]) -> f64 {
    let ratio = |(drawn, card): (usize, &Evidence)| {
        let left = f64::from(list.copies(&card.key).saturating_sub(card.earlier_copies));
        let chance = left / (list.size - drawn as f64).max(left).max(1.0);
        (1.0 - STRAY_CARD) * chance / card.chance_in_any_deck + STRAY_CARD
    };
    evidence.iter().enumerate().map(ratio).product()
}

/// In the order of `known`, so that a game's cards are not loaded again when two change places.
fn fitting_lists(known: Vec<&KnownList>, shown: &[String]) -> Vec<LikelyList> {
    let evidence = evidence(shown);
    let weights: Vec<f64> = known.iter().map(|list| list.share * fit(list, &evidence)).collect();
    let total = OTHER_SHARE + weights.iter().sum::<f64>();
    let mut kept: Vec<usize> = (0..known.len()).collect();
    kept.retain(|&index| weights[index] >= LEAST_CHANCE * total);
    kept.sort_by(|&one, &other| weights[other].total_cmp(&weights[one]));
    kept.truncate(MOST_LISTS);
    kept.sort_unstable();
    let total = OTHER_SHARE + kept.iter().map(|&index| weights[index]).sum::<f64>();
    let likely =
        |it: usize| LikelyList { counts: known[it].counts.clone(), chance: weights[it] / total };
    kept.into_iter().map(likely).collect()
}

fn shown_by(request: &Request, player: &Player) -> Vec<String> {
    let (state, opponent) = (&request.state, &request.state.opponent);
    let own = [&state.hand, &state.battlefield, &state.graveyard, &state.exile, &state.stack];
    let theirs = [&opponent.battlefield, &opponent.graveyard, &opponent.exile];
    let own = own.into_iter().flatten().map(|card| (card, &Player::Own));
    let theirs = theirs.into_iter().flatten().map(|card| (card, &Player::Opponent));
    let is_players = |(card, side): &(&Card, &Player)| {
        card.status().owner.as_ref().or(card.controller.as_ref()).unwrap_or(side) == player
    };
    let cards = own.chain(theirs).filter(is_players).map(|(card, _)| card);
    let mut names: Vec<String> =
        cards.filter(|card| is_from_a_deck(card)).map(|card| card.name.to_string()).collect();
    names.sort();
    names
}

/// Not every engine says which cards are tokens, but a token has no cost.
fn is_from_a_deck(card: &Card) -> bool {
    let has_cost = card.mana_cost.as_deref().is_some_and(|cost| !cost.is_empty());
    let may_be_land = card.type_line.as_deref().is_none_or(|line| line.contains("Land"));
    !card.token && !card.ability && !card.is("Hidden card") && (has_cost || may_be_land)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{Kind, Opponent, State};

    fn about_opponent(own_deck: Option<DeckChoice>, opponent: Opponent) -> Belief {
        let request = Request::new(Kind::Main, vec![], State::default().with_opponent(opponent));
        let [_, theirs] = Belief::of_both(&request.with_deck(own_deck));
        theirs
    }

    fn showing(names: &[&'static str]) -> Opponent {
        Opponent::default().with_battlefield(names.iter().copied().map(Card::named).collect())
    }

    fn chance_of_holding(belief: &Belief, name: &str) -> f64 {
        let lists = belief.lists.iter().filter(|list| list.counts.contains_key(name));
        lists.map(|list| list.chance).sum()
    }

    fn deck_of(name: &str) -> Option<DeckChoice> {
        Some(DeckChoice::Counts(BTreeMap::from([(name.to_owned(), 60)]).into()))
    }

    #[test]
    fn a_few_cards_tell_a_known_list_even_beside_a_stray_one() {
        let shown = showing(&["forest", "Priest of Titania", "Quirion Ranger", "Moss Idler"]);
        assert!(chance_of_holding(&about_opponent(None, shown), "Timberwatch Elf") > 0.9);
    }

    #[test]
    fn cards_of_no_known_list_leave_only_a_deck_like_them() {
        let shown = showing(&["Island", "Forest", "Moss Idler", "Tide Clerk", "Fen Piper"]);
        assert_eq!(about_opponent(None, shown).draw(0.0), None);
    }

    #[test]
    fn a_given_list_is_certain_and_the_players_own_is_a_candidate() {
        let given = about_opponent(None, showing(&["Forest"]).with_deck(deck_of("Moss Idler")));
        assert!(given.is_given && given.draw(0.999) == Some(0));
        let mirror = about_opponent(deck_of("Moss Idler"), showing(&["Moss Idler"]));
        assert!(!mirror.is_given && chance_of_holding(&mirror, "Moss Idler") > 0.9);
    }
}
