//! The cards that this process has: the written definitions, and the user's store, which is read
//! when it is first needed.

use std::sync::{Arc, LazyLock};

use deckpilot_cards::{Card, Catalog, Layout, PrintedCard, definition, definitions, name_key};

use super::catalog::{catalog_of, texts_for_play};
use super::collection::{Collection, Translations};
use super::file::Store;
use crate::card_text::printed;

/// A name of up to this many letters is taken for a slip only if one of them differs.
const SHORT_NAME: usize = 9;

static TEXTS: LazyLock<Arc<Collection>> = LazyLock::new(|| texts_for_play().into());
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| catalog_of(Arc::clone(&TEXTS)));
static TRANSLATIONS: LazyLock<Translations> = LazyLock::new(|| {
    let read = Store::of_user().map_or(Ok(Translations::default()), |it| it.translations());
    read.inspect_err(|error| tracing::warn!("{error:#}")).unwrap_or_default()
});

pub fn texts() -> &'static Collection {
    &TEXTS
}

pub fn catalog() -> &'static Catalog {
    &CATALOG
}

/// As a deck list gives it, from the English name of the card or of either face.
pub fn listed_name(written: &str) -> Option<String> {
    let defined = || definition(written).map(|card| name_of(&card));
    let printed = printed::find(written).map(|card| card.name.to_owned());
    printed.or_else(defined).or_else(|| texts().find(written).map(PrintedCard::name))
}

/// Not for one half, or a back face: `Burn` heads many a list, and means no card there.
pub fn is_whole_name(written: &str) -> bool {
    listed_name(written).is_some_and(|name| name_key(written).starts_with(&name_key(&name)))
}

/// The cards that have this name in another language.
pub fn translated(written: &str) -> Vec<&'static str> {
    TRANSLATIONS.english(written).collect()
}

/// The card that a name is a slip for, if any is close.
pub fn nearest(written: &str) -> Option<String> {
    static NAMES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        let names = definitions().map(|card| name_of(&card)).chain(texts().names());
        names.map(|name| (name_key(&name), name)).collect()
    });
    closest(written, NAMES.iter().map(|(key, name)| (key.as_str(), name))).cloned()
}

/// Of the candidates, each with its [`name_key`].
pub fn closest<'a, T>(written: &str, among: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    let wanted = name_key(written);
    let most = if wanted.len() <= SHORT_NAME { 1 } else { 2 };
    let alike = among.filter(|(key, _)| key.len().abs_diff(wanted.len()) <= most);
    let measured = alike.map(|(key, it)| (strsim::osa_distance(key, &wanted), it));
    measured.filter(|(distance, _)| *distance <= most).min_by_key(|it| it.0).map(|it| it.1)
}

fn name_of(card: &Card) -> String {
    let faces = if card.layout == Layout::Split { &card.faces[..] } else { &card.faces[..1] };
    Vec::from_iter(faces.iter().map(|face| face.name.as_str())).join(" // ")
}
