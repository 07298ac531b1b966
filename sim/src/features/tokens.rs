//! The things that a player can see, each kind of them as one token.

use arrayvec::ArrayVec;
use deckpilot_cards::{Counter, Keywords, Types, Zones};

use super::cards::{ability_row, face_row};
use super::{GROUPS, ONE, Row, TOKEN, TOKENS, Token};
use crate::set::{Id, Set};
use crate::state::{Entry, Position, Status};

/// Past this many blockers of one attacker, who can block it is not worked out.
const RIVALS: usize = 10;
const KEYWORDS: [Keywords; 11] = [
    Keywords::FLYING,
    Keywords::REACH,
    Keywords::TRAMPLE,
    Keywords::VIGILANCE,
    Keywords::LIFELINK,
    Keywords::DEATHTOUCH,
    Keywords::FIRST_STRIKE.union(Keywords::DOUBLE_STRIKE),
    Keywords::HEXPROOF.union(Keywords::SHROUD),
    Keywords::INDESTRUCTIBLE,
    Keywords::CANT_ATTACK.union(Keywords::DEFENDER).union(Keywords::DOESNT_UNTAP),
    Keywords::CANT_BLOCK,
];

#[derive(Clone, Copy)]
enum Group {
    Hand,
    OwnCreature,
    OwnOther,
    TheirCreature,
    TheirOther,
    Stack,
    /// Its own cards in any other zone, and its lasting effects.
    OwnElse,
    TheirElse,
}

pub struct View<'a, 'p> {
    pub position: &'a Position<'p>,
    pub player: Id,
    /// Attackers and blockers, with those of a declaration that is not finished.
    pub attackers: Set,
    pub blockers: Set,
    /// By a spell or an ability, on the stack or on its way there.
    targeted: Set,
    /// In a choice that is not finished.
    picked: Set,
    hosts: Set,
    tokens: &'a mut ArrayVec<Token, TOKENS>,
    added: Set,
    index_of: [u8; 256],
}

impl<'a, 'p> View<'a, 'p> {
    pub fn new(
        position: &'a Position<'p>,
        player: Id,
        tokens: &'a mut ArrayVec<Token, TOKENS>,
    ) -> Self {
        use crate::state::Stage;
        let (board, turn) = (&position.game.board, &position.game.turn);
        let declared = |stage| if turn.stage == stage { turn.handled } else { Set::EMPTY };
        let entries = position.stack.iter().chain(position.frames.iter().map(|it| &it.cx.entry));
        tokens.clear();
        tokens.push(Token { row: 0, features: [0; TOKEN] });
        Self {
            position,
            player,
            attackers: board.attacking | declared(Stage::Attackers),
            blockers: board.blocking | declared(Stage::Blockers),
            targeted: entries.flat_map(|entry| &entry.targets).map(|target| target.id).collect(),
            picked: position.frames.last().map_or(declared(Stage::Begin), |it| it.picking.own),
            hosts: board.delicate.into_iter().map(|id| position[id].host).collect(),
            tokens,
            added: Set::EMPTY,
            index_of: [0; 256],
        }
    }

    pub fn add_all(&mut self) {
        let (position, player) = (self.position, self.player);
        let board = &position.game.board;
        position
            .stack
            .iter()
            .rev()
            .take(4)
            .enumerate()
            .for_each(|(depth, it)| self.add_entry(it, depth));
        let open = position.zone(Zones::GRAVEYARD) | position.cards(player, Zones::EXILE);
        let permits = position.permits(player);
        let afield = (board.afield & open).filter(|id| {
            let face = &position.pool[position[id].card];
            face.playable_in.intersects(position[id].zone)
                || !face.lurks_for.is_empty()
                || !position[id].marks.is_empty()
        });
        let frame = position.frames.last().filter(|frame| frame.cx.you == player);
        let seen = frame.map_or(Set::EMPTY, |frame| frame.cx.memory.seen);
        let seen = if seen.len() <= 5 { seen } else { Set::EMPTY };
        let hand = position.cards(player, Zones::HAND);
        for things in [
            board.creatures,
            hand,
            position.battlefield(),
            seen,
            afield | permits.paid | permits.free,
        ] {
            things.into_iter().for_each(|id| _ = self.token_of(id));
        }
        for ongoing in position.ongoing.iter().filter(|it| (it.about & board.creatures).is_empty())
        {
            let group = if ongoing.you == player { Group::OwnElse } else { Group::TheirElse };
            self.add(ability_row(position.pool, ongoing.ability), group, [0; TOKEN]);
        }
    }

