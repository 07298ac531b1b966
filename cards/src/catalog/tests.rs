use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

const NONSENSE: &str = "Whistle twice.";

fn land(name: &str, text: &str) -> PrintedCard {
    let (name, oracle_text) = (name.into(), text.into());
    let face = PrintedFace { name, oracle_text, type_line: "Land".into(), ..Default::default() };
    PrintedCard::with_one_face(face)
}

#[test]
fn the_first_exact_source_wins_and_else_the_first() {
    use {Fidelity::*, Origin::*};
    for (name, asked, stored, origin, fidelity) in [
        ("Forest", Some(""), Some(""), Some(Request), Exact),
        ("Forest", Some(NONSENSE), Some(""), Some(Store), Exact),
        ("Forest", Some(NONSENSE), Some(NONSENSE), Some(Definition), Exact),
        ("Forest", None, None, Some(Definition), Exact),
        ("Moor", Some(NONSENSE), Some(NONSENSE), Some(Request), Partial),
        ("Moor", None, Some(NONSENSE), Some(Store), Partial),
        ("Moor", None, None, None, Unknown),
    ] {
        let catalog = Catalog::with_store(move |name| stored.map(|text| land(name, text)));
        let found = catalog.describe(name, asked.map(|text| land(name, text)).as_ref());
        assert_eq!((found.origin, found.fidelity()), (origin, fidelity), "{asked:?} {stored:?}");
        assert_eq!(found.card.name(), name);
    }
}

#[test]
fn a_fault_that_the_check_finds_is_missing() {
    let catalog = Catalog::built_in().checked_by(|_| vec!["too tall".into()]);
    assert_eq!(catalog.describe("Moor", Some(&land("Moor", ""))).card.missing, ["too tall"]);
}

#[test]
fn one_face_of_two_is_not_taken_for_the_card() {
    let faces = ["Moor", "Fen"].map(|name| land(name, "").faces.remove(0)).into();
    let both = PrintedCard { layout: "modal_dfc".into(), faces };
    let catalog = Catalog::with_store(move |_| Some(both.clone()));
    let found = catalog.describe("Fen", Some(&land("Fen", "")));
    assert_eq!((found.origin, found.card.faces.len()), (Some(Origin::Store), 2));
}

#[test]
fn a_name_is_found_however_it_is_typed() {
    assert_eq!(name_key(" Æther’s  Vial//ÉCLAT "), "aether's vial // eclat");
    let found = Catalog::built_in().describe("snow-covered  ÍSLAND", None);
    assert_eq!(found.card.name(), "Snow-Covered Island");
}

#[test]
fn a_text_is_compiled_once_and_the_cache_is_bounded() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let catalog = Catalog::with_store(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        None
    });
    let describe = |text: &str| catalog.describe("Moor", Some(&land("Moor", text))).card;
    assert!(Arc::ptr_eq(&describe(""), &describe("")));
    assert_eq!(asked.load(Ordering::Relaxed), 1);
    describe(&"a".repeat(LONGEST_CACHED));
    assert_eq!(catalog.cache().len(), 1);
    for number in 0..=CACHED.get() {
        catalog.describe(&number.to_string(), None);
    }
    assert_eq!(catalog.cache().len(), CACHED.get());
}
