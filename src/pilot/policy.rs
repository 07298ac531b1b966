//! The `policy` pilot: the strongest model for the request's objective and deck, with a rule behind it.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::choice::{Pilot, by_rule};
use super::deadline_worker::DeadlineWorker;
use super::rules::Rules;
use crate::deck::Deck;
use crate::model::ModelError;
use crate::pilot::advisor::Advisor;
use crate::protocol::{By, Decision, DeckChoice, Objective, Request};
use crate::throttle::Throttle;

const MAX_NOTICES: usize = 64;
/// A deadline beyond a day is as good as none, and adding it to an instant could overflow.
const LONGEST_DEADLINE_MS: u64 = 86_400_000;

/// With this long, a quick model is asked on the caller's thread: a change of threads costs a fifth of a decision.
const AMPLE_DEADLINE_MS: u64 = 1000;

type Advice = Result<Option<Decision>, ModelError>;

/// The loaded models. Every game and connection of a process shares one roster.
pub struct LoadedModels {
    /// An earlier model is preferred to a later one.
    models: RwLock<Vec<Arc<dyn Advisor>>>,
    idle_thinkers: Mutex<Vec<DeadlineWorker<Advice>>>,
    /// The hashes of the decks that have been warned of.
    noticed: Mutex<HashSet<u64>>,
    hasher: RandomState,
}

impl LoadedModels {
    pub fn new(models: Vec<Arc<dyn Advisor>>) -> Self {
        Self {
            models: models.into(),
            idle_thinkers: Mutex::default(),
            noticed: Mutex::default(),
            hasher: RandomState::new(),
        }
    }

    /// A decision under way finishes with its old model.
    pub fn replace(&self, models: Vec<Arc<dyn Advisor>>) {
        *self.models.write().unwrap_or_else(PoisonError::into_inner) = models;
    }

    pub fn model_for(&self, objective: Objective, deck: &Deck) -> Option<Arc<dyn Advisor>> {
        let models = self.models.read().unwrap_or_else(PoisonError::into_inner);
        models.iter().find(|model| model.plays(objective, deck)).cloned()
    }

    fn look_up(
        &self,
        objective: Objective,
        choice: &DeckChoice,
    ) -> Option<(Arc<dyn Advisor>, Deck)> {
        // A duel model reads the cards, so it does not need the list.
        let deck = Deck::from_choice(choice)
            .or_else(|| (objective == Objective::Duel).then(|| Deck::from_counts([])));
        let found = deck.and_then(|deck| Some((self.model_for(objective, &deck)?, deck)));
        if found.is_none() && objective == Objective::Goldfish {
            self.notice_once(choice);
        }
        found
    }

    fn notice_once(&self, choice: &DeckChoice) {
        let Ok(mut noticed) = self.noticed.lock() else { return };
        if noticed.len() < MAX_NOTICES && noticed.insert(self.hasher.hash_one(choice)) {
            let deck = match choice {
                DeckChoice::Name(name) => name.clone(),
                DeckChoice::Counts(counts) => {
                    counts.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
                }
            };
            let deck = deck.escape_debug().take(80).collect::<String>().replace("\\'", "'");
            tracing::warn!(
                "no model knows this deck for the goldfish objective, so the rule pilot plays it: {deck}"
            );
        }
    }
}

fn advise(model: &dyn Advisor, request: &Request, deck: &Deck) -> Advice {
    catch_unwind(AssertUnwindSafe(|| model.advise(request, deck)))
        .unwrap_or(Err(ModelError::Panicked))
}

pub struct Policy {
    roster: Arc<LoadedModels>,
    /// One that missed its deadline stays with this pilot, so that it holds up no other.
    late_thinker: Option<DeadlineWorker<Advice>>,
}

impl Policy {
    pub fn new(roster: Arc<LoadedModels>) -> Self {
        Self { roster, late_thinker: None }
    }

    fn consult(&mut self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Advice {
        let may_be_missed =
            |deadline_ms: &u64| *deadline_ms < AMPLE_DEADLINE_MS || !model.is_quick();
        let Some(deadline_ms) = request.deadline_ms.filter(may_be_missed) else {
            return advise(&**model, request, &deck);
        };
        let deadline = Instant::now() + Duration::from_millis(deadline_ms.min(LONGEST_DEADLINE_MS));
        let idle = || self.roster.idle_thinkers.lock().unwrap_or_else(PoisonError::into_inner);
        let thinker = self
            .late_thinker
            .take()
            .or_else(|| idle().pop())
            .map_or_else(DeadlineWorker::start, Ok);
        let mut thinker = thinker
            .map_err(|error| ModelError::Runtime(format!("no thread can be started: {error}")))?;
        let (model, request) = (model.clone(), request.clone());
        let advice = thinker.run(move || advise(&*model, &request, &deck), deadline);
        if thinker.is_busy() {
            self.late_thinker = Some(thinker);
        } else {
            idle().push(thinker);
        }
        advice.unwrap_or(Err(ModelError::Late(deadline_ms)))
    }
}

impl Pilot for Policy {
    fn choose(&mut self, request: &Request) -> Decision {
        static WARNINGS: Throttle = Throttle::new();
        let deck = request.deck.clone().unwrap_or_else(|| Deck::madness().choice());
        let Some((model, deck)) =
            self.roster.look_up(request.objective.unwrap_or(Objective::Goldfish), &deck)
        else {
            return Rules.choose(request);
        };
        let decision = if request.options.len() == 1 {
            by_rule(request, 0)
        } else {
            match self.consult(&model, request, deck) {
                Ok(Some(decision)) => decision,
                Ok(None) => Rules.choose(request),
                Err(error) => {
                    if WARNINGS.allows() {
                        tracing::warn!("a rule answers for the model: {error}");
                    }
                    Rules.choose(request).with_by(By::Fallback)
                }
            }
        };
        decision.with_model(Some(model.name()))
    }
}
