//! Phase lists every combination of cards as an action. A pilot is asked for one card at a time.

use serde_json::Value;

use super::frames::ObjectId;
use super::prompt::{Offer, Then};
use super::view::View;
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Action, Card, Choice};

pub struct Step {
    pub offers: Vec<Offer>,
    /// The objects that the earlier picks stand for.
    pub picked: Vec<ObjectId>,
    pub picks_left: u32,
}

/// Only a creature's identity matters. Other copies of a card are one pick, so they go by name.
fn label(view: &View, id: ObjectId) -> Card {
    let card = view.card_by_id(id);
    if card.id.is_some() || view.is_shown(id) { card } else { Card::named(card.name) }
}

/// In a scry or a surveil Phase selects the cards that stay on top, and a pilot those that do not.
fn selected(view: &View, action: &Value) -> Vec<ObjectId> {
    let ids = |cards: &Value| {
        cards.as_array().into_iter().flatten().filter_map(Value::as_u64).collect::<Vec<_>>()
    };
    let (prompt, named) = (&view.snapshot.waiting_for, ids(&action["data"]["cards"]));
    match prompt.tag.as_str() {
        "ScryChoice" | "SurveilChoice" => {
            ids(&prompt.data["cards"]).into_iter().filter(|id| !named.contains(id)).collect()
        }
        _ => named,
    }
}

/// The step that follows the `picked` cards, among these `SelectCards` actions.
pub fn next_step(view: &View, actions: &[&Value], picked: &[Card]) -> Step {
    struct Combination<'a> {
        action: &'a Value,
        taken: Vec<ObjectId>,
        rest: Vec<(ObjectId, Card)>,
        untapped_lands: usize,
    }

    let mut combinations = Vec::new();
    for &action in actions {
        let ids = selected(view, action).into_iter();
        let is_untapped_land = |card: &Card| card.is_land() && !card.tapped;
        let untapped_lands =
            ids.clone().map(|id| view.card_by_id(id)).filter(is_untapped_land).count();
        let mut rest: Vec<_> = ids.map(|id| (id, label(view, id))).collect();
        let take = |card: &Card| {
            rest.iter().position(|(_, other)| other == card).map(|index| rest.remove(index).0)
        };
        if let Some(taken) = picked.iter().map(take).collect::<Option<Vec<_>>>() {
            combinations.push(Combination { action, taken, rest, untapped_lands });
        }
    }

    let mut offers: Vec<Offer> = Vec::new();
    for combination in &combinations {
        let complete = combinations.iter().filter(|other| other.rest.is_empty());
        let done = complete
            .min_by_key(|other| other.untapped_lands)
            .filter(|_| combination.rest.is_empty());
        let done = done.map(|best| Offer::send(Choice::new(Action::Done), best.action));
        let more = combination.rest.iter().map(|(_, card)| Offer {
            choice: Choice::with_card(Action::Choose, card.clone()),
            then: Then::Pick(Box::new(card.clone())),
        });
        for offer in done.into_iter().chain(more) {
            if !offers.iter().any(|other| other.choice == offer.choice) {
                offers.push(offer);
            }
        }
    }
    if view.snapshot.waiting_for.tag == "SearchChoice" {
        // Phase lists the library in its order.
        offers.sort_by_key(|offer| offer.choice.card.as_ref().map(|card| card.name.clone()));
    }
    if combinations.len() == 1 {
        offers.truncate(1);
    }
    Step {
        offers,
        picked: combinations.first().map_or(Vec::new(), |combination| combination.taken.clone()),
        picks_left: combinations
            .iter()
            .map(|combination| combination.rest.len() as u32)
            .max()
            .unwrap_or(0)
            .max(1),
    }
}
