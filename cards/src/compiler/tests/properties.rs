use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{NAME, cases, compile, printed};
use crate::{Card, Node, Selector};

fn config() -> Config {
    let rng_seed = RngSeed::Fixed(1 << 32);
    Config { cases: 512, rng_seed, failure_persistence: None, ..Config::default() }
}

/// Other ways to print the same text.
const VARIANTS: [fn(&str) -> String; 9] = [
    |text| text.replace(NAME, "CARDNAME"),
    |text| text.replace(NAME, "this permanent"),
    |text| text.replace(" enters", " enters the battlefield"),
    |text| text.replace(['[', ']'], ""),
    |text| text.replace('\'', "’").replace(" \"", " “").replace('"', "”"),
    |text| text.replace('−', "-"),
    |text| text.replace('\n', " (It is as the rules say.)\n") + " (So is this.)",
    |text| text.replace('\n', "\r\n\r\n"),
    |text| text.replace("Whenever", "Old lore — Whenever").replace(", ", ",  "),
];

fn is_sound(card: &Card) -> bool {
    let whole: &dyn Node = card;
    !whole.contains(&|it| matches!(it, Selector::Mention(_)))
        && card.to_string().parse::<Card>().as_ref() == Ok(card)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn wordings_mean_the_same(case: Index, is_used: [bool; VARIANTS.len()]) {
        let cases = cases();
        let case = case.get(&cases);
        let variants = VARIANTS.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let text = variants.fold(case.text.clone(), |text, (variant, _)| variant(&text));
        let [plain, varied] = [&case.text, &text].map(|it| compile(&printed(&case.type_line, it)));
        prop_assert!(plain == varied, "{text}\ngave {varied}");
    }

    #[test]
    fn spliced_texts_give_sound_cards(head: Index, tail: Index, cut: Index, resume: Index) {
        let cases = cases();
        let (head, tail) = (head.get(&cases), tail.get(&cases));
        let [first, last] = [head, tail].map(|case| Vec::from_iter(case.text.split(' ')));
        let words = [&first[..=cut.index(first.len())], &last[resume.index(last.len())..]].concat();
        let card = compile(&printed(&head.type_line, &words.join(" ")));
        prop_assert!(is_sound(&card), "{card}");
    }

    #[test]
    fn a_word_that_is_not_known_is_never_passed_over(case: Index, at: Index) {
        let cases = cases();
        let case = case.get(&cases);
        prop_assume!(!case.text.contains('—'));
        let mut words = Vec::from_iter(case.text.split(' '));
        words.insert(at.index(words.len() + 1), "juggle");
        let text = words.join(" ");
        prop_assert!(!compile(&printed(&case.type_line, &text)).is_exact(), "{text}");
    }

    #[test]
    fn no_text_panics(
        text in "([{}\"'(),.:—•|+/~\n -]|Probe|LEVEL |[0-9]{1,12}|\\PC){0,40}",
        name in "Probe|\\PC{0,3}",
        type_line in select(&["Instant", "Legendary Creature", "Enchantment — Class"]),
    ) {
        let mut card = printed(type_line, &text);
        card.faces[0].name = name;
        prop_assert_eq!(compile(&card).faces.len(), 1);
    }
}
