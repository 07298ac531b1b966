//! Holds a model to a request's deadline, by running it on a thread that the caller can abandon.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::deck::Deck;
use crate::model::ModelError;
use crate::pilot::advisor::Advisor;
use crate::pilot::deadline::Deadline;
use crate::pilot::policy::{Advice, Inline, ModelRunner};
use crate::protocol::Request;

/// A quick model cannot miss a deadline this long, so it runs on the caller's thread. Changing
/// threads would add a fifth to the cost of a decision.
const AMPLE_DEADLINE_MS: u64 = 1000;
/// Each option adds to a model's work, so even a quick one may be late with more than this.
const MOST_QUICK_OPTIONS: usize = 200;

/// Shared by all pilots, so that there are only as many threads as decisions at once.
static IDLE_WORKERS: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn idle_workers() -> MutexGuard<'static, Vec<Worker>> {
    IDLE_WORKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct WithinDeadline {
    /// A worker that missed its deadline stays with this pilot, so that it holds up no other.
    late_worker: Option<Worker>,
}

impl ModelRunner for WithinDeadline {
    fn run(&mut self, model: &Arc<dyn Advisor>, request: &Request, deck: Deck) -> Advice {
        let is_quick = model.is_quick() && request.options.len() <= MOST_QUICK_OPTIONS;
        let may_be_missed = |time_ms: &u64| *time_ms < AMPLE_DEADLINE_MS || !is_quick;
        let Some(time_ms) = request.deadline_ms.filter(may_be_missed) else {
            return Inline.run(model, request, deck);
        };
        let deadline = Deadline::after(Duration::from_millis(time_ms)).for_the_pilot();
        let mut worker = match self.late_worker.take().or_else(|| idle_workers().pop()) {
            Some(worker) => worker,
            None => Worker::start()?,
        };
        let job = Job { model: model.clone(), request: request.clone(), deck };
        let advice = worker.run(job, deadline);
        if worker.is_busy {
            self.late_worker = Some(worker);
        } else {
            idle_workers().push(worker);
        }
        advice.unwrap_or(Err(ModelError::Late(time_ms)))
    }
}

struct Job {
    model: Arc<dyn Advisor>,
    request: Request,
    deck: Deck,
}

/// A thread that runs models. It ends once this is dropped and its job is done.
struct Worker {
    jobs: Sender<Job>,
    results: Receiver<Advice>,
    is_busy: bool,
}

impl Worker {
    fn start() -> Result<Self, ModelError> {
        let (jobs, to_do) = mpsc::channel();
        let (done, results) = mpsc::channel();
        let work = move || {
            to_do.into_iter().try_for_each(|Job { model, request, deck }| {
                done.send(Inline.run(&model, &request, deck)).ok()
            })
        };
        match std::thread::Builder::new().name("model".into()).spawn(work) {
            Ok(_) => Ok(Self { jobs, results, is_busy: false }),
            Err(error) => Err(ModelError::Runtime(format!("no thread can be started: {error}"))),
        }
    }

    /// `None` at the deadline. A job that is still running from an earlier call has to end first.
    fn run(&mut self, job: Job, deadline: Instant) -> Option<Advice> {
        if self.is_busy {
            let _too_late = self.wait(deadline)?;
        }
        if Instant::now() >= deadline {
            return None;
        }
        self.jobs.send(job).ok()?;
        self.wait(deadline)
    }

    fn wait(&mut self, deadline: Instant) -> Option<Advice> {
        let result = self.results.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        self.is_busy = matches!(result, Err(RecvTimeoutError::Timeout));
        result.ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::pilot::Pilot;
    use crate::pilot::loaded_models::LoadedModels;
    use crate::pilot::policy::Policy;
    use crate::protocol::{Action, By, Choice, Decision, Kind, Objective, State};

    struct Faulty(fn() -> ModelError);

    impl Advisor for Faulty {
        fn name(&self) -> Arc<str> {
            "faulty".into()
        }

        fn plays(&self, _: Objective, _: &Deck) -> bool {
            true
        }

        fn advise(&self, _: &Request, _: &Deck) -> Advice {
            Err(self.0())
        }

        fn is_quick(&self) -> bool {
            true
        }
    }

    #[track_caller]
    fn assert_a_rule_answers(model: Faulty, deadline_ms: Option<u64>) {
        let request = json!({
            "kind": "main",
            "options": [{"action": "pass"}, {"action": "cast", "card": "Lightning Bolt"}],
            "state": {
                "hand": ["Lightning Bolt"], "battlefield": ["Mountain"], "opponent": {"life": 3},
            },
            "deadline_ms": deadline_ms,
        });
        let models = Arc::new(LoadedModels::new(vec![Arc::new(model)]));
        let mut pilot = Policy::new(models, WithinDeadline::default());
        let Decision { choice, by, .. } = pilot.choose(&serde_json::from_value(request).unwrap());
        assert_eq!((choice, by), (1, By::Fallback));
    }

    fn hangs() -> ModelError {
        loop {
            std::thread::park();
        }
    }

    #[test]
    fn a_quick_model_with_very_many_options_is_held_to_an_ample_deadline() {
        let options = vec![Choice::new(Action::Pass); MOST_QUICK_OPTIONS + 1];
        let request = Request::new(Kind::Main, options, State::default())
            .with_deadline_ms(Some(AMPLE_DEADLINE_MS));
        let model: Arc<dyn Advisor> = Arc::new(Faulty(hangs));
        let advice = WithinDeadline::default().run(&model, &request, Deck::madness());
        assert!(matches!(advice, Err(ModelError::Late(_))));
    }

    #[test]
    fn a_rule_answers_whatever_the_model_does() {
        assert_a_rule_answers(Faulty(hangs), Some(20));
        for deadline_ms in [Some(20), None] {
            assert_a_rule_answers(Faulty(|| ModelError::Runtime("broken".into())), deadline_ms);
            assert_a_rule_answers(Faulty(|| panic!("a fault in the runtime")), deadline_ms);
        }
    }
}
