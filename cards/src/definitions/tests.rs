use super::*;
use crate::glossary::{try_expand_ability, try_expand_effect};
use crate::{Ability, Effect, Node, Selector};

#[test]
fn every_definition_is_exact_and_is_found_by_its_name() {
    for card in definitions() {
        assert!(card.is_exact(), "{card}");
        assert!(Arc::ptr_eq(&definition(&card.name()).unwrap(), &card), "{card}");
    }
}

#[test]
fn a_digital_name_finds_the_printed_card() {
    assert_ne!(other_names().count(), 0);
    for (other, name) in other_names() {
        assert_eq!(definition(other).unwrap().name(), name);
    }
}

#[test]
fn no_definition_has_a_loose_end() {
    for card in definitions() {
        let whole: &dyn Node = &*card;
        let keyword = |it: &_| matches!(it, Ability::Phrase(it) if try_expand_ability(it).is_err());
        let action = |it: &_| matches!(it, Effect::Phrase(it) if try_expand_effect(it).is_err());
        let mention = |it: &_| matches!(it, Selector::Mention(_));
        assert!(!whole.contains(&keyword) && !whole.contains(&action), "{card}");
        assert!(!whole.contains(&mention), "{card}");
    }
}

#[test]
fn the_files_fit_in_100_columns() {
    for line in FILES.iter().flat_map(|file| file.lines()) {
        assert!(line.chars().count() <= 100, "{line}");
    }
}

#[test]
fn a_card_runs_to_the_next_line_that_is_not_indented() {
    let cards: Vec<_> = split_into_cards("# note\n(a\n  b)\n\n# note\nsplit(c)\n").collect();
    assert_eq!(cards, ["(a\n  b)\n\n# note\n", "split(c)\n"]);
}
