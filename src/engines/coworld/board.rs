//! The host's state as a board. An object's id on it is its number, written out.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::frames::{
    ObjectId, ObjectView, Pool, Snapshot, StackEntry, board_id, player_id, target_id,
};
use super::memory::Memory;
use super::situation::Prompt;
use super::wording::keyword_name;
use crate::card_text::oracle::mana_value;
use crate::card_text::phase_cost;
use crate::engines::board::{Board, Object, PlayerIds, Zone};
use crate::engines::cards::{self, Description, face_down, unmarked};
use crate::engines::draws;
use crate::engines::json::list;
use crate::engines::turns::own_turn;
use crate::protocol::{Card, ManaPool, Phase, State, Step, Target};

pub fn current(prompt: &Prompt) -> Board {
    let Prompt { snapshot, seat, memory, takes_unlisted, .. } = *prompt;
    let reader = Reader { snapshot, seat, memory, takes_unlisted };
    let players =
        PlayerIds { own: player_id(seat.into()), opponent: player_id(u64::from(seat == 0)) };
    let mut objects = reader.objects();
    reader.add_cards_in_no_zone(&mut objects);
    reader.add_stack(&mut objects);
    let mut board = Board::new(reader.status(), players, objects);
    if matches!(snapshot.phase.as_str(), "CombatDamage" | "EndCombat") {
        board.clear_combat_marks();
    }
    let source = snapshot.source_id().or_else(|| prompt.plays.paid_for(snapshot));
    if let Some(source) = source.map(|id| id.to_string()) {
        // A source that the player cannot see still asks, as a hidden card.
        board.reveal(&source, &board.card(&source));
        board.set_source(&source);
    }
    board.pending_draws = Some(reader.pending_draws(&board));
    board
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    seat: u8,
    memory: &'a Memory,
    takes_unlisted: bool,
}

