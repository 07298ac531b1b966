//! A duel model: one network that weighs the options which the rules think close, with any deck.

mod features;

use std::sync::Arc;

pub use self::features::{DUEL_FEATURE_VERSION, Position};
use super::manifest::Manifest;
use super::network::{Input, Network};
use super::{Advisor, ModelError, softmax};
use crate::deck::Deck;
use crate::pilot::{by_rule, first_best};
use crate::protocol::{By, Decision, Objective, Request};

pub struct DuelModel {
    name: Arc<str>,
    network: Network,
}

impl DuelModel {
    pub(super) fn new(manifest: Manifest, policy: Vec<u8>) -> Result<Self, ModelError> {
        let bytes = manifest.policy.checked(policy)?;
        let network = Network::new(&manifest.policy.file, bytes, &["global", "cards", "options"], &["logits"])?;
        let model = Self { name: manifest.name, network };
        model.logits(&Position::blank())?;
        Ok(model)
    }

    fn logits(&self, position: &Position) -> Result<Vec<f32>, ModelError> {
        let inputs = [("global", &position.global), ("cards", &position.cards), ("options", &position.options)];
        let [logits] =
            self.network.run(&inputs.map(|(name, rows)| Input { name, rows }), [("logits", position.options.len())])?;
        Ok(logits)
    }
}

impl Advisor for DuelModel {
    fn name(&self) -> Arc<str> {
        self.name.clone()
    }

    fn plays(&self, objective: Objective, _deck: &Deck) -> bool {
        objective == Objective::Duel
    }

    fn is_quick(&self) -> bool {
        self.network.is_plain
    }

    fn advise(&self, request: &Request, _deck: &Deck) -> Result<Option<Decision>, ModelError> {
        let Some(position) = Position::of(request) else { return Ok(None) };
        if let [only] = position.contenders[..] {
            return Ok(Some(by_rule(request, only)));
        }
        let (logits, mut scores) = (self.logits(&position)?, vec![0.0; request.options.len()]);
        position.contenders.iter().zip(softmax(&logits)).for_each(|(&index, share)| scores[index] = share);
        Ok(Some(Decision {
            scores: Some(scores),
            ..Decision::new(position.contenders[first_best(&logits)], By::Policy)
        }))
    }
}
