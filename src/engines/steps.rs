//! The protocol's small steps, for engines that leave a reply's blanks to the client.

use std::ops::RangeInclusive;

use super::board::{Board, Zone, controller};
use super::dialogue::{Asked, Dialogue, Stop};
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, symbols_after};
use crate::protocol::{Action, Card, Choice, Kind, Objective, State};

/// A range wider than this is offered in part.
pub const MOST_NUMBERS: i64 = 64;

pub const MAY_DISCARD: &str = "you may discard a card. if you do";

pub fn keep_hand(dialogue: &mut Dialogue, board: &Board) -> Asked<bool> {
    let mut offers = vec![(Choice::new(Action::Keep), true)];
    let any_left = (board.facts.mulligans as usize)
        < board.objects_in(Zone::Hand).filter(|card| card.own).count();
    offers.extend(any_left.then(|| (Choice::new(Action::Mulligan), false)));
    dialogue.ask(Kind::Mulligan, board.state(), offers)
}

pub fn yes_or_no(dialogue: &mut Dialogue, board: &Board, kind: Kind) -> Asked<bool> {
    dialogue.ask(
        kind,
        board.state(),
        vec![(Choice::new(Action::Yes), true), (Choice::new(Action::No), false)],
    )
}

/// Engines ask even when the gift would leave the spell without a target.
pub fn promise_gift(dialogue: &mut Dialogue, board: &Board) -> Asked<bool> {
    let needs_a_creature =
        board.source_text().contains("if the gift was promised, target creature you control");
    let is_possible = !needs_a_creature || board.state().battlefield.iter().any(Card::is_creature);
    Ok(is_possible && yes_or_no(dialogue, board, Kind::Confirm)?)
}

/// Engines ask even when there is no mana to pay.
pub fn madness(dialogue: &mut Dialogue, board: &Board, card: &Card) -> Asked<bool> {
    if Mana::of(&board.state()).may_cover(symbols_after(card.text(), "Madness ")) {
        yes_or_no(dialogue, board, Kind::Madness)
    } else {
        Ok(false)
    }
}

/// What a choice of cards is for, by the engine's words.
pub fn selection_kind(words: &str) -> Kind {
    let words = words.to_lowercase();
    let kinds = [("discard", Kind::Discard), ("sacrifice", Kind::Sacrifice)];
    kinds.into_iter().find(|(word, _)| words.contains(word)).map_or(Kind::Select, |(_, kind)| kind)
}

/// One card at a time. Among identical cards, a tapped one goes first.
pub fn cards(
    dialogue: &mut Dialogue,
    board: &Board,
    kind: &Kind,
    candidates: &[String],
    count: RangeInclusive<usize>,
) -> Asked<Vec<String>> {
    let (mut board, mut left, mut picked) = (board.clone(), candidates.to_vec(), Vec::new());
    // By name, because a search may list the library in its order.
    left.sort_by_cached_key(|id| (board.card(id).name, !board.card(id).tapped));
    while picked.len() < *count.end() && !left.is_empty() {
        if picked.len() + left.len() <= *count.start() {
            picked.append(&mut left);
            break;
        }
        let choose = |(index, id): (usize, &String)| {
            (Choice::with_card(Action::Choose, board.label(id)), Some(index))
        };
        let mut offers: Vec<_> = left.iter().enumerate().map(choose).collect();
        offers.extend((picked.len() >= *count.start()).then(|| (Choice::new(Action::Done), None)));
        let state =
            board.state().with_picks_left((count.end() - picked.len()).min(left.len()) as u32);
        let Some(index) = dialogue.ask(kind.clone(), state, offers)? else { break };
        board.move_to(&left[index], Zone::Picked);
        picked.push(left.remove(index));
    }
    Ok(picked)
}

/// Players and objects alike go by their ids. In a duel, a play that `may_cancel` and can reach only the player's own
/// side may be taken back.
pub fn targets(
    dialogue: &mut Dialogue,
    board: &Board,
    candidates: &[String],
    count: RangeInclusive<usize>,
    may_cancel: bool,
) -> Asked<Vec<String>> {
    let is_own =
        |id: &String| *id == board.own_id || board.object(id).is_some_and(|object| object.own);
    let may_cancel = may_cancel
        && dialogue.objective == Objective::Duel
        && *count.start() > 0
        && candidates.iter().all(is_own);
    let option = |id: &String| match board.player(id) {
        Some(player) => Choice::new(Action::Target).with_player(Some(player)),
        None => Choice::with_card(
            Action::Target,
            board.card(id).with_controller(board.object(id).map(controller)),
        ),
    };
    if candidates.len() < *count.start() {
        return Err(Stop::DeadEnd);
    }
    let (mut left, mut picked) = (candidates.to_vec(), Vec::new());
    while picked.len() < *count.end() && !left.is_empty() {
        let mut offers: Vec<_> =
            left.iter().enumerate().map(|(index, id)| (option(id), Some(index))).collect();
        let is_enough = picked.len() >= *count.start();
        let way_out =
            if is_enough { Some(Action::Done) } else { may_cancel.then_some(Action::Cancel) };
        offers.extend(way_out.map(|action| (Choice::new(action), None)));
        let state =
            board.state().with_picks_left((count.end() - picked.len()).min(left.len()) as u32);
        let Some(index) = dialogue.ask(Kind::Target, state, offers)? else {
            return if is_enough { Ok(picked) } else { Err(Stop::Cancelled) };
        };
        picked.push(left.remove(index));
    }
    Ok(picked)
}

