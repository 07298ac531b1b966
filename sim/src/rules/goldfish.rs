//! A game against an opponent who does nothing.

use crate::set::Id;
use crate::state::{Asking, Move, Outcome, Position, Question};

impl Position<'_> {
    /// With [`Settings::goldfish`](crate::Settings::goldfish): the answer to a question that is
    /// put to nobody. Such a question is left to the caller only if the settings ask always.
    pub fn chore(&self) -> Option<Move> {
        let Question { player, asking } =
            self.question().filter(|_| self.game.settings.goldfish)?;
        if self.is_idle_priority(player, asking) {
            return Some(Move::Pass);
        }
        (player == Id::GOLDFISH).then(|| self.idlest_move(asking))
    }

    /// The player acts only in its own main phases, with an empty stack, as the adapters have it.
    pub(crate) fn is_idle_priority(&self, player: Id, asking: Asking) -> bool {
        asking == Asking::Priority && (player == Id::GOLDFISH || !self.is_sorcery_time(player))
    }

    pub(crate) fn idlest_move(&self, asking: Asking) -> Move {
        let declines =
            |it: &Move| asking != Asking::Mulligan && matches!(it, Move::Done | Move::No);
        self.options.iter().copied().find(declines).unwrap_or(self.options[0])
    }

    pub(crate) fn check_assembly(&mut self) {
        let player = Id::PLAYERS[0];
        let is_in_play = |piece| self.controlled(player).any(|id| self[id].card == piece);
        if self.game.settings.assembly.is_some_and(|pieces| pieces.into_iter().all(is_in_play)) {
            self.game.outcome = Some(Outcome::Won(player));
        }
    }
}
