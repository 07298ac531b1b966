use std::collections::HashMap;

use crate::{Ability, definitions, glossary};

#[test]
fn abilities_read_as_english() {
    for (notation, words) in [
        ("flying|cant_block", "Flying and cannot block."),
        ("ward({2})", "Ward {2}."),
        (
            "spell(move(target(0) hand) targets=(artifact owned_by(you) zones=graveyard))",
            "Target an artifact card in your graveyard; move the target to the hand.",
        ),
        (
            "triggered(cast subject=not(creature) player=is(you) body=lose_life(opponent 2))",
            "When you cast a non-creature spell: the opponent loses 2 life.",
        ),
        (
            "static(all(Elf controlled_by(you) not(is(this))) [boost(1 -1) reach] not(your_turn))",
            "While it is not your turn, every other Elf of yours gets +1/-1 and reach.",
        ),
        (
            "activated({1} sacrifice(this) body=add_mana(you (red amount=2)) as_sorcery=true)",
            "Use (cost: {1}, sacrifice this; with a sorcery's timing): get {R}{R}.",
        ),
    ] {
        assert_eq!(notation.parse::<Ability>().unwrap().in_words(), words);
    }
}

/// If two had the same words, the words would be leaving something out.
#[test]
fn different_abilities_have_different_words() {
    let defined = definitions().flat_map(|card| card.faces.clone()).flat_map(|face| face.abilities);
    let mut said = HashMap::new();
    for ability in defined.chain(glossary::game_abilities()) {
        let words = ability.in_words();
        assert!(!words.contains("  ") && !words.contains("()") && !words.contains('_'), "{words}");
        // The order of a filter's tests means nothing, and the words have their own.
        let mut letters: Vec<_> = ability.to_string().chars().collect();
        letters.sort_unstable();
        assert!(*said.entry(words.clone()).or_insert(letters.clone()) == letters, "{words}");
    }
}
