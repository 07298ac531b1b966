//! A game at one moment.

use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use deckpilot_cards::{Event, Steps, Tally, Zones};
use rand_xoshiro::Xoshiro128PlusPlus;

use super::frame::{Entry, Frame, Ongoing, Pending};
use super::moves::{Move, Outcome, Question};
use super::object::Object;
use super::stacking::Stacking;
use crate::limits::{self, Overflow};
use crate::pool::{Events, FaceId, Pool, Rules};
use crate::set::{Id, Set};

/// How deep plays can lie within resolutions, such as a madness cast that pays a cost.
pub const FRAMES: usize = 4;
pub const TALLIES: usize = Tally::ManaSpentOnSpells as usize + 1;

pub type Options = ArrayVec<Move, { limits::OPTIONS }>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// As on the Coworld host: attack with none, one or all, and block with one at most.
    pub host_limits: bool,
    /// Ask at every priority, even where a player can only pass.
    pub asks_always: bool,
    /// Ask once in each turn's first main phase, even so. Turns can then be compared there.
    pub asks_each_turn: bool,
    /// In the middle of a play, ask even where there is one answer, as some engines do.
    pub asks_forced: bool,
    /// Offer each of several identical things.
    pub unfolded: bool,
    /// The second player does nothing, and the first acts only in its own main phases.
    pub goldfish: bool,
    /// The first player also wins by having all of these in play.
    pub assembly: Option<[FaceId; 3]>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a deck has {0} cards, and the simulator plays up to {most}", most = limits::DECK)]
pub struct DealError(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    pub life: i32,
    /// The top is last.
    pub library: tinyvec::ArrayVec<[Id; 128]>,
    /// Floating mana, in the order of `Colors`.
    pub mana: [u8; 6],
    pub tallies: [i16; TALLIES],
    pub mulligans: u8,
    /// Since the game began.
    pub shuffles: u8,
    /// Their own turns that have begun.
    pub turns: u16,
    pub extra_turns: u8,
    pub has_lost: bool,
    pub drew_from_nothing: bool,
}

/// What the turn does when nothing is being cast or resolved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    Mulligan(Id),
    Bottom(Id),
    /// The step's own actions.
    Begin,
    Attackers,
    Defenders,
    Blockers,
    Damage,
    #[default]
    Priority,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    /// Of both players, from 1.
    pub number: u16,
    pub active: Id,
    /// Just one.
    pub step: Steps,
    pub stage: Stage,
    pub priority: Id,
    /// The other player has just passed.
    pub was_passed: bool,
    /// Those that a step's own action has dealt with so far.
    pub handled: Set,
    pub has_attacks: bool,
    pub has_blocks: bool,
    pub extra_combats: u8,
    pub plays: u16,
    pub steps: u16,
    /// Cards whose play had to be taken back, and is not offered until somebody passes.
    pub refused: Set,
    /// Each player's options outside a main phase, if they are known and few.
    pub known_plays: [tinyvec::ArrayVec<[Move; 8]>; 2],
}

/// Sets that follow from the objects, kept so that the game need not look through those.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Board {
    pub zones: [Set; 7],
    pub owned: [Set; 2],
    pub tokens: Set,
    pub tapped: Set,
    pub attacking: Set,
    pub blocking: Set,
    /// They came to their zone this turn.
    pub new: Set,
    /// Cards that can be played, or make mana, or trigger, away from the hand or the battlefield.
    pub afield: Set,
    /// On the battlefield, but not yet seen to enter.
    pub entering: Set,
    /// Those of them that have more to do as they enter, and how much the first has done.
    pub unready: Set,
    pub readied: u8,
    /// Ids that a new token can take, and those that it can from the next turn on.
    pub free: Set,
    pub gone: Set,
    // The layers work out the rest.
    pub controlled: [Set; 2],
    pub creatures: Set,
    pub lands: Set,
    pub artifacts: Set,
    pub watchers: Set,
    pub rulers: Set,
    pub activators: Set,
    pub quick_activators: Set,
    pub producers: Set,
    /// Those that state-based actions must look at although they are not creatures.
    pub delicate: Set,
    pub watched: Events,
    /// What cards off the battlefield wait for.
    pub lurked: Events,
    pub rules: Rules,
    /// Those whose traits are not just printed, and those that have changed since the layers ran.
    pub altered: Set,
    pub changed: Set,
    /// Anything that happens may change some permanent's traits.
    pub is_volatile: bool,
    /// The layers must be worked out again.
    pub is_stale: bool,
    /// State-based actions must be checked again.
    pub is_unsettled: bool,
}

