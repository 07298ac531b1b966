//! What `/metrics` reports.

use std::sync::LazyLock;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use serde::Serialize;

use crate::protocol::{By, ErrorCode, Kind};

type Labelled<const N: usize> = Family<[(&'static str, String); N], Counter>;

const LATENCY_SECONDS: [f64; 12] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0, 5.0, 30.0];

pub struct Metrics {
    registry: Registry,
    decisions: Labelled<2>,
    latency: Histogram,
    fallbacks: Counter,
    errors: Labelled<1>,
    refused: Labelled<1>,
    reloads: Labelled<1>,
    pub rejects: Counter,
    connections: Gauge,
    accepted: Counter,
}

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    fn add<M: prometheus_client::registry::Metric + Clone>(
        registry: &mut Registry,
        name: &str,
        help: &str,
        metric: M,
    ) -> M {
        registry.register(name, help, metric.clone());
        metric
    }
    let mut registry = Registry::with_prefix("deckpilot");
    let all = &mut registry;
    Metrics {
        decisions: add(all, "decisions", "Answers, by kind and by who answered", Family::default()),
        latency: add(
            all,
            "decision_seconds",
            "From taking up a message to its answer",
            Histogram::new(LATENCY_SECONDS),
        ),
        fallbacks: add(
            all,
            "fallbacks",
            "Answers that a rule gave for the pilot",
            Counter::default(),
        ),
        rejects: add(all, "rejects", "Answers that the peer rejected", Counter::default()),
        errors: add(all, "errors", "Messages that got an error", Family::default()),
        connections: add(all, "connections", "Open WebSockets", Gauge::default()),
        accepted: add(
            all,
            "accepted_connections",
            "WebSockets that were opened",
            Counter::default(),
        ),
        refused: add(
            all,
            "refused_connections",
            "Connections that were turned away",
            Family::default(),
        ),
        reloads: add(all, "reloads", "Attempts to load the models again", Family::default()),
        registry,
    }
});

/// The variant's name as the protocol writes it.
fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|word| word.as_str().map(str::to_owned))
        .unwrap_or_default()
}

impl Metrics {
    pub fn count_decision(&self, kind: &Kind, by: By, latency: Duration) {
        // Each label costs memory for good, so a peer must not be able to make them up.
        let kind = if matches!(kind, Kind::Other(_)) { "other" } else { kind.as_str() };
        self.decisions.get_or_create(&[("kind", kind.to_owned()), ("by", word(by))]).inc();
        self.fallbacks.inc_by(u64::from(by == By::Fallback));
        self.latency.observe(latency.as_secs_f64());
    }

    /// The connection counts as open until the result is dropped, however its task ends.
    pub fn count_connection(&self) -> OpenConnection {
        self.accepted.inc();
        self.connections.inc();
        OpenConnection(self.connections.clone())
    }

    pub fn count_error(&self, code: ErrorCode) {
        self.errors.get_or_create(&[("code", word(code))]).inc();
    }

    pub fn count_refusal(&self, reason: &str) {
        self.refused.get_or_create(&[("reason", reason.to_owned())]).inc();
    }

    pub fn count_reload(&self, succeeded: bool) {
        self.reloads
            .get_or_create(&[("result", if succeeded { "ok" } else { "failed" }.to_owned())])
            .inc();
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}

pub struct OpenConnection(Gauge);

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.0.dec();
    }
}