impl Reader<'_> {
    fn status(&self) -> State {
        let Self { snapshot, seat, memory, .. } = *self;
        let mut status = State::default();
        status.active = snapshot.active_player == seat;
        status.turn =
            if snapshot.is_mulligan() { 1 } else { own_turn(snapshot.turn, status.active) };
        status.phase = phase(&snapshot.phase);
        status.blocks_declared =
            snapshot.phase == "DeclareBlockers" && snapshot.waiting_for.tag != "DeclareBlockers";
        status.step = step(&snapshot.phase).filter(|_| !snapshot.is_mulligan());
        status.block_limit = (!self.takes_unlisted).then_some(1);
        status.monarch = memory.monarch.clone();
        status.initiative = memory.initiative.clone();
        status.land_played = memory.land_played;
        status.cards_drawn = memory.cards_drawn;
        status.spells_cast = memory.spells_cast;
        status.mulligans = memory.mulligans;
        status.mana_due = mana_due(snapshot);
        if let Some(own) = snapshot.player(seat) {
            status.mana_pool = floating(&own.mana_pool);
            status.life = own.life;
            status.library_size = own.library_count;
        }
        if let Some(opponent) = snapshot.players.iter().find(|player| player.id != seat) {
            status.opponent.life = opponent.life;
            status.opponent.library_size = opponent.library_count;
            status.opponent.hand_size = opponent.hand.len() as u32;
        }
        status
    }

    fn objects(&self) -> Vec<Object> {
        let object = |view: &ObjectView, zone, holder: u8| Object {
            id: view.object_id.to_string(),
            zone,
            is_own: holder == self.seat,
            card: self.card(view, zone),
        };
        let Snapshot { battlefield, players, exile, .. } = self.snapshot;
        let mut objects = Vec::new();
        objects.extend(battlefield.iter().map(|it| object(it, Zone::Battlefield, it.controller)));
        for player in players {
            objects.extend(player.hand.iter().map(|it| object(it, Zone::Hand, player.id)));
            objects
                .extend(player.graveyard.iter().map(|it| object(it, Zone::Graveyard, player.id)));
        }
        objects.extend(exile.iter().map(|it| object(it, Zone::Exile, it.owner)));
        objects
    }

    fn card(&self, view: &ObjectView, zone: Zone) -> Card {
        let is_hidden = view.is_hidden_from(self.seat);
        let is_creature = zone == Zone::Battlefield && view.type_line.contains("Creature");
        // The host sends a hidden card's real type line, cost and size. Of these, a player may know
        // only the size of a creature on the battlefield.
        let mut card = if is_hidden { face_down(is_creature) } else { self.face_up(view) };
        if is_creature || !is_hidden {
            card.power = view.power;
            card.toughness = view.toughness;
        }
        card.tapped = view.tapped;
        card.summoning_sick = is_creature && self.memory.is_new(view, self.snapshot);
        card.attacking = view.attacking;
        card.blocking = view.blocking.first().map(|attacker| attacker.to_string().into());
        card.counters = BTreeMap::deserialize(&view.counters).unwrap_or_default();
        if zone == Zone::Battlefield {
            self.add_marks(&mut card, view, is_hidden);
        }
        card
    }

    fn add_marks(&self, card: &mut Card, view: &ObjectView, is_hidden: bool) {
        if let Some(loyalty) = view.loyalty.filter(|_| view.type_line.contains("Planeswalker")) {
            card.counters.entry("loyalty".into()).or_insert(loyalty);
        }
        let Some(marks) = self.snapshot.marks(view) else { return };
        card.damage = marks.damage;
        card.token = marks.is_token;
        card.attached_to = board_id(marks.attached_to).map(Into::into);
        if is_hidden {
            return;
        }
        let keywords: Vec<String> = marks.keywords.iter().filter_map(keyword_name).collect();
        if card.power.is_some() || !keywords.is_empty() {
            card.keywords = Some(cards::keywords(&keywords));
        }
        if self.takes_unlisted {
            let described =
                Description { text: &view.oracle_text, keywords: &keywords, ..Default::default() };
            card.oracle_text = described.to_card().oracle_text;
        }
    }

    fn face_up(&self, view: &ObjectView) -> Card {
        let mut card = view.face_up();
        // Where Phase does not say why a card is in exile, one that has plot is taken as plotted.
        let is_plotted = self.snapshot.traits(view).map_or_else(
            || view.oracle_text.contains("Plot {"),
            |traits| traits.casting_permissions.iter().any(|it| it["type"] == "Plotted"),
        );
        if is_plotted {
            let id = view.object_id.to_string();
            card.plotted = self.memory.in_exile.plotted(&id, self.snapshot.turn);
        }
        card
    }

    /// Prompts and the stack can name cards that are in none of the frame's zones.
    fn add_cards_in_no_zone(&self, objects: &mut Vec<Object>) {
        let mut listed: BTreeSet<String> = objects.iter().map(|object| object.id.clone()).collect();
        let mut add = |id: ObjectId, is_own: bool, card: &dyn Fn() -> Card| {
            if listed.insert(id.to_string()) {
                let card = unmarked(&card());
                objects.push(Object { id: id.to_string(), zone: Zone::Elsewhere, is_own, card });
            }
        };
        for (&id, card) in &self.memory.revealed {
            add(id, true, &|| card.clone());
        }
        let stack_sources = self.snapshot.stack.iter().flat_map(|entry| &entry.source);
        let remembered = self.memory.permanents_seen.values();
        for view in self.snapshot.shown.iter().chain(stack_sources).chain(remembered) {
            let is_own = view.controller == self.seat;
            add(view.object_id, is_own, &|| self.card(view, Zone::Elsewhere));
        }
    }

    /// An entry is an object of its own, because one card can be the source of several.
    fn add_stack(&self, objects: &mut Vec<Object>) {
        let resolving = self.resolving_spell().map(|spell| StackEntry {
            controller: spell.controller,
            ..StackEntry::of(spell.object_id, "Spell")
        });
        let entries: Vec<&StackEntry> = self.snapshot.stack.iter().chain(&resolving).collect();
        let target = |target| {
            let id = target_id(target)?;
            let place = entries.iter().position(|entry| entry.id.to_string() == id);
            Some(Target::Card(place.map_or(id, entry_id).into()))
        };
        for (place, entry) in entries.iter().enumerate() {
            let source_id = entry.source_id.to_string();
            let source = objects.iter_mut().find(|object| object.id == source_id);
            let mut card = source.as_ref().map_or_else(cards::hidden, |it| unmarked(&it.card));
            // Phase also lists a spell in its old zone while it is cast, and in its next one while
            // it resolves. A request has it on the stack alone.
            if let Some(source) = source.filter(|_| entry.is_spell()) {
                source.zone = Zone::Elsewhere;
            }
            card.ability = !entry.is_spell();
            for target in entry.targets().filter_map(target) {
                // The effects of a chain may share a target.
                if !card.targets.contains(&target) {
                    card.targets.push(target);
                }
            }
            let is_own = entry.controller == self.seat;
            objects.push(Object { id: entry_id(place), zone: Zone::Stack, is_own, card });
        }
    }

    /// Phase takes a spell off the stack before it asks the questions of its resolution.
    fn resolving_spell(&self) -> Option<&ObjectView> {
        let snapshot = self.snapshot;
        let source = snapshot.object(snapshot.source_id()?)?;
        let is_spell = ["Instant", "Sorcery"].iter().any(|word| source.type_line.contains(word));
        let is_yet_to_be_cast = snapshot.pending_play().is_some()
            || matches!(snapshot.waiting_for.tag.as_str(), "CastOffer" | "MiracleReveal");
        let is_on_stack = snapshot.stack.iter().any(|entry| entry.source_id == source.object_id);
        (is_spell && !is_yet_to_be_cast && !is_on_stack).then_some(source)
    }

    /// Phase says which entries of the stack are triggers, and those are not counted: the draws in
    /// their source's text may belong to another of its abilities.
    fn pending_draws(&self, board: &Board) -> u32 {
        let card = |id: ObjectId| board.card(&id.to_string());
        let own = self.snapshot.stack.iter().filter(|entry| entry.controller == self.seat);
        let plays = own.filter(|entry| entry.kind.tag != "TriggeredAbility");
        let waiting: Vec<ObjectId> = plays.map(|entry| entry.source_id).collect();
        let source = self.snapshot.source_id().filter(|id| !waiting.contains(id));
        let by_source = source.map_or(0, |id| draws::after_discard(&card(id)));
        let by_waiting = waiting.iter().map(|&id| draws::on_resolving(&card(id)));
        by_waiting.fold(by_source, u32::saturating_add)
    }
}

