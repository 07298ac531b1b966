//! Compiles a JSON array of printed cards, to see how far the grammar reaches.
//!
//! - `survey FILE` counts the exact cards, and lists the commonest reasons why others are not.
//! - `survey FILE all` gives a line for each card: its name, text, meaning and gaps, between tabs.
//! - `survey FILE show NAME...` gives those cards.
//! - `survey FILE sample COUNT SEED` gives exact cards at random, to read beside their text.

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use deckpilot_cards::{PrintedCard, compile, compile_with_reasons};

const REASONS_SHOWN: usize = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [file, command @ ..] = &arguments[..] else { return Err("name a file of cards".into()) };
    let mut cards: Vec<PrintedCard> = serde_json::from_slice(&std::fs::read(file)?)?;
    match command {
        [] => summarize(&cards),
        ["all"] => cards.iter().for_each(|card| show(card, "\t")),
        ["show", names @ ..] => {
            let wanted = cards.iter().filter(|card| names.contains(&&*card.name()));
            wanted.for_each(|card| show(card, "\n  "));
        }
        ["sample", count, seed] => {
            cards.sort_by_cached_key(|card| {
                let mut hasher = DefaultHasher::new();
                (seed, card.name()).hash(&mut hasher);
                hasher.finish()
            });
            let exact = cards.iter().filter(|card| compile(card).is_exact());
            exact.take(count.parse()?).for_each(|card| show(card, "\n  "));
        }
        _ => return Err("expected all, show NAME... or sample COUNT SEED".into()),
    }
    Ok(())
}

fn show(printed: &PrintedCard, separator: &str) {
    let (card, gaps) = compile_with_reasons(printed);
    let texts: Vec<_> =
        printed.faces.iter().map(|face| face.oracle_text.replace('\n', " ¶ ")).collect();
    let mut parts = vec![printed.name(), texts.join(" // ")];
    let abilities = card.faces.iter().flat_map(|face| &face.abilities);
    parts.push(abilities.map(ToString::to_string).collect::<Vec<_>>().join(" ¶ "));
    parts.extend(gaps.iter().map(|gap| format!("{} => {}", gap.text, gap.reason)));
    println!("{}", parts.join(separator));
}

fn summarize(cards: &[PrintedCard]) {
    let mut exact = 0;
    let mut reasons = BTreeMap::<String, Vec<String>>::new();
    for printed in cards {
        let (card, gaps) = compile_with_reasons(printed);
        exact += usize::from(card.is_exact());
        for gap in gaps {
            let reason = if gap.reason.is_empty() { gap.text } else { gap.reason };
            reasons.entry(reason).or_default().push(printed.name());
        }
    }
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    for (reason, names) in reasons.iter().take(REASONS_SHOWN) {
        println!("{:5} {reason} ({})", names.len(), names[0]);
    }
    println!("{exact} of {} cards are exact", cards.len());
}
