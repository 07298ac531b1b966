//! The parts of Forge's messages that the adapter reads. It sends no library and no hidden hand.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::engines::cards::{self, Description, face_down};
use crate::engines::json::{list, text};
use crate::protocol::Card;

#[derive(Deserialize)]
pub struct Frame {
    #[serde(default)]
    pub kind: String,
    pub state: Option<StateUpdate>,
    /// It is read apart, because even one that makes no sense needs an answer.
    pub prompt: Option<Value>,
    #[serde(default)]
    pub error: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateUpdate {
    pub game_view: GameView,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GameView {
    pub turn: u32,
    pub step: String,
    pub active_player_id: String,
    pub players: Vec<PlayerView>,
    pub zones: Vec<ZoneView>,
    /// The top one last.
    pub stack: Vec<StackObject>,
    /// Each has a `blockerId` and an `attackerId`.
    pub combat_assignments: Vec<Value>,
    pub monarch_id: Option<String>,
    pub initiative_holder_id: Option<String>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlayerView {
    pub id: String,
    pub life: i32,
    pub mana_pool: BTreeMap<String, u32>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ZoneView {
    pub zone: String,
    pub owner_id: String,
    pub cards: Vec<CardView>,
    pub count: u32,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CardView {
    pub id: String,
    /// Absent from a hidden card.
    pub identity: Option<Identity>,
    pub mana_cost: String,
    /// Letters, such as `WG`.
    pub color: String,
    pub supertypes: Vec<String>,
    pub types: Vec<String>,
    pub subtypes: Vec<String>,
    pub power: Option<String>,
    pub toughness: Option<String>,
    pub text: String,
    /// As in Forge's card scripts, such as `Flying` or `Flashback:2 R`.
    pub keywords: Vec<String>,
    pub counters: BTreeMap<String, i64>,
    pub damage: i32,
    pub controller_id: String,
    pub owner_id: String,
    pub attached_to: Option<String>,
    pub tapped: bool,
    pub summoning_sick: bool,
    pub is_attacking: bool,
    pub is_face_down: bool,
    pub is_transformed: bool,
    pub is_plotted: bool,
    pub is_warp_exiled: bool,
    pub is_madness_exiled: bool,
    pub phased_out: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Identity {
    pub name: String,
    pub is_token: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StackObject {
    pub id: String,
    pub source_id: String,
    pub controller_id: String,
    pub identity: Identity,
    pub text: String,
    pub is_permanent_spell: bool,
    /// The player is still making the choices and payments of this spell.
    pub is_casting: bool,
    /// Each has an `id`. A spell that is a target is not listed.
    pub targets: Vec<Value>,
}

/// Every kind of prompt in Forge's protocol.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PromptKind {
    DiceRolled,
    Mulligan,
    MulliganPutBack,
    ChooseAction,
    PayManaCost,
    ChooseBoardTargets,
    ChooseBoolean,
    ChooseFromSelection,
    ChooseNumber,
    ChooseColor,
    ChooseCards,
    RevealCards,
    Scry,
    Reorder,
    ChooseAttackers,
    ChooseBlockers,
    ChooseDamageAssignmentOrder,
    ChooseCombatDamageAssignment,
    GameOver,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Prompt {
    pub prompt_id: Value,
    pub deciding_player_id: String,
    pub source_card: Option<CardView>,
    /// Its `type` is the prompt's kind.
    pub input: Value,
}

impl Prompt {
    /// One that cannot be read keeps only its id, and so is of no known kind.
    pub fn read(prompt: &Value) -> Self {
        Self::deserialize(prompt)
            .unwrap_or_else(|_| Self { prompt_id: prompt["promptId"].clone(), ..Self::default() })
    }

    pub fn name(&self) -> &str {
        self.input["type"].as_str().unwrap_or("a prompt that cannot be read")
    }

    pub fn kind(&self) -> Option<PromptKind> {
        PromptKind::deserialize(&self.input["type"]).ok()
    }

    pub fn is_priority(&self) -> bool {
        self.kind() == Some(PromptKind::ChooseAction)
    }

    /// A question, or just the name of the card that asks.
    pub fn title(&self) -> &str {
        text(&self.input["presentation"]["title"])
    }

    pub fn description(&self) -> &str {
        text(&self.input["presentation"]["description"])
    }

    /// Those that it shows.
    pub fn cards(&self) -> impl Iterator<Item = CardView> {
        let listed = list(&self.input["cards"]).iter();
        let ordered = list(&self.input["items"]).iter().map(|item| &item["card"]);
        listed.chain(ordered).flat_map(CardView::deserialize)
    }
}

impl Identity {
    /// Forge calls a Clue `Clue Token`.
    pub fn plain_name(&self) -> &str {
        self.name.strip_suffix(" Token").filter(|_| self.is_token).unwrap_or(&self.name)
    }
}

impl CardView {
    pub fn to_card(&self, viewer: &str) -> Card {
        let is_visible = !self.is_face_down || self.controller_id == viewer;
        let mut card = match self.identity.as_ref().map_or("", Identity::plain_name) {
            name if is_visible && !name.is_empty() => Description {
                name,
                type_line: &self.type_line(),
                mana_cost: &self.mana_cost,
                text: &self.text.replace('\r', ""),
                keywords: &self.keywords,
            }
            .to_card(),
            _ => face_down(self.has_type("Creature")),
        };
        let number = |text: &Option<String>| text.as_ref().and_then(|text| text.parse().ok());
        card.tapped = self.tapped;
        card.summoning_sick = self.summoning_sick;
        card.attacking = self.is_attacking;
        card.power = number(&self.power);
        card.toughness = number(&self.toughness);
        card.counters = self.counters.clone();
        card.damage = self.damage.max(0).unsigned_abs();
        card.token = self.is_token();
        card.keywords = Some(cards::keywords(self.keywords.iter().filter_map(|it| keyword(it))));
        card.attached_to = self.attached_to.clone().map(Value::from);
        card
    }

    pub fn name(&self) -> &str {
        self.identity.as_ref().map_or("", |identity| &identity.name)
    }

    pub fn is_token(&self) -> bool {
        self.identity.as_ref().is_some_and(|identity| identity.is_token)
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|kind| kind == name)
    }

    pub fn has_keyword(&self, name: &str) -> bool {
        self.keywords.iter().any(|keyword| keyword == name)
    }

    fn type_line(&self) -> String {
        let types = [&self.supertypes[..], &self.types].concat().join(" ");
        format!("{types} — {}", self.subtypes.join(" ")).trim_end_matches(" — ").to_owned()
    }
}

/// The keyword of the rules that a script's line stands for. Some lines are Forge's own notes.
fn keyword(line: &str) -> Option<String> {
    let mut parts = line.split(':');
    match (parts.next()?, parts.next()) {
        ("Landwalk", Some(land)) => Some(format!("{land}walk")),
        ("TypeCycling", Some(kind)) => Some(format!("{kind}cycling")),
        (name, _) => {
            let is_words = name.split([' ', '-']).all(|word| {
                word.chars().skip(1).all(char::is_lowercase)
                    && word.starts_with(char::is_alphabetic)
            });
            is_words.then(|| name.to_owned())
        }
    }
}

impl StackObject {
    /// Its text begins with its condition.
    pub fn is_trigger(&self) -> bool {
        ["When", "At "].iter().any(|word| self.text.starts_with(word))
    }
}

impl GameView {
    pub fn cards(&self) -> impl Iterator<Item = &CardView> {
        self.zones.iter().flat_map(|zone| &zone.cards)
    }

    pub fn zones_named(&self, name: &str) -> impl Iterator<Item = &ZoneView> {
        self.zones.iter().filter(move |zone| zone.zone == name)
    }

    pub fn cards_in(&self, zone: &str, player: &str) -> impl Iterator<Item = &CardView> {
        let zones = self.zones_named(zone).filter(move |zone| zone.owner_id == player);
        zones.flat_map(|zone| &zone.cards).filter(|card| !card.phased_out)
    }

    /// Hidden cards count too.
    pub fn size_of(&self, zone: &str, player: &str) -> Option<u32> {
        self.zones_named(zone).find(|zone| zone.owner_id == player).map(|zone| zone.count)
    }

    pub fn card(&self, id: &str) -> Option<&CardView> {
        self.cards().find(|card| card.id == id)
    }

    pub fn player(&self, id: &str) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.id == id)
    }

    /// The card of a play that failed may come back to another place in its zone.
    pub fn is_same_position(&self, other: &Self) -> bool {
        let sorted = |view: &Self| {
            let mut view = view.clone();
            for zone in &mut view.zones {
                zone.cards.sort_by(|one, other| one.id.cmp(&other.id));
            }
            view
        };
        sorted(self) == sorted(other)
    }
}
