//! Which moves of a position a request's options stand for.

mod modes;

use std::collections::HashMap;

use deckpilot_cards::{Label, WayName, Zones};
use deckpilot_protocol::{Action, Card, Choice, Request, Via};
use serde_json::Value;

use self::modes::Mode;
use super::cards::Cards;
use super::{cues, vocabulary, wording};
use crate::pool::{AbilityData, AbilityId};
use crate::rules::{Past, offered_as};
use crate::set::{Id, Set};
use crate::state::{Asking, Move, Position, Task};

/// The objects behind a request's ids.
#[derive(Clone, Default)]
pub struct Ids(HashMap<String, Id>);

impl Ids {
    pub fn insert(&mut self, card: &Card, id: Id) {
        if let Some(value) = &card.id {
            self.0.entry(value.to_string()).or_insert(id);
        }
    }

    pub fn get(&self, value: &Value) -> Option<Id> {
        self.0.get(&value.to_string()).copied()
    }

    pub fn of(&self, card: &Card) -> Option<Id> {
        self.get(card.id.as_ref()?)
    }

    fn has(&self, id: Id) -> bool {
        self.0.values().any(|known| *known == id)
    }
}

/// What an option is, in a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The likeliest first. An option can stand for any of several copies, or for none.
    Moves(Vec<Move>),
    /// It makes mana, which the simulator does when it pays.
    Mana(Option<Move>),
    /// It takes a play back, gives the game up, or cannot be paid for.
    NoPlay,
}

impl Meaning {
    pub fn moves(&self) -> &[Move] {
        match self {
            Self::Moves(moves) => moves,
            Self::Mana(only) => only.as_slice(),
            Self::NoPlay => &[],
        }
    }
}

pub struct Matcher<'a, 'p> {
    pub position: &'a Position<'p>,
    pub cards: &'a Cards,
    pub ids: &'a Ids,
    /// Whose request it is.
    pub viewer: Id,
}

impl Matcher<'_, '_> {
    /// One for each option.
    pub fn meanings(&self, request: &Request) -> Vec<Meaning> {
        let Some(question) = self.position.question() else {
            return vec![Meaning::Moves(Vec::new()); request.options.len()];
        };
        let modes = self.modes(request, question.asking);
        let meaning = |(option, mode): (&Choice, Option<Mode>)| match option.action {
            Action::Cancel | Action::Concede => Meaning::NoPlay,
            Action::Activate => self.activation(option),
            Action::Mode => Meaning::Moves(
                self.combination(request, option, question.asking)
                    .unwrap_or(Vec::from_iter(mode.map(|it| it.answer))),
            ),
            _ => match self.moves(option, question.asking) {
                moves if moves.is_empty() && option.unpayable => Meaning::NoPlay,
                moves => Meaning::Moves(moves),
            },
        };
        request.options.iter().zip(modes).map(meaning).collect()
    }

    /// The moves that no option stands for, apart from those that make mana.
    pub fn unmatched(&self, meanings: &[Meaning]) -> Vec<Move> {
        let matched: Vec<Move> = meanings.iter().flat_map(Meaning::moves).copied().collect();
        // Where it takes two to block, the adapters offer only some of the pairs.
        let is_offered = |answer: &Move| match *answer {
            Move::Block { attacker, partner: Some(_), .. } => matched
                .iter()
                .any(|it| matches!(it, Move::Block { attacker: same, .. } if *same == attacker)),
            _ => matched.contains(answer) || self.position.makes_mana(*answer),
        };
        self.position.moves().iter().copied().filter(|it| !is_offered(it)).collect()
    }

    fn offered(&self, test: impl Fn(Move) -> bool) -> Vec<Move> {
        self.position.moves().iter().copied().filter(|answer| test(*answer)).collect()
    }

    /// The moves whose thing the option names, the most like it first.
    fn naming(&self, card: Option<&Card>, thing: impl Fn(Move) -> Option<Id>) -> Vec<Move> {
        let Some(card) = card else { return Vec::new() };
        let mut moves = self.offered(|answer| thing(answer).is_some_and(|id| self.names(card, id)));
        moves.sort_by_key(|answer| thing(*answer).map(|id| self.unlikeness(card, id)));
        moves
    }

    pub fn names(&self, card: &Card, id: Id) -> bool {
        if let Some(known) = self.ids.of(card).filter(|_| !card.ability) {
            return known == id;
        }
        let (position, object) = (self.position, &self.position[id]);
        let identity = self.cards.identify(card);
        let name = self.cards.name(identity.card);
        let controller = card.controller.as_ref().map(|side| vocabulary::player(side, self.viewer));
        !id.is_player()
            && (name == self.cards.name(object.card) || name == position.name(id))
            && controller.is_none_or(|player| player == position.controller(id, Past::NONE))
    }

