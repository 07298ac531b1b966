//! A request's options as the distinct plays that a pilot has to weigh.

use deckpilot_protocol::{Action, Kind, Request};

use super::builder::{Builder, OWN};
use super::guesses::{Guess, Guesser};
use super::{RebuildError, Rebuilt};
use crate::bridge::cards::Cards;
use crate::bridge::matching::{Ids, Meaning};
use crate::pool::Purpose;
use crate::set::{Id, Set};
use crate::state::{Asking, Move, Position, Question, Task};

/// Options that only make mana, or give the game up, are not on it.
pub struct Menu<'c> {
    /// It offers each item's first move, in their order. It is to be looked at, and not played.
    pub position: Position<'c>,
    /// Their order follows from the position, and not from that of the options.
    pub items: Vec<MenuItem>,
}

/// One play, for which any number of identical options stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuItem {
    /// Indexes into the request's options. The first is the one to answer with.
    pub options: Vec<usize>,
    /// A declaration can take more than one, as can several modes or colours.
    pub moves: Vec<Move>,
    /// If not, the simulator does not offer it, and its move is only the most like it.
    pub is_playable: bool,
    /// It cancels the play under way. Its move only holds its place.
    pub takes_back: bool,
}

impl MenuItem {
    /// For a playable item, in a sample of the position that it came from.
    pub fn play(&self, sample: &mut Position) {
        let question = sample.question();
        if self.takes_back {
            return sample.cancel_play();
        }
        for (place, &answer) in self.moves.iter().enumerate() {
            let is_later_mode = place > 0 && matches!(answer, Move::Mode(_) | Move::Color(_));
            let is_gone = is_later_mode && !sample.moves().contains(&answer);
            // A declaration ends by itself once nothing can be added.
            if sample.question() == question && !is_gone {
                sample.play(answer);
            }
        }
    }
}

impl<'c> Rebuilt<'c> {
    /// `cards` and `request` are those that it was rebuilt from.
    pub fn menu(&self, cards: &Cards, request: &Request) -> Menu<'c> {
        let offered = self.position.moves();
        let places = |option: usize| {
            // Several modes or colours in one option are all played, and any other moves are alike.
            let moves = match request.options[option].action {
                Action::Mode => self.meanings[option].moves(),
                _ => self.moves[option].as_slice(),
            };
            let place = |answer: &Move| offered.iter().position(|it| it == answer);
            let mut places = Vec::from_iter(moves.iter().filter_map(place));
            places.sort_unstable();
            (!places.is_empty()).then_some((places, option))
        };
        let mut matched = Vec::from_iter((0..self.moves.len()).filter_map(places));
        matched.sort_unstable();
        let mut menu = Menu { position: self.position.clone(), items: Vec::new() };
        for (places, option) in matched {
            let moves = places.into_iter().map(|place| offered[place]).collect();
            menu.add(option, Guess { moves, is_playable: true });
        }
        let is_missing = |option: &usize| self.meanings[*option] == Meaning::Moves(Vec::new());
        menu.add_guesses(cards, &self.ids, request, (0..self.moves.len()).filter(is_missing));
        // Only the adapters and the simulator are known to ask again after a declaration.
        let is_final = request.sequence.is_none() || menu.items.iter().any(|it| it.moves.len() > 1);
        for item in menu.items.iter_mut().filter(|_| is_final) {
            if matches!(item.moves[0], Move::Attack(_) | Move::Block { .. }) {
                item.moves.push(Move::Done);
            }
        }
        let cancel = request.options.iter().position(|it| it.action == Action::Cancel);
        menu.items.extend(cancel.filter(|_| self.position.can_cancel_play()).map(|option| {
            let (options, moves) = (vec![option], vec![Move::Done]);
            MenuItem { options, moves, is_playable: true, takes_back: true }
        }));
        menu.offer_items();
        menu
    }
}

impl<'c> Menu<'c> {
    /// For a question that the simulator would not ask: the board as the request shows it, with
    /// the play that asks on top of the stack. No item is playable.
    pub fn nearest(cards: &'c Cards, request: &Request) -> Result<Self, RebuildError> {
        let mut builder = Builder::laid_out(cards, request)?;
        let state = &request.state;
        let source = state.source.clone().map(|card| card.with_ability(true));
        let on_stack = builder.asking_place().map(|place| &state.stack[place]);
        if let Some(card) = on_stack.or(state.in_progress.as_ref()).or(source.as_ref()) {
            builder.add_entries(&[card]);
        }
        let Builder { mut position, ids, .. } = builder;
        position.refresh();
        position.game.question = Some(Question { player: OWN, asking: asking(&request.kind) });
        let mut menu = Self { position: *position, items: Vec::new() };
        menu.add_guesses(cards, &ids, request, 0..request.options.len());
        menu.items.iter_mut().for_each(|item| item.is_playable = false);
        menu.offer_items();
        Ok(menu)
    }

