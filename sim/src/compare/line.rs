//! One way in which a game may go on from a decision, with guesses for the cards that nobody saw.

use deckpilot_cards::{Amount, Effect, Event, Node, Place, Selector, Zones};

use super::report::Unpredicted;
use super::{Decided, knowledge};
use crate::bridge::matching::Matcher;
use crate::bridge::{Cards, Rebuilt};
use crate::pool::{AbilityData, FaceId, Op};
use crate::set::{Id, Set};
use crate::state::{Asking, Detail, Entry, Frame, Move, Position, Question};

#[derive(Clone)]
pub struct Line<'c> {
    pub position: Box<Position<'c>>,
    /// Cards whose face is a guess.
    pub guessed: Set,
    /// The face of one of them may have decided something.
    has_read_guess: bool,
    /// For each player: whether they have paid mana, perhaps from other sources than in the engine.
    pub have_paid: [bool; 2],
    /// One of them could have paid with a source that is used up.
    had_costly_source: bool,
    /// Triggers that went on the stack later than this can still change places.
    ordered_at: u32,
}

impl<'c> Line<'c> {
    /// `offered` has the cards that each player is about to be offered. They are the guesses for
    /// that player's library and the other's hand, so that the simulator asks too.
    pub fn new(rebuilt: &Rebuilt<'c>, other_hand: Vec<FaceId>, offered: [Vec<FaceId>; 2]) -> Self {
        let mut position = Box::new(rebuilt.position.clone());
        position.notices = Some(Vec::new());
        let picked = position.frames.last().map_or(Set::EMPTY, |frame| frame.picking.all);
        let known = rebuilt.pinned | picks(&position) | picked;
        let guessed = (rebuilt.hidden | position.zone(Zones::LIBRARY)) - known;
        let reads_guess = |frame: &Frame| {
            !(frame.cx.memory.seen & guessed).is_empty() && reads_faces(frame.program)
        };
        let has_read_guess = position.frames.iter().any(reads_guess);
        let ordered_at = position.game.clock;
        let mut line = Self {
            position,
            guessed,
            has_read_guess,
            have_paid: [false; 2],
            had_costly_source: false,
            ordered_at,
        };
        line.reveal_hand(Rebuilt::VIEWER.opponent(), other_hand);
        for player in Id::PLAYERS {
            let library = line.position.player(player).library.into_iter().rev();
            line.guess(library, &offered[player.index()]);
            let hand = line.position.cards(player, Zones::HAND);
            line.guess(hand.into_iter(), &offered[player.opponent().index()]);
        }
        line
    }

    fn guess(&mut self, ids: impl Iterator<Item = Id>, faces: &[FaceId]) {
        let faces = faces.iter().copied().cycle().chain(std::iter::repeat(FaceId::UNKNOWN));
        for (id, face) in ids.filter(|id| self.guessed.has(*id)).zip(faces) {
            self.position.set_card(id, face);
        }
    }

    /// Gives the guessed cards of a hand the faces that it is now seen to have.
    fn reveal_hand(&mut self, player: Id, mut faces: Vec<FaceId>) {
        let hand = self.position.cards(player, Zones::HAND);
        for id in hand - self.guessed {
            knowledge::remove_one(&mut faces, self.position[id].card);
        }
        let mut unknown: Vec<Id> = (hand & self.guessed).into_iter().collect();
        unknown.sort_by_key(|id| self.position[*id].since);
        for (id, face) in unknown.into_iter().zip(faces) {
            self.reveal(id, face);
        }
    }

    fn reveal(&mut self, id: Id, face: FaceId) {
        self.position.set_card(id, face);
        self.guessed.remove(id);
    }

    /// Why the engine's game may rightly have gone otherwise, if it may.
    pub fn doubt(&self) -> Option<Unpredicted> {
        let position = &self.position;
        let is_in_play =
            (self.guessed & position.battlefield()).any(|id| !position[id].is_face_down());
        if position.game.chance_mattered || self.has_read_guess || is_in_play {
            Some(Unpredicted::HiddenCard)
        } else {
            self.had_costly_source.then_some(Unpredicted::Payment)
        }
    }

