//! Deck lists as people really have them.

use serde_json::{Value, json};

use crate::cards::{creature, with_store};
use crate::support::*;

fn on_list(arguments: &[&str], list: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    Running::start(&mut with_store(folder.path(), arguments)).finish(list.as_bytes())
}

fn read(list: &str) -> Value {
    on_list(&["deck", "--json"], list).report()
}

fn goldfish(list: &str) -> Finished {
    on_list(&["goldfish", "--json", "--games", "2", "--think", "0", "--deck", "-"], list)
}

fn input(file: &str) -> String {
    std::fs::read_to_string(in_checkout("tests/binary/inputs").join(file)).unwrap()
}

fn sizes(list: &Value) -> [u64; 3] {
    ["main", "sideboard", "other"]
        .map(|zone| list[zone].as_object().unwrap().values().filter_map(Value::as_u64).sum())
}

#[test]
fn arenas_headings_are_no_cards_in_any_language() {
    assert_eq!(sizes(&read(&input("arena-spanish.txt"))), [60, 15, 0]);
    assert_eq!(sizes(&read(&input("arena-french.txt"))), [60, 3, 0]);
    for [companion, deck, sideboard] in [
        ["Gefährte", "Deck", "Sideboard"],
        ["Compagno", "Mazzo", "Sideboard"],
        ["Companheiro", "Deck", "Reserva"],
        ["Спутник", "Колода", "Сайдборд"],
        ["相棒", "デッキ", "サイドボード"],
        ["단짝", "덱", "사이드보드"],
        ["Companion", "Deck", "Ersatzkarten"],
    ] {
        let cards = ["1 甲 (IKO) 1", "60 乙 (M21) 2", "7 丙 (M19) 3"];
        let [one, main, side] = cards;
        let list = format!("{companion}\n{one}\n\n{deck}\n{main}\n\n{sideboard}\n{side}\n");
        assert_eq!(sizes(&read(&list)), [60, 7, 1], "{sideboard}");
    }
}

#[test]
fn a_name_in_another_language_is_resolved_by_the_store_or_the_message_says_why_not() {
    goldfish(&input("arena-spanish.txt")).assert_fails(2, "Names in other languages");

    let folder = tempfile::tempdir().unwrap();
    let mut scryfall = creature("Pit Runner", "Haste");
    scryfall["printed_name"] = json!("Coureur de l'arène");
    let mtgjson = json!({
        "name": "Mountain", "type": "Basic Land — Mountain", "types": ["Land"],
        "foreignData": [{"language": "Japanese", "name": "山"}],
    });
    for (file, card) in [("scryfall.json", scryfall), ("mtgjson.json", mtgjson)] {
        std::fs::write(folder.path().join(file), json!([card]).to_string()).unwrap();
        run(&mut with_store(folder.path(), &["cards", "import", "--json", file])).report();
    }
    let list = "20 coureur de l'arène\n20 山\n4 Pit Runner\n";
    let read = Running::start(&mut with_store(folder.path(), &["deck", "--json"]));
    let main = &read.finish(list.as_bytes()).report()["main"];
    assert_eq!(*main, json!({"Mountain": 20, "Pit Runner": 24}));
}

#[test]
fn a_card_is_one_card_with_or_without_its_second_face() {
    let list = read("2 Bonecrusher Giant\n2 Bonecrusher Giant // Stomp\n2 Fire // Ice\n");
    assert_eq!(list["main"], json!({"Bonecrusher Giant": 4, "Fire // Ice": 2}));
}

#[test]
fn each_unknown_card_has_its_line_and_only_a_close_name_is_hinted() {
    let finished =
        goldfish("40 Island\n4 Countrspell\n4 Ponder\n# more\n4 Zzyzx Road\n4 Brainstrom\n");
    for line in [
        "line 2: Countrspell (the nearest is Counterspell)\n",
        "line 5: Zzyzx Road\n",
        "line 6: Brainstrom (the nearest is Brainstorm)\n",
    ] {
        finished.assert_fails(2, line);
    }
}

#[test]
fn a_few_cards_with_no_text_are_dead_and_the_report_says_what_would_mend_that() {
    let list = "20 Mountain\n36 Lightning Bolt\n4 Zzyzx Road\n";
    let inexact = &goldfish(list).report()["inexact_cards"];
    assert!(inexact[0]["name"] == "Zzyzx Road" && inexact[0]["line"] == 3, "{inexact}");
    let text = on_list(&["goldfish", "--games", "2", "--deck", "-"], list).stdout;
    assert!(text.contains("is a dead card") && text.contains("cards import"), "{text}");
    goldfish("20 Mountain\n40 Zzyzx Road\n").assert_fails(2, "line 2: Zzyzx Road");
}

#[test]
fn a_first_line_with_no_count_is_a_card_if_it_is_one() {
    assert_eq!(read("Brainstorm\n20 Island\n")["main"], json!({"Brainstorm": 1, "Island": 20}));
    assert_eq!(read("Blue things\n20 Island\n")["main"], json!({"Island": 20}));
    let named_for_a_card = read("Brainstorm\n4 Brainstorm\n56 Island\n");
    assert_eq!(named_for_a_card["main"], json!({"Brainstorm": 4, "Island": 56}));
}

#[test]
fn a_bad_cell_is_named() {
    let finished = on_list(&["deck"], &input("empty-count.csv"));
    finished.assert_fails(2, "line 2");
    finished.assert_fails(2, "empty `count` cell");
    assert!(!finished.stderr.contains("4 Lightning Bolt"), "{}", finished.stderr);
    on_list(&["deck"], "Count,Name\n4,Island\n4,\n").assert_fails(2, "empty `Name` cell");
}
