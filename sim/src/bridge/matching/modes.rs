//! Which mode, branch, way, colour or type an option's words stand for.

use deckpilot_cards::Subtype;
use deckpilot_protocol::{Action, Choice, Request};

use super::Matcher;
use crate::bridge::tell::mode_texts;
use crate::bridge::{cues, vocabulary, wording};
use crate::state::{Asking, Move};

/// A move, and how far its words are from those of its option.
#[derive(Clone, Copy)]
pub struct Mode {
    pub answer: Move,
    pub distance: i32,
}

impl Matcher<'_, '_> {
    /// The move for each option that is a mode. The closest pairs are settled first.
    pub fn modes(&self, request: &Request, asking: Asking) -> Vec<Option<Mode>> {
        let mut chosen: Vec<Option<Mode>> = vec![None; request.options.len()];
        let mut pairs = Vec::new();
        let own = mode_texts(self.position, self.cards, asking);
        let options = request.options.iter().enumerate().take(crate::limits::OPTIONS);
        for (index, option) in options.filter(|(_, option)| option.action == Action::Mode) {
            let text = option.text.as_deref().unwrap_or_default();
            for (place, &answer) in self.position.moves().iter().enumerate() {
                let distance = self.mode_distance(request, text, asking, answer, &own);
                pairs.extend(
                    distance.map(|distance| (distance, index.abs_diff(place), index, answer)),
                );
            }
        }
        pairs.sort_by_key(|&(distance, offset, index, _)| (distance, offset, index));
        for (distance, _, index, answer) in pairs {
            if chosen[index].is_none() && chosen.iter().flatten().all(|it| it.answer != answer) {
                chosen[index] = Some(Mode { answer, distance });
            }
        }
        chosen
    }

    /// An engine may offer several modes, or the colours of several mana, as one option. The
    /// simulator asks for them one at a time, so any of them can come first.
    pub(super) fn combination(
        &self,
        request: &Request,
        option: &Choice,
        asking: Asking,
    ) -> Option<Vec<Move>> {
        let text = option.text.as_deref()?;
        let gap = if asking == Asking::Color { ' ' } else { '\n' };
        let own = mode_texts(self.position, self.cards, asking);
        let closest = |part| {
            let distance = |answer: &Move| {
                Some((self.mode_distance(request, part, asking, *answer, &own)?, *answer))
            };
            self.position.moves().iter().filter_map(distance).min_by_key(|it| it.0).map(|it| it.1)
        };
        let is_combined = matches!(asking, Asking::Color | Asking::Mode)
            && text.contains(gap)
            && !own.iter().any(|it| it == text);
        is_combined.then(|| text.split(gap).take(8).filter_map(closest).collect())
    }

    fn mode_distance(
        &self,
        request: &Request,
        text: &str,
        asking: Asking,
        answer: Move,
        own: &[String],
    ) -> Option<i32> {
        let index = match answer {
            Move::Color(color) => {
                return (vocabulary::colors(&[text.to_owned().into()]) == color).then_some(0);
            }
            Move::Type(subtype) => return (Subtype::named(text) == Some(subtype)).then_some(0),
            Move::Mode(index) => usize::from(index),
            _ => return None,
        };
        let source = request.state.source.as_ref().and_then(|it| it.oracle_text.as_deref());
        let printed = wording::bullets(source.unwrap_or_default());
        Some(match asking {
            Asking::Way => cues::distance_to_way(text, own.get(index)?),
            Asking::Mode if printed.len() == own.len() => cues::distance(text, printed.get(index)?),
            _ => cues::distance(text, own.get(index)?),
        })
    }
}
