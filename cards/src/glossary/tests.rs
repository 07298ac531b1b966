use super::*;
use crate::{Amount, Filter, Node, Selector, Subtype, Types};

/// A phrase with an unusual value for each of the entry's parameters.
fn sample(entry: &Entry) -> Phrase {
    let mut phrase = Phrase { name: entry.name.clone(), ..Phrase::default() };
    for param in &entry.params {
        match param {
            Param::Who => phrase.who = Selector::Target(7),
            Param::Amount => phrase.amount = Amount::Number(77),
            Param::Cost => phrase.cost = "[{7}{R} pay_life(7)]".parse().unwrap(),
            Param::Mana => phrase.cost = "{7}{R}".parse().unwrap(),
            Param::Filter => phrase.filter = Filter::Subtype(Subtype::named("Yeti").unwrap()),
        }
    }
    phrase
}

fn assert_expands_fully(meaning: &dyn Node, name: &str) {
    let is_stuck =
        |it: &Ability| matches!(it, Ability::Phrase(it) if try_expand_ability(it).is_err());
    assert!(!meaning.contains(&is_stuck), "{name}");
    let is_stuck = |it: &Effect| matches!(it, Effect::Phrase(it) if try_expand_effect(it).is_err());
    assert!(!meaning.contains(&is_stuck), "{name}");
}

fn assert_uses_every_param(entry: &Entry, meaning: &Term) {
    for param in &entry.params {
        let argument = param.write(&sample(entry)).to_string();
        let argument = argument.trim_matches(['[', ']']);
        assert!(meaning.to_string().contains(argument), "{} ignores {param:?}", entry.name);
    }
}

#[test]
fn every_keyword_expands_with_all_of_its_arguments() {
    for entry in abilities() {
        let meaning = try_expand_ability(&sample(entry));
        let meaning = meaning.unwrap_or_else(|error| panic!("{}: {error}", entry.name));
        assert_expands_fully(&meaning, &entry.name);
        assert_uses_every_param(entry, &meaning.write());
        assert_eq!(Vec::read(&meaning.write().to_string().parse().unwrap()), Ok(meaning));
        let phrase = Ability::Phrase(sample(entry).into());
        assert_eq!(phrase.to_string().parse(), Ok(phrase));
    }
}

#[test]
fn every_action_expands_with_all_of_its_arguments() {
    for entry in actions() {
        let meaning = try_expand_effect(&sample(entry));
        let meaning = meaning.unwrap_or_else(|error| panic!("{}: {error}", entry.name));
        assert_expands_fully(&meaning, &entry.name);
        assert_uses_every_param(entry, &meaning.write());
        assert_eq!(format!("{meaning:#}").parse(), Ok(meaning));
        let phrase = Effect::Phrase(sample(entry).into());
        assert_eq!(phrase.to_string().parse(), Ok(phrase));
    }
}

#[test]
fn no_name_is_defined_twice() {
    for entries in [abilities(), actions(), parts()] {
        entries.windows(2).for_each(|pair| assert_ne!(pair[0].name, pair[1].name));
    }
}

#[test]
fn every_token_is_a_permanent() {
    for entry in parts().iter().filter(|entry| entry.name.starts_with(char::is_uppercase)) {
        let face = token(&entry.name).unwrap_or_else(|| panic!("{}", entry.name));
        assert!(face.types.intersects(Types::PERMANENT));
        assert_expands_fully(&face, &entry.name);
    }
    assert_eq!(token("young hero role").unwrap().name, "Young Hero");
    assert_eq!(token("throne"), None);
}

#[test]
fn the_undercity_has_nine_rooms() {
    let abilities = game_abilities();
    assert_expands_fully(&abilities, "game");
    let has_room = |room: i32| {
        let step: Effect = format!("add_counters(you room {room})").parse().unwrap();
        (&abilities as &dyn Node).contains(&|effect: &Effect| *effect == step)
    };
    assert_eq!((0..=10).filter(|room| has_room(*room)).collect::<Vec<_>>(), Vec::from_iter(1..=9));
}

#[test]
fn arguments_that_an_entry_cannot_take_are_refused() {
    for phrase in [
        r#""nonsense""#,
        r#"("toxic" amount=x)"#,
        r#"("prowess" amount=2)"#,
        r#"("splice_onto_arcane" cost=pay_life(2))"#,
    ] {
        assert!(try_expand_ability(&phrase.parse().unwrap()).is_err(), "{phrase}");
    }
}