/// All of a position that has a fixed size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Game {
    pub settings: Settings,
    pub players: [Player; 2],
    pub turn: Turn,
    pub board: Board,
    pub monarch: Id,
    pub initiative: Id,
    /// It rises with every change of zones, and orders effects.
    pub clock: u32,
    pub batch: u32,
    /// The latest turn that has had its [`Position::is_at_first_play`].
    pub asked_in_turn: u16,
    /// The last spell to be countered, which its storm trigger can still copy.
    pub countered: Entry,
    pub question: Option<Question>,
    pub answer: Option<Move>,
    pub outcome: Option<Outcome>,
    pub overflow: Overflow,
    /// Set when chance has decided something.
    pub chance_mattered: bool,
    /// Set when an effect has looked at or moved the top of a library, other than by a draw.
    pub library_mattered: bool,
}

/// Something that happened, for triggers to see.
#[derive(Clone, Copy, Debug, Default)]
pub struct Happening<'a> {
    pub event: Event,
    pub subject: Id,
    pub other: Id,
    pub player: Id,
    pub amount: i32,
    pub from: Zones,
    pub to: Zones,
    pub detail: Detail<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail<'a> {
    #[default]
    None,
    Combat,
    Counter(deckpilot_cards::Counter),
    Marks(deckpilot_cards::Marks),
    Action(&'a str),
    BySpell,
    /// These three are only told, and trigger nothing.
    NewTurn,
    Shuffle,
    Reveal,
}

/// A happening, as it is told to players.
#[derive(Clone, Copy, Debug)]
pub struct Notice<'p> {
    pub happening: Happening<'p>,
    /// What the subject showed then.
    pub face: FaceId,
}

/// A game that waits for a move, or is over.
pub struct Position<'p> {
    pub(crate) pool: &'p Pool,
    pub(crate) game: Game,
    pub(crate) random: Xoshiro128PlusPlus,
    pub(crate) objects: Box<ArrayVec<Object, { limits::OBJECTS }>>,
    /// The top is last. What is being cast or resolved is in `frames` instead.
    pub(crate) stack: Box<ArrayVec<Entry, { limits::STACK }>>,
    pub(crate) pending: Box<ArrayVec<Pending, { limits::STACK }>>,
    pub(crate) ongoing: Box<ArrayVec<Ongoing, { limits::ONGOING }>>,
    pub(crate) frames: Box<ArrayVec<Frame<'p>, FRAMES>>,
    pub(crate) options: Options,
    /// Kept only for a game whose players are told what happens.
    pub(crate) notices: Option<Vec<Notice<'p>>>,
    pub(crate) stacking: Option<Stacking<'p>>,
}

/// Only what is in use is copied. `clone_from` does not allocate either.
impl Clone for Position<'_> {
    fn clone(&self) -> Self {
        let mut copy = Self::blank(self.pool, self.random.clone());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        fn copy<T: Copy, const N: usize>(to: &mut ArrayVec<T, N>, from: &ArrayVec<T, N>) {
            to.clear();
            to.try_extend_from_slice(from).expect("they have one capacity");
        }

        self.pool = other.pool;
        self.game = other.game;
        self.random.clone_from(&other.random);
        copy(&mut self.objects, &other.objects);
        copy(&mut self.stack, &other.stack);
        copy(&mut self.pending, &other.pending);
        copy(&mut self.ongoing, &other.ongoing);
        copy(&mut self.options, &other.options);
        self.frames.clear();
        self.frames.extend(other.frames.iter().cloned());
        self.notices.clone_from(&other.notices);
        self.stacking.clone_from(&other.stacking);
    }
}

