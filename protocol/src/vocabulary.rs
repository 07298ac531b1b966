//! The protocol's words. Each set is open: an unknown word is kept, not refused.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! open_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)+
            /// A word that this version does not know.
            Other(String),
        }

        impl $name {
            /// The word as it is written on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)+
                    Self::Other(word) => word,
                }
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = String::deserialize(deserializer)?;
                Ok(match word.as_str() {
                    $($word => Self::$variant,)+
                    _ => Self::Other(word),
                })
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "examples": [$($word),+]})
            }
        }
    };
}

open_enum! {
    /// What is being decided.
    ///
    /// ```
    /// # use deckpilot_protocol::*;
    /// let unknown: Kind = serde_json::from_str(r#""vote""#)?;
    /// assert_eq!(unknown, Kind::Other("vote".into()));
    /// assert_eq!([Kind::Main.as_str(), unknown.as_str()], ["main", "vote"]);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    Kind {
        Mulligan = "mulligan",
        Bottom = "bottom",
        Discard = "discard",
        Sacrifice = "sacrifice",
        Select = "select",
        Main = "main",
        Target = "target",
        Madness = "madness",
        Confirm = "confirm",
        Mode = "mode",
        Number = "number",
        Attack = "attack",
        Block = "block",
    }
}

open_enum! {
    /// What an option does.
    Action {
        Keep = "keep",
        Mulligan = "mulligan",
        Choose = "choose",
        Done = "done",
        Pass = "pass",
        PlayLand = "play_land",
        Cast = "cast",
        Plot = "plot",
        Activate = "activate",
        Target = "target",
        Yes = "yes",
        No = "no",
        Mode = "mode",
        Number = "number",
        Attack = "attack",
        Block = "block",
        Cancel = "cancel",
        Concede = "concede",
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::Other(String::new())
    }
}

open_enum! {
    /// How a spell is cast, when not from the hand for its mana cost.
    Via { Flashback = "flashback", Alternative = "alternative", Plot = "plot" }
}

open_enum! {
    /// A player, from the pilot's side of the table.
    Player { Own = "self", Opponent = "opponent" }
}

open_enum! {
    /// The exact step of the turn.
    Step {
        Untap = "untap",
        Upkeep = "upkeep",
        Draw = "draw",
        Main1 = "main1",
        BeginCombat = "begin_combat",
        DeclareAttackers = "declare_attackers",
        DeclareBlockers = "declare_blockers",
        FirstStrikeDamage = "first_strike_damage",
        CombatDamage = "combat_damage",
        EndCombat = "end_combat",
        Main2 = "main2",
        End = "end",
        Cleanup = "cleanup",
    }
}

open_enum! {
    /// Where a card can be.
    Zone {
        Library = "library",
        Hand = "hand",
        Battlefield = "battlefield",
        Graveyard = "graveyard",
        Exile = "exile",
        Stack = "stack",
    }
}

open_enum! {
    /// What a player can see happen.
    EventKind {
        Turn = "turn",
        Draw = "draw",
        PlayLand = "play_land",
        Cast = "cast",
        Activate = "activate",
        Attack = "attack",
        Block = "block",
        Discard = "discard",
        Reveal = "reveal",
        Move = "move",
        Damage = "damage",
        Life = "life",
        Shuffle = "shuffle",
    }
}

open_enum! {
    /// How far a spell or an ability has got, when it is not just waiting on the stack.
    Stage { Announcing = "announcing", Resolving = "resolving" }
}

open_enum! {
    /// When an effect ends. A next turn or end step is that of the effect's controller.
    Until {
        EndOfCombat = "end_of_combat",
        EndOfTurn = "end_of_turn",
        NextEndStep = "next_end_step",
        NextTurn = "next_turn",
        EndOfNextTurn = "end_of_next_turn",
        SourceLeaves = "source_leaves",
        Forever = "forever",
    }
}

open_enum! {
    /// What sort of lasting effect it is.
    EffectKind {
        Continuous = "continuous",
        Prevention = "prevention",
        Regeneration = "regeneration",
        Replacement = "replacement",
        DelayedTrigger = "delayed_trigger",
        Restriction = "restriction",
    }
}