pub fn number(dialogue: &mut Dialogue, board: &Board, range: RangeInclusive<i64>) -> Asked<i64> {
    let values = range.take(MOST_NUMBERS as usize);
    let offers = values.map(|value| (Choice::new(Action::Number).with_value(Some(value)), value));
    dialogue.ask(Kind::Number, board.state(), offers.collect())
}

pub struct Mode {
    pub text: String,
    /// What it counts towards the total.
    pub weight: usize,
    pub repeatable: bool,
}

impl Mode {
    pub fn once(text: impl Into<String>) -> Self {
        Self { text: text.into(), weight: 1, repeatable: false }
    }
}

pub fn mode_option(text: &str) -> Choice {
    Choice::new(Action::Mode).with_text(Some(text.to_owned().into()))
}

/// The indices of modes, picked one at a time, whose weights add up to `total`.
pub fn modes(
    dialogue: &mut Dialogue,
    board: &Board,
    modes: &[Mode],
    total: RangeInclusive<usize>,
) -> Asked<Vec<usize>> {
    let (mut picked, mut sum) = (Vec::new(), 0);
    loop {
        let fits = |(index, mode): &(usize, &Mode)| {
            sum + mode.weight <= *total.end()
                && (!picked.contains(index) || (mode.repeatable && mode.weight > 0))
        };
        let open = modes.iter().enumerate().filter(fits);
        let mut offers: Vec<_> =
            open.map(|(index, mode)| (mode_option(&mode.text), Some(index))).collect();
        offers.extend(
            (sum >= *total.start() || offers.is_empty()).then(|| (Choice::new(Action::Done), None)),
        );
        let Some(index) = dialogue.ask(Kind::Mode, board.state(), offers)? else {
            return Ok(picked);
        };
        picked.push(index);
        sum += modes[index].weight;
    }
}

pub fn one_mode(dialogue: &mut Dialogue, board: &Board, texts: &[impl AsRef<str>]) -> Asked<usize> {
    dialogue.ask(
        Kind::Mode,
        board.state(),
        texts.iter().map(|text| mode_option(text.as_ref())).zip(0..).collect(),
    )
}

/// An offer such as Highway Robbery's "you may discard a card or sacrifice a land", which engines make into modes.
pub struct OptionalCosts(Vec<(String, usize)>);

impl OptionalCosts {
    /// `None` unless each mode begins with one of the costs that the source offers.
    pub fn among<'a>(modes: impl IntoIterator<Item = &'a str>, board: &Board) -> Option<Self> {
        let text = board.source_text();
        let offered: Vec<&str> =
            text.strip_prefix("you may ")?.split('.').next()?.split(" or ").collect();
        let cost = |mode: &str| offered.iter().find(|cost| mode.to_lowercase().starts_with(**cost));
        let costs = modes
            .into_iter()
            .zip(0..)
            .map(|(mode, index)| Some(((*cost(mode)?).to_owned(), index)));
        costs.collect::<Option<Vec<_>>>().filter(|costs| !costs.is_empty()).map(Self)
    }

    /// Asks whether to pay, and then which. Gives the mode's index.
    pub fn choose(&self, dialogue: &mut Dialogue, board: &Board) -> Asked<Option<usize>> {
        let offers = self.possible(board);
        if offers.is_empty() || !yes_or_no(dialogue, board, Kind::Confirm)? {
            return Ok(None);
        }
        dialogue.ask(Kind::Mode, board.state(), offers).map(Some)
    }

    /// For an engine that insists on a mode. The only way to decline is then a cost that cannot be paid.
    pub fn choose_without_declining(&self, dialogue: &mut Dialogue, board: &Board) -> Asked<usize> {
        match self.0.iter().find(|(cost, _)| is_impossible(cost, &board.state())) {
            Some(&(_, idle)) => Ok(self.choose(dialogue, board)?.unwrap_or(idle)),
            None => dialogue.ask(Kind::Mode, board.state(), self.possible(board)),
        }
    }

    fn possible(&self, board: &Board) -> Vec<(Choice, usize)> {
        let possible = self.0.iter().filter(|(cost, _)| !is_impossible(cost, &board.state()));
        possible.map(|(cost, index)| (mode_option(cost), *index)).collect()
    }
}

/// Engines offer these even to a player who has nothing to give.
pub fn is_impossible(cost: &str, state: &State) -> bool {
    match cost {
        "discard a card" => state.hand.is_empty(),
        "sacrifice a land" => !state.battlefield.iter().any(Card::is_land),
        _ => false,
    }
}
