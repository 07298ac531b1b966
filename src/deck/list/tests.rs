use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

fn read(text: &str) -> List {
    List::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}, in:\n{text}"))
}

fn refused_line(text: &str) -> usize {
    match List::read(text.as_bytes()) {
        Err(DeckError::BadLine(line, _) | DeckError::BadCell { line, .. }) => line,
        other => panic!("{other:?}, for:\n{text}"),
    }
}

fn sizes(list: &List) -> [u32; 2] {
    [&list.main, &list.sideboard].map(|zone| zone.values().sum())
}

const CLEAN: &str = "4 Lightning Bolt\n2 Fire // Ice\n1 Jace, Vryn's Prodigy\n\
                     Sideboard\n3 Circle of Protection: Red\n";

#[test]
fn every_format_gives_the_clean_list() {
    let saved = [
        "My burn\r\n\r\n# fast\r\n2x lightning bolt\r\n2\tLIGHTNING\u{a0}BOLT \rFire/Ice x2\r\n\
         1 x Jace, Vryn’s Prodigy\r\n-- Sideboard (3) --\r\n3 Circle of Protection: Red",
        "Sideboard:\n3 Circle of Protection: Red\nMain:\nBurn (6)\n4 Lightning Bolt\n\
         2 Fire / Ice\n\n1 Creatures\nJace, Vryn's Prodigy",
        "About\nName Burn\n\nDeck\n4 Lightning Bolt (M10) 146\n2 Fire /// Ice (APC) 128 *F*\n\
         1 Jace, Vryn's Prodigy (PLST) ORI-60 #!draw\n\nSideboard\n\
         3 Circle of Protection: Red (4ED) 17",
        "4x Lightning Bolt (m10) 146 [Removal]\n\
         3x Circle of Protection: Red (4ed) [Sideboard] ^Have,#37d67a^\n2x Fire // Ice [Tokens]\n\
         1x Jace, Vryn's Prodigy",
        "[metadata]\nName=Burn\nDeck Type=constructed\n[Main]\n4 Lightning Bolt|M10|1\n\
         2  Fire // Ice|APC\n1 Jace, Vryn's Prodigy\n[Sideboard]\n3 Circle of Protection: Red\n\
         [Conspiracy]",
        "NAME:Burn\n4 [M10:146] Lightning Bolt\nSB: 3 [4E] Circle of Protection: Red\n\
         // Spells\n  2 [] Fire/Ice\n1 [ORI:60] Jace, Vryn's Prodigy\n\
         LAYOUT MAIN:(1,1)|([M10:146])",
        "Export\nBoard,Qty,Card Name\nmain,4,Lightning Bolt\n,,\nside,3,Circle of Protection: Red\n\
         main,2.0,Fire // Ice\nmain,1,\"Jace, Vryn's Prodigy\"",
        "name;count;sideboard\nLightning Bolt;4;no\nFire/Ice;2;\nJace, Vryn's Prodigy;1;FALSE\n\
         Circle of Protection: Red;3;TRUE\n",
        "4,Lightning Bolt\nFire/Ice,2\n1,\"Jace, Vryn's Prodigy\"\nSideboard,\n\
         3;Circle of Protection: Red",
        "<Deck><Cards Quantity='4' Sideboard='false' Name='Lightning Bolt'/>\
         <Cards Quantity='2' Name='Fire/Ice'/>\
         <Cards Quantity='1' Name='Jace, Vryn&apos;s Prodigy'/>\
         <Cards Quantity='3' Sideboard='true' Name='Circle of Protection: Red'/></Deck>",
        "<cockatrice_deck><zone name='side'>\
         <card number='3' name='Circle of Protection: Red'/></zone>\
         <zone name='main'><card number='4' name='Lightning Bolt'/>\
         <card number='2' name='Fire // Ice'/>\
         <card number='1' name=\"Jace, Vryn's Prodigy\"/></zone></cockatrice_deck>",
    ];
    for text in saved {
        assert_eq!(List { title: None, ..read(text) }, read(CLEAN), "{text}");
    }
    assert_eq!(read(saved[0]).title.as_deref(), Some("My burn"));
}

