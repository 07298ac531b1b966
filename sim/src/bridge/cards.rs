//! The cards of one game, by the names that decks and requests give them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use deckpilot_cards::{
    Ability, Amount, Catalog, Change, Condition, Described, Fidelity, Filter, Group, Keywords,
    PrintedCard, PrintedFace, Rule, Selector, Types, Zones, compile, glossary, name_key,
};
use deckpilot_protocol::{Card, DeckChoice, Request};

use super::vocabulary::{self, LISTED_KEYWORDS};
use crate::limits;
use crate::pool::{AbilityId, FaceId, Pool};

/// A pool, and which of its faces each name stands for. Adding a card twice costs a look-up.
pub struct Cards {
    pool: Pool,
    by_name: HashMap<String, Known>,
    tokens: HashMap<String, Vec<FaceId>>,
    inexact: HashSet<FaceId>,
    /// For each face, worked out when it is first asked for.
    texts: Vec<OnceLock<String>>,
    pub(crate) patches: Patches,
}

#[derive(Clone, Copy)]
struct Known {
    card: FaceId,
    face: FaceId,
    fidelity: Fidelity,
    /// A request's text has been tried for it.
    was_read: bool,
}

/// What a card of a request is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The front.
    pub card: FaceId,
    pub face: FaceId,
    pub is_token: bool,
}

/// Lasting effects of no card, for what a request shows and nothing known explains.
pub(crate) struct Patches {
    pub boost: AbilityId,
    pub animate: AbilityId,
    pub still: AbilityId,
    pub may_play: AbilityId,
    pub gains: Vec<(Keywords, AbilityId)>,
    pub losses: Vec<(Keywords, AbilityId)>,
}

impl Patches {
    fn new(pool: &mut Pool) -> Self {
        let zones = Zones::EXILE | Zones::GRAVEYARD;
        let kept = Group { filter: Filter::Is(Selector::Kept), zones };
        let may_play =
            pool.add_detached(&Ability::Rule(Rule::MayPlay(kept, false), Condition::Always))[0];
        let mut add = |change| {
            pool.add_detached(&Ability::Static(Selector::Kept, vec![change], Condition::Always))[0]
        };
        let gained = LISTED_KEYWORDS | Keywords::MUST_ATTACK;
        Self {
            may_play,
            boost: add(Change::Boost(Amount::X, Amount::Event)),
            animate: add(Change::AddTypes(Types::CREATURE, Vec::new())),
            still: add(Change::RemoveTypes(Types::CREATURE)),
            gains: gained.iter().map(|it| (it, add(Change::Gain(it)))).collect(),
            losses: LISTED_KEYWORDS.iter().map(|it| (it, add(Change::Lose(it)))).collect(),
        }
    }
}

impl Default for Cards {
    fn default() -> Self {
        let mut pool = Pool::default();
        let patches = Patches::new(&mut pool);
        let (by_name, tokens, inexact, texts) = Default::default();
        let mut cards = Self { pool, by_name, tokens, inexact, texts, patches };
        cards.index_tokens(usize::from(FaceId::DISGUISED.0) + 1, &[]);
        cards
    }
}

impl Cards {
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Gives the card's front. Past [`limits::FACES`] a new card is [`FaceId::UNKNOWN`].
    pub fn add(&mut self, catalog: &Catalog, name: &str) -> FaceId {
        self.add_with_text(catalog, name, None)
    }

    /// One face for each copy. A list of over [`limits::DECK`] cards is cut to one more than that.
    pub fn add_deck(&mut self, catalog: &Catalog, counts: &BTreeMap<String, u32>) -> Vec<FaceId> {
        let copies = counts.iter().flat_map(|(name, count)| (0..*count).map(move |_| name));
        copies.take(limits::DECK + 1).map(|name| self.add(catalog, name)).collect()
    }

    /// Adds a card that is described already, under the names of its faces.
    pub fn add_card(&mut self, card: &deckpilot_cards::Card) -> FaceId {
        let fidelity = if card.is_exact() { Fidelity::Exact } else { Fidelity::Partial };
        self.load(card, fidelity, true)
    }

