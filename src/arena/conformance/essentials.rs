//! What must be the same in two requests about one position.

use serde_json::{Value, json};

use crate::card_text::oracle::{CardFacts, is_summoning_sick};
use crate::card_text::printed;
use crate::protocol::{Action, Card, Choice, Kind, Player, Request, State, Via};

fn card_key(card: &Card) -> String {
    let marks =
        [(card.tapped, " tapped"), (is_summoning_sick(card), " sick"), (card.ability, " ability")];
    let marks: String = marks.iter().filter(|(on, _)| *on).map(|(_, mark)| *mark).collect();
    let plotted = card.plotted.map_or(String::new(), |when| format!(" plotted {when:?}"));
    format!("{}{marks}{plotted}", card.name)
}

pub fn option_keys(request: &Request) -> Vec<String> {
    request.options.iter().map(|option| option_key(&request.state, option)).collect()
}

pub fn option_key(state: &State, option: &Choice) -> String {
    let in_play = || state.battlefield.iter().chain(&state.opponent.battlefield);
    let cards = option.card.iter().chain(&option.attackers);
    let cards = cards.map(|card| {
        // Only creatures on the battlefield are numbered alike everywhere.
        let is_numbered = in_play().any(|it| it.id == card.id && it.is_creature());
        let id = card.id.as_ref().filter(|_| is_numbered);
        id.map_or(card.name.to_string(), |id| format!("{} {id}", card.name))
    });
    let words = [
        option.via.as_ref().map(Via::as_str),
        option.player.as_ref().map(Player::as_str),
        option.text.as_deref().filter(|_| option.action != Action::Activate),
    ];
    let words =
        [option.action.as_str()].into_iter().chain(words.into_iter().flatten()).map(str::to_owned);
    words.chain(cards).collect::<Vec<_>>().join(" ")
}

fn sorted(keys: impl Iterator<Item = String>) -> Vec<String> {
    let mut keys: Vec<String> = keys.collect();
    keys.sort_unstable();
    keys
}

pub fn essentials(request: &Request) -> Value {
    let state = &request.state;
    let zone = |cards: &[Card]| sorted(cards.iter().map(card_key));
    let snackers = state.battlefield.iter().filter(|card| card.is(printed::SNACKER.name));
    json!({
        "kind": request.kind,
        "options": sorted(option_keys(request).into_iter()),
        "turn": state.turn,
        "phase": state.phase,
        "active": state.active,
        "life": state.life,
        "opponent's life": state.opponent.life,
        "source": state.source.as_ref().map(|card| &card.name),
        "hand": zone(&state.hand),
        "graveyard": zone(&state.graveyard),
        "exile": zone(&state.exile),
        "stack": state.stack.iter().map(card_key).collect::<Vec<_>>(),
        "battlefield": zone(&state.battlefield),
        "snackers in play": snackers.count(),
        "picked": zone(&state.picked),
        "picks_left": state.picks_left,
        "pending_draws": state.pending_draws,
        "mana_pool": state.mana_pool.total(),
        "land_played": state.land_played,
        "cards_drawn": state.cards_drawn,
        "spells_cast": state.spells_cast,
        "mulligans": state.mulligans,
        // Phase asks for Fireblast's target before it knows which cost will be paid.
        "mana_due": (request.kind != Kind::Target).then_some(state.mana_due),
    })
}

pub fn differences(simulated: &Value, found: &Value, engine: &str) -> Vec<String> {
    let fields = found
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(field, value)| simulated[field] != **value);
    fields
        .map(|(field, value)| {
            format!("{field} is {} in the simulator and {value} on {engine}", simulated[field])
        })
        .collect()
}