    /// Of copies that the option does not tell apart, a tapped one is given up first.
    fn unlikeness(&self, card: &Card, id: Id) -> (bool, bool, bool) {
        let (object, is_tapped) = (&self.position[id], self.position.game.board.tapped.has(id));
        let counters = object.counters.iter().map(|(_, count)| i64::from(count)).sum::<i64>();
        let shown = card.counters.values().fold(0_i64, |sum, count| sum.saturating_add(*count));
        let is_marked = card.controller.is_some() || card.type_line.is_some();
        (self.ids.has(id), is_marked && (is_tapped != card.tapped || counters != shown), !is_tapped)
    }

    fn moves(&self, option: &Choice, asking: Asking) -> Vec<Move> {
        let only = |answer: Move| self.offered(|it| it == answer);
        let card = option.card.as_ref();
        let is_yes = option.action == Action::Yes;
        match option.action {
            Action::Pass => only(Move::Pass),
            Action::Keep if asking == Asking::Mulligan => only(Move::Yes),
            Action::Mulligan if asking == Asking::Mulligan => only(Move::No),
            Action::Done if !matches!(asking, Asking::Attack | Asking::Block) => {
                let kept = self.position.frames.last().and_then(|frame| match frame.task {
                    Task::Retarget(index) => frame.cx.targets.get(usize::from(index)),
                    _ => None,
                });
                // A copy keeps its target.
                self.offered(|it| {
                    it == Move::Done || Some(it) == kept.map(|old| Move::Pick(old.id))
                })
            }
            Action::Yes | Action::No => match asking {
                Asking::Mulligan => Vec::new(),
                // Of two costs, a yes takes the first.
                Asking::Branch => only(Move::Mode((!is_yes).into())),
                Asking::Kicker(_) if !self.position.moves().contains(&Move::No) => {
                    self.offered(|it| matches!(it, Move::Number(times) if (times > 0) == is_yes))
                }
                _ => only(if is_yes { Move::Yes } else { Move::No }),
            },
            Action::PlayLand => self.naming(card, |answer| match answer {
                Move::PlayLand(id, _) => self.is_in_named_zone(option, id).then_some(id),
                _ => None,
            }),
            Action::Cast => self.casts(option),
            Action::Plot => self.naming(card, |answer| match answer {
                Move::Activate(id, ability) => (self.label(ability) == Label::Plot).then_some(id),
                _ => None,
            }),
            Action::Choose | Action::Target => match &option.player {
                Some(side) => only(Move::Pick(vocabulary::player(side, self.viewer))),
                None => {
                    self.naming(card, |it| if let Move::Pick(id) = it { Some(id) } else { None })
                }
            },
            Action::Number => {
                let number = option.value.and_then(|value| u8::try_from(value).ok());
                number.map_or_else(Vec::new, |number| only(Move::Number(number)))
            }
            Action::Attack if asking == Asking::Attack => {
                let attackers = self.all(option.attackers.iter().chain(card), self.viewer);
                self.offered(|answer| Some(self.position.attack_after(answer)) == attackers)
            }
            Action::Block if asking == Asking::Block => {
                let blocks = self.blocks(option);
                self.offered(|answer| {
                    let after = self.position.blocks_after(answer);
                    let is_same = |it: &Vec<_>| {
                        it.len() == after.len() && after.iter().all(|block| it.contains(block))
                    };
                    blocks.as_ref().is_some_and(is_same)
                })
            }
            _ => Vec::new(),
        }
    }

