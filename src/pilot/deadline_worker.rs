//! A thread on which a model thinks, so that its caller can stop waiting at a deadline.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// The thread ends once this is dropped and its job is done.
pub struct DeadlineWorker<T> {
    jobs: Sender<Job<T>>,
    results: Receiver<T>,
    is_busy: bool,
}

impl<T: Send + 'static> DeadlineWorker<T> {
    pub fn start() -> std::io::Result<Self> {
        let ((jobs, to_do), (done, results)) = (mpsc::channel::<Job<T>>(), mpsc::channel());
        let work = move || to_do.into_iter().try_for_each(|job| done.send(job()).ok());
        std::thread::Builder::new().name("thinker".into()).spawn(work)?;
        Ok(Self { jobs, results, is_busy: false })
    }

    /// `None` at the deadline. A job that is still running from an earlier call is waited for first.
    pub fn run(
        &mut self,
        job: impl FnOnce() -> T + Send + 'static,
        deadline: Instant,
    ) -> Option<T> {
        if self.is_busy {
            self.wait(deadline)?;
        }
        if Instant::now() >= deadline {
            return None;
        }
        self.jobs.send(Box::new(job)).ok()?;
        self.wait(deadline)
    }

    fn wait(&mut self, deadline: Instant) -> Option<T> {
        let result = self.results.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        self.is_busy = matches!(result, Err(RecvTimeoutError::Timeout));
        result.ok()
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }
}
