//! Rates an opening hand that a person has typed in, with a goldfish model's scorer.

use crate::card_text::printed;
use crate::model::{GoldfishModel, ModelError};
use crate::scores::first_best;

pub struct HandRating {
    /// The cards to put on the bottom if the hand is kept.
    pub bottom: Vec<String>,
    pub keep_turn: f32,
    /// `None` at four cards or fewer, which are always kept.
    pub mull_turn: Option<f32>,
}

/// `None` if the model has no scorer.
pub fn rate(
    model: &GoldfishModel,
    hand: &[String],
    mulligans: u32,
    on_the_play: bool,
) -> Result<Option<HandRating>, ModelError> {
    let Some(scorer) = &model.scorer else { return Ok(None) };
    let known = &model.featurizer.known;
    let index_of = |name: &str| known.index(name).or(known.index(printed::BLANK.name));
    let mut whole_hand = model.featurizer.blank_keep();
    hand.iter().filter_map(|name| index_of(name)).for_each(|index| whole_hand.kept[index] += 1);
    let mut keeps = scorer.rate(&model.featurizer, &whole_hand, mulligans, on_the_play)?;
    let best = keeps.swap_remove(first_best(keeps.iter().map(|rated| -rated.turn)));

    // The model takes several cards for the same blank. Of those, the least useful go first.
    let mut least_worth_first = hand.to_vec();
    least_worth_first.sort_by_key(|name| printed::worth(name));
    let mut bottom = Vec::new();
    for (index, &count) in best.keep.bottom.iter().enumerate() {
        let alike = least_worth_first.iter().filter(|name| index_of(name) == Some(index));
        bottom.extend(alike.take(count as usize).cloned());
    }
    let mull_turn = scorer.mulligan_turn(mulligans, on_the_play);
    Ok(Some(HandRating { bottom, keep_turn: best.turn, mull_turn }))
}
