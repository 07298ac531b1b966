//! A list from the page: a shipped deck's name, or pasted text. It is never taken for a path.

use anyhow::{Result, anyhow};

use super::Staff;
use crate::deck::Deck;
use crate::goldfish_sim::{SimDeck, nearest, with_blanks};

/// Also gives what the user should know about it.
pub fn open(list: &str, blanks: bool, staff: &impl Staff) -> Result<(SimDeck, Vec<String>)> {
    let written = Deck::shipped(list.trim()).map_or_else(|| Deck::parse(list), Ok)?;
    let (deck, unknown) = with_blanks(&written);
    if let Some(name) = unknown.first().filter(|_| !blanks) {
        let place = line_of(name, list).map_or(String::new(), |line| format!("line {line}: "));
        let more = if unknown.len() > 1 {
            format!(", nor {} more", unknown.len() - 1)
        } else {
            String::new()
        };
        return Err(anyhow!(
            "{place}the table does not know {name} (the nearest is {}){more}. Correct it, or treat unknown cards as blanks",
            nearest(name)
        ));
    }
    let dead =
        (!unknown.is_empty()).then(|| format!("These are blanks: {:.600}.", unknown.join("; ")));
    Ok((SimDeck::new(&deck)?, dead.into_iter().chain(staff.caution(&deck)).collect()))
}

/// By its letters alone, because the reader tidies a name's case, spaces and punctuation.
fn line_of(name: &str, list: &str) -> Option<usize> {
    let letters =
        |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let name = letters(name);
    let lines = || (1..).zip(list.lines().map(letters));
    let alone = lines()
        .find(|(_, line)| line.strip_prefix('x').is_some_and(|rest| rest == name) || *line == name);
    alone.or_else(|| lines().find(|(_, line)| line.contains(&name))).map(|(number, _)| number)
}
