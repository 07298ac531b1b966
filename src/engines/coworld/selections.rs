//! Choices of cards. Phase lists every legal combination as an action, and a pilot is asked for one
//! card at a time, until a single combination is left or it is done.

use serde_json::Value;

use super::frames::{ObjectId, Tagged, object_ids};
use super::memory::Memory;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::protocol::{Action, Card, Choice, Kind, State};

struct Candidate {
    id: String,
    /// How an option names it. Candidates with equal labels are the same pick.
    label: Card,
}

/// One action, as far as the picks so far have got through it.
struct Combination<'a> {
    action: &'a Value,
    /// The ids that the picks so far stand for.
    picked: Vec<String>,
    rest: Vec<Candidate>,
    untapped_lands: usize,
}

enum Step<'a> {
    Pick(Box<Card>),
    Finish(&'a Value),
}

/// One of these `SelectCards` actions.
pub fn choose<'a>(
    dialogue: &mut Dialogue,
    board: &Board,
    memory: &Memory,
    prompt: &Tagged,
    actions: &[&'a Value],
) -> Interruptible<&'a Value> {
    let mut combinations: Vec<Combination> =
        actions.iter().map(|action| Combination::new(board, memory, prompt, action)).collect();
    while combinations.len() > 1 {
        let mut offers = offers(&combinations);
        if prompt.tag == "SearchChoice" {
            // Phase lists the library in its real order, which the pilot must not learn.
            offers.sort_by_key(|offer| offer.choice.card.as_ref().map(|card| card.name.clone()));
        }
        match dialogue.ask(kind(prompt), state(board, &combinations), offers)? {
            Step::Pick(label) => combinations.retain_mut(|combination| combination.pick(&label)),
            Step::Finish(action) => return Ok(action),
        }
    }
    combinations.pop().map(|only| only.action).ok_or(Interruption::DeadEnd)
}

impl<'a> Combination<'a> {
    fn new(board: &Board, memory: &Memory, prompt: &Tagged, action: &'a Value) -> Self {
        let mut rest = Vec::new();
        let mut untapped_lands = 0;
        for id in pilots_picks(prompt, action) {
            let card = board.card(&id.to_string());
            untapped_lands += usize::from(card.is_land() && !card.tapped);
            // The state describes the other cards, and only a creature's identity matters.
            let needs_details = card.id.is_some() || memory.revealed.contains_key(&id);
            let label = if needs_details { card } else { Card::named(card.name) };
            rest.push(Candidate { id: id.to_string(), label });
        }
        Self { action, picked: Vec::new(), rest, untapped_lands }
    }

    /// `false` if it has no such card left.
    fn pick(&mut self, label: &Card) -> bool {
        let index = self.rest.iter().position(|candidate| candidate.label == *label);
        self.picked.extend(index.map(|index| self.rest.remove(index).id));
        index.is_some()
    }
}

/// In a scry or a surveil Phase selects the cards that stay on top, and a pilot those that do not.
fn pilots_picks(prompt: &Tagged, action: &Value) -> Vec<ObjectId> {
    let selected = object_ids(&action["data"]["cards"]);
    if !matches!(prompt.tag.as_str(), "ScryChoice" | "SurveilChoice") {
        return selected;
    }
    object_ids(&prompt.data["cards"]).into_iter().filter(|id| !selected.contains(id)).collect()
}

/// In Phase's order, and with repeats, which the dialogue folds.
fn offers<'a>(combinations: &[Combination<'a>]) -> Vec<Offer<Step<'a>>> {
    // Complete combinations differ only in which copies they take, so spare the untapped lands.
    let complete = combinations.iter().filter(|combination| combination.rest.is_empty());
    let mut best_complete = complete.min_by_key(|combination| combination.untapped_lands);
    let mut offers = Vec::new();
    for combination in combinations {
        if let Some(best) = best_complete.take_if(|_| combination.rest.is_empty()) {
            offers.push(Offer::new(Choice::new(Action::Done), Step::Finish(best.action)));
        }
        for Candidate { label, .. } in &combination.rest {
            let option = Choice::with_card(Action::Choose, label.clone());
            offers.push(Offer::new(option, Step::Pick(Box::new(label.clone()))));
        }
    }
    offers
}

/// Which copies are picked is still open, so the state shows those of the first combination.
fn state(board: &Board, combinations: &[Combination]) -> State {
    let mut board = board.clone();
    for id in &combinations[0].picked {
        // Without full states, a library card is picked unseen.
        board.reveal(id, &board.card(id));
        board.move_with_marks(id, Zone::Picked);
    }
    let most_left = combinations.iter().map(|combination| combination.rest.len()).max();
    board.status.picks_left = most_left.unwrap_or(0).max(1) as u32;
    board.state()
}

fn kind(prompt: &Tagged) -> Kind {
    let effect = prompt.data["effect_kind"].as_str().or(prompt.data["kind"]["type"].as_str());
    match prompt.tag.as_str() {
        "MulliganDecision" | "ScryChoice" | "SurveilChoice" => Kind::Bottom,
        "DiscardChoice" | "DiscardToHandSize" => Kind::Discard,
        _ if effect == Some("Discard") => Kind::Discard,
        _ if effect == Some("Sacrifice") => Kind::Sacrifice,
        _ => Kind::Select,
    }
}
