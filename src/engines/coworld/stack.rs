//! The choices that were made for each spell and ability, from Phase's record of it.

use serde_json::Value;

use super::board::entry_id;
use super::casts::{as_cast, via};
use super::details::Detailer;
use super::events::zone;
use super::frames::{ObjectView, StackEntry, Tagged, side, tag};
use super::history::Traits;
use super::wording::spaced;
use crate::engines::details::unless_empty;
use crate::engines::json::{list, text, texts};
use crate::protocol::{Card, Cause, Play, Stage, Target, Via};

const TRIGGER: &str = "TriggeredAbility";
/// An effect with one of these as its `target` has a choice of its own, even of an earlier target.
const CHOSEN_TARGETS: [&str; 5] = ["Any", "Typed", "Player", "Or", "And"];
/// Where one event or another names each of its parties.
const CAUSE_CARDS: [&str; 5] =
    ["/object_id", "/source_id", "/attacker", "/attacker_ids/0", "/assignments/0/0"];
const CAUSE_OTHERS: [&str; 3] = ["/target/Object", "/blocker", "/assignments/0/1"];
const CAUSE_PLAYERS: [&str; 6] = [
    "/player_id",
    "/player",
    "/controller",
    "/source_controller",
    "/target/Player",
    "/record/controller",
];
const CAUSE_AMOUNTS: [&str; 4] = ["/amount", "/total_damage", "/count", "/nth_in_turn"];

