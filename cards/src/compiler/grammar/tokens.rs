//! Tokens, and the descriptions that tokens share with what a permanent becomes.

use super::prelude::*;
use crate::glossary;

fn created(mut token: Face, count: Amount, arrival: Arrival) -> Effect {
    if token.name.is_empty() {
        token.name = token.subtypes.iter().map(|it| it.name()).collect::<Vec<_>>().join(" ");
    }
    Effect::Create(Box::new(token), count, Box::new(Arrival { under: Some(ACTOR), ..arrival }))
}

fn printed(words: &[Word]) -> String {
    let words: Vec<_> = words.iter().map(|word| &*word.printed).collect();
    words.join(" ").replace(" ,", ",").replace(" 's", "'s")
}

fn sized(face: Face, size: Option<(Amount, Amount)>) -> Face {
    let (power, toughness) = size.unzip();
    Face { power, toughness, ..face }
}

/// Gives a token its abilities. One that only sets its size defines that size.
pub fn equip_token(token: &mut Face, abilities: Vec<Ability>) {
    for ability in abilities {
        match ability {
            Ability::Static(Selector::This, changes, Condition::Always)
                if token.power.is_none() && matches!(changes[..], [Change::Size(..)]) =>
            {
                (token.power, token.toughness) = (Some(ZERO), Some(ZERO));
                token.abilities.push(Ability::Static(Selector::This, changes, Condition::Always));
            }
            ability => push_ability(&mut token.abilities, ability),
        }
    }
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_creation() -> Option<Effect>
        = ("create(s)" all:(tokens() ++ (", and?" / "and")) { sequence(all) })?
    pub rule find_description() -> Option<Description> = description()?

    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule operand() -> Selector = #{from(things::find_operand)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule abilities() -> Vec<Ability> = #{from(keywords::find_abilities)}

    rule tokens() -> Effect
        = count:quantity() before:stance() "token(s) that 's|are" "a copy of"? "copies of"?
          of:operand()
          after:later_stance() changes:exceptions()? {?
            let arrival = Arrival { under: Some(ACTOR), ..after.unwrap_or(before) };
            let except = changes.map(|it| Effect::Apply(Selector::Them, it, Duration::Forever));
            let is_choice = matches!(of, Selector::Choose(_));
            let copy =
                sequence([Effect::CreateCopy(of, Box::new(arrival))].into_iter().chain(except));
            if count == ONE {
                return Ok(copy);
            }
            if is_choice { Err("one copy") } else { Ok(Effect::Repeat(count, Box::new(copy))) }
        }
        / "a number of" before:stance() token:token() after:later_stance() "equal to" count:amount()
            { created(token, count, after.unwrap_or(before)) }
        / count:quantity() before:stance() token:token() after:later_stance()
            { created(token, count, after.unwrap_or(before)) }
        / name:name() ", a" token:token() after:later_stance()
            { created(Face { name, ..token }, ONE, after.unwrap_or_default()) }

    rule stance() -> Arrival = tapped:"tapped"? attacking:"and attacking"? {
        Arrival { tapped: tapped.is_some(), attacking: attacking.is_some(), ..Arrival::default() }
    }

    rule later_stance() -> Option<Arrival> = (
        "and"? "that 's|are" &"tapped" it:stance() { it }
        / "attached to" host:definite()
            { Arrival { attached_to: Some(host), ..Arrival::default() } }
    )?

    rule name() -> String = name:$(capitalized() ("'s? of? the?" capitalized())*) { printed(name) }
    rule capitalized() = [word if word.is_capitalized()]

    rule token() -> Face
        = name:$(capitalized()+) "token(s)" {? glossary::token(&printed(name)).ok_or("a token") }
        / it:description() "token(s)" first:("named" it:name() { it })?
          abilities:("with" it:abilities() { it })? last:("named" it:name() { it })? {?
            let face = Face {
                name: first.or(last).unwrap_or_default(),
                types: it.types,
                subtypes: it.subtypes,
                colors: it.colors.unwrap_or_default(),
                ..Face::default()
            };
            let mut face = sized(face, it.size);
            if face.subtypes.iter().any(|it| it.kind() == Types::CREATURE) && face.types.is_empty()
            {
                face.types = Types::CREATURE;
            }
            equip_token(&mut face, abilities.unwrap_or_default());
            if face.types.intersects(Types::PERMANENT) { Ok(face) } else { Err("a permanent") }
        }

    rule colors() -> Colors
        = "colorless" { Colors::empty() }
        / all:(#{lexicon::color} ++ (", and?" / "and")) { all.into_iter().collect() }

    rule description() -> Description
        = before:#{lexicon::supertype}* size:#{lexicon::size}? colors:colors()?
          after:#{lexicon::supertype}* kinds:#{lexicon::kind}* {?
            let types = before.into_iter().chain(after).collect();
            let mut it = Description { size, colors, types, subtypes: Vec::new() };
            for (kind, _) in kinds {
                match kind {
                    Filter::Type(types) => it.types |= types,
                    Filter::Subtype(subtype) => it.subtypes.push(subtype),
                    _ => return Err("a type"),
                }
            }
            if it == Description::default() { Err("a description") } else { Ok(it) }
        }

    rule exceptions() -> Vec<Change>
        = ",? except" all:(exception() ++ (", and?" / "and")) { merged(all.concat()) }

    rule exception() -> Vec<Change>
        = copy()? "has|have" it:abilities() {? granted(words, it) }
        / copy() ("isn't|aren't" / "'s|is not") "legendary"
            { vec![Change::RemoveTypes(Types::LEGENDARY)] }
        / (copy() "'s|is|are" / "they're") "a?" it:description()
          adds:"in addition to its|their other types"? { it.changes(adds.is_some()) }

    rule copy() = "it|they" / "the token(s)"
}}

/// Such as "2/2 white Knight creature".
#[derive(Clone, Default, PartialEq)]
pub struct Description {
    pub size: Option<(Amount, Amount)>,
    pub colors: Option<Colors>,
    pub types: Types,
    pub subtypes: Vec<Subtype>,
}

impl Description {
    /// What it is to become this. What becomes an artifact creature keeps its other card types.
    pub fn changes(self, keeps_types: bool) -> Vec<Change> {
        let Self { size, colors, types, subtypes } = self;
        let keeps_card_types = types.contains(Types::ARTIFACT | Types::CREATURE)
            || (!types.is_empty() && !types.intersects(Types::CARD_TYPES));
        let mut changes = match subtypes.is_empty() {
            true if types.is_empty() => vec![],
            true if keeps_card_types => vec![Change::AddTypes(types, subtypes)],
            _ if keeps_types => vec![Change::AddTypes(types, subtypes)],
            _ if keeps_card_types => {
                vec![Change::AddTypes(types, vec![]), Change::SetTypes(Types::empty(), subtypes)]
            }
            _ => vec![Change::SetTypes(types, subtypes)],
        };
        changes.extend(colors.map(Change::SetColors));
        changes.extend(size.map(|(power, toughness)| Change::Size(Some(power), Some(toughness))));
        changes
    }
}
