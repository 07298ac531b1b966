//! A whole card's text, sorted by when each part happens. No card is known by its name.

use super::effects::{Amount, Effect, Victims, effects};
use super::keywords::Keywords;
use super::oracle::{CardFacts, amount_after, plain_text, symbols};
use super::restriction::Restriction;
use crate::protocol::Card;

/// Longer than any printed card, so that a huge text costs no more.
const MOST_CHARACTERS: usize = 1500;

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub keywords: Keywords,
    /// What a spell does, or a permanent as it enters.
    pub on_cast: Vec<Effect>,
    pub modes: Vec<Vec<Effect>>,
    pub restriction: Restriction,
    pub abilities: Vec<Ability>,
    /// What its other triggers do.
    pub triggered: Vec<Effect>,
    /// How many lines go on doing something while it is in play.
    pub lasting_lines: usize,
    /// The +1/+1 counters that it enters with.
    pub counters: Option<Amount>,
    /// Damage to the opponent for each instant or sorcery that its controller casts.
    pub ping: i32,
    pub makes_mana: bool,
    pub enters_tapped: bool,
    /// It comes back from the graveyard by itself.
    pub recurs: bool,
    pub additional: Option<Price>,
    pub alternative: Option<Price>,
    pub flashback: Option<Price>,
    pub madness: Option<Price>,
    /// The kicker's price, and what the kicked spell does.
    pub kicker: Option<(Price, Vec<Effect>)>,
}

#[derive(Clone, Debug)]
pub struct Ability {
    pub price: Price,
    pub effects: Vec<Effect>,
    pub makes_mana: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Price {
    /// Symbols, in upper case.
    pub mana: String,
    pub taps_itself: bool,
    pub sacrifices_itself: bool,
    pub discards: u32,
    pub life: u32,
    pub lands: u32,
    pub creatures: u32,
    pub tapped_creatures: u32,
    pub exiled_cards: u32,
    /// One of the parts is enough.
    pub either: bool,
}

impl Price {
    fn read(text: &str) -> Self {
        let count = |verb, nouns: &[&str]| {
            let object = text
                .split_once(verb)
                .and_then(|(_, rest): (_, &str)| rest.split([',', '.']).next())
                .unwrap_or_default();
            amount_after(text, verb)
                .filter(|_| nouns.iter().any(|noun| object.contains(noun)))
                .unwrap_or(0)
                .min(99)
        };
        let mana = symbols(text).filter(|symbol| !["t", "q"].contains(symbol));
        Self {
            mana: mana.map(|symbol| format!("{{{}}}", symbol.to_uppercase())).collect(),
            taps_itself: text.contains("{t}"),
            sacrifices_itself: text.contains("sacrifice this"),
            discards: count("discard ", &["card"]),
            life: count("pay ", &["life"]),
            lands: count("sacrifice ", &["land", "mountain", "forest", "swamp", "plains"]),
            creatures: count("sacrifice ", &["creature"]),
            tapped_creatures: count("tap ", &["creature"]),
            exiled_cards: count("exile ", &["graveyard"]),
            either: text.contains(" or "),
        }
    }
}

impl Reading {
    pub fn of(card: &Card) -> Self {
        let text = plain_text(&card.text().chars().take(MOST_CHARACTERS).collect::<String>());
        let mut reading =
            Self { keywords: Keywords::among(text.split(['\n', ','])), ..Self::default() };
        reading.restriction = Restriction::read(&text);
        let is_spell = !["Creature", "Artifact", "Enchantment", "Land", "Planeswalker"]
            .iter()
            .any(|kind| card.types().contains(kind));
        for line in text.lines().map(str::trim) {
            if !reading.read_cost(line) {
                // An ability word, as in `converge — …`, has no rules of its own.
                reading.read_line(line.split_once(" — ").map_or(line, |(_, rest)| rest), is_spell);
            }
        }
        if let Some((_, kicked)) = &mut reading.kicker {
            let bonus = text
                .split_once("was kicked, ")
                .and_then(|(_, rest)| rest.split('.').next())
                .unwrap_or_default();
            kicked.extend(reading.on_cast.iter().map(|&effect| {
                match (effect, amount_after(bonus, "deals ")) {
                    (Effect::Damage(_, victims), Some(more)) if bonus.ends_with("instead") => {
                        Effect::Damage(Amount::Fixed(more.min(99) as i32), victims)
                    }
                    _ => effect,
                }
            }));
            kicked.extend(if bonus.ends_with("instead") { Vec::new() } else { effects(bonus) });
        }
        reading
    }

    /// Whether the line was about a cost.
    fn read_cost(&mut self, line: &str) -> bool {
        let after = |start| line.strip_prefix(start).map(Price::read);
        if let Some(price) = after("kicker ").or_else(|| after("offspring ")) {
            self.kicker = Some((price, Vec::new()));
        } else if let Some((price, _)) = line.split_once(" rather than pay this spell's mana cost")
        {
            self.alternative = Some(Price::read(price));
        } else if let Some(price) = after("flashback") {
            self.flashback = Some(price);
        } else if let Some(price) = after("madness") {
            self.madness = Some(price);
        } else if let Some(price) = after("as an additional cost") {
            self.additional = Some(price);
        } else {
            return line.starts_with("this spell costs") || line.starts_with("plot ");
        }
        true
    }

