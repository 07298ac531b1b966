//! Request in, answer out: choosing the pilot, deadlines, the seat's loop, logs and metrics.

mod acks;
pub mod bridge;
mod deadline;
mod factory;
pub mod hosted;
pub mod http;
pub mod log;
mod metrics;
pub mod model_fit;
mod oversights;
pub mod pilot_name;
mod recorded;
mod remote;
mod replies;
pub mod seat;
pub mod server;
mod stdio;
mod tally;
mod work_queue;

pub use factory::{PilotFactory, PilotOptions, bad_model};
pub use recorded::{MadeDecision, RecordedPilot};
pub use tally::Tally;
pub use work_queue::WorkQueue;
