//! The pilot at each strength that the page offers.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::daemon::{PilotFactory, PilotOptions};
use crate::pilot::search::knobs::{MOST_NODES, USUAL_NODES};

/// `strong` looks at this many times the usual number of positions.
const STRONG_EFFORT: u32 = 10;

/// The page never names a pilot, as a name can be a command.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    /// The hand-written rules.
    Rules,
    /// The network, with no look ahead.
    Quick,
    /// The pilot of `--pilot`.
    #[default]
    Usual,
    Strong,
}

/// Every connection shares these. Each is loaded when it is first wanted.
pub struct Strengths {
    pub usual: PilotFactory,
    /// For a pilot that must look ahead, whatever `--think` is.
    options: PilotOptions,
    rules: Loaded,
    quick: Loaded,
    strong: Loaded,
    for_reviews: Loaded,
}

type Loaded = OnceLock<Result<PilotFactory, String>>;

impl Strengths {
    pub fn new(usual: PilotFactory, options: PilotOptions) -> Self {
        let think = if options.think == 0 { USUAL_NODES } else { options.think };
        let options = PilotOptions { log: None, think, ..options };
        let [rules, quick, strong, for_reviews] = Default::default();
        Self { usual, options, rules, quick, strong, for_reviews }
    }

    pub fn pilots(&self, strength: Strength) -> Result<&PilotFactory> {
        match strength {
            Strength::Rules => self.load(&self.rules, "rules"),
            Strength::Quick => self.load(&self.quick, "search:0"),
            Strength::Usual => Ok(&self.usual),
            Strength::Strong => {
                let nodes = MOST_NODES.min(STRONG_EFFORT * self.options.think);
                self.load(&self.strong, &format!("search:{nodes}"))
            }
        }
    }

    pub fn for_reviews(&self) -> Result<&PilotFactory> {
        self.load(&self.for_reviews, "search")
    }

    fn load<'a>(&self, place: &'a Loaded, name: &str) -> Result<&'a PilotFactory> {
        let load = || PilotFactory::for_measurement(name, &self.options);
        let loaded = place.get_or_init(|| load().map_err(|error| format!("{error:#}")));
        loaded.as_ref().map_err(|error| anyhow!("{error}"))
    }
}