    /// The position with no guess in it.
    pub fn blanked(&self) -> Box<Position<'c>> {
        let mut position = self.position.clone();
        for id in (self.guessed - self.position.zone(Zones::LIBRARY))
            .filter(|id| !self.position[id].is_face_down())
        {
            position.set_card(id, FaceId::UNKNOWN);
        }
        position
    }

    pub fn play(&mut self, question: Question, answer: Move) {
        let position = &mut self.position;
        let resolving = position.frames.first().map(|frame| &frame.cx.entry);
        let script = resolving.or(position.stack.last()).map(|entry| position.script_of(entry));
        let means = |position: &Position| {
            let board = &position.game.board;
            let untapped = (board.producers & position.controlled(question.player)) - board.tapped;
            (untapped, position.player(question.player).mana)
        };
        let (untapped, mana) = means(position);
        let may_pay = !matches!(answer, Move::Pass | Move::PlayLand(..))
            && !matches!(question.asking, Asking::Attack | Asking::Block | Asking::Color)
            && !is_free_mana(position, answer);
        let could_use_up = untapped.any(|id| is_used_up_for_mana(position, id));
        position.play(answer);
        let (still_untapped, mana_left) = means(position);
        let has_paid = may_pay && (!(untapped - still_untapped).is_empty() || mana != mana_left);
        self.have_paid[question.player.index()] |= has_paid;
        self.had_costly_source |= has_paid && could_use_up;
        if std::mem::take(&mut position.game.library_mattered) {
            self.has_read_guess |= script.is_none_or(|script| reads_faces(&script.program));
        }
        let mut shuffled = Set::EMPTY;
        for notice in position.notices.replace(Vec::new()).unwrap_or_default() {
            let (happening, subject) = (notice.happening, notice.happening.subject);
            let is_shown =
                happening.detail == Detail::Reveal || happening.event == Event::Discarded;
            let is_held =
                (position[subject].zone | position[subject].came_from).contains(Zones::HAND);
            self.has_read_guess |= is_shown && is_held && self.guessed.has(subject);
            if happening.detail == Detail::Shuffle {
                shuffled.insert(subject);
                self.guessed |= position.cards(subject, Zones::LIBRARY);
            }
            // What was drawn after the shuffle has left the library by now.
            if happening.event == Event::Drawn && shuffled.has(position[subject].owner) {
                self.guessed.insert(subject);
            }
        }
    }

    /// The moves for the answer to one of the engine's steps, once the line knows what that shows.
    pub fn take_step(&mut self, cards: &Cards, step: &Decided, question: Question) -> Vec<Move> {
        let viewer = question.player;
        let hand = step.request.state.hand.iter().map(|card| cards.identify(card).card);
        self.reveal_hand(viewer, hand.collect());
        self.position.ask_again();
        if self.position.question() != Some(question) {
            return Vec::new();
        }
        let ids = knowledge::align(&self.position, cards, step, viewer);
        let matcher = Matcher { position: &self.position, cards, ids: &ids, viewer };
        let meanings = matcher.meanings(&step.request);
        let moves = meanings.get(step.choice).map_or(&[][..], |meaning| meaning.moves());
        let is_guess = |answer: &Move| matches!(answer, Move::Pick(id) if self.guessed.has(*id));
        let guess = (picks(&self.position) & self.guessed).first();
        match (step.option().and_then(|option| option.card.as_ref()), guess) {
            (Some(card), Some(id)) if moves.iter().all(is_guess) => {
                self.reveal(id, cards.identify(card).card);
                vec![Move::Pick(id)]
            }
            _ => moves.to_vec(),
        }
    }

    /// The moves, with just one pick of each kind of identical things.
    pub fn distinct_moves(&self) -> Vec<Move> {
        let firsts = self.position.distinct_things(picks(&self.position));
        let is_first = |answer: &Move| !matches!(answer, Move::Pick(id) if !firsts.has(*id));
        self.position.moves().iter().copied().filter(is_first).collect()
    }

    /// The line with each other of one player's new triggers on top, and with them all reversed.
    pub fn other_orders(&mut self) -> Vec<Self> {
        let since = std::mem::replace(&mut self.ordered_at, self.position.game.clock);
        let (pool, stack) = (self.position.pool, &self.position.stack);
        let Some(top) = stack.last() else { return Vec::new() };
        let is_free = |entry: &&Entry| {
            let ability = entry.ability.map(|ability| &pool[ability]);
            matches!(ability, Some(AbilityData::Triggered(_)))
                && entry.aimed > since
                && entry.you == top.you
        };
        let first = stack.len() - stack.iter().rev().take_while(is_free).count();
        let reordered = |from: usize, change: fn(&mut [Entry])| {
            let mut line = self.clone();
            change(&mut line.position.stack[from..]);
            line
        };
        let differs = |place: &usize| {
            let entry = &stack[*place];
            (entry.ability, entry.source, entry.targets) != (top.ability, top.source, top.targets)
        };
        let others = (first..stack.len()).filter(differs).take(3);
        let mut lines: Vec<Self> =
            others.map(|it| reordered(it, |stack| stack.rotate_left(1))).collect();
        if stack.len() - first > 2 && !lines.is_empty() {
            lines.push(reordered(first, <[Entry]>::reverse));
        }
        lines
    }
}

fn is_free_mana(position: &Position, answer: Move) -> bool {
    let Move::Activate(_, ability) = answer else { return false };
    position.activated(Some(ability)).is_some_and(|it| it.is_mana && it.cost.mana.value() == 0)
}

/// Such as a Treasure, or a land that loses a counter.
fn is_used_up_for_mana(position: &Position, id: Id) -> bool {
    let abilities = position.abilities(id).filter_map(|ability| position.activated(Some(ability)));
    let mut costs = abilities.filter(|it| it.is_automatic).flat_map(|it| &it.cost.parts);
    costs.any(|part| {
        matches!(part, Effect::Sacrifice(_) | Effect::RemoveCounters(..) | Effect::AddCounters(..))
    })
}

fn picks(position: &Position) -> Set {
    let thing = |answer: &Move| if let Move::Pick(id) = answer { Some(*id) } else { None };
    position.moves().iter().filter_map(thing).collect()
}

/// Whether it can depend on what the top of a library is, other than through a player's pick.
fn reads_faces(program: &[Op]) -> bool {
    use Selector::{All, Done, Only, Seen, Them, Top, Until};
    let has_unseen = |node: &dyn Node| {
        node.contains(&|it| matches!(it, Top(..) | Until(..) | Seen | Them | Done))
    };
    let sifts =
        |things: &Selector| matches!(things, Until(..) | Only(..) | All(_)) && has_unseen(things);
    let reads =
        |node: &dyn Node| node.contains(&sifts) || node.contains(&|it: &Amount| has_unseen(it));
    program.iter().any(|op| match op {
        Op::Act(Effect::Move(Top(..), Place::Battlefield(_))) | Op::Cast { .. } => true,
        Op::Act(effect) => reads(effect),
        Op::JumpUnless(test, _) => has_unseen(test),
        Op::LoopOver(things) => reads(things),
        Op::LoopTimes(amount) | Op::Create { count: amount, .. } => has_unseen(amount),
        Op::Lasting { amounts, .. } => amounts.iter().any(|amount| has_unseen(amount)),
        _ => false,
    })
}