    /// A creature of the player's for each card. Those with no id are taken in their order.
    pub fn all<'c>(&self, cards: impl Iterator<Item = &'c Card>, player: Id) -> Option<Set> {
        let mut found = Set::EMPTY;
        for card in cards {
            found.insert(self.creature(card, player, found)?);
        }
        Some(found)
    }

    fn creature(&self, card: &Card, player: Id, taken: Set) -> Option<Id> {
        let (position, board) = (self.position, &self.position.game.board);
        let named = (position.controlled(player) - taken).filter(|id| self.names(card, id));
        let is_unfit = |id: &Id| {
            let is_sick = player == position.game.turn.active && position.is_summoning_sick(*id);
            (!board.attacking.has(*id), board.tapped.has(*id), is_sick)
        };
        named.into_iter().min_by_key(is_unfit)
    }

    /// Each blocker with its attacker.
    pub fn blocks(&self, option: &Choice) -> Option<Vec<(Id, Id)>> {
        let mut blocks: Vec<(Id, Id)> = Vec::new();
        for block in &option.blocks {
            let taken = blocks.iter().map(|(blocker, _)| *blocker).collect();
            let blocker = self.creature(&block.blocker, self.viewer, taken)?;
            blocks.push((
                blocker,
                self.creature(&block.attacker, self.viewer.opponent(), Set::EMPTY)?,
            ));
        }
        Some(blocks)
    }

    fn is_in_named_zone(&self, option: &Choice, id: Id) -> bool {
        let zone = self.position[id].zone;
        match vocabulary::named_zone(option) {
            Some(named) => zone == named,
            // Not every engine says where the card is.
            None => {
                let hand = self.position.cards(self.viewer, Zones::HAND);
                zone == Zones::HAND
                    || !hand.any(|it| self.position.name(it) == self.position.name(id))
            }
        }
    }

    fn casts(&self, option: &Choice) -> Vec<Move> {
        let fits = |id: Id, way: WayName| match &option.via {
            None => self.is_in_named_zone(option, id) && way != WayName::Alternative,
            Some(Via::Alternative) => {
                (way != WayName::Normal || self.names_later_way(option, id))
                    && !matches!(way, WayName::Flashback | WayName::Plot)
            }
            via => vocabulary::way(via.as_ref()) == way,
        };
        let mut moves = self.naming(option.card.as_ref(), |answer| match answer {
            Move::Cast(id, way) => fits(id, way).then_some(id),
            _ => None,
        });
        moves.sort_by_key(|answer| !matches!(answer, Move::Cast(_, WayName::Normal)));
        moves
    }

    /// Such as evoke, which the simulator asks for once the casting has begun.
    fn names_later_way(&self, option: &Choice, id: Id) -> bool {
        let text = option.text.as_deref().unwrap_or_default().to_lowercase();
        self.position.pool[self.position[id].card].ways.iter().any(|way| {
            let word =
                vocabulary::via(way.name).filter(|_| offered_as(way.name) == WayName::Normal);
            word.is_some_and(|word| text.contains(word.as_str()))
        })
    }

    fn label(&self, ability: AbilityId) -> Label {
        match &self.position.pool[ability] {
            AbilityData::Activated(it) => it.label,
            _ => Label::None,
        }
    }

    fn activation(&self, option: &Choice) -> Meaning {
        let (position, card) = (self.position, option.card.as_ref());
        let text = option.text.as_deref().unwrap_or_default();
        if text.contains("prepared spell") {
            let prepared =
                |answer| if let Move::CastPrepared(id) = answer { Some(id) } else { None };
            return Meaning::Moves(self.naming(card, prepared));
        }
        let moves = self.naming(card, |answer| match answer {
            Move::Activate(id, ability) => {
                let meant = self.abilities_meant(option, id);
                (meant.is_empty() || meant.contains(&ability)).then_some(id)
            }
            _ => None,
        });
        if moves.iter().any(|answer| !position.makes_mana(*answer)) {
            return Meaning::Moves(
                moves.into_iter().filter(|it| !position.makes_mana(*it)).collect(),
            );
        }
        let own = position.controlled(self.viewer)
            | position.cards(self.viewer, Zones::HAND | Zones::GRAVEYARD);
        let mut sources: Vec<Id> =
            own.filter(|id| card.is_some_and(|it| self.names(it, id))).into_iter().collect();
        sources.sort_by_key(|id| position.game.board.tapped.has(*id));
        let uses = sources.iter().flat_map(|&id| {
            self.abilities_meant(option, id)
                .into_iter()
                .map(move |ability| Move::Activate(id, ability))
        });
        match moves.into_iter().chain(uses).find(|answer| position.makes_mana(*answer)) {
            None if option.unpayable => Meaning::NoPlay,
            None if !text.to_lowercase().contains("add {") => Meaning::Moves(Vec::new()),
            mana => Meaning::Mana(mana),
        }
    }

    /// Those of the object's activated abilities that the option may be about.
    pub fn abilities_meant(&self, option: &Choice, id: Id) -> Vec<AbilityId> {
        let (position, pool) = (self.position, self.position.pool);
        let is_activated = |it: &AbilityId| {
            position.activated(Some(*it)).is_some_and(|it| it.zone.intersects(position[id].zone))
        };
        let mut all: Vec<AbilityId> = position.abilities(id).filter(is_activated).collect();
        let Some(text) = &option.text else {
            let by_index = option.value.and_then(|index| all.get(usize::try_from(index).ok()?));
            // An engine may count them in another order.
            let is_offered = |it: &&AbilityId| position.moves().contains(&Move::Activate(id, **it));
            return by_index.filter(is_offered).map_or(all.clone(), |ability| vec![*ability]);
        };
        // The simulator's own words are nearer than any others, and cost far less to check.
        let is_quoted = |it: &AbilityId| wording::ability(pool, *it) == &**text;
        if all.iter().any(is_quoted) {
            all.retain(is_quoted);
        }
        let distance =
            |it: &AbilityId| cues::distance_to_ability(text, pool, position[id].face, *it);
        let least = all.iter().filter(|_| all.len() > 1).map(distance).min();
        all.iter().copied().filter(|it| least.is_none_or(|least| distance(it) == least)).collect()
    }
}

impl Position<'_> {
    pub(crate) fn makes_mana(&self, answer: Move) -> bool {
        let Move::Activate(_, ability) = answer else { return false };
        matches!(&self.pool[ability], AbilityData::Activated(it) if it.is_mana)
    }
}
