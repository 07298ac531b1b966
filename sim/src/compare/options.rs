//! Whether an engine and the simulator offer the same things.

use deckpilot_protocol::{Action, Card, Choice, Kind, Request};

use super::report::Fault;
use crate::bridge::matching::{Matcher, Meaning};
use crate::bridge::tell::View;
use crate::bridge::{Cards, RebuildError, Rebuilt};

/// Whether it asks which source pays, or whether life does.
pub fn is_payment(request: &Request) -> bool {
    let is_for_life = |option: &Choice| option.text.as_deref() == Some("pay mana");
    request.options.iter().any(is_for_life) || (false && request.kind == Kind::Select)
}

pub fn fault(
    cards: &Cards,
    request: &Request,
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
    let extra = Matcher { position, cards, ids: &rebuilt.ids, viewer }.unmatched(&rebuilt.meanings);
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
