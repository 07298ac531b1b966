//! What a question is about, where one kind of request stands for several.

use deckpilot_sim::{Asking, Position};

pub fn subject(position: &Position) -> Option<&'static str> {
    Some(match position.question()?.asking {
        Asking::Order => "order",
        Asking::Defender(_) => "defender",
        Asking::Victim(_) => "victim",
        Asking::Untap(_) => "untap",
        Asking::Kicker(_) => "kicker",
        Asking::Way => "way",
        Asking::Color => "color",
        Asking::X => "x",
        _ => return None,
    })
}
