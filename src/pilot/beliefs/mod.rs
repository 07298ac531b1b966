//! What a player's unseen cards may be: those of their list, of the known lists that fit what they
//! have shown, or cards like those.

pub mod belief;
pub mod known_lists;
pub mod stand_ins;
