//! The `policy` pilot: the model for the request's objective and deck, or `rules` if there is none
//! or it fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::advisor::Advisor;
use super::choice::{Pilot, by_rule};
use super::deadline::{Deadline, run_until};
use super::loaded_models::LoadedModels;
use super::rules::Rules;
use crate::deck::Deck;
use crate::model::ModelError;
use crate::protocol::{By, Decision, Objective, Request};
use crate::throttle::Throttle;

/// `None` for a kind of request that the model was not trained on.
pub type Advice = Result<Option<Decision>, ModelError>;

/// Decides where a model runs, and how long it may take.
pub trait ModelRunner: Send {
    fn run(&mut self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Advice;
}

/// Runs a model on the caller's thread, where the deadline stops only the rules that it consults.
/// A panic becomes an error.
pub struct Inline;

impl ModelRunner for Inline {
    fn run(&mut self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Advice {
        let limit = Deadline::of(request).map(Deadline::for_the_pilot);
        match catch_unwind(AssertUnwindSafe(|| run_until(limit, || model.advise(request, &deck)))) {
            Ok(Some(advice)) => advice,
            Ok(None) => Err(ModelError::Late(request.deadline_ms.unwrap_or_default())),
            Err(_) => Err(ModelError::Panicked),
        }
    }
}

pub struct Policy<R> {
    models: Arc<LoadedModels>,
    runner: R,
}

impl<R: ModelRunner> Policy<R> {
    pub fn new(models: Arc<LoadedModels>, runner: R) -> Self {
        Self { models, runner }
    }

    fn ask(&mut self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Decision {
        static WARNINGS: Throttle = Throttle::new();
        if request.options.len() == 1 {
            return by_rule(request, 0);
        }
        let deadline = Deadline::of(request);
        match self.runner.run(model, request, deck) {
            Ok(Some(decision)) => decision,
            Ok(None) => Rules::choose_within(request, deadline),
            Err(error) => {
                if WARNINGS.allows() {
                    tracing::warn!("a rule answers for the model: {error}");
                }
                Rules::choose_within(request, deadline).with_by(By::Fallback)
            }
        }
    }
}

impl<R: ModelRunner> Pilot for Policy<R> {
    fn choose(&mut self, request: &Request) -> Decision {
        let objective = request.objective.unwrap_or(Objective::Goldfish);
        let choice = request.deck.clone().unwrap_or_else(|| Deck::madness().choice());
        // A duel model reads the cards, so it does not need the list.
        let deck = Deck::from_choice(&choice)
            .or_else(|| (objective == Objective::Duel).then(|| Deck::from_counts([])));
        if let Some(deck) = deck
            && let Some(model) = self.models.model_for(objective, &deck)
        {
            return self.ask(&model, request, deck).with_model(Some(model.name()));
        }
        if objective == Objective::Goldfish {
            self.models.warn_of_unknown(&choice);
        }
        Rules.choose(request)
    }
}