impl<'p> Position<'p> {
    #[inline(always)]
    pub(crate) fn blank(pool: &'p Pool, random: Xoshiro128PlusPlus) -> Self {
        Self {
            pool,
            game: Game::default(),
            random,
            objects: Box::new(ArrayVec::new()),
            stack: Box::new(ArrayVec::new()),
            pending: Box::new(ArrayVec::new()),
            ongoing: Box::new(ArrayVec::new()),
            frames: Box::new(ArrayVec::new()),
            options: ArrayVec::new(),
            notices: None,
            stacking: None,
        }
    }

    /// `None` once the game is over.
    pub fn question(&self) -> Option<Question> {
        self.game.question
    }

    /// The answers to the question. There are two or more, unless the settings ask always.
    pub fn moves(&self) -> &[Move] {
        &self.options
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome
    }

    /// The limits that the game has met, past which it is an approximation.
    pub fn overflow(&self) -> Overflow {
        self.game.overflow
    }

    /// Counts both players' turns.
    pub fn turn_number(&self) -> u16 {
        self.game.turn.number
    }

    /// The first player's own latest turn, which is 1 until its second begins.
    pub fn own_turn(&self) -> u16 {
        self.game.players[0].turns.max(1)
    }

    /// As [`Self::turn_number`], but 0 until both players have kept a hand.
    pub fn turns_begun(&self) -> u16 {
        if self.is_opening() { 0 } else { self.game.turn.number }
    }

    /// Whether this is the turn's first priority in a main phase with an empty stack. With
    /// [`Settings::asks_each_turn`], the active player is always asked there.
    pub fn is_at_first_play(&self) -> bool {
        let turn = &self.game.turn;
        let is_new = self.game.asked_in_turn != turn.number;
        turn.stage == Stage::Priority && turn.step == Steps::MAIN1 && is_new && self.is_quiet()
    }

    /// Whether nothing is on the stack, being cast or resolving.
    pub fn is_quiet(&self) -> bool {
        self.stack.is_empty() && self.frames.is_empty()
    }

    /// Whether a coin, a die or a random pick has decided anything.
    pub fn has_chance_mattered(&self) -> bool {
        self.game.chance_mattered
    }

    pub fn life(&self, player: Id) -> i32 {
        self.player(player).life
    }

    pub fn set_life(&mut self, player: Id, life: i32) {
        self.player_mut(player).life = life;
    }

    pub fn set_assembly(&mut self, pieces: Option<[FaceId; 3]>) {
        self.game.settings.assembly = pieces;
    }

    pub fn is_tapped(&self, id: Id) -> bool {
        self.game.board.tapped.has(id)
    }

    /// Both players' things in any of these zones.
    #[inline]
    pub fn zone(&self, zones: Zones) -> Set {
        let (mut all, mut bits) = (Set::EMPTY, zones.bits());
        while bits != 0 {
            all |= self.game.board.zones[bits.trailing_zeros() as usize];
            bits &= bits - 1;
        }
        all
    }

    /// What a player owns there.
    #[inline]
    pub fn cards(&self, player: Id, zones: Zones) -> Set {
        self.zone(zones) & self.game.board.owned[player.index() & 1]
    }

    #[inline]
    pub(crate) fn battlefield(&self) -> Set {
        self.game.board.zones[0]
    }

    #[inline]
    pub(crate) fn controlled(&self, player: Id) -> Set {
        self.game.board.controlled[player.index() & 1]
    }

    pub(crate) fn player(&self, id: Id) -> &Player {
        &self.game.players[id.index() & 1]
    }

    pub(crate) fn player_mut(&mut self, id: Id) -> &mut Player {
        &mut self.game.players[id.index() & 1]
    }

    pub(crate) fn tally(&self, player: Id, kind: Tally) -> i32 {
        self.player(player).tallies[kind as usize].into()
    }

    /// Gives the new count.
    pub(crate) fn count(&mut self, player: Id, kind: Tally, more: i32) -> i32 {
        let count = limits::clamp(self.tally(player, kind) + more);
        self.player_mut(player).tallies[kind as usize] = count;
        count.into()
    }
}

impl Index<Id> for Position<'_> {
    type Output = Object;

    #[inline]
    fn index(&self, id: Id) -> &Object {
        &self.objects[id.index()]
    }
}

impl IndexMut<Id> for Position<'_> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Object {
        &mut self.objects[id.index()]
    }
}
