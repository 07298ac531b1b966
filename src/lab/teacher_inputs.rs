//! An afterstate as the teacher's sparse inputs.

use std::sync::LazyLock;

use super::search::life_to_burn;
use super::value_net::Inputs;
use crate::deck::{Deck, Goal};
use crate::goldfish_sim::cards::{CARD_COUNT, CardId, Counts, Effect};
use crate::goldfish_sim::mana::GREEN;
use crate::goldfish_sim::{Position, Role, SimDeck, Step};
use crate::protocol::Phase;

/// For each goal: the cards whose odds are inputs, with their share of the shipped list.
static USUAL_SHARES: LazyLock<[Vec<(CardId, f32)>; 2]> = LazyLock::new(|| {
    ["madness", "tron"].map(|name| {
        let deck = Deck::shipped(name)
            .and_then(|deck| SimDeck::new(&deck).ok())
            .expect("the simulator plays it");
        let share =
            |card| (card, f32::from(stand_ins(deck.counts)[card]) / deck.counts.total() as f32);
        CardId::taught_for(deck.goal).map(share).collect()
    })
});

fn stand_ins(zone: Counts) -> Counts {
    let mut counts = Counts::default();
    zone.distinct().for_each(|card| counts[card.stand_in()] += zone[card]);
    counts
}

struct Writer {
    on: Inputs,
    next: usize,
}

impl Writer {
    fn unary(&mut self, amount: impl Into<usize>, width: usize) {
        self.on.extend((self.next..self.next + amount.into().min(width)).map(|input| (input, 1.0)));
        self.next += width;
    }

    fn zone(&mut self, counts: Counts, width: usize) {
        let first = self.next;
        for card in counts.distinct() {
            self.next = first + card.index() * width;
            self.unary(counts[card], width);
        }
        self.next = first + CARD_COUNT * width;
    }

    /// Centred, so that an ordinary library is near zero.
    fn odds(&mut self, library: Counts, goal: Goal) {
        let size = library.total().max(1) as f32;
        for &(card, usual) in &USUAL_SHARES[goal as usize] {
            let surprise = f32::from(library[card]) / size - usual;
            self.on.extend((surprise != 0.0).then_some((self.next + card.index(), 6.0 * surprise)));
        }
        self.next += CARD_COUNT;
    }
}

pub fn input_count() -> usize {
    inputs(&Position::new(Counts::default(), true, 20)).1
}

/// The inputs that are on, and how many inputs there are.
pub fn inputs(position: &Position) -> (Inputs, usize) {
    let mut in_play: Counts =
        position.battlefield.iter().map(|permanent| permanent.card.stand_in()).collect();
    let (mut graveyard, mut draws, mut discards, mut madness) = (position.graveyard, 0, 0, 0_u8);
    for item in position.stack.iter().chain(&position.triggered) {
        match item.role {
            Role::MadnessTrigger => madness += 1,
            Role::ReturnTrigger => {
                (graveyard[item.card], in_play[item.card]) =
                    (graveyard[item.card] - 1, in_play[item.card] + 1)
            }
            Role::Spell if !item.flashback => graveyard[item.card] += 1,
            _ => {}
        }
        for effect in item.effects_left() {
            discards += if let Effect::Discard(count) = effect { *count } else { 0 };
        }
    }
    match position.step {
        Step::Draw(count) if !position.is_looking() => draws += count,
        Step::Discard(count) => discards += count,
        _ => {}
    }
    for card in graveyard
        .distinct()
        .filter(|card| card.rules().flashback.is_none() && !card.rules().returns_on_third_draw)
    {
        graveyard[card] = 0;
    }

    let mut writer = Writer { on: Vec::with_capacity(96), next: 0 };
    writer.unary(true, 1);
    writer.zone(stand_ins(position.hand), 6);
    writer.zone(in_play, 7);
    writer.zone(graveyard, 3);
    let life = if position.goal == Goal::Kill { life_to_burn(position).max(0) as usize } else { 0 };
    // Coarse steps and a remainder light far fewer inputs than one long run.
    writer.unary(life / 4, 10);
    (1..=20).for_each(|exact| writer.unary(life >= exact && life / 4 == exact / 4, 1));
    let mana = position.available();
    writer.unary(mana.iter().sum::<u8>(), 7);
    writer.unary(position.plotted_earlier.total(), 2);
    writer.unary(position.plotted_this_turn.total(), 2);
    writer.unary(draws, 2);
    writer.unary(discards, 3);
    writer.unary(madness, 2);
    writer.unary(position.cards_drawn, 3);
    writer.unary(!position.land_played, 1);
    writer.unary(position.phase == Phase::End, 1);
    writer.unary(position.turn.saturating_sub(8), 4);

    let pieces = |zone: Counts| CardId::TRON.iter().filter(|&&land| zone[land] > 0).count();
    writer.unary(pieces(in_play), 2);
    writer.unary(pieces(in_play + position.hand), 3);
    writer.unary(mana[usize::from(GREEN)], 2);
    writer.unary(position.pool[usize::from(GREEN)], 1);
    writer.unary(position.is_looking(), 1);
    writer.odds(stand_ins(position.library), position.goal);
    (writer.on, writer.next)
}
