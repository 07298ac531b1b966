//! Choices of cards. Phase lists every legal combination as an action, and a pilot is asked for one
//! card at a time, until a single combination is left or it is done.

use serde_json::Value;

use super::catalog::{Reading, reading};
use super::frames::{Tagged, tag, target_id};
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::engines::json::list;
use crate::engines::steps::{self, target_option};
use crate::protocol::{Action, Card, Choice, Kind, State};

/// Phase's list of combinations leaves none out unless it is longer than this.
pub const COMPLETE_LIST: usize = 12;

struct Candidate {
    id: String,
    /// Candidates with equal options are the same pick.
    option: Choice,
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
    Pick(Box<Choice>),
    Finish(&'a Value),
}

/// The cards or targets that an action of this kind picks.
pub fn picks(action: &Value) -> Option<&[Value]> {
    let Reading::Cards(path) = reading(tag(action))? else { return None };
    Some(action["data"].pointer(path).map_or(&[], list))
}

/// One of these actions, each of which has [`picks`].
pub fn choose<'a>(
    dialogue: &mut Dialogue,
    board: &Board,
    prompt: &Tagged,
    actions: &[&'a Value],
) -> Interruptible<&'a Value> {
    let mut combinations: Vec<Combination> =
        actions.iter().map(|action| Combination::new(board, prompt, action)).collect();
    while combinations.len() > 1 {
        let mut offers = offers(&combinations);
        if prompt.tag == "SearchChoice" {
            // Phase lists the library in its real order, which the pilot must not learn.
            offers.sort_by_key(|offer| offer.choice.card.as_ref().map(|card| card.name.clone()));
        }
        let is_target = offers.iter().any(|offer| offer.choice.action == Action::Target);
        let kind = if is_target { Kind::Target } else { kind(prompt) };
        match dialogue.ask(kind, state(board, &combinations), offers)? {
            Step::Pick(option) => combinations.retain_mut(|combination| combination.pick(&option)),
            Step::Finish(action) => return Ok(action),
        }
    }
    combinations.pop().map(|only| only.action).ok_or(Interruption::DeadEnd)
}

impl<'a> Combination<'a> {
    fn new(board: &Board, prompt: &Tagged, action: &'a Value) -> Self {
        let mut rest = Vec::new();
        let mut untapped_lands = 0;
        for id in pilots_picks(prompt, action) {
            let card = board.card(&id);
            untapped_lands += usize::from(card.is_land() && !card.tapped);
            // The state describes the other cards, and only a creature's identity matters.
            let is_in_state = board.object(&id).is_some_and(|it| it.zone != Zone::Elsewhere);
            let label =
                if card.id.is_some() || !is_in_state { card } else { Card::named(card.name) };
            let option = if matches!(tag(action), "SelectTargets" | "RetargetSpell") {
                target_option(board, &id)
            } else {
                Choice::with_card(Action::Choose, label)
            };
            rest.push(Candidate { id, option });
        }
        Self { action, picked: Vec::new(), rest, untapped_lands }
    }

    /// `false` if it has no such card left.
    fn pick(&mut self, option: &Choice) -> bool {
        let index = self.rest.iter().position(|candidate| candidate.option == *option);
        self.picked.extend(index.map(|index| self.rest.remove(index).id));
        index.is_some()
    }
}

/// In a scry or a surveil Phase selects the cards that stay on top, and a pilot those that do not.
fn pilots_picks(prompt: &Tagged, action: &Value) -> Vec<String> {
    let selected = picks(action).unwrap_or_default();
    if !matches!(prompt.tag.as_str(), "ScryChoice" | "SurveilChoice") {
        return selected.iter().filter_map(target_id).collect();
    }
    let seen = list(&prompt.data["cards"]).iter();
    seen.filter(|id| !selected.contains(id)).filter_map(target_id).collect()
}

/// Phase asks which legend stays, and a pilot gives up the others.
pub fn legend<'a>(
    dialogue: &mut Dialogue,
    board: &Board,
    actions: &[&'a Value],
) -> Interruptible<&'a Value> {
    let kept = |action: &Value| action["data"]["keep"].to_string();
    // Reversed, so that a pilot who takes the first option keeps the first legend.
    let legends: Vec<String> = actions.iter().rev().map(|action| kept(action)).collect();
    let others = legends.len().saturating_sub(1);
    let lost = steps::cards(dialogue, board, &Kind::Sacrifice, &legends, others..=others)?;
    actions
        .iter()
        .copied()
        .find(|action| !lost.contains(&kept(action)))
        .ok_or(Interruption::DeadEnd)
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
        for Candidate { option, .. } in &combination.rest {
            offers.push(Offer::new(option.clone(), Step::Pick(Box::new(option.clone()))));
        }
    }
    offers
}

/// Which copies are picked is still open, so the state shows those of the first combination.
fn state(board: &Board, combinations: &[Combination]) -> State {
    let mut board = board.clone();
    let is_pick_of_cards = tag(combinations[0].action) == "SelectCards";
    for id in combinations[0].picked.iter().filter(|_| is_pick_of_cards) {
        // Without full states, a library card is picked unseen.
        board.reveal(id, &board.card(id));
        board.move_with_marks(id, Zone::Picked);
    }
    let most_left = combinations.iter().map(|combination| combination.rest.len()).max();
    board.status.picks_left = most_left.unwrap_or(0).max(1) as u32;
    board.state()
}

pub fn kind(prompt: &Tagged) -> Kind {
    let effect = prompt.data["effect_kind"].as_str().or(prompt.data["kind"]["type"].as_str());
    match prompt.tag.as_str() {
        "MulliganDecision" | "ScryChoice" | "SurveilChoice" => Kind::Bottom,
        "DiscardChoice" | "DiscardToHandSize" | "ConniveDiscard" | "WardDiscardChoice"
        | "LearnChoice" => Kind::Discard,
        "WardSacrificeChoice" => Kind::Sacrifice,
        // As for Brainstorm: these are the cards that the player gives up.
        _ if effect == Some("PutAtLibraryPosition") && prompt.data["zone"] == "Hand" => {
            Kind::Bottom
        }
        _ if effect == Some("Discard") => Kind::Discard,
        _ if effect == Some("Sacrifice") => Kind::Sacrifice,
        _ => Kind::Select,
    }
}
