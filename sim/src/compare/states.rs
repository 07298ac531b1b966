//! What differs between the state that was predicted and the engine's.

use std::collections::BTreeMap;

use deckpilot_cards::{Counter, Types};
use deckpilot_protocol::{Card, Player, State, Target};

use super::report::Fault;
use crate::bridge::Cards;
use crate::bridge::vocabulary::{self, HIDDEN, LISTED_KEYWORDS};

/// A card as it is compared.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    name: String,
    details: String,
}

pub struct Comparison<'a> {
    pub cards: &'a Cards,
    pub predicted: &'a State,
    pub real: &'a State,
    /// For the viewer and the opponent: whether they paid mana, perhaps from other sources.
    pub have_paid: [bool; 2],
}

impl Comparison<'_> {
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        self.compare_zone("the stack", &mut faults, |state| {
            state.stack.iter().map(|entry| self.entry(entry, state)).collect()
        });
        for (side, whose) in ["own", "opposing"].into_iter().enumerate() {
            self.compare_side(side, whose, &mut faults);
        }
        self.compare_zone("the hand", &mut faults, |state| self.names(&state.hand));
        self.compare("the opposing hand's size", &mut faults, |state| state.opponent.hand_size);
        self.compare("the monarch", &mut faults, |state| state.monarch.clone());
        self.compare("the initiative", &mut faults, |state| state.initiative.clone());
        faults
    }

    fn compare_side(&self, side: usize, whose: &str, faults: &mut Vec<Fault>) {
        macro_rules! field {
            ($state:ident.$field:ident) => {
                [&$state.$field, &$state.opponent.$field][side]
            };
        }
        self.compare_zone(&format!("the {whose} battlefield"), faults, |state| {
            field!(state.battlefield).iter().map(|card| self.permanent(card, state, side)).collect()
        });
        self.compare_zone(&format!("the {whose} graveyard"), faults, |it| {
            self.names(field!(it.graveyard))
        });
        self.compare_zone(&format!("the {whose} exile"), faults, |it| self.names(field!(it.exile)));
        self.compare(&format!("the {whose} life"), faults, |it| *field!(it.life));
        self.compare(&format!("the {whose} counters"), faults, |it| counters(field!(it.counters)));
        self.compare(&format!("the {whose} room"), faults, |it| {
            field!(it.room).as_deref().map(str::to_lowercase)
        });
        let real = self.real;
        if field!(real.library_size).is_some() {
            self.compare(&format!("the {whose} library's size"), faults, |it| {
                *field!(it.library_size)
            });
        }
        if !self.have_paid[side] {
            self.compare(&format!("the {whose} mana"), faults, |it| {
                vocabulary::mana(field!(it.mana_pool))
            });
        } else if real
            .battlefield
            .iter()
            .chain(&real.opponent.battlefield)
            .all(|card| self.gives_one_mana_at_most(card))
        {
            // Whichever sources paid, as many are left.
            self.compare(&format!("the {whose} mana left"), faults, |state| {
                let sources = field!(state.battlefield)
                    .iter()
                    .filter(|it| self.may_have_paid(it) && !it.tapped);
                sources.count() as u32 + field!(state.mana_pool).total()
            });
        }
    }

    fn compare<T: PartialEq + std::fmt::Debug>(
        &self,
        what: &str,
        faults: &mut Vec<Fault>,
        of: impl Fn(&State) -> T,
    ) {
        let (predicted, real) = (of(self.predicted), of(self.real));
        if predicted != real {
            let what = format!("{what}: {predicted:?} in the simulator, {real:?} in the engine");
            faults.push(Fault::new(None, what));
        }
    }

    /// As multisets. A card that the simulator could not know stands for any.
    fn compare_zone(&self, zone: &str, faults: &mut Vec<Fault>, of: impl Fn(&State) -> Vec<Item>) {
        let (mut predicted, mut real) = (of(self.predicted), of(self.real));
        for is_strict in [true, false] {
            predicted.retain(|item| {
                let is_unknown = |it: &Item| it.name == HIDDEN && it.details.is_empty();
                let is_same =
                    |it: &Item| it == item || (!is_strict && (is_unknown(item) || is_unknown(it)));
                real.iter().position(is_same).map(|index| real.remove(index)).is_none()
            });
        }
        let list = |items: &[Item]| {
            let all: Vec<String> =
                items.iter().take(4).map(|it| format!("{}{}", it.name, it.details)).collect();
            if all.is_empty() { "nothing".into() } else { all.join(", ") }
        };
        if let Some(first) = real.iter().chain(&predicted).next() {
            let what = format!(
                "{zone}: {} in the simulator, {} in the engine",
                list(&predicted),
                list(&real)
            );
            faults.push(Fault::new(Some(&*first.name).filter(|name| *name != HIDDEN), what));
        }
    }

    /// Engines name tokens and the faces of a card in their own ways.
    fn name(&self, card: &Card, is_in_play: bool) -> String {
        let identity = self.cards.identify(card);
        let is_face_down = card.status().marks.iter().any(|mark| mark == "face_down");
        if is_face_down {
            HIDDEN
        } else {
            self.cards.name(if is_in_play { identity.face } else { identity.card })
        }
        .into()
    }

    fn names(&self, cards: &[Card]) -> Vec<Item> {
        cards
            .iter()
            .map(|card| Item { name: self.name(card, false), details: String::new() })
            .collect()
    }

    fn referred(&self, id: &serde_json::Value, state: &State) -> Option<String> {
        let opponent = &state.opponent;
        let zones = [
            &state.battlefield,
            &opponent.battlefield,
            &state.stack,
            &state.graveyard,
            &opponent.graveyard,
        ];
        let card = zones.into_iter().flatten().find(|card| card.id.as_ref() == Some(id))?;
        Some(self.name(card, false))
    }

    fn entry(&self, entry: &Card, state: &State) -> Item {
        let is_of_card =
            !self.cards.pool()[self.cards.identify(entry).card].traits.types.is_empty();
        if entry.ability && (!is_of_card || vocabulary::stolen_title(entry).is_some()) {
            return Item { name: HIDDEN.into(), details: " (an ability of the game)".into() };
        }
        let name = self.name(entry, false);
        let whose = if entry.controller == Some(Player::Opponent) { "opposing" } else { "own" };
        let mut details = format!(" ({whose} {})", if entry.ability { "ability" } else { "spell" });
        // What an engine calls an ability's targets may be just what it is about.
        let aimed = |target: &Target| match target {
            Target::Player(player) => Some(player.as_str().to_owned()),
            Target::Card(id) => self.referred(id, state),
        };
        let mut targets: Vec<String> =
            entry.targets.iter().filter(|_| !entry.ability).filter_map(aimed).collect();
        targets.sort();
        targets.dedup();
        let is_permanent = |name: &String| {
            let mut permanents = state.battlefield.iter().chain(&state.opponent.battlefield);
            permanents.any(|card| self.name(card, false) == *name)
        };
        let is_player = |name: &String| name == "self" || name == "opponent";
        targets.retain(|name| is_player(name) || is_permanent(name));
        details.extend(targets.iter().map(|name| format!(" at {name}")));
        Item { name, details }
    }

    fn permanent(&self, card: &Card, state: &State, side: usize) -> Item {
        let mut details = Vec::new();
        if card.power.is_some() && vocabulary::may_be(card, Types::CREATURE) {
            details.push(format!("{}/{}", card.power.unwrap_or(0), card.toughness.unwrap_or(0)));
            details.extend((card.damage > 0).then(|| format!("{} damage", card.damage)));
            let keywords = vocabulary::keywords(card.keywords.as_deref().unwrap_or_default());
            details.extend(
                vocabulary::keyword_words(keywords & LISTED_KEYWORDS).into_iter().map(String::from),
            );
        }
        details
            .extend(counters(&card.counters).iter().map(|(kind, count)| format!("{count} {kind}")));
        let may_differ = self.have_paid[side] && self.may_have_paid(card);
        details.extend((card.tapped && !may_differ).then(|| "tapped".into()));
        let combat = card.combat.as_deref().cloned().unwrap_or_default();
        details.extend((card.attacking || combat.attacking).then(|| "attacking".into()));
        let blocked =
            card.blocking.iter().chain(&combat.blocking).find_map(|id| self.referred(id, state));
        details.extend(blocked.map(|name| format!("blocking {name}")));
        let host = card.attached_to.as_ref().and_then(|id| self.referred(id, state));
        details.extend(host.map(|name| format!("on {name}")));
        Item { name: self.name(card, true), details: format!(" [{}]", details.join(", ")) }
    }

    fn may_have_paid(&self, card: &Card) -> bool {
        super::options::is_mana_source(&self.cards.pool()[self.cards.identify(card).face].traits)
    }

    /// And changes no other source's mana, and costs nothing but its tapping.
    fn gives_one_mana_at_most(&self, card: &Card) -> bool {
        use crate::pool::AbilityData::{Activated, Rule};
        let pool = self.cards.pool();
        pool[self.cards.identify(card).face].abilities.iter().all(|ability| match &pool[*ability] {
            Activated(it) => !it.is_mana || !it.plain_mana.is_empty(),
            Rule { rule, .. } => !matches!(rule, deckpilot_cards::Rule::ExtraMana(..)),
            _ => true,
        })
    }
}

fn counters(counts: &BTreeMap<String, i64>) -> BTreeMap<String, i64> {
    let named = |(name, count): (&String, &i64)| match vocabulary::counter(name) {
        _ if *count <= 0 => None,
        Some(kind) => (!Counter::is_bookkeeping(kind)).then(|| (kind.name().to_owned(), *count)),
        None => Some((name.to_lowercase(), *count)),
    };
    counts.iter().filter_map(named).collect()
}
