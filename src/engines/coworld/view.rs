//! The host's state as the protocol's, with what the host leaks left out.
//!
//! A hidden card comes with its real type line and cost, and object ids follow the order of the deck list. So a
//! hidden card keeps nothing, and creatures are numbered afresh in every request.

use std::collections::BTreeMap;

use super::frames::{ManaCost, Object, ObjectId, Snapshot, symbol};
use super::memory::Memory;
use crate::card_text::oracle::{CardFacts, amount_after, mana_value, plain_text};
use crate::engines::cards::{hidden, unmarked};
use crate::engines::turns::own_turn;
use crate::protocol::{Card, ManaPool, Opponent, Phase, Player, Plotted, State};

pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub seat: u8,
    memory: &'a Memory,
    creature_numbers: BTreeMap<ObjectId, usize>,
}

impl<'a> View<'a> {
    pub fn new(snapshot: &'a Snapshot, seat: u8, memory: &'a Memory) -> Self {
        let mut creatures: Vec<&Object> = snapshot
            .battlefield
            .iter()
            .filter(|object| object.type_line.contains("Creature"))
            .collect();
        creatures.sort_by_key(|object| object.controller != seat);
        let creature_numbers =
            creatures.iter().zip(1..).map(|(object, number)| (object.object_id, number)).collect();
        Self { snapshot, seat, memory, creature_numbers }
    }

