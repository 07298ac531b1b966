//! Why a deck list cannot be read, and the limits on its size.

pub const MAX_FILE_BYTES: u64 = 1 << 20;
pub const MAX_CARDS: u32 = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum DeckError {
    #[error(
        "`{0}` is neither a shipped deck (`deckpilot deck --shipped` names them) nor a readable \
         file: {1}"
    )]
    Unreadable(String, std::io::Error),
    #[error("the deck list is over the limit of 1 MiB")]
    TooLarge,
    #[error("the deck list has over the limit of {MAX_CARDS} cards")]
    TooManyCards,
    #[error(
        "line {0} of the deck list should be a count and a name, such as `4 Lightning Bolt`, \
         but is `{1:.80}`"
    )]
    BadLine(usize, String),
    #[error("line {line} of the deck list {fault}: `{row:.80}`")]
    BadCell { line: usize, fault: String, row: String },
    #[error("{0}")]
    UnknownCards(String),
    #[error(
        "the deck list is not text, or is UTF-16 without a byte-order mark: save it as text or CSV"
    )]
    NotText,
    #[error("the deck list is not XML that can be read: {0}")]
    Xml(String),
    #[error("the deck list has no cards in its main deck")]
    Empty,
}
