mod properties;

use super::faces::LONGEST_TEXT;
use super::{compile, compile_with_reasons};
use crate::{Amount, Face, PrintedCard, PrintedFace};

const NAME: &str = "Probe";

struct Case {
    type_line: String,
    text: String,
    meaning: String,
}

fn cases() -> Vec<Case> {
    let joined = include_str!("meanings.txt").replace("\n    ", " ").replace("\n  ", " ");
    let case = |line: &str| {
        let (type_line, rest) = line.split_once(": ").unwrap();
        let (text, meaning) = rest.split_once(" => ").unwrap();
        Case {
            type_line: type_line.into(),
            text: text.replace("\\n", "\n"),
            meaning: meaning.into(),
        }
    };
    joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(case).collect()
}

fn printed(type_line: &str, text: &str) -> PrintedCard {
    let size = type_line.contains("Creature").then(|| "1".into());
    PrintedCard::with_one_face(PrintedFace {
        name: NAME.into(),
        mana_cost: "{1}".into(),
        type_line: type_line.into(),
        oracle_text: text.into(),
        power: size.clone(),
        toughness: size,
        ..PrintedFace::default()
    })
}

fn reasons(type_line: &str, text: &str) -> String {
    let gaps = compile_with_reasons(&printed(type_line, text)).1;
    gaps.iter().map(|gap| format!("{} {}\n", gap.text, gap.reason)).collect()
}

#[test]
fn texts_have_their_meanings() {
    for Case { type_line, text, meaning } in cases() {
        let card = compile(&printed(&type_line, &text));
        assert!(card.is_exact(), "{}", reasons(&type_line, &text));
        let expected: Face = format!("(\"{NAME}\" abilities=[{meaning}])").parse().unwrap();
        assert!(card.faces[0].abilities == expected.abilities, "{text}\ngave {card}");
    }
}

#[test]
fn what_is_unclear_or_cannot_be_said_is_refused() {
    let refusals = [
        ("Sorcery", "Draw a card and juggle.", "not understood from: juggle"),
        ("Sorcery", "Destroy it.", "unclear what a word refers to"),
        ("Sorcery", "That player mills a card.", "unclear what a word refers to"),
        ("Sorcery", "Target Ox deals 1 damage to target Elk. Tap it.", "unclear what a word"),
        ("Sorcery", "Mill X cards.", "nothing says what X is"),
        ("Sorcery", "Target Ox gets +1/+1.", "how long a change lasts"),
        ("Sorcery", "Tap an Ox and a Bat.", "not understood"),
        ("Sorcery", "Target Ox can't block this turn unless you control a Bat.", "is checked"),
        ("Sorcery", "Discard any number of cards at random.", "Discard any"),
        ("Sorcery", "Target player gets an emblem with \"You have hexproof.\"", "emblem"),
        ("Sorcery", "Target player may tap target Ox of their choice.", "not understood"),
        ("Sorcery", "That player mills a card at the beginning of the next upkeep.", "refers to"),
        ("Creature", "Oxen can't block creatures you control.", "the card that grants it"),
        ("Creature", "Oxen have \"{1}: Put the exiled card into your hand.\"", "another exiled"),
        ("Sorcery", "Juggle—Discard a card.", "Juggle"),
        ("Instant", "Target spell becomes red.", "not on the battlefield"),
        ("Instant", "Kicker {1}\nBuyback {2}", "must both be kickers"),
        ("Creature", "Oxen you control have flash.", "works off the battlefield"),
        ("Creature", "Oxen have \"{1}: Tap Probe.\"", "names the card that grants it"),
        ("Creature", "Creatures of the chosen type have reach.", "what was chosen"),
        ("Creature", "When Probe dies, you may pay {X}.", "chooses X as it resolves"),
        ("Creature", "When Probe dies, add {G}. Spend this mana only to cast Ox spells.", "limit"),
        ("Enchantment — Aura", "Enchanted creature has reach.", "what it enchants"),
    ];
    for (type_line, text, reason) in refusals {
        let given = reasons(type_line, text);
        assert!(given.contains(reason), "{text}: {given}");
    }
}