    pub fn object(&self, id: ObjectId) -> Option<&'a Object> {
        self.snapshot.objects().find(|object| object.object_id == id)
    }

    pub fn player(&self, seat: u8) -> Player {
        if seat == self.seat { Player::Own } else { Player::Opponent }
    }

    pub fn is_shown(&self, id: ObjectId) -> bool {
        self.memory.shown.contains_key(&id)
    }

    pub fn card_by_id(&self, id: ObjectId) -> Card {
        if let Some(shown) = self.memory.shown.get(&id) {
            return shown.clone();
        }
        self.object(id)
            .or(self.memory.last_seen.get(&id))
            .map_or(hidden(), |object| self.card(object))
    }

    pub fn card(&self, object: &Object) -> Card {
        let (id, turn) = (object.object_id, self.snapshot.turn);
        let entered = self.memory.entered.get(&id);
        let number = self.creature_numbers.get(&id);
        let controllers_last_turn =
            turn.saturating_sub(u32::from(self.snapshot.active_player != object.controller));
        let before_damage = !["CombatDamage", "EndCombat"].contains(&self.snapshot.phase.as_str());
        let attacker =
            object.blocking.first().and_then(|attacker| self.creature_numbers.get(attacker));
        let public = hidden()
            .with_id(number.map(|&number| number.into()))
            .with_tapped(entered.is_some() && object.tapped)
            .with_attacking(object.attacking && before_damage)
            .with_blocking(attacker.filter(|_| before_damage).map(|&number| number.into()))
            .with_summoning_sick(
                number.is_some()
                    && entered.is_some_and(|&since| since >= controllers_last_turn.max(1)),
            )
            .with_counters(serde_json::from_value(object.counters.clone()).unwrap_or_default());
        if object.is_hidden() || (object.face_down && object.controller != self.seat) {
            // All that shows of a face-down creature is its size.
            let size = |value: Option<i32>| value.filter(|_| number.is_some());
            let type_line = number.map(|_| "Creature".into());
            return public
                .with_type_line(type_line)
                .with_power(size(object.power))
                .with_toughness(size(object.toughness));
        }
        let text = |text: String| (!text.is_empty()).then(|| text.into());
        let exiled = self.memory.exiled.get(&id).filter(|_| object.oracle_text.contains("Plot {"));
        public
            .with_name(object.name.clone().into())
            .with_type_line(text(object.type_line.clone()))
            .with_mana_cost(text(object.mana_cost.symbols()))
            .with_oracle_text(text(object.oracle_text.clone()))
            .with_power(object.power)
            .with_toughness(object.toughness)
            .with_plotted(
                exiled
                    .map(|&since| if since == turn { Plotted::ThisTurn } else { Plotted::Earlier }),
            )
    }

    pub fn is_active(&self) -> bool {
        self.snapshot.active_player == self.seat
    }

    pub fn phase(&self) -> Phase {
        match self.snapshot.phase.as_str() {
            "Untap" | "Upkeep" => Phase::Upkeep,
            "Draw" => Phase::Draw,
            "PreCombatMain" => Phase::Main1,
            "PostCombatMain" => Phase::Main2,
            "End" | "Cleanup" => Phase::End,
            _ => Phase::Combat,
        }
    }

    /// Phase leaves a spell in its old zone while it is cast, and in its next one while it resolves. Here it is on
    /// the stack and nowhere else.
    pub fn state(&self, picked: &[ObjectId]) -> State {
        let (snapshot, memory) = (self.snapshot, self.memory);
        let resolving = self.resolving_spell();
        let spells = snapshot
            .stack
            .iter()
            .filter(|entry| entry.kind.tag == "Spell")
            .map(|entry| entry.source_id);
        let elsewhere: Vec<ObjectId> =
            spells.chain(resolving).chain(picked.iter().copied()).collect();
        let cards = |zone: &[Object], wanted: &dyn Fn(&Object) -> bool| {
            let present = zone
                .iter()
                .filter(|object| wanted(object) && !elsewhere.contains(&object.object_id));
            present.map(|object| self.card(object)).collect()
        };
        let own = snapshot.player(self.seat);
        let other = snapshot.players.iter().find(|player| player.id != self.seat);
        let on_stack = |id, controller, ability| {
            unmarked(&self.card_by_id(id))
                .with_controller(Some(self.player(controller)))
                .with_ability(ability)
        };
        let stack: Vec<Card> = (snapshot.stack.iter())
            .map(|entry| on_stack(entry.source_id, entry.controller, entry.kind.tag != "Spell"))
            .chain(resolving.map(|id| {
                on_stack(id, self.object(id).map_or(self.seat, |spell| spell.controller), false)
            }))
            .collect();
        let source = snapshot.source_id().map(|id| unmarked(&self.card_by_id(id)));
        State::default()
            .with_turn(if snapshot.is_mulligan() {
                1
            } else {
                own_turn(snapshot.turn, self.is_active())
            })
            .with_phase(self.phase())
            .with_active(self.is_active())
            .with_life(own.map_or(20, |player| player.life))
            .with_land_played(memory.land_played)
            .with_cards_drawn(memory.cards_drawn)
            .with_spells_cast(memory.spells_cast)
            .with_mulligans(memory.mulligans)
            .with_hand(own.map_or(Vec::new(), |player| cards(&player.hand, &|_| true)))
            .with_battlefield(cards(&snapshot.battlefield, &|object| {
                object.controller == self.seat
            }))
            .with_graveyard(own.map_or(Vec::new(), |player| cards(&player.graveyard, &|_| true)))
            .with_exile(cards(&snapshot.exile, &|object| object.owner == self.seat))
            .with_opponent(
                Opponent::default()
                    .with_life(other.map_or(20, |player| player.life))
                    .with_battlefield(cards(&snapshot.battlefield, &|object| {
                        object.controller != self.seat
                    }))
                    .with_graveyard(
                        other.map_or(Vec::new(), |player| cards(&player.graveyard, &|_| true)),
                    )
                    .with_hand_size(other.map_or(0, |player| player.hand.len() as u32)),
            )
            .with_blocks_declared(
                snapshot.phase == "DeclareBlockers"
                    && snapshot.waiting_for.tag != "DeclareBlockers",
            )
            .with_block_limit(Some(1))
            .with_mana_pool(self.mana_pool())
            .with_mana_due(self.mana_due())
            .with_picked(picked.iter().map(|&id| self.card_by_id(id)).collect())
            .with_pending_draws(self.pending_draws(source.as_ref()))
            .with_stack(stack)
            .with_source(source)
    }

    fn resolving_spell(&self) -> Option<ObjectId> {
        let offers_a_cast =
            matches!(self.snapshot.waiting_for.tag.as_str(), "CastOffer" | "MiracleReveal");
        let source = self.object(self.snapshot.source_id()?)?;
        let is_spell = ["Instant", "Sorcery"].iter().any(|word| source.type_line.contains(word));
        let listed = self.snapshot.stack.iter().any(|entry| entry.source_id == source.object_id);
        (is_spell && !offers_a_cast && !listed && self.snapshot.pending_play().is_none())
            .then_some(source.object_id)
    }

    fn mana_pool(&self) -> ManaPool {
        let mut amounts = BTreeMap::new();
        for unit in self.snapshot.player(self.seat).iter().flat_map(|player| &player.mana_pool.mana)
        {
            *amounts.entry(symbol(&unit.color)).or_default() += 1;
        }
        if amounts.is_empty() { ManaPool::default() } else { ManaPool::ByColor(amounts) }
    }

    /// Phase takes the mana last, after the other costs and the targets.
    fn mana_due(&self) -> u32 {
        let Some(play) = self.snapshot.pending_play() else { return 0 };
        let parts = play["activation_cost"]["costs"].as_array().into_iter().flatten();
        let costs = parts
            .filter(|part| part["type"] == "Mana")
            .map(|part| &part["cost"])
            .chain([&play["cost"]]);
        costs.map(|cost| mana_value(&ManaCost::of(cost).symbols())).sum()
    }

    /// What the player's own spells and activated abilities will still draw, by their text.
    fn pending_draws(&self, source: Option<&Card>) -> u32 {
        let draws = |text: &str| {
            amount_after(text, "draw ").or(amount_after(text, "player draws ")).unwrap_or(0)
        };
        let own =
            self.snapshot.stack.iter().filter(|entry| {
                entry.controller == self.seat && entry.kind.tag != "TriggeredAbility"
            });
        let waiting =
            own.clone().map(|entry| draws(&plain_text(self.card_by_id(entry.source_id).text())));
        // A card that asks about a discard has yet to do what its text says after that.
        let unlisted = source.filter(|_| {
            !own.clone().any(|entry| Some(entry.source_id) == self.snapshot.source_id())
        });
        let asking = unlisted.map(|card| plain_text(card.text()));
        waiting.sum::<u32>()
            + asking
                .as_deref()
                .and_then(|text| text.split_once("discard"))
                .map_or(0, |(_, rest)| draws(rest))
    }
}