#[test]
fn every_encoding_keeps_accents_and_apostrophes() {
    let text = "1 Lim-Dûl’s Vault\n2 Æther Vial";
    let marked = format!("\u{feff}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let files: [(&str, Vec<u8>); 5] = [
        ("UTF-8", text.into()),
        ("UTF-8 with a byte-order mark", marked.clone().into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", b"1 Lim-D\xfbl\x92s Vault\n2 \xc6ther Vial".into()),
    ];
    let expected =
        BTreeMap::from([("Lim-Dûl's Vault".to_owned(), 1), ("Aether Vial".to_owned(), 2)]);
    for (encoding, bytes) in files {
        assert_eq!(List::read(&bytes).unwrap().main, expected, "{encoding}");
    }
}

#[test]
fn a_blank_line_starts_a_sideboard_only_where_the_sizes_say_so() {
    let cases: [(&[u32], _); 8] = [
        (&[60, 15], [60, 15]),
        (&[15, 60], [60, 15]),
        (&[40, 33], [40, 33]),
        (&[20, 20, 20, 12], [60, 12]),
        (&[45, 15], [60, 0]),
        (&[24, 24, 12], [60, 0]),
        (&[40, 20], [60, 0]),
        (&[23, 17], [40, 0]),
    ];
    for (groups, expected) in cases {
        let text: Vec<String> = groups.iter().map(|count| format!("{count} Shock\n")).collect();
        assert_eq!(sizes(&read(&text.join("\n"))), expected, "{groups:?}");
    }
    assert_eq!(sizes(&read("Spells\n60 Shock\n\nLands\n15 Mountain")), [75, 0]);
    assert_eq!(sizes(&read("Sideboard\n15 Smash\n\n60 Shock")), [60, 15]);
}

#[test]
fn odd_names_stay_whole_and_case_does_not_make_two_cards() {
    for name in [
        "Summon: Choco/Mog",
        "SP//dr, Piloted by Peni",
        "Borrowing 100,000 Arrows",
        "+2 Mace",
        "B.F.M. (Big Furry Monster)",
        "Conspiracy",
    ] {
        assert_eq!(
            read(&format!("2 {name}\n1 {}", name.to_uppercase())).main,
            BTreeMap::from([(name.to_owned(), 3)])
        );
    }
}

#[test]
fn commanders_and_maybeboards_are_kept_apart() {
    let list = read(
        "// COMMANDER\n1 Chief\n\n9 Shock\n1 Second [Commander{top}]\n// MAYBEBOARD\n1 Perhaps\n\n\
         1 Possibly",
    );
    assert_eq!((sizes(&list), list.other.len()), ([9, 0], 4));
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    let third_lines = [
        "4",
        "-1 Shock",
        "2.5 Shock",
        "2,5 Shock",
        "4Shock",
        "4 ???",
        "see http://example.com/?a=b",
    ];
    let others = [
        "count,name\n4,Shock\nmany,Smash",
        "count,name\n4,Shock\n1,Jace, Beleren",
        "<Deck>\n\n<Cards Name='Shock'/></Deck>",
    ];
    let texts = third_lines.map(|line| format!("4 Mountain\n\n{line}\n4 Smash"));
    for text in texts.iter().map(String::as_str).chain(others) {
        assert_eq!(refused_line(text), 3, "{text}");
    }
}

#[test]
fn a_bad_row_is_named_by_the_line_of_the_file_on_which_it_ends() {
    assert_eq!(refused_line("count,name\n\n\n4,Shock\n\nmany,Smash\n\n"), 6);
    assert_eq!(refused_line("My deck\n\ncount,name\nmany,Smash"), 4);
    assert_eq!(refused_line("count,name,note\n4,Shock,\"one\ntwo\"\nmany,Smash,\n"), 4);
    assert_eq!(refused_line("count,name,note\r\nmany,Shock,\"one\r\ntwo\"\r\n4,Smash,\r\n"), 3);
}

#[test]
fn what_is_empty_huge_or_no_text_is_refused() {
    let refusal = |text: &str| List::read(text.as_bytes()).unwrap_err();
    assert!(matches!(refusal("# nothing"), DeckError::Empty));
    assert!(matches!(refusal("99999999999 Mountain\n9 Mountain"), DeckError::TooManyCards));
    assert!(matches!(refusal(&"Shock\n".repeat(10_001)), DeckError::TooManyCards));
    assert!(matches!(refusal(&" ".repeat((1 << 20) + 1)), DeckError::TooLarge));
    assert!(matches!(refusal("PK\u{3}\u{4}\0\0"), DeckError::NotText));
    assert!(matches!(refusal(&"<a>".repeat(100_000)), DeckError::Xml(_)));
    assert!(matches!(refusal(&"<a>/>".repeat(100_000)), DeckError::Xml(_)));
}

/// The characters and words that mean something in some format.
const LIST_LIKE: &str =
    r#"([0-9x ,;\t\n\n"\[\]()<>/#:|*é×’-]|SB:|name|count|Sideboard|Shock){0,40}"#;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn no_text_panics(text in LIST_LIKE) {
        if let Ok(list) = List::read(text.as_bytes()) {
            prop_assert!(sizes(&list)[0] > 0);
            prop_assert!(list.main.keys().all(|name| name.trim() == name));
        }
    }
}
