//! How much of a search's time is the network's.

use std::io::BufRead;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::pilot::search::searcher::Searcher;
use crate::protocol::Request;

/// Decides again whatever a network decided in these game logs. The search's time is all that
/// follows the parsing of a request. The network's is that of the runtime's calls on ready tensors.
pub fn of_search(searcher: &Searcher, logs: impl BufRead) -> Result<Value> {
    let (mut decisions, mut nodes) = (0_u64, 0);
    let [mut search, mut network] = [Duration::ZERO; 2];
    for line in logs.lines() {
        let entry: Value = serde_json::from_str(&line?)?;
        if entry["by"] == "policy" || entry["by"] == "scorer" {
            let (request, began) = (Request::deserialize(&entry["request"])?, Instant::now());
            let thought = searcher.think(&request)?;
            search += began.elapsed();
            network += thought.network_time;
            nodes += u64::from(thought.nodes);
            decisions += 1;
        }
    }
    ensure!(decisions > 0, "the logs have no decision by a network");
    Ok(json!({
        "decisions": decisions,
        "nodes": nodes,
        "search_seconds": search.as_secs_f64(),
        "network_seconds": network.as_secs_f64(),
        "ratio": search.div_duration_f64(network),
    }))
}
