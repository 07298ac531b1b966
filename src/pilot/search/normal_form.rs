//! Takes out of a request what must not change the answer: the order of its options and cards.

use deckpilot_sim::limits;

use crate::deck::Deck;
use crate::protocol::{Action, Card, Choice, DeckChoice, Kind, Objective, Request};

const OPENING_HAND: u32 = 7;

pub struct NormalForm {
    /// Its decks are counts, or absent.
    pub request: Request,
    /// For each of its options, the index in the request that came.
    pub origins: Vec<usize>,
}

impl NormalForm {
    pub fn of(original: &Request, objective: Objective) -> Self {
        let mut origins: Vec<usize> = (0..original.options.len()).collect();
        origins.sort_by_key(|&index| option_key(&original.options[index]));
        let options = origins.iter().map(|&index| original.options[index].clone()).collect();
        let mut request = original.clone().with_options(options).with_objective(Some(objective));
        let state = &mut request.state;
        // A storm's copies can fill the stack. What lies under so many changes little.
        state.stack.drain(..state.stack.len().saturating_sub(limits::STACK - 1));
        let opponent = &mut state.opponent;
        for deck in [&mut request.deck, &mut opponent.deck] {
            *deck = deck.as_ref().and_then(counts);
        }
        if objective == Objective::Goldfish {
            opponent.deck = Some(Deck::islands().choice());
        }
        let is_unsaid = request.kind == Kind::Mulligan || objective == Objective::Goldfish;
        if is_unsaid && opponent.hand_size == 0 {
            opponent.hand_size = OPENING_HAND;
        }
        let own = [&mut state.hand, &mut state.battlefield, &mut state.exile];
        for zone in own.into_iter().chain([&mut opponent.battlefield, &mut opponent.exile]) {
            zone.sort_by(|one, other| card_key(one).cmp(&card_key(other)));
        }
        Self { request, origins }
    }
}

fn counts(deck: &DeckChoice) -> Option<DeckChoice> {
    Deck::from_choice(deck).map(|deck| deck.choice())
}

/// Of copies, one that has just come stays last, where a rebuilt position looks for it.
fn card_key(card: &Card) -> impl Ord {
    let age = (card.status().arrived, card.summoning_sick);
    let size = (card.power, card.toughness, card.damage, &card.counters);
    (&card.name, age, card.tapped, card.attacking, card.blocking.is_some(), size)
}

/// Modes keep their order, which tells those apart whose words do not.
fn option_key(option: &Choice) -> impl Ord {
    let text = option.text.as_ref().filter(|_| option.action != Action::Mode);
    let value = option.value.filter(|_| option.action != Action::Mode);
    let ways = (option.via.as_ref().map(|it| it.as_str()), text, value);
    let player = option.player.as_ref().map(|it| it.as_str());
    (option.action.as_str(), option.card.as_ref().map(card_key), player, ways)
}
