//! The two networks, with the weights that they now have.

use anyhow::Result;

use super::embedder::{Embedded, Embedder};
use super::network::{Network, Outputs, Positions};
use super::weights::Weights;

pub struct Learner {
    pub weights: Weights,
    pub embedder: Embedder,
    pub network: Network,
}

impl Learner {
    pub fn new(weights: Weights) -> Result<Self> {
        Ok(Self { embedder: Embedder::find(&weights)?, network: Network::find(&weights)?, weights })
    }

    pub fn judge(&self, positions: &Positions, embedded: &mut Embedded) -> Outputs {
        self.embedder.read_waiting(&self.weights, embedded);
        self.network.forward(&self.weights, positions, &embedded.values).outputs
    }
}