/// The board's id for the entry at this height on the stack.
pub fn entry_id(place: usize) -> String {
    format!("stack {place}")
}

pub fn floating(pool: &Pool) -> ManaPool {
    let mut amounts = BTreeMap::new();
    for unit in &pool.mana {
        *amounts.entry(phase_cost::symbol(&unit.color)).or_default() += 1;
    }
    ManaPool::of(amounts)
}

/// Phase takes the mana last, after the other costs and the targets.
fn mana_due(snapshot: &Snapshot) -> u32 {
    let Some(play) = snapshot.pending_play() else { return 0 };
    let parts = list(&play["activation_cost"]["costs"]).iter();
    let costs = parts.filter(|part| part["type"] == "Mana").map(|part| &part["cost"]);
    costs.chain([&play["cost"]]).map(|cost| mana_value(&phase_cost::symbols_of(cost))).sum()
}

fn phase(step: &str) -> Phase {
    match step {
        "Untap" | "Upkeep" => Phase::Upkeep,
        "Draw" => Phase::Draw,
        "PreCombatMain" => Phase::Main1,
        "PostCombatMain" => Phase::Main2,
        "End" | "Cleanup" => Phase::End,
        _ => Phase::Combat,
    }
}

fn step(name: &str) -> Option<Step> {
    Some(match name {
        "Untap" => Step::Untap,
        "Upkeep" => Step::Upkeep,
        "Draw" => Step::Draw,
        "PreCombatMain" => Step::Main1,
        "BeginCombat" => Step::BeginCombat,
        "DeclareAttackers" => Step::DeclareAttackers,
        "DeclareBlockers" => Step::DeclareBlockers,
        "CombatDamage" => Step::CombatDamage,
        "EndCombat" => Step::EndCombat,
        "PostCombatMain" => Step::Main2,
        "End" => Step::End,
        "Cleanup" => Step::Cleanup,
        _ => return None,
    })
}
