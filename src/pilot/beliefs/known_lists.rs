//! The lists that players are known to play.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use deckpilot_cards::name_key;

use crate::protocol::DeckCounts;

/// How many lists the headings of `pauper.txt` are counted from.
const LISTS_SURVEYED: f64 = 2081.0;

pub static PAUPER: LazyLock<Vec<KnownList>> = LazyLock::new(|| {
    let sections = include_str!("pauper.txt").split("\n[").skip(1);
    sections.map(|section| parse(section).expect("the shipped lists are valid")).collect()
});

pub struct KnownList {
    pub counts: DeckCounts,
    /// Of all players.
    pub share: f64,
    pub size: f64,
    by_key: HashMap<String, u32>,
}

impl KnownList {
    pub fn new(counts: DeckCounts, share: f64) -> Self {
        let size = counts.values().copied().map(f64::from).sum();
        let by_key = counts.iter().map(|(name, count)| (front_key(name), *count)).collect();
        Self { counts, share, size, by_key }
    }

    /// `key` is from [`front_key`].
    pub fn copies(&self, key: &str) -> u32 {
        self.by_key.get(key).copied().unwrap_or(0)
    }
}

/// The same whether a name has both of a card's faces, or only the front.
pub fn front_key(name: &str) -> String {
    name_key(name.split("//").next().unwrap_or(name))
}

fn parse(section: &str) -> Option<KnownList> {
    let mut lines = section.lines();
    let like_it: f64 = lines.next()?.split_once("] ")?.1.parse().ok()?;
    let entry = |line: &str| {
        let (count, name) = line.split_once(' ')?;
        Some((name.to_owned(), count.parse().ok()?))
    };
    let counts: BTreeMap<String, u32> = lines.map(entry).collect::<Option<_>>()?;
    Some(KnownList::new(counts.into(), like_it / LISTS_SURVEYED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_are_whole_decks_and_leave_a_share_for_others() {
        assert_eq!(PAUPER.len(), 24);
        assert!(PAUPER.iter().all(|list| (60.0..=62.0).contains(&list.size)));
        assert!((0.9..0.95).contains(&PAUPER.iter().map(|list| list.share).sum::<f64>()));
    }
}
