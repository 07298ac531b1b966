//! What the two players' requests together say about the hidden cards.

use deckpilot_cards::Zones;
use deckpilot_protocol::{Action, EventKind, GameEvent, Kind, Player, Zone};

use super::{Decided, Record};
use crate::bridge::Cards;
use crate::bridge::matching::Ids;
use crate::pool::FaceId;
use crate::set::Id;
use crate::state::Position;

/// Those cards of the other seat's last request that are still in their hand at this decision.
pub fn other_hand(cards: &Cards, record: &Record, index: usize) -> Vec<FaceId> {
    let (seat, earlier) = (record.decisions[index].seat, &record.decisions[..=index]);
    let Some(last) = earlier.iter().rposition(|decided| decided.seat != seat) else {
        return Vec::new();
    };
    let theirs = &earlier[last];
    if theirs.request.state.step.is_none()
        && theirs.option().is_some_and(|it| it.action == Action::Mulligan)
    {
        return Vec::new();
    }
    let leaves_hand = |event: &&GameEvent| {
        let is_play =
            matches!(event.event, EventKind::Cast | EventKind::PlayLand | EventKind::Discard);
        event.player == Some(Player::Opponent) && (is_play || event.from == Some(Zone::Hand))
    };
    let events = earlier[last + 1..].iter().flat_map(|decided| &decided.request.state.events);
    let chosen = theirs.option().and_then(|option| option.card.as_ref());
    let mut hand: Vec<FaceId> =
        theirs.request.state.hand.iter().map(|it| cards.identify(it).card).collect();
    for gone in events.filter(leaves_hand).filter_map(|event| event.card.as_ref()).chain(chosen) {
        remove_one(&mut hand, cards.identify(gone).card);
    }
    // Then some have left unseen, and it is not known which.
    if hand.len() > record.decisions[index].request.state.opponent.hand_size as usize {
        hand.clear();
    }
    hand
}

/// The cards that these steps offer, and that may be in a library or in the opponent's hand.
pub fn offered_unseen<'r>(cards: &Cards, steps: impl Iterator<Item = &'r Decided>) -> Vec<FaceId> {
    let steps = steps
        .filter(|step| matches!(step.request.kind, Kind::Select | Kind::Bottom | Kind::Discard));
    let options =
        steps.flat_map(|step| &step.request.options).filter(|it| it.action == Action::Choose);
    let unseen = options.flat_map(|option| &option.card).filter(|card| card.id.is_none());
    unseen.map(|card| cards.identify(card).card).collect()
}

pub fn remove_one(cards: &mut Vec<FaceId>, card: FaceId) {
    if let Some(place) = cards.iter().position(|it| *it == card) {
        cards.remove(place);
    }
}

/// A request numbers its cards afresh. Those of one name are in the order of their arrival.
pub fn align(position: &Position, cards: &Cards, decided: &Decided, viewer: Id) -> Ids {
    let (state, other) = (&decided.request.state, viewer.opponent());
    let zones = [
        (&state.battlefield, position.controlled(viewer)),
        (&state.opponent.battlefield, position.controlled(other)),
        (&state.graveyard, position.cards(viewer, Zones::GRAVEYARD)),
        (&state.opponent.graveyard, position.cards(other, Zones::GRAVEYARD)),
        (&state.stack, position.zone(Zones::STACK)),
    ];
    let mut ids = Ids::default();
    for (shown, mut things) in zones {
        for card in shown.iter().filter(|card| !card.ability) {
            let name = cards.name(cards.identify(card).card);
            let named = things.filter(|id| cards.name(position[id].card) == name);
            if let Some(id) = named.into_iter().min_by_key(|id| position[*id].since) {
                things.remove(id);
                ids.insert(card, id);
            }
        }
    }
    ids
}