#[test]
fn a_line_that_is_not_understood_leaves_the_others() {
    for (type_line, known) in [("Creature", "Reach\n{1}: Scry 1."), ("Sorcery", "Scry 1.\nScry 2.")]
    {
        let card = compile(&printed(type_line, &known.replace('\n', "\nJuggle twice.\n")));
        assert_eq!(card.missing, ["Juggle twice."]);
        assert_eq!(card.faces, compile(&printed(type_line, known)).faces);
    }
}

#[test]
fn a_star_needs_an_ability_that_defines_it() {
    let mut card = printed("Creature", "Probe's power is equal to the number of Oxen you control.");
    card.faces[0].power = Some("*".into());
    let oxen: Amount = "count(all(Ox controlled_by(you)))".parse().unwrap();
    assert_eq!(compile(&card).faces[0].power, Some(oxen));
    card.faces[0].oracle_text.clear();
    assert_eq!(compile(&card).missing, ["the power *"]);
}

#[test]
fn a_legend_goes_by_its_short_name_and_a_verb_is_no_name() {
    let named = |name: &str, type_line, text| {
        let mut card = printed(type_line, text);
        card.faces[0].name = name.into();
        let card = compile(&card);
        assert!(card.is_exact(), "{card}");
        card.faces[0].abilities.clone()
    };
    let legend = "Legendary Creature";
    let plain = named(NAME, legend, "{1}: Untap this creature.");
    assert_eq!(named("Zol, Last of Many", legend, "{1}: Untap Zol."), plain);
    assert_eq!(named("Zol the Last", legend, "{1}: Untap Zol."), plain);
    let text = "Untap target Ox.";
    assert_eq!(named("Untap", "Instant", text), named(NAME, "Instant", text));
}

#[test]
fn each_limit_is_kept_and_named() {
    let each = |count: usize, part: &str| part.repeat(count);
    type Text<'a> = &'a dyn Fn(usize) -> String;
    let limits: [(&str, usize, Text, &str); 5] = [
        ("Sorcery", 8, &|count| each(count, "Tap target Ox. "), "8 targets at most"),
        (
            "Sorcery",
            8,
            &|count| format!("Choose one —{}", each(count, "\n• Scry 1.")),
            "eight modes",
        ),
        ("Creature", 31, &|count| each(count, "{1}: Scry 1.\n"), "31 abilities at most"),
        ("Creature", 2, &|count| each(count, "Kicker {1}\n"), "two optional costs at most"),
        ("Sorcery", 3, &|count| each(count, "for each Ox, ") + "scry 1.", "three deep at most"),
    ];
    for (type_line, most, text, reason) in limits {
        assert_eq!(reasons(type_line, &text(most)), "");
        assert!(reasons(type_line, &text(most + 1)).contains(reason), "{reason}");
    }
    let missing = compile(&printed("Creature", &each(3, "Kicker {1}\n"))).missing;
    assert_eq!(missing, ["Kicker {1} (a face has two optional costs at most)"]);
    assert!(reasons("Sorcery", &each(100, "Scry 1. ")).contains("250 words at most"));
    assert!(reasons("Sorcery", &each(LONGEST_TEXT + 1, "a")).contains("more than 4000 bytes"));
}

/// This runs on a test's thread, whose stack is as small as any thread's.
#[test]
fn deep_phrases_are_refused_without_running_out_of_stack() {
    let texts = [
        format!("Tap target {}Ox.", "Ox with power less than the number of ".repeat(20)),
        format!("Tap target {}Ox.", "Ox attached to an ".repeat(50)),
        format!("{}scry 1.", "If you control an Ox, ".repeat(35)),
        format!("Tap {}target Ox.", "target Ox with the same name as ".repeat(30)),
        format!(
            "You gain life equal to {}1.",
            "the greatest power among Oxen with power equal to ".repeat(20)
        ),
    ];
    for text in texts {
        assert!(reasons("Sorcery", &text).contains("nest too deeply"), "{text}");
    }
}

#[test]
fn a_short_text_cannot_have_a_huge_meaning() {
    let nested = "Oxen with the greatest power among ".repeat(12);
    assert!(reasons("Sorcery", &format!("Tap all {nested}Oxen.")).contains("too deeply"));
    let doubled = "Oxen with power or toughness equal to the number of ".repeat(11);
    assert!(reasons("Sorcery", &format!("Tap all {doubled}Oxen.")).contains("too deeply"));
}