    /// Adds it, unless it has been. A player, and what there is no room for, is token 0.
    pub fn token_of(&mut self, id: Id) -> u8 {
        if id.is_some() && !id.is_player() && !self.added.has(id) {
            self.added.insert(id);
            self.index_of[id.index()] = self.add_object(id);
        }
        self.index_of[id.index()]
    }

    fn add(&mut self, row: u32, group: Group, mut features: [i8; TOKEN]) -> u8 {
        let group = group as usize;
        let is_same = |it: &Token| {
            it.row == row && it.features[group] > 0 && it.features[GROUPS..] == features[GROUPS..]
        };
        if let Some(index) = self.tokens.iter().position(is_same) {
            let count = &mut self.tokens[index].features[group];
            *count = count.saturating_add(ONE as i8);
            return index as u8;
        }
        features[group] = ONE as i8;
        if self.tokens.try_push(Token { row, features }).is_ok() {
            self.tokens.len() as u8 - 1
        } else {
            0
        }
    }

    fn add_entry(&mut self, entry: &Entry, depth: usize) {
        let position = self.position;
        let mut features = [0; TOKEN];
        let row = &mut Row::over(&mut features);
        row.skip(TOKEN - 8);
        row.flag(entry.you == self.player);
        row.flag(depth == 0);
        row.number(entry.x, 2);
        let aims = |test: &dyn Fn(Id) -> bool| {
            entry.targets.iter().any(|it| it.id.is_some() && test(it.id))
        };
        for side in [self.player, self.player.opponent()] {
            row.flag(aims(&|id| id == side));
            row.flag(aims(&|id| !id.is_player() && position[id].controller == side));
        }
        row.flag(entry.ability.is_some());
        let index = self.add(position.row_of_entry(entry), Group::Stack, features);
        if entry.ability.is_none() && !self.added.has(entry.source) {
            self.added.insert(entry.source);
            self.index_of[entry.source.index()] = index;
        }
    }

    fn add_object(&mut self, id: Id) -> u8 {
        let (position, object) = (self.position, &self.position[id]);
        let board = &position.game.board;
        let is_permanent = object.zone == Zones::BATTLEFIELD;
        let side = if is_permanent || object.zone == Zones::STACK {
            object.controller
        } else {
            object.owner
        };
        let (is_own, is_creature) = (side == self.player, board.creatures.has(id));
        let group = match (is_own, is_permanent, is_creature) {
            (true, _, _) if object.zone == Zones::HAND => Group::Hand,
            (true, _, true) => Group::OwnCreature,
            (true, true, _) => Group::OwnOther,
            (true, _, _) => Group::OwnElse,
            (_, _, true) => Group::TheirCreature,
            (_, true, _) => Group::TheirOther,
            _ => Group::TheirElse,
        };
        let mut features = [0; TOKEN];
        let row = &mut Row::over(&mut features);
        row.skip(GROUPS);
        row.flag(self.targeted.has(id));
        row.flag(self.picked.has(id));
        if is_permanent {
            row.flag(board.tapped.has(id));
            row.flag(board.tokens.has(id));
            row.flag(self.hosts.has(id));
            let host = Some(object.host).filter(|host| host.is_some());
            row.number(
                host.map_or(0, |it| if position[it].controller == self.player { 1 } else { -1 }),
                ONE,
            );
            let counters = object.counters.iter().filter(|(kind, _)| *kind != Counter::PLUS);
            row.number(counters.map(|(_, count)| count).sum(), 2);
            row.flag(object.used_this_turn != 0 || !object.marks.is_empty());
            if is_creature {
                self.describe_creature(id, row);
            }
        } else {
            row.skip(TOKEN - GROUPS - 2 - 8);
            self.describe_card(id, row);
        }
        let face = if is_own && object.is_face_down() { object.card } else { object.face };
        self.add(face_row(face), group, features)
    }

