//! Reads a card: what the engine says of it, or else what is printed on it.

pub use super::cost::{mana_value, symbols};
use super::printed;
use crate::protocol::{Card, Phase, State};

/// In the order of the colours: white, blue, black, red, green.
pub const BASIC_LANDS: [&str; 5] = ["Plains", "Island", "Swamp", "Mountain", "Forest"];

pub trait CardFacts {
    fn types(&self) -> &str;
    fn text(&self) -> &str;
    fn cost(&self) -> &str;
    /// Power and toughness, zero where unknown.
    fn size(&self) -> (i64, i64);

    fn is_land(&self) -> bool {
        self.types().contains("Land")
    }

    fn is_creature(&self) -> bool {
        self.types().contains("Creature")
    }

    fn mana_value(&self) -> u32 {
        mana_value(self.cost())
    }

    /// Whether the rules text has this lower-case phrase, outside reminder text.
    fn says(&self, phrase: &str) -> bool {
        plain_text(self.text()).contains(phrase)
    }

    /// Whether it has this lower-case keyword itself, rather than mentioning it.
    fn has_keyword(&self, keyword: &str) -> bool {
        plain_text(self.text())
            .lines()
            .any(|line| line.split(',').any(|word| word.trim() == keyword))
    }
}

impl CardFacts for Card {
    fn types(&self) -> &str {
        let basic = || if BASIC_LANDS.iter().any(|name| self.is(name)) { "Basic Land" } else { "" };
        self.type_line
            .as_deref()
            .unwrap_or_else(|| printed::find(&self.name).map_or_else(basic, |card| card.type_line))
    }

    fn text(&self) -> &str {
        let given = self.oracle_text.as_deref().filter(|text| !text.is_empty());
        given.unwrap_or_else(|| printed::find(&self.name).map_or("", |card| card.oracle_text))
    }

    fn cost(&self) -> &str {
        self.mana_cost
            .as_deref()
            .unwrap_or_else(|| printed::find(&self.name).map_or("", |card| card.mana_cost))
    }

    fn size(&self) -> (i64, i64) {
        let printed =
            || printed::find(&self.name).and_then(|card| card.power_toughness).unwrap_or_default();
        (
            self.power.unwrap_or_else(|| printed().0).into(),
            self.toughness.unwrap_or_else(|| printed().1).into(),
        )
    }
}

/// Mana that the player could still spend: untapped lands and the pool, less what the play under
/// way will take.
pub fn spare_mana(state: &State) -> u32 {
    let untapped =
        state.battlefield.iter().filter(|card| !card.tapped && card.is_land()).count() as u32;
    untapped.saturating_add(state.mana_pool.total()).saturating_sub(state.mana_due)
}

/// Some engines mark a creature with haste too.
pub fn is_summoning_sick(card: &Card) -> bool {
    card.summoning_sick && !card.text().starts_with("Haste")
}

/// The power that could still attack this turn.
pub fn ready_power(state: &State) -> i64 {
    if !state.active || state.phase != Phase::Main1 {
        return 0;
    }
    let ready = state.battlefield.iter().filter(|card| !card.tapped && !is_summoning_sick(card));
    ready.map(|card| card.size().0.max(0)).sum()
}

/// Lower case, without reminder text.
pub fn plain_text(text: &str) -> String {
    let mut depth = 0_usize;
    let outside_brackets = |&character: &char| {
        let was_outside = depth == 0;
        depth = match character {
            '(' => depth + 1,
            ')' => depth.saturating_sub(1),
            _ => depth,
        };
        was_outside && depth == 0
    };
    text.chars().filter(outside_brackets).map(|character| character.to_ascii_lowercase()).collect()
}

/// The amount that follows the first `verb` in plain text: 2 for `draw ` in `draw two cards`.
pub fn amount_after(text: &str, verb: &str) -> Option<u32> {
    let word = text.split_once(verb)?.1.split_whitespace().next()?;
    let spelled = ["a", "two", "three", "four", "five", "six", "seven"]
        .iter()
        .position(|&number| number == word);
    spelled.map(|index| index as u32 + 1).or_else(|| word.parse().ok())
}

/// The mana symbols that directly follow a phrase.
pub fn symbols_after<'a>(text: &'a str, phrase: &str) -> &'a str {
    let rest = text.split_once(phrase).map_or("", |(_, rest)| rest);
    rest.split([' ', '.', ',', '\n'])
        .next()
        .filter(|word| word.starts_with('{'))
        .unwrap_or_default()
}

/// The number and the type of what is sacrificed: 2 and `mountain` for a plain text that ends in
/// `sacrifice two mountains`.
pub fn sacrifice_cost(price: &str) -> Option<(usize, &str)> {
    Some((
        amount_after(price, "sacrifice ")? as usize,
        price.rsplit(' ').next()?.trim_end_matches('s'),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_name_is_read_from_the_printed_card() {
        let snipe = Card::named("guttersnipe");
        assert_eq!((snipe.mana_value(), snipe.size(), snipe.is_creature()), (3, (2, 2), true));
        assert!(Card::named("Forest").is_land());
    }

    #[test]
    fn reminder_text_and_mentions_are_not_keywords() {
        let text = "Reach (It can block creatures with flying.)\nCreate a Bird token with flying.";
        let card = Card::named("Fowler").with_oracle_text(Some(text.into()));
        assert!(card.has_keyword("reach") && !card.has_keyword("flying") && !card.says("block"));
    }

    #[test]
    fn amounts_are_read_in_words_and_digits() {
        assert_eq!(amount_after("draw two cards", "draw "), Some(2));
        assert_eq!(amount_after("it deals 12 damage", "deals "), Some(12));
        assert_eq!(amount_after("draw x cards", "draw "), None);
        assert_eq!(mana_value("{X}{10}{G/U}{R}"), 12);
    }
}
