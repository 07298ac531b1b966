//! Whether an engine and the simulator offer the same things.

use deckpilot_cards::{Keywords, Subtype};
use deckpilot_protocol::{Action, Card, Choice, Kind, Request, Stage};

use crate::pool::{AbilityData, FaceId, Has, Op, Pool, Traits};

use super::Decided;
use super::report::Fault;
use crate::bridge::matching::{Matcher, Meaning};
use crate::bridge::tell::View;
use crate::bridge::{Cards, RebuildError, Rebuilt};
use crate::state::Move;

/// Whether it asks which source pays for a play's mana, or whether life does.
pub fn is_payment(cards: &Cards, request: &Request) -> bool {
    const HELPS: Keywords = Keywords::CONVOKE.union(Keywords::DELVE).union(Keywords::IMPROVISE);
    let is_announced = |card: &&Card| card.play().stage == Some(Stage::Announcing);
    let Some(play) = request.state.in_progress.as_ref().filter(is_announced) else { return false };
    let (pool, identity) = (cards.pool(), cards.identify(play));
    let is_pick = matches!(request.kind, Kind::Select | Kind::Sacrifice);
    let is_helped = !play.ability && pool[identity.face].traits.has_keyword(HELPS);
    request.options.iter().any(|option| option.text.as_deref() == Some("pay mana"))
        || (request.kind == Kind::Select && is_helped)
        || (is_pick
            && request.state.mana_due == 0
            && cards.is_exact(identity.card)
            && !has_pick(pool, identity.card))
}

/// Whether casting the card, or using an ability of it, can take a pick of things.
fn has_pick(pool: &Pool, card: FaceId) -> bool {
    [card].into_iter().chain(pool[card].other).map(|face| &pool[face]).any(|face| {
        let activated = face.abilities.iter().filter_map(|ability| match &pool[*ability] {
            AbilityData::Activated(it) => Some(&it.cost),
            _ => None,
        });
        let ways = face.ways.iter().flat_map(|way| &way.cost);
        let costs = ways.chain(face.kickers.iter().map(|kicker| &kicker.cost));
        let mut steps = costs.chain([&face.surcharge]).chain(activated).flat_map(|it| &it.program);
        face.traits.subtypes.contains(&Subtype::ARCANE)
            || steps.any(|op| matches!(op, Op::Pick { .. }))
    })
}

pub fn is_mana_source(traits: &Traits) -> bool {
    !(traits.basics | traits.plain_mana).is_empty() || traits.has.contains(Has::MANA)
}

/// The cards whose play this seat has cancelled in this step. An adapter does not offer it again.
pub fn withheld<'r>(earlier: &'r [Decided], now: &Decided) -> Vec<&'r str> {
    let moment = |it: &Decided| {
        (it.request.state.turn, it.request.state.active, it.request.state.step.clone())
    };
    let own = earlier
        .iter()
        .rev()
        .filter(|it| it.seat == now.seat)
        .take_while(|it| moment(it) == moment(now));
    let cancelled =
        own.filter(|it| it.option().is_some_and(|option| option.action == Action::Cancel));
    cancelled.filter_map(|it| Some(&*it.request.state.source.as_ref()?.name)).collect()
}

pub fn fault(
    cards: &Cards,
    request: &Request,
    withheld: &[&str],
    rebuilt: &Result<Rebuilt, RebuildError>,
) -> Option<Fault> {
    let state = &request.state;
    let source = state.in_progress.as_ref().or(state.source.as_ref()).map(|card| &*card.name);
    let rebuilt = match rebuilt {
        Ok(rebuilt) => rebuilt,
        Err(error) => {
            let offered: Vec<String> = request.options.iter().take(4).map(in_words).collect();
            return Some(Fault::new(source, format!("{error}: {}", offered.join(", "))));
        }
    };
    let (position, viewer) = (&rebuilt.position, Rebuilt::VIEWER);
    let only = |who: &str, option: &Choice| {
        let first = option.attackers.last().or(option.blocks.last().map(|block| &block.blocker));
        let card = source.or(option.card.as_ref().or(first).map(|card| &*card.name));
        Fault::new(card, format!("only {who} offers {}", in_words(option)))
    };
    let is_missing = |(_, meaning): &(&Choice, &Meaning)| **meaning == Meaning::Moves(Vec::new());
    let missing = request.options.iter().zip(&rebuilt.meanings).filter(is_missing);
    let mut faults: Vec<Fault> = missing.map(|(option, _)| only("the engine", option)).collect();
    let mut extra =
        Matcher { position, cards, ids: &rebuilt.ids, viewer }.unmatched(&rebuilt.meanings);
    extra.retain(|answer| match *answer {
        Move::Cast(id, _) | Move::Activate(id, _) => !withheld.contains(&position.name(id)),
        _ => true,
    });
    if let Some(question) = position.question().filter(|_| !extra.is_empty()) {
        let view = View::new(position, cards, viewer);
        faults.extend(
            extra.into_iter().map(|it| only("the simulator", &view.option(question.asking, it))),
        );
    }
    faults.dedup_by(|one, other| one.what == other.what);
    faults.truncate(4);
    Fault::of_all(faults)
}

pub fn in_words(option: &Choice) -> String {
    let name = |card: &Card| card.name.to_string();
    let mut words = vec![option.action.as_str().to_owned()];
    words.extend(option.card.iter().chain(&option.attackers).map(name));
    words.extend(
        option.blocks.iter().map(|it| format!("{} by {}", it.attacker.name, it.blocker.name)),
    );
    words.extend(option.player.iter().map(|player| player.as_str().to_owned()));
    words.extend(option.via.iter().map(|via| format!("via {}", via.as_str())));
    words.extend(option.value.filter(|_| option.action == Action::Number).map(|it| it.to_string()));
    words.extend(option.text.iter().map(|text| format!("({:.60})", text.replace('\n', " "))));
    words.join(" ")
}
