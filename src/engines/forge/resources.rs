//! Paying with something other than mana, which is the pilot's choice: life for a Phyrexian symbol,
//! and cards to delve, convoke, improvise or waterbend with.

use super::cost::Cost;
use super::plan;
use super::purse::{Purse, Source};
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::steps::mode_option;
use crate::protocol::{Action, Choice, Kind};

/// What the pilot has settled about one payment.
#[derive(Clone, Default)]
pub struct Resources {
    keeps_life: bool,
    keeps_cards: bool,
    /// The ids of the cards that have paid. Forge leaves them in place until all is paid.
    picked: Vec<String>,
}

impl Resources {
    /// The next one to pay with, or `None` if mana pays for the rest. Only choices that leave a way
    /// to finish are offered.
    pub fn choose<'a>(
        &mut self,
        dialogue: &mut Dialogue,
        board: &Board,
        purse: &'a Purse,
        cost: &Cost,
    ) -> Interruptible<Option<&'a Source>> {
        let leaves_a_way = |source: &&Source| {
            let rest = cost.after(source.mana[0]);
            rest.is_some_and(|it| plan::covers(&purse.without(|it| it.card == source.card), &it))
        };
        let usable = purse.sources.iter().filter(|source| source.pays_directly());
        let (life, cards): (Vec<&Source>, Vec<&Source>) =
            usable.filter(leaves_a_way).partition(|source| source.is_life());
        let mut board = board.clone();
        board.status.mana_due = cost.total() as u32;
        self.picked.iter().for_each(|id| board.move_to(id, Zone::Picked));

        if let Some(&life) = life.first() {
            let may_decline = plan::covers(&purse.without(Source::is_life), cost);
            if !(may_decline && (self.keeps_life || prefers_mana(dialogue, &board)?)) {
                return Ok(Some(life));
            }
            self.keeps_life = true;
        }
        let may_stop = plan::covers(&purse.without(Source::pays_directly), cost);
        if cards.is_empty() || (self.keeps_cards && may_stop) {
            return Ok(None);
        }
        let chosen = choose_card(dialogue, &board, cards, may_stop)?;
        self.keeps_cards = chosen.is_none();
        self.picked.extend(chosen.map(|source| source.card.clone()));
        Ok(chosen)
    }
}

fn prefers_mana(dialogue: &mut Dialogue, board: &Board) -> Interruptible<bool> {
    let offer = |text, is_mana| Offer::new(mode_option(text), is_mana);
    let offers = vec![offer("pay mana", true), offer("pay two life", false)];
    dialogue.ask(Kind::Mode, board.state(), offers)
}

fn choose_card<'a>(
    dialogue: &mut Dialogue,
    board: &Board,
    mut cards: Vec<&'a Source>,
    may_stop: bool,
) -> Interruptible<Option<&'a Source>> {
    cards.sort_by_cached_key(|source| board.card(&source.card).name);
    let picks_left = board.status.mana_due.min(cards.len() as u32);
    let offer = |source: &'a Source| {
        let choice = Choice::with_card(Action::Choose, board.label(&source.card));
        Offer::new(choice.with_text(Some(keyword(board, &source.card).into())), Some(source))
    };
    let mut offers: Vec<_> = cards.into_iter().map(offer).collect();
    if may_stop {
        offers.push(Offer::new(Choice::new(Action::Done), None));
    }
    dialogue.ask(Kind::Select, board.state().with_picks_left(picks_left), offers)
}

/// The one by which this card pays. Forge's action does not always say.
fn keyword(board: &Board, id: &str) -> &'static str {
    let spell_has = |keyword| board.source_text().contains(keyword);
    match board.object(id) {
        Some(object) if object.zone == Zone::Graveyard => "delve",
        Some(object) if object.card.is_creature() && spell_has("convoke") => "convoke",
        _ if spell_has("improvise") => "improvise",
        _ => "waterbend",
    }
}