    /// The cards that a request shows, those that are likeliest to be as printed first.
    pub fn shown_in(request: &Request) -> impl Iterator<Item = &Card> {
        let state = &request.state;
        let opponent = &state.opponent;
        let options = request.options.iter().filter_map(|option| option.card.as_ref());
        let plays = state.stack.iter().chain(&state.in_progress).chain(&state.waiting);
        let unchanged = [&state.hand, &state.graveyard, &state.exile, &opponent.graveyard];
        // Only off the battlefield is a card's size the printed one, so those come first.
        (unchanged.into_iter().chain([&opponent.exile]).flatten())
            .chain(state.battlefield.iter().chain(&opponent.battlefield))
            .chain(plays.clone().chain(&state.source).chain(&state.picked).chain(options))
            .chain(state.effects.iter().map(|effect| &effect.source))
            .chain(plays.flat_map(|entry| &entry.play().paid))
            .filter(|card| !vocabulary::is_hidden(card))
            .take(limits::FACES)
    }

    /// Adds every card that the request names, from its text where it has some.
    pub fn learn(&mut self, catalog: &Catalog, request: &Request) {
        let (state, opponent) = (&request.state, &request.state.opponent);
        let named = Self::shown_in(request);
        let (tokens, others): (Vec<_>, Vec<_>) = named.partition(|card| may_be_token(card));
        for card in others {
            self.add_with_text(catalog, &card.name, Some(card));
        }
        for deck in [&request.deck, &opponent.deck] {
            if let Some(DeckChoice::Counts(counts)) = deck {
                self.add_names(catalog, counts);
            }
        }
        state.library.iter().for_each(|counts| self.add_names(catalog, counts));
        tokens.into_iter().for_each(|card| self.add_token(catalog, card));
    }

    /// Gives the faces their printed text, for pilots that read it. A face with none is put in
    /// plain words.
    pub fn add_texts(&mut self, printed: impl Fn(&str) -> Option<PrintedCard>) {
        for known in self.by_name.values() {
            let name = &self.pool[known.face].printed.name;
            let mut faces = printed(name).into_iter().flat_map(|card| card.faces);
            if let Some(face) = faces.find(|face| name_key(&face.name) == name_key(name)) {
                self.texts[usize::from(known.face.0)] = face.oracle_text.into();
            }
        }
    }

    /// The front of the card that has a face of this name.
    pub fn find(&self, name: &str) -> Option<FaceId> {
        self.by_name.get(&name_key(name)).map(|known| known.card)
    }

    /// Whether it is a token that one of the cards makes, so that learning it would add nothing.
    pub fn has_token(&self, card: &Card) -> bool {
        may_be_token(card) && self.tokens_named(card).is_some()
    }

    pub fn name(&self, face: FaceId) -> &str {
        &self.pool[face].printed.name
    }

    /// Whether all of this card or token is played by the rules.
    pub fn is_exact(&self, card: FaceId) -> bool {
        !self.inexact.contains(&card)
    }

    /// What is printed on a face.
    pub fn printed(&self, face: FaceId) -> Card {
        let data = &self.pool[face];
        let mut card = Card::named(data.printed.name.clone());
        let number = |size: &Option<Amount>, fixed: i16| {
            matches!(size, Some(Amount::Number(_))).then_some(fixed.into())
        };
        if !data.traits.types.is_empty() {
            card.type_line = Some(vocabulary::type_line(&data.traits).into());
            card.mana_cost = data.printed.cost.as_ref().map(|cost| cost.to_string().into());
            let text = Some(self.text(face).to_owned()).filter(|text| !text.is_empty());
            card.oracle_text = text.map(Into::into);
            card.power = number(&data.printed.power, data.traits.power);
            card.toughness = number(&data.printed.toughness, data.traits.toughness);
        }
        card
    }

    pub(crate) fn text(&self, face: FaceId) -> &str {
        let face = self.pool[face].unbestowed.unwrap_or(face);
        self.texts[usize::from(face.0)]
            .get_or_init(|| self.pool[face].printed.in_words().join("\n"))
    }

