//! What one message may hold.

/// The longest message.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The deepest nesting of arrays and objects.
pub const MAX_DEPTH: usize = 128;
/// The most array elements and object members in a message. The size alone would not bound memory,
/// since a parsed card is far larger than its text.
pub const MAX_VALUES: usize = 500_000;
/// The most options in a request.
pub const MAX_OPTIONS: usize = 10_000;
