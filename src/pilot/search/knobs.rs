//! Everything that tunes the search.

/// The default of `--think`.
pub const USUAL_NODES: u32 = 3000;
/// The most that `--think` takes.
pub const MOST_NODES: u32 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Knobs {
    /// The most positions that one decision may show the network, besides its own. At 0 the policy
    /// answers alone.
    pub nodes: u32,
    /// A rollout is judged at the first play of this many turns, by the player whose turn it is.
    pub turns: u16,
    /// Before the game, at that of this many of the pilot's own.
    pub opening_turns: u16,
    /// An option to which the policy gives this probability is taken without a search.
    pub sure_prior: f32,
    /// A rollout that has made this many moves is judged where it stands.
    pub most_moves: usize,
    /// What a turn of a rollout is taken to cost, until some have been played.
    pub nodes_per_turn: u32,
    /// The most options that are played forward. The policy chooses which.
    pub most_options: usize,
    /// Every option is first played on this many samples, if the budget allows.
    pub first_samples: usize,
    /// No option is played on more samples than this.
    pub most_samples: usize,
    /// The most rollouts that move in step, and so the size of a batch.
    pub batch: usize,
    /// Added to each option's probability, so that the policy can rule nothing out.
    pub least_prior: f32,
    /// The probability of cancelling a play, which the policy has never been offered.
    pub cancel_prior: f32,
    /// In an even game, an option that the policy finds e times less likely must gain this much
    /// chance of winning, however often it is sampled.
    pub margin: f32,
    /// It must also gain this many times the variance of its mean gain.
    pub margin_for_noise: f32,
    /// In a game that is all but decided, the margins shrink to this share, as the gains do.
    pub least_stakes: f32,
    /// How far two options' results on one sample are taken to differ, until that is measured.
    pub usual_spread: f32,
    /// An option is dropped once it would still trail if its mean were this many standard errors
    /// higher.
    pub doubt: f32,
    /// The search for a sure win may make this many moves for each node. They need no network.
    pub proof_moves_per_node: u32,
    /// It looks for wins with up to this many lands, spells and abilities.
    pub proof_plays: u32,
    /// One decision may take one part in this many of what is left on the game clock.
    pub clock_parts: u32,
}

impl Knobs {
    /// What the whole budget would give each of two options.
    pub fn likely_samples(&self) -> usize {
        self.affordable_rollouts() / 2
    }

    pub fn affordable_rollouts(&self) -> usize {
        (self.nodes / (self.nodes_per_turn * u32::from(self.turns))) as usize
    }

    /// A figure needs hundreds of games, and so each takes a third of the budget.
    pub fn for_goldfish(nodes: u32) -> Self {
        Self {
            opening_turns: 2,
            sure_prior: 0.997,
            usual_spread: 0.05,
            most_moves: 100,
            most_options: 8,
            first_samples: 3,
            proof_moves_per_node: 2,
            ..Self::with_nodes(nodes / 3)
        }
    }

    pub fn with_nodes(nodes: u32) -> Self {
        Self {
            nodes,
            turns: 2,
            opening_turns: 1,
            sure_prior: f32::INFINITY,
            most_moves: 60,
            nodes_per_turn: 8,
            most_options: 24,
            first_samples: (nodes as usize / 500).max(4),
            most_samples: 4096,
            batch: 96,
            least_prior: 0.003,
            cancel_prior: 0.02,
            margin: 0.002,
            margin_for_noise: 15.0,
            least_stakes: 0.02,
            usual_spread: 0.07,
            doubt: 1.8,
            proof_moves_per_node: 1,
            proof_plays: 6,
            clock_parts: 40,
        }
    }
}
