//! Holds this build to each earlier release. Every folder here but `recorder` has what one
//! release's own binary wrote. A build may add to that, and may not remove or change any of it.

mod commands;
mod comparison;
mod flags;
mod host;
mod http;
mod journals;
mod logs;
mod models;
mod pilots;
mod release;
mod run;
mod seeds;
#[allow(dead_code)]
#[path = "../binary/support.rs"]
mod support;
