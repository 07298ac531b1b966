use proptest::prelude::*;

use super::term::{DEEPEST, LONGEST};
use crate::*;

fn error<T: std::str::FromStr<Err = NotationError> + std::fmt::Debug>(text: &str) -> String {
    text.parse::<T>().unwrap_err().to_string()
}

#[test]
fn a_term_means_its_variant() {
    let meant = Effect::Damage(Selector::This, Amount::Number(3), Selector::Target(0));
    assert_eq!(" damage(this  3 # three\n target(0))".parse(), Ok(meant));
}

#[test]
fn what_is_read_is_written_the_same() {
    for text in [
        "flying|haste",
        "has(flanking)",
        "flanking",
        "kicker({2})",
        "kicker({2} false)",
        "equip({1})",
        "equip({1} Knight)",
        r#"phrase("nonsense" amount=2)"#,
        "static(host [boost(1 1) trample])",
        "spell(damage(this 3 target(0)) targets=(creature|planeswalker red zones=exile count=2))",
        "spell(fight(target(0) target(1)) targets=[[creature controlled_by(you)] creature])",
        "spell(destroy(target(0)) targets=(creature not(black)))",
        "spell(proliferate proliferate(this) tap(all(or((creature red)))))",
        "activated({1} {T} body=move(this battlefield(tapped=true)) zone=graveyard)",
        "triggered(enters subject=is(this) body=[] when=did)",
        "triggered((attacks when=your_turn) body=add_counters(this first_strike any))",
        "triggered(((attacks when=your_turn)))",
        "triggered(attacks blocks)",
    ] {
        assert_eq!(text.parse::<Ability>().map(|it| it.to_string()).as_deref(), Ok(text));
    }
    for text in [
        r#"("A \"B\"" cost={X}{R/G} types=creature subtypes=[Elf Urza's] power=0)"#,
        r#"split(("A" types=instant) ("B" types=sorcery))"#,
        r#"(faces=("A" types=land) missing="words")"#,
    ] {
        assert_eq!(text.parse::<Card>().map(|it| it.to_string()).as_deref(), Ok(text));
    }
}

#[test]
fn long_terms_are_wrapped() {
    for ability in glossary::game_abilities() {
        let text = format!("{ability:#}");
        assert!(text.lines().all(|line| line.len() <= 100), "{text}");
        assert_eq!(text.parse(), Ok(ability));
    }
}

#[test]
fn errors_say_what_is_wrong() {
    assert_eq!(error::<Effect>("drow(you 1)"), "expected an effect, but found `drow(you 1)`");
    assert_eq!(
        error::<Effect>("draw(you)"),
        "expected the `count` of `draw`, but found `draw(you)`"
    );
    assert!(error::<Effect>("draw(you 1 2)").starts_with("expected draw(player count)"));
    assert!(error::<Effect>("draw(you\n1").starts_with("line 2, column 2: expected"));
    assert!(error::<Group>("(creature zone=hand)").contains("zone=hand"));
    assert!(error::<Effect>("{S}").starts_with("expected mana"));
}

#[test]
fn depth_and_length_are_limited() {
    let nested = |depth| "may(you ".repeat(depth) + &")".repeat(depth);
    assert!(nested(DEEPEST).parse::<Effect>().is_ok());
    assert_eq!(nested(DEEPEST + 1).parse::<Effect>(), Err(NotationError::TooDeep));
    assert_eq!("[".repeat(LONGEST).parse::<Effect>(), Err(NotationError::TooDeep));
    assert_eq!(" ".repeat(LONGEST + 1).parse::<Effect>(), Err(NotationError::TooLong));
}

fn terms() -> impl Strategy<Value = String> {
    let word = "creature|red|Elf|any|tapped|this|you|none|token|zones=hand|count=2|\\PC{1,3}";
    word.prop_recursive(5, 30, 3, |inner| {
        let open = "(not|or|is|all|choose|only|)\\(|\\[";
        (open, prop::collection::vec(inner, 0..3)).prop_map(|(open, items)| {
            format!("{open}{}{}", items.join(" "), if open == "[" { ']' } else { ')' })
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn whatever_is_read_survives_writing(text in terms()) {
        if let Ok(body) = format!("(targets={text})").parse::<Body>() {
            prop_assert_eq!(body.to_string().parse(), Ok(body));
        }
        if let Ok(selector) = text.parse::<Selector>() {
            prop_assert_eq!(selector.to_string().parse(), Ok(selector));
        }
    }
}
