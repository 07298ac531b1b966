//! Moves as the protocol's options.

use deckpilot_cards::{Keywords, Label, WayName, Zones};
use deckpilot_protocol::{Action, Block, Choice, Kind, Via};

use super::state::View;
use crate::bridge::cards::Cards;
use crate::bridge::vocabulary::{self, WAYS, word};
use crate::bridge::wording;
use crate::pool::{AbilityData, AbilityId, Op, Purpose};
use crate::rules::Past;
use crate::set::{Id, Set};
use crate::state::{Asking, Move, Position};

pub fn kind(asking: Asking) -> Kind {
    match asking {
        Asking::Mulligan => Kind::Mulligan,
        Asking::Priority => Kind::Main,
        Asking::Attack => Kind::Attack,
        Asking::Block => Kind::Block,
        Asking::Target | Asking::Defender(_) | Asking::Victim(_) => Kind::Target,
        Asking::Pick(Purpose::Discard) => Kind::Discard,
        Asking::Pick(Purpose::Sacrifice) => Kind::Sacrifice,
        Asking::Pick(Purpose::Bottom) => Kind::Bottom,
        Asking::Pick(_) | Asking::Order => Kind::Select,
        Asking::Madness => Kind::Madness,
        Asking::Confirm | Asking::Untap(_) | Asking::Kicker(_) => Kind::Confirm,
        Asking::Way | Asking::Mode | Asking::Branch | Asking::Color | Asking::Type => Kind::Mode,
        Asking::X | Asking::Share(_) => Kind::Number,
    }
}

/// Engines draw the lines between some kinds elsewhere.
pub fn may_be_asked_as(asking: Asking, other: &Kind) -> bool {
    let is_pick = |kind: &Kind| {
        matches!(kind, Kind::Bottom | Kind::Discard | Kind::Sacrifice | Kind::Select | Kind::Target)
    };
    let own = kind(asking);
    own == *other
        || (is_pick(&own) && is_pick(other))
        || matches!(
            (asking, other),
            (Asking::Madness | Asking::Branch, Kind::Confirm)
                | (Asking::Confirm, Kind::Madness)
                | (Asking::Kicker(_), Kind::Number)
        )
}

/// The words for each `Move::Mode` of the question, by its index.
pub fn mode_texts(position: &Position, cards: &Cards, asking: Asking) -> Vec<String> {
    let Some(frame) = position.frames.last() else { return Vec::new() };
    let (pool, source) = (position.pool, &position[frame.cx.source]);
    match (asking, frame.program.get(frame.at)) {
        (Asking::Way, _) => {
            pool[source.card].ways.iter().map(|way| wording::way(pool, source.card, way)).collect()
        }
        (Asking::Branch, Some(Op::OneOf { branches, .. })) => {
            let aims = &position.script_of(&frame.cx).aims;
            branches.iter().map(|branch| wording::branch(&branch.effect, aims)).collect()
        }
        _ => wording::modes(cards, source.face, position.script_of(&frame.cx)),
    }
}

impl View<'_, '_> {
    pub fn option(&self, asking: Asking, answer: Move) -> Choice {
        let position = self.position;
        let with_card = |action, id| Choice::with_card(action, self.label(id));
        let mode = |text: String| Choice::new(Action::Mode).with_text(Some(text.into()));
        match answer {
            Move::Pass => Choice::new(Action::Pass),
            Move::PlayLand(id, false) => self.with_zone(with_card(Action::PlayLand, id), id),
            Move::PlayLand(id, true) => {
                let back = position.pool[position[id].card].other.unwrap_or(position[id].card);
                self.with_zone(Choice::with_card(Action::PlayLand, self.cards.printed(back)), id)
            }
            Move::Cast(id, way) => self.cast(id, way),
            Move::Activate(id, ability) => self.activation(id, ability),
            Move::CastPrepared(id) => {
                with_card(Action::Activate, id).with_text(Some("cast its prepared spell".into()))
            }
            Move::Pick(id) => {
                let action =
                    if kind(asking) == Kind::Target { Action::Target } else { Action::Choose };
                self.about(Choice::new(action), id)
            }
            Move::Done | Move::Attack(_) | Move::AttackWithAll if asking == Asking::Attack => {
                let attackers = self.in_order(position.attack_after(answer));
                let cards = attackers.into_iter().map(|id| self.label(id));
                Choice::new(Action::Attack).with_attackers(cards.collect())
            }
            Move::Done | Move::Block { .. } if asking == Asking::Block => {
                let block = |(blocker, attacker)| Block {
                    blocker: self.label(blocker),
                    attacker: self.label(attacker),
                };
                let blocks = position.blocks_after(answer).into_iter().map(block);
                Choice::new(Action::Block).with_blocks(blocks.collect())
            }
            Move::Yes if asking == Asking::Mulligan => Choice::new(Action::Keep),
            Move::No if asking == Asking::Mulligan => Choice::new(Action::Mulligan),
            Move::Yes => Choice::new(Action::Yes),
            Move::No => Choice::new(Action::No),
            Move::Mode(index) => {
                let texts = mode_texts(position, self.cards, asking);
                mode(texts.into_iter().nth(index.into()).unwrap_or_default())
            }
            Move::Color(color) => mode(vocabulary::color_words(color).join(" ")),
            Move::Type(subtype) => mode(subtype.name().into()),
            Move::Number(number) => {
                let option = Choice::new(Action::Number).with_value(Some(number.into()));
                if let Asking::Share(id) = asking { self.about(option, id) } else { option }
            }
            _ => Choice::new(Action::Done),
        }
    }