    fn add_guesses(
        &mut self,
        cards: &Cards,
        ids: &Ids,
        request: &Request,
        options: impl Iterator<Item = usize>,
    ) {
        let mut guesser = Guesser { position: &mut self.position, cards, ids, modes: 0 };
        let mut guesses: Vec<(Guess, usize)> = options
            .filter_map(|option| Some((guesser.guess(&request.options[option])?, option)))
            .collect();
        guesses.sort_by_cached_key(|(guess, _)| Vec::from_iter(guess.moves.iter().map(things)));
        guesses.into_iter().for_each(|(guess, option)| self.add(option, guess));
    }

    fn add(&mut self, option: usize, Guess { moves, is_playable }: Guess) {
        let position = &self.position;
        let is_same = |item: &&mut MenuItem| {
            item.is_playable == is_playable
                && match (&item.moves[..], &moves[..]) {
                    ([one], [other]) => position.are_alike_moves(*one, *other),
                    (one, other) => one == other,
                }
        };
        match self.items.iter_mut().find(is_same) {
            Some(item) => item.options.push(option),
            None => self.items.push(MenuItem {
                options: vec![option],
                moves,
                is_playable,
                takes_back: false,
            }),
        }
    }

    fn offer_items(&mut self) {
        self.position.options = self.items.iter().map(|item| item.moves[0]).collect();
    }
}

fn asking(kind: &Kind) -> Asking {
    match kind {
        Kind::Mulligan => Asking::Mulligan,
        Kind::Main => Asking::Priority,
        Kind::Attack => Asking::Attack,
        Kind::Block => Asking::Block,
        Kind::Target => Asking::Target,
        Kind::Bottom => Asking::Pick(Purpose::Bottom),
        Kind::Discard => Asking::Pick(Purpose::Discard),
        Kind::Sacrifice => Asking::Pick(Purpose::Sacrifice),
        Kind::Madness => Asking::Madness,
        Kind::Confirm => Asking::Confirm,
        Kind::Mode => Asking::Mode,
        Kind::Number => Asking::X,
        _ => Asking::Pick(Purpose::Other),
    }
}

/// The indexes of the objects that a move names.
fn things(answer: &Move) -> Vec<usize> {
    let mut found = Vec::new();
    with_things(*answer, |id| {
        found.push(id.index());
        id
    });
    found
}

fn with_things(answer: Move, mut other: impl FnMut(Id) -> Id) -> Move {
    match answer {
        Move::PlayLand(id, is_back) => Move::PlayLand(other(id), is_back),
        Move::Cast(id, way) => Move::Cast(other(id), way),
        Move::Activate(id, ability) => Move::Activate(other(id), ability),
        Move::CastPrepared(id) => Move::CastPrepared(other(id)),
        Move::Pick(id) => Move::Pick(other(id)),
        Move::Attack(id) => Move::Attack(other(id)),
        Move::Block { attacker, blocker, partner } => Move::Block {
            attacker: other(attacker),
            blocker: other(blocker),
            partner: partner.map(other),
        },
        _ => answer,
    }
}

impl Position<'_> {
    /// Whether a spell or an activated ability asks, and nothing has been paid for it.
    fn can_cancel_play(&self) -> bool {
        let [frame] = &self.frames[..] else { return false };
        let is_chosen = frame.cx.ability.is_none() || self.activated(frame.cx.ability).is_some();
        is_chosen
            && matches!(frame.task, Task::Kicker(_) | Task::Modes | Task::X | Task::Targets(_))
    }

    fn cancel_play(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.take_back(&frame);
            self.game.turn.priority = frame.cx.you;
            self.ask_again();
        }
    }

    fn are_alike_moves(&self, one: Move, other: Move) -> bool {
        let first_like = |id: Id| {
            let is_like = |it: &Id| *it == id || self.has_like_among(id, Set::of(*it));
            let peers = self.zone(self[id].zone).into_iter().filter(|_| !id.is_player());
            peers.into_iter().find(is_like).unwrap_or(id)
        };
        std::mem::discriminant(&one) == std::mem::discriminant(&other)
            && with_things(one, first_like) == with_things(other, first_like)
    }
}