    /// A card that was not added is [`FaceId::UNKNOWN`].
    pub fn identify(&self, card: &Card) -> Identity {
        let known = self.by_name.get(&name_key(&card.name));
        let is_card = known.is_some_and(|it| it.fidelity != Fidelity::Unknown);
        if (card.token || !is_card)
            && !has_cost(card)
            && let Some(face) = self.closest_token(card)
        {
            return Identity { card: face, face, is_token: true };
        }
        let (front, face) = known.map_or_else(Default::default, |it| (it.card, it.face));
        Identity { card: front, face, is_token: card.token }
    }

    fn closest_token(&self, card: &Card) -> Option<FaceId> {
        let (power, toughness) = printed_size(card);
        let keywords = card.keywords.as_deref().map(vocabulary::keywords);
        let colors = card.status().colors.as_deref().map(vocabulary::colors);
        let distance = |face: &&FaceId| {
            let traits = &self.pool[**face].traits;
            let differences = [
                power.is_some_and(|it| it != i32::from(traits.power)),
                toughness.is_some_and(|it| it != i32::from(traits.toughness)),
                keywords.is_some_and(|it| (it ^ traits.keywords).intersects(LISTED_KEYWORDS)),
                colors.is_some_and(|it| it != traits.colors),
            ];
            differences.into_iter().filter(|differs| *differs).count()
        };
        self.tokens_named(card)?.iter().min_by_key(distance).copied()
    }

    /// An engine may name a token by more of its types, such as a Zombie Army.
    fn tokens_named(&self, card: &Card) -> Option<&Vec<FaceId>> {
        let key = token_key(&card.name);
        let last = key.rsplit(' ').next().filter(|last| card.token && *last == "army");
        self.tokens.get(&key).or_else(|| self.tokens.get(last?))
    }

    fn is_full(&self) -> bool {
        self.pool.faces.len() >= limits::FACES || self.pool.abilities.len() >= 16 * limits::FACES
    }

    fn add_names(&mut self, catalog: &Catalog, counts: &BTreeMap<String, u32>) {
        counts.keys().take(limits::DECK).for_each(|name| _ = self.add(catalog, name));
    }

    fn add_with_text(&mut self, catalog: &Catalog, name: &str, shown: Option<&Card>) -> FaceId {
        let key = name_key(name);
        let has_text = shown.is_some_and(|card| card.type_line.is_some());
        let known = self.by_name.get(&key).copied();
        let is_settled = |it: Known| it.fidelity == Fidelity::Exact || it.was_read || !has_text;
        if known.is_some_and(is_settled) || self.is_full() {
            return known.map_or(FaceId::UNKNOWN, |known| known.card);
        }
        let described = describe(catalog, name, shown.filter(|_| has_text));
        let card = self.load(&described.card, described.fidelity(), has_text);
        let front = Known { card, face: card, fidelity: described.fidelity(), was_read: has_text };
        let entry = self.by_name.entry(key).or_insert(front);
        if entry.card != card {
            *entry = front;
        }
        card
    }

    fn load(&mut self, card: &deckpilot_cards::Card, fidelity: Fidelity, was_read: bool) -> FaceId {
        let (first_new, faults) = (self.pool.faces.len(), self.pool.faults().len());
        let front = self.pool.add(card);
        let faces: Vec<FaceId> = [front].into_iter().chain(self.pool[front].other).collect();
        if fidelity != Fidelity::Exact || self.pool.faults().len() > faults {
            self.inexact.insert(front);
        }
        // The front comes last, in case both faces have one name.
        for &face in faces.iter().rev() {
            let known = Known { card: front, face, fidelity, was_read };
            self.by_name.insert(name_key(self.name(face)), known);
        }
        self.index_tokens(first_new, &faces);
        front
    }

    /// Whatever a card adds to the pool beside its own faces, and has no cost, is a token.
    fn index_tokens(&mut self, first_new: usize, own: &[FaceId]) {
        self.texts.resize(self.pool.faces.len(), OnceLock::new());
        for face in (first_new..self.pool.faces.len()).map(|index| FaceId(index as u16)) {
            if !own.contains(&face) && self.pool[face].printed.cost.is_none() {
                self.tokens.entry(token_key(self.name(face))).or_default().push(face);
            }
        }
    }

