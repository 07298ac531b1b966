//! Costs: what stands before a colon, or after a keyword.

use super::prelude::*;

fn can_be_paid(effect: &Effect) -> bool {
    use Effect::*;
    match effect {
        Sequence(steps) | OneOf(_, steps) => steps.iter().all(can_be_paid),
        Repeat(_, step) => can_be_paid(step),
        Phrase(it) => ["blight", "collect_evidence", "forage", "behold"].contains(&&*it.name),
        Pay(_) | PayLife(_) | Sacrifice(_) | Discard(_) | Tap(_) | Untap(_) | Move(..)
        | Reveal(_) | AddCounters(..) | RemoveCounters(..) => true,
        _ => false,
    }
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_cost() -> Option<Effect> = cost()?

    rule action() -> Effect = #{from(actions::find_action)}

    /// `ACTOR` is who pays.
    rule cost() -> Effect = all:(part() ++ (", and?" / "and")) { sequence(all) }

    rule part() -> Effect = first:item() other:("or" it:item() { it })? {
        match other { Some(other) => Effect::OneOf(ACTOR, vec![first, other]), None => first }
    }

    rule item() -> Effect
        = mana:#{lexicon::mana} { Effect::Pay(mana) }
        / "{t}" { Effect::TapSymbol }
        / "{q}" { Effect::UntapSymbol }
        / "exert" ("~" / "this creature") { Effect::Mark(Selector::This, Marks::SKIPS_UNTAP) }
        / it:action() {?
            let has_target = mentions(words, &it, &|it| matches!(it, Meaning::Target(_)));
            if can_be_paid(&it) && !has_target { Ok(it) } else { Err("a cost") }
        }
}}