    fn describe_card(&self, id: Id, row: &mut Row) {
        let (position, object) = (self.position, &self.position[id]);
        let (face, board) = (&position.pool[object.face], &position.game.board);
        row.flag(object.zone == Zones::GRAVEYARD);
        row.flag(object.zone == Zones::EXILE);
        row.flag(object.zone == Zones::LIBRARY);
        row.flag(object.zone == Zones::STACK);
        let lands = board.lands & position.controlled(self.player);
        if !face.traits.is(Types::LAND) {
            let short = face.mana_value - lands.len() as i32;
            row.flag(short <= 0);
            row.number(short.max(0), 3);
            let pips = face.printed.cost.iter().flat_map(|cost| &cost.pips);
            let kinds = self.kinds_of_mana(self.player);
            row.flag(pips.into_iter().any(|pip| !pip.intersects(kinds)));
        } else {
            row.skip(3);
            let own = face.traits.basics | face.traits.plain_mana;
            row.flag(!self.kinds_of_mana(self.player).contains(own));
        }
    }

    pub fn kinds_of_mana(&self, player: Id) -> deckpilot_cards::Colors {
        let position = self.position;
        let own = position.game.board.producers & position.controlled(player);
        let kinds = |id: Id| {
            let traits = &position[id].traits;
            let has_more = traits.has.contains(crate::pool::Has::MANA);
            let more = has_more.then(|| position.abilities(id)).into_iter().flatten();
            let more = more.filter_map(|it| position.activated(Some(it))).map(|it| it.mana_kinds);
            more.fold(traits.basics | traits.plain_mana, |all, more| all | more)
        };
        own.into_iter().map(kinds).collect()
    }

    /// Whether the one's damage would destroy the other, if it lived to deal it.
    pub fn kills(&self, one: Id, other: Id) -> bool {
        let (first, second) = (&self.position[one].traits, &self.position[other]);
        let hits = 1 + i16::from(first.has_keyword(Keywords::DOUBLE_STRIKE));
        first.power > 0
            && !second.traits.has_keyword(Keywords::INDESTRUCTIBLE)
            && (first.has_keyword(Keywords::DEATHTOUCH)
                || first.power.saturating_mul(hits)
                    >= second.traits.toughness.saturating_sub(second.damage))
    }

    /// As `kills`, but that it may be struck dead first.
    pub fn wins_fight(&self, one: Id, other: Id) -> bool {
        let is_fast = |id: Id| self.position[id].traits.has_keyword(KEYWORDS[6]);
        self.kills(one, other) && (is_fast(one) || !is_fast(other) || !self.kills(other, one))
    }

    pub fn power(&self, creatures: Set) -> i32 {
        creatures.into_iter().map(|id| i32::from(self.position[id].traits.power.max(0))).sum()
    }

    fn describe_creature(&self, id: Id, row: &mut Row) {
        let (position, object) = (self.position, &self.position[id]);
        let (traits, board) = (&object.traits, &position.game.board);
        row.number(traits.power.into(), 3);
        row.number(traits.toughness.into(), 3);
        row.number(object.damage.into(), 3);
        row.number(object.counters.get(Counter::PLUS), 3);
        let is_boosted = |it: &crate::state::Ongoing| {
            it.about.has(id) && it.duration == deckpilot_cards::Duration::Turn
        };
        row.flag(position.ongoing.iter().any(is_boosted));
        row.flag(position.is_summoning_sick(id));
        KEYWORDS.iter().for_each(|keywords| row.flag(traits.has_keyword(*keywords)));
        row.flag(self.attackers.has(id));
        row.flag(self.blockers.has(id));
        let foes = if self.attackers.has(id) {
            self.blockers.filter(|it| position[it].foe == id)
        } else {
            Set::of(object.foe) & self.attackers
        };
        row.flag(!foes.is_empty() || object.status.contains(Status::BLOCKED));
        let left = i32::from(traits.toughness) - i32::from(object.damage);
        row.flag(
            !foes.is_empty() && (self.power(foes) >= left || foes.any(|it| self.kills(it, id))),
        );
        // As an attacker, against the creatures that are untapped now.
        let theirs =
            (board.creatures & position.controlled(object.controller.opponent())) - board.tapped;
        let able = theirs.into_iter().take(RIVALS).filter(|it| position.can_block(*it, id));
        let (mut count, mut is_killed, mut is_stopped) = (0, false, false);
        for blocker in able {
            count += 1;
            if !is_stopped && self.wins_fight(blocker, id) {
                (is_killed, is_stopped) = (true, !self.wins_fight(id, blocker));
            }
        }
        row.flag(count < position.fewest_blockers(id));
        row.flag(is_killed);
        row.flag(is_stopped);
    }
}