    fn read_line(&mut self, line: &str, is_spell: bool) {
        let (condition, rest) = line.split_once(", ").unwrap_or((line, ""));
        if let Some(mode) = line.strip_prefix('•') {
            self.modes.push(effects(mode));
        } else if let Some((price, effect)) =
            line.split_once(": ").filter(|(price, _)| !price.contains('"'))
        {
            let makes_mana = effect.starts_with("add ");
            self.makes_mana |= makes_mana && price == "{t}";
            self.lasting_lines += usize::from(!makes_mana);
            self.abilities.push(Ability {
                price: Price::read(price),
                effects: effects(effect),
                makes_mana,
            });
        } else if is_spell {
            self.on_cast.extend(effects(line));
        } else if condition.starts_with("when ") && condition.contains(" enters") {
            self.on_cast.extend(effects(rest));
        } else if condition.starts_with("when")
            || condition.starts_with("at ")
            || line == "increment"
            || line == "prowess"
        {
            self.lasting_lines += 1;
            self.recurs |= rest.contains("this card from your graveyard to the battlefield");
            self.triggered.extend(effects(rest));
            if let ([Effect::Damage(Amount::Fixed(damage), Victims::Opponent)], true) =
                (&effects(rest)[..], condition.starts_with("whenever you cast"))
            {
                self.ping += damage;
            }
        } else if line.contains("enters with") && line.contains("+1/+1") {
            self.counters = Some(match amount_after(line, "enters with ") {
                _ if line.contains("for each color") => Amount::Colors,
                count => count.map_or(Amount::X, |count| Amount::Fixed(count.min(99) as i32)),
            });
        } else if line.contains("enters tapped") {
            self.enters_tapped = true;
        } else if line.starts_with("enchanted") || line.contains("creatures you control get") {
            self.on_cast.extend(effects(line));
        }
    }

    /// Everything that it can do, at any time.
    pub fn all_effects(&self) -> impl Iterator<Item = Effect> {
        let activated = self.abilities.iter().flat_map(|ability| &ability.effects);
        self.on_cast
            .iter()
            .chain(self.modes.iter().flatten())
            .chain(&self.triggered)
            .chain(activated)
            .copied()
    }
}

#[cfg(test)]
mod tests {
    use super::Effect::*;
    use super::*;
    use crate::card_text::effects::MOST;
    use crate::card_text::keywords::Keyword;

    fn read(type_line: &'static str, text: &'static str) -> Reading {
        Reading::of(
            &Card::named("New")
                .with_type_line(Some(type_line.into()))
                .with_oracle_text(Some(text.into())),
        )
    }

    #[test]
    fn a_spell_never_seen_is_read_from_its_text() {
        let fixed = Amount::Fixed;
        let cases = [
            ("New deals X damage to any target.", vec![Damage(Amount::X, Victims::AnyTarget)]),
            (
                "New deals 2 damage to each creature you don't control.",
                vec![Damage(fixed(2), Victims::EnemyCreatures)],
            ),
            (
                "Target creature gets -3/-3 until end of turn.",
                vec![Damage(fixed(3), Victims::Creature)],
            ),
            ("Destroy target creature. You gain 2 life.", vec![Remove(fixed(MOST)), Life(2)]),
            ("Exile target creature with mana value 3 or less.", vec![Remove(fixed(3))]),
            ("Destroy target artifact.", vec![]),
            ("Untap target creature.", vec![]),
            ("Return target creature to its owner's hand.", vec![Bounce]),
            ("Return target creature card from your graveyard to your hand.", vec![Draw(fixed(1))]),
            (
                "Tap up to two target creatures. Put a stun counter on each.",
                vec![Tap { count: 2, stun: true }],
            ),
            (
                "Target creature gets +3/+3 until end of turn.",
                vec![Pump { size: (3, 3), lasting: false, team: false }],
            ),
            (
                "Put two +1/+1 counters on target creature.",
                vec![Pump { size: (2, 2), lasting: true, team: false }],
            ),
            ("Draw two cards, then discard a card.", vec![Draw(fixed(2)), Discard(1)]),
            ("Target player discards two cards.", vec![OpponentDiscards(2)]),
            ("Counter target creature spell.", vec![Counter { creatures_only: true }]),
        ];
        for (text, expected) in cases {
            assert_eq!(read("Instant", text).on_cast, expected, "{text}");
        }
    }

    #[test]
    fn a_permanents_lines_are_sorted_by_when_they_happen() {
        let text = "Flying, first strike\n\
                    When New enters, create two 1/1 Bird creature tokens with flying.\n\
                    Whenever you cast a noncreature spell, New deals 1 damage to each opponent.\n\
                    {1}{G}, {T}, Discard a card: Draw a card.\n{T}: Add {G}.";
        let reading = read("Creature", text);
        assert!(
            reading.keywords.has(Keyword::FirstStrike) && reading.makes_mana && reading.ping == 1
        );
        assert!(matches!(
            reading.on_cast[..],
            [Tokens { count: 2, size: (1, 1), keywords }] if keywords.has(Keyword::Flying)
        ));
        let price =
            Price { mana: "{1}{G}".into(), taps_itself: true, discards: 1, ..Price::default() };
        assert_eq!(reading.abilities[0].price, price);
    }

    #[test]
    fn costs_are_not_effects() {
        let of = |name| Reading::of(&Card::named(name));
        assert_eq!(of("Fireblast").alternative.unwrap().lands, 2);
        assert_eq!(of("Lava Dart").flashback.unwrap().lands, 1);
        assert_eq!(of("Fiery Temper").madness.unwrap().mana, "{R}");
        assert_eq!(of("Grab the Prize").on_cast, [Draw(Amount::Fixed(2))]);
        let kicked = read(
            "Instant",
            "Kicker {4}\n\
             New deals 1 damage to any target. If this spell was kicked, it deals 5 damage \
             instead.",
        );
        assert_eq!(kicked.kicker.unwrap().1, [Damage(Amount::Fixed(5), Victims::AnyTarget)]);
    }
}
