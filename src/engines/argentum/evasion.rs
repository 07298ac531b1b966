//! What can block an attacker. Argentum lists the creatures that can block, but not what each can
//! block. With a kind of evasion that is not read here, the declaration is refused and the pilot is
//! asked again.

use super::frames::{CardView, GameState};
use crate::card_text::oracle::{CardFacts, amount_after, plain_text};
use crate::engines::board::{Board, Object, Zone};
use crate::engines::json::{list, text};

const ONLY_BY: &str = "can't be blocked except by ";

pub struct Evasion<'a> {
    state: &'a GameState,
    board: &'a Board,
    attacker: &'a CardView,
    /// In lower case: the attacker's own restrictions, and those that effects have given it.
    rules: String,
}

impl<'a> Evasion<'a> {
    pub fn of(state: &'a GameState, board: &'a Board, id: &str) -> Self {
        let attacker = state.view(id);
        let card = board.card(id);
        let printed = plain_text(card.text());
        let names = ["this creature".into(), card.name.to_lowercase()];
        // A restriction with a condition or a duration has a badge while it holds.
        let is_unconditional = |line: &&str| {
            let rest = names.iter().find_map(|name| line.strip_prefix(name));
            rest.is_some_and(|rest| {
                rest.starts_with(" can't be blocked") && !rest.contains(" as long")
            })
        };
        let badges = list(&attacker.active_effects).iter().map(|it| text(&it["description"]));
        let lines: Vec<&str> = printed.lines().filter(is_unconditional).chain(badges).collect();
        Self { state, board, attacker, rules: lines.join("\n").to_lowercase() }
    }

    pub fn fewest_blockers(&self) -> usize {
        let printed = amount_after(&self.rules, ONLY_BY).unwrap_or(1) as usize;
        printed.max(if has(self.attacker, "MENACE") { 2 } else { 1 })
    }

    pub fn most_blockers(&self) -> usize {
        let takes_one = has(self.attacker, "CANT_BE_BLOCKED_BY_MORE_THAN_ONE")
            || self.rules.contains("can't be blocked by more than one creature");
        if takes_one { 1 } else { usize::MAX }
    }

    pub fn allows(&self, id: &str) -> bool {
        let (attacker, blocker) = (self.attacker, self.state.view(id));
        let is_artifact = self.board.card(id).types().contains("Artifact");
        let has_one_of = |colors: &[String]| blocker.colors.iter().any(|it| colors.contains(it));
        let needs_flying = has(attacker, "FLYING")
            || self.rules.contains(&format!("{ONLY_BY}creatures with flying"));
        let power = blocker.power.unwrap_or(0);
        let barred_by_power = |bound: &str| {
            self.rules.contains(&format!("can't be blocked by creatures with power {bound}"))
        };
        !has(attacker, "CANT_BE_BLOCKED")
            && (!needs_flying || has(blocker, "FLYING") || has(blocker, "REACH"))
            && (!has(attacker, "HORSEMANSHIP") || has(blocker, "HORSEMANSHIP"))
            && has(attacker, "SHADOW") == has(blocker, "SHADOW")
            && (!has(attacker, "FEAR") || is_artifact || has_one_of(&["BLACK".into()]))
            && (!has(attacker, "INTIMIDATE") || is_artifact || has_one_of(&attacker.colors))
            && !has_one_of(&attacker.protections)
            && !(0..10).any(|bound| {
                (power <= bound && barred_by_power(&format!("{bound} or less")))
                    || (power >= bound && barred_by_power(&format!("{bound} or greater")))
            })
            && !self.walks_a_land()
    }

    fn walks_a_land(&self) -> bool {
        let is_walked = |land: &Object| {
            let mut types = land.card.types().split(' ');
            types.any(|kind| has(self.attacker, &format!("{}WALK", kind.to_uppercase())))
        };
        self.board.own_objects_in(Zone::Battlefield).filter(|it| it.card.is_land()).any(is_walked)
    }
}

fn has(card: &CardView, keyword: &str) -> bool {
    card.keywords.iter().chain(&card.ability_flags).any(|own| own == keyword)
}
