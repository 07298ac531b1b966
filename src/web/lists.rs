//! A list from the page: a shipped deck's name, or pasted text. It is never taken for a path.

use anyhow::{Result, bail};

use crate::daemon::{PilotFactory, model_fit};
use crate::deck::Deck;
use crate::goldfish_sim::{SimDeck, nearest, with_blanks};

pub struct OpenedList {
    pub deck: SimDeck,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

pub fn open(list: &str, allow_blanks: bool, pilots: &PilotFactory) -> Result<OpenedList> {
    let written = Deck::shipped(list.trim()).map_or_else(|| Deck::parse(list), Ok)?;
    let (deck, unknown) = with_blanks(&written);
    let mut notes = Vec::new();
    if let [name, others @ ..] = &unknown[..] {
        if !allow_blanks {
            let place = line_of(name, list).map_or(String::new(), |line| format!("line {line}: "));
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(", nor {} more", others.len())
            };
            bail!(
                "{place}the simulator does not know {name} (the nearest is {}){more}. Correct it, \
                 or treat unknown cards as blanks",
                nearest(name)
            );
        }
        notes.push(format!("These are blanks: {:.600}.", unknown.join("; ")));
    }
    let caution = model_fit::caution(pilots, &deck, "FILE");
    notes.extend(caution.map(|caution| format!("This list {caution}")));
    Ok(OpenedList { deck: SimDeck::new(&deck)?, notes })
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
