//! One of Phase's prompts as one small step in the protocol's words, each option tied to an offered action.

use serde_json::Value;

use super::actions::{self, snake_case};
use super::picks;
use super::view::View;
use crate::card_text::oracle::CardFacts;
use crate::protocol::{Action, Card, Choice, Kind, Objective, Player, State};

pub struct Step {
    pub kind: Kind,
    pub state: State,
    /// Empty when nothing is left to try. One offer alone is a chore.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub choice: Choice,
    pub then: Then,
}

#[derive(Clone)]
pub enum Then {
    /// Send this action. For a spell with two costs, `alternative` says which to choose when Phase asks.
    Send { action: Value, alternative: Option<bool> },
    /// Keep this pick, and ask for the next.
    Pick(Box<Card>),
}

/// What the seat has settled so far.
pub struct Progress<'a> {
    pub objective: Objective,
    /// Actions that the engine refused, or that led nowhere.
    pub withheld: &'a [&'a Value],
    pub picked: &'a [Card],
    pub alternative: Option<bool>,
}

impl Offer {
    pub fn send(choice: Choice, action: &Value) -> Self {
        Self { choice, then: Then::Send { action: action.clone(), alternative: None } }
    }
}

pub fn tag(action: &Value) -> &str {
    action["type"].as_str().unwrap_or_default()
}

pub fn next_step(view: &View, progress: &Progress) -> Step {
    let prompt = &view.snapshot.waiting_for;
    let offered =
        view.snapshot.legal_actions.iter().filter(|action| !progress.withheld.contains(action));
    // Cancelling invites loops, so it is only the last way out, or that from targeting one's own side. Mana is paid automatically.
    let (cancels, mut actions): (Vec<&Value>, Vec<&Value>) =
        offered.partition(|action| tag(action) == "CancelCast");
    if prompt.tag == "Priority" {
        actions.retain(|action| !matches!(tag(action), "TapLandForMana" | "UntapLandForMana"));
    }

    let mut step =
        if !actions.is_empty() && actions.iter().all(|action| tag(action) == "SelectCards") {
            let picks::Step { offers, picked, picks_left } =
                picks::next_step(view, &actions, progress.picked);
            Step {
                kind: selection_kind(view),
                state: view.state(&picked).with_picks_left(picks_left),
                offers,
            }
        } else {
            let state = view.state(&[]);
            let offers = match chore(view, &state, &actions, progress) {
                Some(action) => vec![Offer::send(Choice::default(), action)],
                None => actions::offers(view, &state, &actions),
            };
            Step { kind: kind(view), state, offers }
        };
    if step.offers.iter().all(|offer| offer.choice.unpayable) && !cancels.is_empty() {
        step.offers = vec![Offer::send(Choice::new(Action::Cancel), cancels[0])];
    } else if let Some(cancel) = cancels
        .first()
        .filter(|_| progress.objective == Objective::Duel && step.kind == Kind::Target)
    {
        let is_own = |choice: &Choice| {
            choice
                .player
                .as_ref()
                .or(choice.card.as_ref().and_then(|card| card.controller.as_ref()))
                == Some(&Player::Own)
        };
        if step.offers.iter().all(|offer| is_own(&offer.choice)) {
            step.offers.push(Offer::send(Choice::new(Action::Cancel), cancel));
        }
    }
    step
}

fn kind(view: &View) -> Kind {
    let prompt = &view.snapshot.waiting_for;
    match prompt.tag.as_str() {
        "MulliganDecision" => Kind::Mulligan,
        "Priority" => Kind::Main,
        "TargetSelection" | "TriggerTargetSelection" => Kind::Target,
        "CastOffer" if prompt.data["kind"]["type"] == "Madness" => Kind::Madness,
        "CastOffer"
        | "MiracleReveal"
        | "OptionalEffectChoice"
        | "OptionalCostChoice"
        | "UnlessPayment" => Kind::Confirm,
        "ModeChoice" | "AbilityModeChoice" | "ChooseOneOfBranch" => Kind::Mode,
        "ChooseXValue" => Kind::Number,
        "DeclareAttackers" => Kind::Attack,
        "DeclareBlockers" => Kind::Block,
        other => Kind::Other(snake_case(other)),
    }
}

fn selection_kind(view: &View) -> Kind {
    let prompt = &view.snapshot.waiting_for;
    let effect = prompt.data["effect_kind"].as_str().or(prompt.data["kind"]["type"].as_str());
    match (prompt.tag.as_str(), effect) {
        ("MulliganDecision" | "ScryChoice" | "SurveilChoice", _) => Kind::Bottom,
        ("DiscardChoice" | "DiscardToHandSize", _) | (_, Some("Discard")) => Kind::Discard,
        (_, Some("Sacrifice")) => Kind::Sacrifice,
        _ => Kind::Select,
    }
}

/// An answer that no pilot needs to be asked for.
fn chore<'a>(
    view: &View,
    state: &State,
    actions: &[&'a Value],
    progress: &Progress,
) -> Option<&'a Value> {
    let prompt = &view.snapshot.waiting_for;
    let mut actions = actions.iter().copied();
    match prompt.tag.as_str() {
        "Priority" if progress.objective == Objective::Goldfish && !state.is_sorcery_time() => {
            actions.find(|action| tag(action) == "PassPriority")
        }
        "OptionalCostChoice" => {
            let alternative = progress.alternative?;
            actions.find(|action| action["data"]["pay"] == alternative)
        }
        // Madness goes to the bottom, so that it is decided when the most is known.
        "OrderTriggers" => actions.min_by_key(|action| {
            let order =
                action["data"]["order"].as_array().into_iter().flatten().filter_map(Value::as_u64);
            let sources = order
                .filter_map(|index| prompt.data["triggers"][index as usize]["source_id"].as_u64());
            let heights =
                sources.enumerate().filter(|&(_, id)| view.card_by_id(id).says("madness {"));
            heights.map(|(height, _)| height).sum::<usize>()
        }),
        _ => None,
    }
}
