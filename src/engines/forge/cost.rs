//! Mana costs, as far as Forge lets them be known before it asks for payment.

use super::frames::CardView;
use super::memory::Memory;
use crate::card_text::mana::{COLOR_NAMES, COLORS};
use crate::card_text::oracle::{mana_value, plain_text, symbols, symbols_after};

/// A bit for each of [`COLORS`], and one for life.
pub type Colors = u8;
pub const ANY_COLOR: Colors = 0b1_1111;
/// Two life, which pay for a Phyrexian symbol.
pub const LIFE: Colors = 1 << 6;
/// No real cost has more, and the search for a payment goes one call deeper for each.
const MOST_SYMBOLS: usize = 32;
const CARD_TYPES: [&str; 5] = ["Artifact", "Creature", "Enchantment", "Instant", "Sorcery"];

pub fn colors(letters: &str) -> Colors {
    let bit = |letter| if letter == 'P' { Some(6) } else { COLORS.find(letter) };
    letters.chars().filter_map(bit).fold(0, |set, index| set | 1 << index)
}

/// A symbol that not just any mana pays for.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub colors: Colors,
    /// Such as 2 for `{2/W}`.
    pub or_generic: Option<usize>,
}

impl Symbol {
    /// Whether mana of this colour, such as `green`, pays for it.
    pub fn takes(self, color: &str) -> bool {
        let index = COLOR_NAMES.iter().position(|name| *name == color);
        index.is_some_and(|index| self.colors & 1 << index != 0)
    }
}

#[derive(Clone, Default)]
pub struct Cost {
    pub colored: Vec<Symbol>,
    pub generic: usize,
}

impl Cost {
    /// X counts as 0.
    pub fn read(text: &str) -> Self {
        let mut cost = Self::default();
        for symbol in symbols(text).filter(|symbol| *symbol != "X").take(MOST_SYMBOLS) {
            let amount = symbol.split('/').next().and_then(|it| it.parse::<u16>().ok());
            let amount = amount.map(usize::from);
            match colors(symbol) {
                0 => cost.generic += amount.unwrap_or(1),
                colors => cost.colored.push(Symbol { colors, or_generic: amount }),
            }
        }
        cost
    }

    pub fn total(&self) -> usize {
        self.colored.len() + self.generic
    }

    /// What is left once this has paid for a symbol of its colour, or else for generic mana.
    pub fn after(&self, mana: Colors) -> Option<Self> {
        let mut rest = self.clone();
        match self.colored.iter().position(|symbol| symbol.colors & mana != 0) {
            Some(index) => _ = rest.colored.remove(index),
            None => rest.generic = self.generic.checked_sub(1).filter(|_| mana != LIFE)?,
        }
        Some(rest)
    }

    /// The least that this spell may come to, once whatever makes it cheaper is counted.
    pub fn discounted(mut self, spell: &CardView, memory: &Memory) -> Self {
        let text = plain_text(&spell.text);
        let has_own_discount = text.contains("less to cast") || text.contains("affinity for");
        let permanents = memory.view.cards_in("battlefield", &memory.player);
        let lines = permanents.flat_map(|permanent| permanent.text.lines());
        let by_permanents = lines.map(|line| discount(&plain_text(line), spell)).sum();
        self.generic =
            if has_own_discount { 0 } else { self.generic.saturating_sub(by_permanents) };
        self
    }
}

/// What a line such as "red spells you cast cost {1} less to cast" takes off this spell.
fn discount(line: &str, spell: &CardView) -> usize {
    if !line.contains("less to cast") || line.starts_with("this spell") {
        return 0;
    }
    let fits = |traits: Vec<(String, bool)>| {
        let mut named = traits.iter().filter(|(word, _)| line.contains(word)).peekable();
        named.peek().is_none() || named.any(|(_, has_it)| *has_it)
    };
    let color = |(name, letter): (&&str, char)| (name.to_string(), spell.color.contains(letter));
    let kind = |name: &str| (name.to_lowercase(), spell.has_type(name));
    let applies = fits(COLOR_NAMES.iter().zip(COLORS.chars()).map(color).collect())
        && (line.contains("noncreature") || fits(CARD_TYPES.map(kind).into()));
    let amount = ["cost ", "costs "].map(|verb| mana_value(symbols_after(line, verb)));
    if applies { amount[0].max(amount[1]) as usize } else { 0 }
}

/// The mana in a keyword's cost: `{1}{U}` for `flashback` and a card with
/// `Flashback:1 U PayLife<3>`. The name may be in any letter case.
pub fn of_keyword(card: &CardView, name: &str) -> String {
    let parts = card.keywords.iter().filter_map(|keyword| keyword.split_once(':'));
    let mut found = parts.filter(|(head, _)| head.replace('-', "").eq_ignore_ascii_case(name));
    let words = found.next().map_or("", |(_, rest)| rest.split(':').next().unwrap_or_default());
    let is_mana = |word: &&str| word.chars().all(|it| "WUBRGCXPS/0123456789".contains(it));
    words.split_whitespace().take_while(is_mana).map(|word| format!("{{{word}}}")).collect()
}
