//! A request as the duel rules see it: the battle, the mana and the cards in hand.

use super::battle::{Battle, ENEMY, MOST_FIGHTERS, OWN, Stage};
use super::fighter::Fighter;
use crate::card_text::effects::MOST;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::CardFacts;
use crate::card_text::reading::Reading;
use crate::card_text::targeting::aims_at_own_side;
use crate::pilot::deadline::checkpoint;
use crate::protocol::{Action, Card, Objective, Phase, Request, State};

/// Of any one zone, and of the options, no more cards than this are read.
pub const MOST_CARDS: usize = 200;
const MOST_IN_HAND: usize = 16;

pub struct Scene<'a> {
    pub state: &'a State,
    pub battle: Battle,
    /// The battle's outlook as it stands.
    pub outlook: f32,
    pub hand: Vec<(&'a Card, Reading)>,
    pub mana: Mana,
    pub lands: usize,
    /// Damage to the opponent for each instant or sorcery that we cast.
    pub ping: i32,
    /// Against a goldfish, no card is worth keeping for later.
    pub is_goldfish: bool,
    /// Each creature's side and card, indexed by its fighter's tag.
    creatures: Vec<(usize, &'a Card)>,
}

impl<'a> Scene<'a> {
    pub fn new(request: &'a Request) -> Self {
        let state = &request.state;
        let creatures = creatures(request);
        let mut sides = [OWN, ENEMY].map(|_| smallvec::SmallVec::<[Fighter; 8]>::new());
        let mut ping = 0;
        for (tag, &(side, card)) in creatures.iter().enumerate() {
            checkpoint();
            let reading = Reading::of(card);
            let blocked =
                |(_, other): &(usize, &Card)| card.blocking.is_some() && other.id == card.blocking;
            ping += if side == OWN { reading.ping } else { 0 };
            sides[side].push(Fighter {
                tag,
                blocking: creatures.iter().position(blocked),
                ..Fighter::of(card, &reading)
            });
        }
        for side in &mut sides {
            side.sort_by(|one, other| other.worth().total_cmp(&one.worth()));
            side.truncate(MOST_FIGHTERS);
        }
        let stage = match state.phase {
            _ if sides.iter().flatten().any(|fighter| fighter.attacking) => {
                [Stage::Block, Stage::Damage][usize::from(state.blocks_declared)]
            }
            Phase::Upkeep | Phase::Draw | Phase::Main1 => Stage::Attack,
            _ => Stage::Over,
        };
        let battle = Battle {
            sides,
            life: [state.life, state.opponent.life].map(|life| life.clamp(1, MOST)),
            active: if state.active { OWN } else { ENEMY },
            stage,
            block_limit: state.block_limit.map_or(usize::MAX, |limit| limit as usize),
        };
        Self {
            state,
            outlook: battle.outlook(),
            battle,
            hand: state
                .hand
                .iter()
                .take(MOST_IN_HAND)
                .map(|card| (card, Reading::of(card)))
                .collect(),
            mana: Mana::of(state),
            lands: state.battlefield.iter().filter(|card| card.is_land()).count(),
            ping,
            is_goldfish: request.objective == Some(Objective::Goldfish),
            creatures,
        }
    }

    /// The side and the index in the battle of a creature that an option names. `taken` has tags to
    /// pass over.
    pub fn locate(
        &self,
        card: &Card,
        side: Option<usize>,
        taken: &[usize],
    ) -> Option<(usize, usize)> {
        checkpoint();
        let sides = [OWN, ENEMY].into_iter().filter(|other| side.is_none_or(|side| side == *other));
        let is_it = |fighter: &Fighter| {
            card.refers_to(self.creatures[fighter.tag].1) && !taken.contains(&fighter.tag)
        };
        sides
            .filter_map(|side| Some((side, self.battle.sides[side].iter().position(is_it)?)))
            .next()
    }

    pub fn lands_in_hand(&self) -> usize {
        self.hand.iter().filter(|(card, _)| card.is_land()).count()
    }
}

/// The creatures on the battlefield, and any that only an option describes.
fn creatures(request: &Request) -> Vec<(usize, &Card)> {
    let state = &request.state;
    let in_play = [(OWN, &state.battlefield), (ENEMY, &state.opponent.battlefield)].into_iter();
    let mut found: Vec<(usize, &Card)> = in_play
        .flat_map(|(side, cards)| {
            cards
                .iter()
                .filter(|card| card.is_creature())
                .take(MOST_CARDS)
                .map(move |card| (side, card))
        })
        .collect();
    let elsewhere = || {
        state.graveyard.iter().chain(&state.opponent.graveyard).chain(&state.stack).take(MOST_CARDS)
    };
    for option in request.options.iter().take(MOST_FIGHTERS) {
        let target =
            option.card.iter().filter(|card| option.action == Action::Target && card.is_creature());
        let target = target.filter(|card| !elsewhere().any(|other| card.refers_to(other)));
        let aimed =
            target.map(|card| (if aims_at_own_side(option, state) { OWN } else { ENEMY }, card));
        let blocks = option
            .blocks
            .iter()
            .flat_map(|block| [(OWN, &block.blocker), (ENEMY, &block.attacker)]);
        for (side, card) in option
            .attackers
            .iter()
            .map(|card| (OWN, card))
            .chain(blocks)
            .chain(aimed)
            .take(MOST_FIGHTERS)
        {
            checkpoint();
            if !found.iter().any(|&(own_side, other)| own_side == side && card.refers_to(other)) {
                found.push((side, card));
            }
        }
    }
    found
}
