use std::collections::HashMap;

use crate::{Ability, definitions, glossary};

#[test]
fn abilities_read_as_english() {
    for (notation, words) in [
        ("flying|haste", "Flying, haste"),
        ("cant_block", "This can't block."),
        ("ward({2})", "Ward {2}"),
        (
            "spell(move(target(0) hand) targets=(Wall owned_by(you) zones=graveyard))",
            "Return target Wall card from your graveyard to your hand.",
        ),
        (
            "spell(tap(target(0)) apply(target(0) [boost(0 5) reach] turn) targets=Elf)",
            "Tap target Elf. That target gets +0/+5 and gains reach until end of turn.",
        ),
        (
            "spell(modes(1 1 [scry(you 7) destroy(target(0))]) targets=(Yeti when=mode(1)))",
            "Choose 1 —\n• Scry 7.\n• Destroy target Yeti.",
        ),
        (
            "triggered(cast subject=not(creature) player=is(you) body=lose_life(opponent 2))",
            "Whenever you cast a non-creature spell, the opponent loses 2 life.",
        ),
        (
            "static(all(Elf controlled_by(you) not(is(this))) [boost(1 -1) reach] not(your_turn))",
            "While it is not your turn, other Elves you control get +1/-1 and have reach.",
        ),
        (
            "activated({1} sacrifice(this) body=add_mana(you (red amount=2)) as_sorcery=true)",
            "{1}, sacrifice this: Add {R}{R}. Use this only as a sorcery.",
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
