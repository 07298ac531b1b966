//! The `policy` pilot: the strongest model for the request's objective and deck, with a rule behind it.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::model::{Advisor, ModelError};
use super::rules::Rules;
use super::{Pilot, by_rule};
use crate::deck::Deck;
use crate::protocol::{By, Decision, DeckChoice, Objective, Request};

const MAX_NOTICES: usize = 1024;

/// The loaded models. Every game and connection of a process shares one roster.
pub struct Roster {
    models: Vec<Arc<dyn Advisor>>,
    /// Models think here when there is a deadline, so that the caller can stop waiting.
    thinkers: rayon::ThreadPool,
    noticed: Mutex<HashSet<DeckChoice>>,
}

impl Roster {
    /// An earlier model is preferred to a later one.
    pub fn new(models: Vec<Arc<dyn Advisor>>, threads: usize) -> Result<Self, rayon::ThreadPoolBuildError> {
        let thinkers = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { models, thinkers, noticed: Mutex::default() })
    }

    fn look_up(&self, objective: Objective, choice: &DeckChoice) -> Option<(&Arc<dyn Advisor>, Deck)> {
        // A duel model reads the cards, so it does not need the list.
        let found = (Deck::from_choice(choice)
            .or_else(|| (objective == Objective::Duel).then(|| Deck::from_counts([]))))
        .and_then(|deck| Some((self.models.iter().find(|model| model.plays(objective, &deck))?, deck)));
        // In a duel the rules are the default, so there is nothing to warn of.
        if found.is_none() && objective == Objective::Goldfish {
            self.notice_once(choice);
        }
        found
    }

    fn notice_once(&self, choice: &DeckChoice) {
        let Ok(mut noticed) = self.noticed.lock() else { return };
        if noticed.len() < MAX_NOTICES && noticed.insert(choice.clone()) {
            let deck = match choice {
                DeckChoice::Name(name) => name.clone(),
                DeckChoice::Counts(counts) => counts.keys().map(String::as_str).collect::<Vec<_>>().join(", "),
            };
            tracing::warn!(
                "no model knows this deck for the goldfish objective, so the rule pilot plays it: {deck:.80}"
            );
        }
    }

    fn consult(&self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Result<Option<Decision>, ModelError> {
        let Some(deadline_ms) = request.deadline_ms else { return advise(&**model, request, &deck) };
        let (model, request, (reply, replied)) = (model.clone(), request.clone(), mpsc::sync_channel(1));
        let (started, deadline) = (Instant::now(), Duration::from_millis(deadline_ms));
        self.thinkers.spawn(move || {
            if started.elapsed() < deadline {
                // The caller may have stopped waiting.
                let _ = reply.send(advise(&*model, &request, &deck));
            }
        });
        replied.recv_timeout(deadline).unwrap_or(Err(ModelError::Late(deadline_ms)))
    }
}

fn advise(model: &dyn Advisor, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError> {
    catch_unwind(AssertUnwindSafe(|| model.advise(request, deck))).unwrap_or(Err(ModelError::Panicked))
}

pub struct Policy(pub Arc<Roster>);

impl Pilot for Policy {
    fn choose(&mut self, request: &Request) -> Decision {
        let deck = request.deck.clone().unwrap_or_else(|| Deck::madness().choice());
        let Some((model, deck)) = self.0.look_up(request.objective.unwrap_or(Objective::Goldfish), &deck) else {
            return Rules.choose(request);
        };
        let decision = if request.options.len() == 1 {
            by_rule(request, 0)
        } else {
            match self.0.consult(model, request, deck) {
                Ok(Some(decision)) => decision,
                Ok(None) => Rules.choose(request),
                Err(error) => {
                    tracing::warn!("a rule answers for the model: {error}");
                    Decision { by: By::Fallback, ..Rules.choose(request) }
                }
            }
        };
        Decision { model: Some(model.name()), ..decision }
    }
}