    fn about(&self, mut option: Choice, id: Id) -> Choice {
        if id.is_player() {
            return option.with_player(Some(self.side(id)));
        }
        let controller = self.side(self.position.controller(id, Past::NONE));
        let is_target = option.action != Action::Choose;
        option.card = Some(self.label(id).with_controller(is_target.then_some(controller)));
        option
    }

    /// Tells a card in another zone from its copy in the hand.
    fn with_zone(&self, option: Choice, id: Id) -> Choice {
        let text = match self.position[id].zone {
            Zones::EXILE => "from exile",
            Zones::GRAVEYARD => "from the graveyard",
            Zones::LIBRARY => "from the library",
            _ => return option,
        };
        option.with_text(Some(text.into()))
    }

    fn cast(&self, id: Id, way: WayName) -> Choice {
        let option = Choice::with_card(Action::Cast, self.label(id));
        match way {
            WayName::Flashback | WayName::Alternative | WayName::Plot => {
                option.with_via(vocabulary::via(way))
            }
            WayName::Normal => self.with_zone(option, id),
            _ if self.position[id].zone != Zones::HAND => self.with_zone(option, id),
            _ => {
                let text = word(&WAYS, way).map(|name| name.replace('_', "-").into());
                option.with_via(Some(Via::Alternative)).with_text(text)
            }
        }
    }

    fn activation(&self, id: Id, ability: AbilityId) -> Choice {
        let pool = self.position.pool;
        if matches!(&pool[ability], AbilityData::Activated(it) if it.label == Label::Plot) {
            return Choice::with_card(Action::Plot, self.label(id));
        }
        let zone = self.position[id].zone;
        let is_activated = |it: &AbilityId| {
            self.position.activated(Some(*it)).is_some_and(|it| it.zone.intersects(zone))
        };
        let all: Vec<AbilityId> = self.position.abilities(id).filter(is_activated).collect();
        let place = all.iter().position(|it| *it == ability).filter(|_| all.len() > 1);
        Choice::with_card(Action::Activate, self.label(id))
            .with_text(Some(wording::ability(pool, ability).to_owned().into()))
            .with_value(place.map(|place| place as i64))
    }
}

impl Position<'_> {
    /// The whole declaration that an answer to `Asking::Attack` stands for.
    pub(crate) fn attack_after(&self, answer: Move) -> Set {
        let able = self.able_attackers();
        let required = able.filter(|id| self[id].traits.has_keyword(Keywords::MUST_ATTACK));
        match answer {
            Move::AttackWithAll => able,
            Move::Attack(id) => self.game.turn.handled | required | Set::of(id),
            _ => self.game.turn.handled | required,
        }
    }

    /// Likewise for `Asking::Block`: each blocker with its attacker.
    pub(crate) fn blocks_after(&self, answer: Move) -> Vec<(Id, Id)> {
        let declared = self.game.turn.handled.into_iter().map(|id| (id, self[id].foe));
        let mut blocks: Vec<(Id, Id)> = declared.collect();
        if let Move::Block { attacker, blocker, partner } = answer {
            blocks.extend([blocker].into_iter().chain(partner).map(|id| (id, attacker)));
        }
        blocks
    }
}
