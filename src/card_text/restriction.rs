//! Which creatures a card may target. A restriction that is not read here shows when the engine
//! lists the targets.

use super::oracle::amount_after;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Restriction {
    pub needs_flying: bool,
    pub needs_combat: bool,
    pub needs_tapped: bool,
    /// The bound on each, where there is one. Meeting either is enough.
    power: Option<Bound>,
    toughness: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bound {
    AtLeast(i64),
    AtMost(i64),
}

impl Restriction {
    /// The restriction on the first target in this plain text.
    pub fn read(text: &str) -> Self {
        let phrase = text
            .split_once("target ")
            .and_then(|(_, rest)| rest.split(['.', '\n']).next())
            .unwrap_or_default();
        let bound = |noun| {
            let number = amount_after(phrase, noun)?.into();
            Some(if phrase.contains("or less") {
                Bound::AtMost(number)
            } else {
                Bound::AtLeast(number)
            })
        };
        Self {
            needs_flying: phrase.contains("creature with flying"),
            needs_combat: phrase.starts_with("attacking") || phrase.starts_with("blocking"),
            needs_tapped: phrase.starts_with("tapped"),
            power: bound("with power ").or_else(|| bound("with power or toughness ")),
            toughness: bound("toughness "),
        }
    }

    pub fn allows_size(&self, power: i32, toughness: i32) -> bool {
        let meets = |bound, number: i32| match bound {
            Some(Bound::AtLeast(least)) => i64::from(number) >= least,
            Some(Bound::AtMost(most)) => i64::from(number) <= most,
            None => false,
        };
        self.power.or(self.toughness).is_none()
            || meets(self.power, power)
            || meets(self.toughness, toughness)
    }
}
