//! What has happened, as one player saw it.

use deckpilot_cards::{Event, Marks, Zones};
use deckpilot_protocol::{Card, EventKind, GameEvent};

use crate::bridge::vocabulary::{HIDDEN, ZONES, side, word};
use crate::set::Id;
use crate::state::{Detail, Notice, Position};

/// The notices are those of the last move.
pub fn events(position: &Position, notices: &[Notice], viewer: Id) -> Vec<GameEvent> {
    let mut events: Vec<GameEvent> = Vec::new();
    for (index, notice) in notices.iter().enumerate() {
        let Some(event) = event(position, notice, viewer) else { continue };
        let is_its_reason = |other: &Notice| {
            other.happening.subject == notice.happening.subject
                && matches!(other.happening.event, Event::Discarded | Event::LandPlayed)
        };
        let leaves_hand =
            notice.happening.event == Event::Moves && notice.happening.from == Zones::HAND;
        let is_land = notice.happening.to == Zones::BATTLEFIELD;
        let nearby = if is_land { notices } else { &notices[index..] };
        if leaves_hand && nearby.iter().any(is_its_reason) {
            continue;
        }
        match events.last_mut() {
            Some(last)
                if event.event == EventKind::Draw
                    && (&last.event, &last.player) == (&event.event, &event.player) =>
            {
                last.amount = last.amount.map(|amount| amount + 1);
            }
            _ => events.push(event),
        }
    }
    events
}

fn event(position: &Position, notice: &Notice, viewer: Id) -> Option<GameEvent> {
    let happening = &notice.happening;
    let name = &position.pool[notice.face].printed.name;
    let is_named = !happening.subject.is_player() && name != HIDDEN;
    let card = is_named.then(|| Card::named(name.clone()));
    let plain = |kind| GameEvent::new(kind, side(happening.player, viewer));
    let of_card = |kind| plain(kind).with_card(card.clone());
    Some(match (happening.event, happening.detail) {
        (_, Detail::NewTurn) => plain(EventKind::Turn),
        (_, Detail::Shuffle) => plain(EventKind::Shuffle),
        (_, Detail::Reveal) => of_card(EventKind::Reveal),
        (Event::Drawn, _) => plain(EventKind::Draw).with_amount(Some(1)),
        (Event::LandPlayed, _) => of_card(EventKind::PlayLand),
        (Event::Cast, _) => of_card(EventKind::Cast),
        (Event::Activated, _) => of_card(EventKind::Activate),
        (Event::Attacks, _) => of_card(EventKind::Attack),
        (Event::Blocks, _) => of_card(EventKind::Block),
        (Event::Discarded, _) => of_card(EventKind::Discard),
        (Event::Damaged, _) => of_card(EventKind::Damage).with_amount(Some(happening.amount)),
        (Event::GainsLife, _) => plain(EventKind::Life).with_amount(Some(happening.amount)),
        (Event::LosesLife, _) => plain(EventKind::Life).with_amount(Some(-happening.amount)),
        (Event::Moves, _) if happening.to != Zones::STACK => {
            let subject = &position[happening.subject];
            let is_secret = (Zones::HAND | Zones::LIBRARY).contains(happening.from | happening.to)
                || subject.marks.contains(Marks::FORETOLD);
            let is_seen = !is_secret || subject.owner == viewer;
            plain(EventKind::Move)
                .with_card(card.filter(|_| is_seen))
                .with_from(word(&ZONES, happening.from))
                .with_to(word(&ZONES, happening.to))
        }
        _ => return None,
    })
}
