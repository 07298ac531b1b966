//! The pilot that thinks: the policy proposes, the simulator plays the best options forward on
//! samples of the hidden cards, and the value judges where they lead.

mod contest;
mod game_cards;
mod judge;
pub mod knobs;
mod normal_form;
mod reasons;
mod rollouts;
pub mod scale;
pub mod searcher;
mod sure_win;
mod worlds;
