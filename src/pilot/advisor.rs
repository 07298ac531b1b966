//! What the `policy` pilot asks of a model, and how each kind of model answers.

use std::path::Path;
use std::sync::Arc;

use super::choice::by_rule;
use super::guard::{safe_options, way_out_of_self_harm};
use super::rules::duel::{Assessment, assess};
use super::search::knobs::Knobs;
use super::search::searcher::{Searcher, Thought};
use crate::card_store::catalog_for_play;
use crate::deck::Deck;
use crate::model::folder::read_file;
use crate::model::general::files::GeneralFiles;
use crate::model::manifest::Manifest;
use crate::model::released_features::duel::{DuelInputs, RulesOpinion};
use crate::model::{DuelModel, GeneralModel, GoldfishModel, ModelError};
use crate::protocol::{By, Decision, Objective, Request};
use crate::scores::{first_best, softmax};

pub trait Advisor: Send + Sync {
    fn name(&self) -> Arc<str>;
    fn plays(&self, objective: Objective, deck: &Deck) -> bool;
    /// `None` for a request of a sort that the model was not trained on.
    fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError>;

    /// Whether it cannot take more than a few milliseconds beyond what a rule would.
    fn is_quick(&self) -> bool {
        false
    }

    /// Whether it guesses a list that a request does not give, and so is misled by a default one.
    fn guesses_lists(&self) -> bool {
        false
    }

    fn as_goldfish(&self) -> Option<&GoldfishModel> {
        None
    }

    fn as_searcher(&self) -> Option<&Searcher> {
        None
    }
}

/// Opens a model folder for either objective. A general model searches with this many nodes.
pub fn open(folder: &Path, nodes: u32) -> Result<Arc<dyn Advisor>, ModelError> {
    let manifest = Manifest::parse(&read_file(folder, "manifest.json")?)?;
    Ok(match manifest.objective {
        _ if manifest.embedder.is_some() => {
            Arc::new(searcher(GeneralModel::new(GeneralFiles::open(folder)?)?, nodes))
        }
        Objective::Goldfish => Arc::new(GoldfishModel::open(folder)?),
        Objective::Duel => Arc::new(DuelModel::open(folder, manifest)?),
    })
}

pub fn searcher(model: GeneralModel, nodes: u32) -> Searcher {
    let knobs = match model.objective {
        Objective::Duel => Knobs::with_nodes(nodes),
        Objective::Goldfish => Knobs::for_goldfish(nodes),
    };
    Searcher::new(model, Arc::new(catalog_for_play()), knobs)
}

impl Advisor for Searcher {
    fn name(&self) -> Arc<str> {
        self.model.name.clone()
    }

    fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        self.model.plays(objective, deck)
    }

    fn advise(&self, request: &Request, _deck: &Deck) -> Result<Option<Decision>, ModelError> {
        let Thought { decision, nodes, .. } = self.think(request)?;
        tracing::trace!("a `{}` decision took {nodes} nodes", request.kind.as_str());
        // Where nothing was played forward, the network was not offered the way out.
        let way_out = way_out_of_self_harm(request, decision.choice).filter(|_| nodes == 0);
        Ok(Some(way_out.map_or(decision, |cancel| Decision::new(cancel, By::Guard))))
    }

    fn guesses_lists(&self) -> bool {
        true
    }

    fn as_searcher(&self) -> Option<&Searcher> {
        Some(self)
    }
}

impl Advisor for GoldfishModel {
    fn name(&self) -> Arc<str> {
        self.manifest.name.clone()
    }

    fn plays(&self, objective: Objective, deck: &Deck) -> bool {
        GoldfishModel::plays(self, objective, deck)
    }

    fn advise(&self, request: &Request, deck: &Deck) -> Result<Option<Decision>, ModelError> {
        GoldfishModel::advise(self, request, deck)
    }

    fn is_quick(&self) -> bool {
        GoldfishModel::is_quick(self)
    }

    fn as_goldfish(&self) -> Option<&GoldfishModel> {
        Some(self)
    }
}

impl Advisor for DuelModel {
    fn name(&self) -> Arc<str> {
        self.name.clone()
    }

    fn plays(&self, objective: Objective, _deck: &Deck) -> bool {
        objective == Objective::Duel
    }

    fn advise(&self, request: &Request, _deck: &Deck) -> Result<Option<Decision>, ModelError> {
        let Some(inputs) = duel_inputs(request) else { return Ok(None) };
        if let [only] = inputs.contenders[..] {
            return Ok(Some(by_rule(request, only)));
        }
        let logits = self.logits(&inputs)?;
        let mut scores = vec![0.0; request.options.len()];
        for (&index, share) in inputs.contenders.iter().zip(softmax(&logits)) {
            scores[index] = share;
        }
        let choice = inputs.contenders[first_best(&logits)];
        Ok(Some(Decision::new(choice, By::Policy).with_scores(Some(scores))))
    }

    fn is_quick(&self) -> bool {
        DuelModel::is_quick(self)
    }
}

/// A duel model's inputs, which include the rules' values. `None` for a kind that has no features.
pub fn duel_inputs(request: &Request) -> Option<DuelInputs> {
    DuelInputs::covers(request).then(|| {
        let assessment = assess(request);
        let ranked = assessment.ranked(&request.options, safe_options(request));
        let Assessment { outlook, values, losses } = assessment;
        DuelInputs::new(request, &RulesOpinion { outlook, values, losses, ranked })
    })
}
