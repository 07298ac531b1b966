//! From a position to the request of the player who is asked.

mod events;
mod options;
mod plays;
mod state;

use deckpilot_protocol::{Choice, Objective, Request, State};

pub(crate) use self::events::events;
pub(crate) use self::options::{kind, may_be_asked_as, mode_texts};
pub(crate) use self::state::View;
use super::cards::Cards;
use crate::set::Id;
use crate::state::{Move, Position};

impl Position<'_> {
    /// What the player who is asked can see, with one option for each of [`Self::moves`], in their
    /// order. `None` once the game is over. The position's pool must be that of `cards`.
    pub fn request(&self, cards: &Cards) -> Option<Request> {
        let question = self.question()?;
        let view = View::new(self, cards, question.player);
        let options = self.moves().iter().map(|it| view.option(question.asking, *it)).collect();
        let mut state = view.state();
        view.add_step_of_play(&mut state, question.asking);
        let request = Request::new(kind(question.asking), options, state);
        Some(request.with_objective(Some(Objective::Duel)))
    }

    /// What a player sees, whoever is asked, and after the game too.
    pub fn state_for(&self, cards: &Cards, viewer: Id) -> State {
        View::new(self, cards, viewer).state()
    }

    /// One of [`Self::moves`], as [`Self::request`] would offer it.
    pub fn option(&self, cards: &Cards, answer: Move) -> Option<Choice> {
        let question = self.question()?;
        Some(View::new(self, cards, question.player).option(question.asking, answer))
    }
}
