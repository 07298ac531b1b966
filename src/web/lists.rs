//! A list from the page: a shipped deck's name, or pasted text. It is never taken for a path.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arena::goldfish::inexact_cards;
use crate::arena::inexact::InexactCards;
use crate::card_store::at_hand;
use crate::daemon::{PilotFactory, model_fit};
use crate::deck::list::List;
use crate::deck::unknown::UnknownCards;
use crate::deck::{Deck, shipped};
use crate::goldfish::blanks::{self, Blanked};

const USUAL_SIZE: u32 = 60;
const MOST_LINES_SHOWN: usize = 100;

#[derive(Deserialize)]
pub struct Call {
    list: String,
}

pub struct OpenedList {
    pub deck: Deck,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

/// Which cards become blanks.
#[derive(Clone, Copy)]
pub enum Blanks {
    None,
    Unknown,
    /// All but those of Madness and green Tron, as in a game that the first release saved.
    AsReleased,
}

pub fn shipped_decks() -> Value {
    shipped::all().map(|it| json!({"name": it.name, "share": it.share})).collect()
}

/// How a pasted list is read: its size, and each line that gives the main deck no card.
pub fn read(call: &Call) -> Result<Value> {
    let list = List::read(call.list.as_bytes())?;
    let is_markup = call.list.trim_start().starts_with('<');
    let may_be_a_card = |text: &str| match is_markup {
        true => text.trim_start().to_lowercase().starts_with("<card"),
        false => text.contains(char::is_alphabetic) && !text.trim().eq_ignore_ascii_case("deck"),
    };
    // The lines of XML are counted from its first tag.
    let text = if is_markup { call.list.trim_start() } else { &call.list };
    let mut set_aside = ((1..).zip(text.lines()))
        .filter(|(line, text)| may_be_a_card(text) && !list.lines.of_main_deck.contains(line))
        .map(|(line, text)| json!({"line": line, "text": format!("{:.120}", text.trim())}));
    let shown: Vec<Value> = set_aside.by_ref().take(MOST_LINES_SHOWN).collect();
    let more = set_aside.count();
    let deck = Deck::from(list);
    let notes = match UnknownCards::of(&deck).check_none() {
        Ok(()) => in_notes(&inexact_cards([&deck])),
        Err(unknown) => vec![unknown.to_string()],
    };
    Ok(json!({"cards": deck.size(), "set_aside": shown, "more_set_aside": more, "notes": notes}))
}

/// For games against a goldfish.
pub fn open(list: &str, blanks: Blanks, pilots: &PilotFactory) -> Result<OpenedList> {
    let blank: Option<fn(&Deck) -> Blanked> = match blanks {
        Blanks::None => None,
        Blanks::Unknown => Some(blanks::against_a_goldfish),
        Blanks::AsReleased => Some(blanks::as_released),
    };
    let OpenedList { deck, mut notes } = with_blanks(list, blank)?;
    notes.extend(in_notes(&inexact_cards([&deck])));
    let caution = model_fit::caution(pilots, &deck, "FILE");
    notes.extend(caution.map(|caution| format!("This list {caution}")));
    Ok(OpenedList { deck, notes })
}

pub fn for_duels(list: &str, has_blanks: bool) -> Result<OpenedList> {
    let mut opened = with_blanks(list, has_blanks.then_some(blanks::for_the_unknown))?;
    opened.notes.extend(in_notes(&InexactCards::of([&opened.deck], at_hand::catalog())));
    Ok(opened)
}

fn with_blanks(list: &str, blank: Option<fn(&Deck) -> Blanked>) -> Result<OpenedList> {
    let deck = Deck::shipped(list.trim()).map_or_else(|| Deck::parse(list), Ok)?;
    let Blanked { deck, dead } = match blank {
        Some(blank) => blank(&deck),
        None => {
            UnknownCards::of(&deck).check_few()?;
            Blanked { deck, dead: Vec::new() }
        }
    };
    let notes = [
        (deck.size() < USUAL_SIZE).then(|| format!("The list has only {} cards.", deck.size())),
        (!dead.is_empty()).then(|| format!("These are blanks: {:.600}.", dead.join("; "))),
    ];
    Ok(OpenedList { deck, notes: notes.into_iter().flatten().collect() })
}

fn in_notes(cards: &InexactCards) -> Vec<String> {
    cards.to_string().replace("\n    ", " ").lines().map(String::from).collect()
}