    fn add_token(&mut self, catalog: &Catalog, card: &Card) {
        let key = token_key(&card.name);
        if self.tokens_named(card).is_some() || self.is_full() {
            return;
        }
        let first_new = self.pool.faces.len();
        let defined = glossary::token(&key).or_else(|| glossary::token(&format!("{key} role")));
        let is_permanent = |it: &deckpilot_cards::Face| it.types.intersects(Types::PERMANENT);
        let is_copy = || catalog.describe(&card.name, None).card.faces.iter().any(is_permanent);
        if let Some(face) = defined {
            self.pool.add_token(&face);
        } else if !card.token || is_copy() {
            self.add_with_text(catalog, &card.name, Some(card));
            return;
        } else {
            let compiled = compile(&printed(card, true));
            let face = self.pool.add_token(&compiled.faces[0]);
            self.inexact.extend(Some(face).filter(|_| !compiled.is_exact()));
        }
        self.index_tokens(first_new, &[]);
    }
}

/// A permanent's text and size may have been changed, so it is read only if nothing else is exact.
fn describe(catalog: &Catalog, name: &str, shown: Option<&Card>) -> Described {
    let is_permanent = |card: &Card| card.power.is_some() || card.keywords.is_some();
    if shown.is_none_or(is_permanent) {
        let described = catalog.describe(name, None);
        if shown.is_none() || described.fidelity() == Fidelity::Exact {
            return described;
        }
    }
    catalog.describe(name, shown.map(|card| printed(card, false)).as_ref())
}

fn has_cost(card: &Card) -> bool {
    card.mana_cost.as_deref().is_some_and(|cost| !cost.is_empty())
}

/// Not every engine says which cards are tokens.
fn may_be_token(card: &Card) -> bool {
    !has_cost(card) && (card.token || glossary::token(&token_key(&card.name)).is_some())
}

fn token_key(name: &str) -> String {
    let key = name_key(name);
    let key = key.strip_suffix(" token").unwrap_or(&key);
    key.strip_suffix(" role").unwrap_or(key).into()
}

/// Its size without its counters.
fn printed_size(card: &Card) -> (Option<i32>, Option<i32>) {
    let (mut power, mut toughness) = (0, 0);
    for (kind, count) in &card.counters {
        let gives = vocabulary::counter(kind).map(|kind| kind.gives()).unwrap_or_default();
        power += i64::from(gives.0) * (*count).clamp(0, limits::AMOUNT.into());
        toughness += i64::from(gives.1) * (*count).clamp(0, limits::AMOUNT.into());
    }
    let less = |size: i32, more: i64| (i64::from(size) - more).clamp(0, 999) as i32;
    (card.power.map(|it| less(it, power)), card.toughness.map(|it| less(it, toughness)))
}

/// The adapters add a line in lower case for each keyword that the text lacks. On a token that is
/// taken as its own.
fn printed(card: &Card, is_token: bool) -> PrintedCard {
    fn text(field: &Option<deckpilot_protocol::Text>) -> &str {
        field.as_deref().unwrap_or_default()
    }

    let is_printed = |line: &&str| is_token || !line.starts_with(char::is_lowercase);
    let lines: Vec<&str> = text(&card.oracle_text).lines().filter(is_printed).collect();
    let (power, toughness) = printed_size(card);
    let is_creature = text(&card.type_line).contains("Creature");
    let size = |size: Option<i32>| size.or(is_creature.then_some(0)).map(|it| it.to_string());
    let colors = card.status().colors.as_deref().filter(|_| is_token).map(vocabulary::colors);
    PrintedCard::with_one_face(PrintedFace {
        name: card.name.to_string(),
        mana_cost: text(&card.mana_cost).into(),
        type_line: text(&card.type_line).into(),
        oracle_text: lines.join("\n"),
        power: size(power),
        toughness: size(toughness),
        loyalty: card.counters.get("loyalty").map(i64::to_string),
        color_indicator: colors.map(|colors| colors.letters().collect()),
        ..PrintedFace::default()
    })
}
