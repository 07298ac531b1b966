//! How a goldfish model's value, from 0 to 1, stands for the turns that are left after this one.

/// What each turn takes from the value.
pub const PER_TURN: f32 = 1.0 / 15.0;
/// It is short of 1, which the network could only approach.
pub const IN_THIS_TURN: f32 = 0.9;

pub fn value_of(turns_left: f32) -> f32 {
    IN_THIS_TURN - PER_TURN * turns_left
}

pub fn turns_left(value: f32) -> f32 {
    ((IN_THIS_TURN - value) / PER_TURN).max(0.0)
}