impl Detailer<'_> {
    pub fn add_plays(&mut self) {
        let snapshot = self.snapshot;
        for (place, entry) in snapshot.stack.iter().enumerate() {
            let play = self.play(entry);
            let is_copy = self.is_copy(entry);
            if snapshot.waiting_for.tag.ends_with("TargetSelection") {
                // An option must be able to tell two spells of one name apart.
                self.refer(entry.id);
            }
            if let Some(card) = self.board.card_mut(&entry_id(place)) {
                card.play = unless_empty(play);
                card.token |= is_copy;
            }
        }
        for entry in &snapshot.history.waiting {
            let play = self.play(entry);
            let card = self.as_on_stack(entry, play);
            self.board.status.waiting.push(card);
        }
        let announced = self.announced();
        let stage = if announced.is_some() { Stage::Announcing } else { Stage::Resolving };
        if let Some(entry) = announced.as_ref().or(snapshot.history.resolving.as_ref()) {
            self.add_play_in_progress(entry, stage);
        }
    }

    fn add_play_in_progress(&mut self, entry: &StackEntry, stage: Stage) {
        let snapshot = self.snapshot;
        let mut play = self.play(entry);
        // The pilot has chosen the cost with the cast, and Phase asks for it after the targets.
        if stage == Stage::Announcing && entry.is_spell() && self.pays_alternative {
            play.via = play.via.or(Some(Via::Alternative));
        }
        let chosen = list(&snapshot.waiting_for.data["selection"]["selected_slots"]);
        if !chosen.is_empty() {
            let chosen = chosen.iter().filter(|slot| !slot.is_null());
            play.targets = chosen.map(|slot| self.target(slot)).collect();
        }
        let is_it = |other: &StackEntry| {
            other.source_id == entry.source_id && other.kind.tag == entry.kind.tag
        };
        // The board has a resolving spell above Phase's own entries.
        let place = match stage {
            Stage::Announcing => snapshot.stack.iter().rposition(is_it).filter(|&place| {
                place + 1 == snapshot.stack.len() && entry.kind.tag != "ActivatedAbility"
            }),
            _ => entry.is_spell().then_some(snapshot.stack.len()),
        };
        let whole = self.as_on_stack(entry, play.with_stage(Some(stage)));
        if let Some(card) = place.and_then(|place| self.board.card_mut(&entry_id(place))) {
            card.play = whole.play.clone();
        }
        self.board.status.in_progress = Some(whole);
    }

    fn as_on_stack(&self, entry: &StackEntry, play: Play) -> Card {
        let card = self.source_card(entry).with_play(unless_empty(play));
        card.with_token(self.is_copy(entry))
            .with_ability(!entry.is_spell())
            .with_controller(Some(side(entry.controller, self.seat)))
    }

    /// Phase makes a token of a spell's copy.
    fn is_copy(&self, entry: &StackEntry) -> bool {
        let marks = self.source(entry).and_then(|view| self.snapshot.marks(view));
        let is_marked = self.traits(entry).is_some_and(|it| it.is_copy);
        entry.is_spell() && (is_marked || marks.is_some_and(|it| it.is_token))
    }

    /// The spell or ability whose choices are being made, as the entry that it will be.
    fn announced(&self) -> Option<StackEntry> {
        let snapshot = self.snapshot;
        let entry = |id, kind: &str, data: &Value| StackEntry {
            controller: self.seat,
            kind: Tagged { tag: kind.into(), data: data.clone() },
            ..StackEntry::of(id, kind)
        };
        if let Some(play) = snapshot.pending_play().or(snapshot.history.being_paid_for.as_ref()) {
            let is_ability = play["activation_ability_index"].is_u64();
            let kind = if is_ability { "ActivatedAbility" } else { "Spell" };
            return Some(entry(play["object_id"].as_u64()?, kind, play));
        }
        let Tagged { tag: prompt, data } = &snapshot.waiting_for;
        if !matches!(prompt.as_str(), "TriggerTargetSelection" | "AbilityModeChoice") {
            return None;
        }
        let id = snapshot.source_id()?;
        let top = snapshot.stack.last().filter(|top| top.source_id == id);
        Some(match top.filter(|top| top.kind.tag == TRIGGER) {
            _ if data["is_activated"] == true => entry(id, "ActivatedAbility", data),
            Some(top) => top.clone(),
            None => entry(id, TRIGGER, data),
        })
    }

    fn source<'e>(&'e self, entry: &'e StackEntry) -> Option<&'e ObjectView> {
        entry.source.as_ref().or_else(|| self.snapshot.object(entry.source_id))
    }

    fn traits<'e>(&'e self, entry: &'e StackEntry) -> Option<&'e Traits> {
        self.snapshot.traits(self.source(entry).filter(|it| !it.is_hidden_from(self.seat))?)
    }

    pub fn play(&mut self, entry: &StackEntry) -> Play {
        let data = &entry.kind.data;
        let ability = &data["ability"];
        let is_secret = self.source(entry).is_some_and(|it| it.is_hidden_from(self.seat));
        if is_secret && entry.is_spell() {
            return Play::default();
        }
        let mut play = if entry.is_spell() { self.spell(entry) } else { self.ability(entry) };
        play.x = number(&ability["chosen_x"]).or(play.x);
        let modes = data.get("chosen_modes").unwrap_or(&ability["context"]["chosen_modes"]);
        play.modes = list(modes).iter().filter_map(number).collect();
        play.targets = self.targets(entry);
        let only = ability.get("cost_paid_object").map_or(&[][..], std::slice::from_ref);
        let paid = ability.get("cost_paid_objects").map_or(only, list);
        play.paid = paid.iter().filter_map(|object| as_it_last_was(&object["lki"])).collect();
        play
    }

    fn spell(&self, entry: &StackEntry) -> Play {
        let data = &entry.kind.data;
        let context = &data["ability"]["context"];
        // Until it is cast, the object has what is left from the last time.
        let is_cast = data.get("origin_zone").is_none();
        let mut play = self.traits(entry).filter(|_| is_cast).map(as_cast).unwrap_or_default();
        let is_alternative = context["alternative_mana_cost_paid"] == true;
        let kicks = [
            list(&context["kickers_paid"]).len() as u32,
            list(&data["declared_kickers_to_pay"]).len() as u32,
            number(&context["additional_cost_payment_count"]).unwrap_or_default(),
            u32::from(context["additional_cost_paid"] == true && !is_alternative),
        ];
        play.kicked = kicks.into_iter().fold(play.kicked, u32::max);
        play.via = via(&data["casting_variant"]).or(is_alternative.then_some(Via::Alternative));
        play.from = zone(&data["origin_zone"]).or(zone(&context["cast_from_zone"])).or(play.from);
        play
    }

    fn ability(&mut self, entry: &StackEntry) -> Play {
        let data = &entry.kind.data;
        let is_trigger = entry.kind.tag == TRIGGER;
        let mut play = Play::default().with_triggered(is_trigger).with_activated(!is_trigger);
        play.text = self.ability_text(entry).map(Into::into);
        let permanent = self.snapshot.battlefield.iter().find(|it| it.object_id == entry.source_id);
        let now = permanent.and_then(|it| self.snapshot.traits(it)?.incarnation);
        let then = data["ability"]["source_incarnation"].as_u64();
        if now.zip(then).is_none_or(|(now, then)| now == then) {
            play.source = self.refer(entry.source_id);
        }
        if is_trigger {
            play.cause = Some(self.cause(data)).filter(|cause| *cause != Cause::default());
        }
        play
    }

    fn ability_text(&self, entry: &StackEntry) -> Option<String> {
        let (data, source) = (&entry.kind.data, self.source(entry));
        if source.is_some_and(|it| it.is_hidden_from(self.seat)) {
            return None;
        }
        let ability = &data["ability"];
        let index = ability["ability_index"].as_u64().or(data["activation_ability_index"].as_u64());
        let listed = || source?.ability_text(index.filter(|_| entry.kind.tag != TRIGGER)? as usize);
        let described = [&data["description"], &ability["description"]];
        let described = described.into_iter().find_map(Value::as_str).map(|words| {
            // The text of a keyword's trigger begins with the number of its rule.
            let rule = words.strip_prefix("CR ").and_then(|rest| rest.split_once(": "));
            let name = source.map_or(text(&data["source_name"]), |source| &source.name);
            rule.map_or(words, |(_, rest)| rest).replace('~', name)
        });
        let keywords = [&data["action"], &ability["context"]["ability_tag"]];
        let keyword = || keywords.into_iter().map(tag).find(|it| !it.is_empty()).map(spaced);
        listed().or(described).or_else(keyword)
    }

    fn cause(&mut self, trigger: &Value) -> Cause {
        let event = &trigger["trigger_event"];
        let data = &event["data"];
        let first = |paths: &[&str]| paths.iter().find_map(|path| data.pointer(path));
        let mut card = first(&CAUSE_CARDS).and_then(Value::as_u64);
        let mut other = first(&CAUSE_OTHERS).and_then(Value::as_u64);
        if tag(event) == "BecomesTarget" {
            std::mem::swap(&mut card, &mut other);
        } else if list(&data["attacker_ids"]).contains(&trigger["source_id"]) {
            card = trigger["source_id"].as_u64();
        }
        let amount = first(&CAUSE_AMOUNTS).unwrap_or(&trigger["subject_match_count"]);
        Cause::default()
            .with_card(card.and_then(|id| self.refer(id)))
            .with_other(other.and_then(|id| self.refer(id)))
            .with_player(first(&CAUSE_PLAYERS).and_then(|seat| self.player(seat)))
            .with_amount(amount.as_i64().and_then(|it| i32::try_from(it.unsigned_abs()).ok()))
    }

    fn targets(&mut self, entry: &StackEntry) -> Vec<Option<Target>> {
        if let Some(id) = entry.kind.data["action"]["data"]["target_creature_id"].as_u64() {
            return vec![self.refer(id).map(Target::Card)];
        }
        let mut chosen: Vec<&Value> = Vec::new();
        for effect in entry.effects() {
            let aim = tag(&effect["effect"]["target"]);
            for target in list(&effect["targets"]) {
                let is_itself = aim == "SelfRef" && target["Object"] == entry.source_id;
                if !is_itself && (CHOSEN_TARGETS.contains(&aim) || !chosen.contains(&target)) {
                    chosen.push(target);
                }
            }
        }
        let snapshot = self.snapshot;
        let has_moved = |target: &Value| {
            let mut pins = entry.effects().flat_map(|it| list(&it["selected_target_incarnations"]));
            let pin = pins.find(|pin| pin["object_id"] == target["Object"])?;
            let now = snapshot.traits(snapshot.object(target["Object"].as_u64()?)?)?.incarnation?;
            Some(pin["incarnation"] != now)
        };
        let still_there = |it| if has_moved(it) == Some(true) { None } else { self.target(it) };
        chosen.into_iter().map(still_there).collect()
    }
}

fn as_it_last_was(object: &Value) -> Option<Card> {
    let size = |field: &str| object[field].as_i64().and_then(|size| i32::try_from(size).ok());
    let kinds = [texts(&object["supertypes"]), texts(&object["card_types"])].concat().join(" ");
    let subtypes = texts(&object["subtypes"]).join(" ");
    let type_line = if subtypes.is_empty() { kinds } else { format!("{kinds} — {subtypes}") };
    let card = Card::named(object["name"].as_str()?.to_owned());
    let card = card.with_type_line(Some(type_line.into()));
    Some(card.with_power(size("power")).with_toughness(size("toughness")))
}

fn number(value: &Value) -> Option<u32> {
    u32::try_from(value.as_u64()?).ok()
}
