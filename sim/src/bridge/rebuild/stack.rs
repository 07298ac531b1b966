//! The spells and abilities of a request, as entries of the stack.

use deckpilot_cards::{
    DamageKind, Event, Keywords, Node, Selector, Steps, Tally, Trigger, WayName, Zones,
};
use deckpilot_protocol::{Card, Kind};

use super::Approximations;
use super::board::cast_record;
use super::builder::{Builder, OWN};
use crate::bridge::cues;
use crate::bridge::vocabulary::{Title, is_hidden, stolen_title};
use crate::limits::{self, clamp};
use crate::pool::{AbilityData, AbilityId, FaceId, Op, Pool, is_about_itself};
use crate::set::Id;
use crate::state::{Context, Entry, Link, Target};

/// No more abilities that other cards give are tried for one entry.
const MOST_GRANTS: usize = 12;
/// Where the source of an ability may be, the likeliest first.
const SOURCE_ZONES: [Zones; 5] =
    [Zones::BATTLEFIELD, Zones::STACK, Zones::GRAVEYARD, Zones::EXILE, Zones::HAND];

impl Builder<'_, '_> {
    /// The place on the request's stack of the play that asks.
    pub fn asking_place(&self) -> Option<usize> {
        let (state, stack) = (self.state, &self.state.stack);
        if matches!(self.request.kind, Kind::Main | Kind::Attack | Kind::Block) {
            None
        } else if state.in_progress.is_some() {
            stack.iter().rposition(|entry| entry.play().stage.is_some())
        } else {
            let is_source = |top: &Card| state.source.as_ref().is_none_or(|it| top.is(&it.name));
            stack.last().filter(|top| is_source(top)).map(|_| stack.len() - 1)
        }
    }

    pub fn add_stack(&mut self) {
        let asking = self.asking_place();
        let waiting =
            self.state.stack.iter().enumerate().filter(|(place, _)| Some(*place) != asking);
        let mut waiting: Vec<&Card> = waiting.map(|(_, card)| card).collect();
        // A card that is offered for its rebound may be listed as a spell already.
        let asker = self.state.in_progress.as_ref().filter(|it| it.ability && self.has_rebound(it));
        if let Some(card) =
            waiting.pop_if(|top| !top.ability && asker.is_some_and(|it| it.is(&top.name)))
        {
            self.put(card, OWN, Zones::EXILE);
        }
        self.add_entries(&waiting);
        for card in self.state.waiting.iter().take(limits::STACK) {
            match self.ability_entries(card).first() {
                Some(entry) => self.position.queue(*entry),
                None => self.approximations |= Approximations::DROPPED_ABILITY,
            }
        }
    }

    pub fn has_rebound(&self, card: &Card) -> bool {
        self.position.pool[self.cards.identify(card).card].traits.has_keyword(Keywords::REBOUND)
    }

    pub fn add_entries(&mut self, cards: &[&Card]) {
        // A spell may be the target or the source of an entry below it.
        let spells: Vec<Option<Id>> = cards.iter().map(|card| self.add_spell(card)).collect();
        for (card, spell) in cards.iter().zip(spells) {
            let entry = match spell {
                Some(spell) => Some(self.spell_entry(card, spell)),
                None => self.ability_entries(card).into_iter().next(),
            };
            match entry {
                Some(entry) => self.position.stack.push(entry),
                None => self.approximations |= Approximations::DROPPED_ABILITY,
            }
        }
    }

    /// `None` for an ability.
    pub fn add_spell(&mut self, card: &Card) -> Option<Id> {
        if card.ability {
            return None;
        }
        let id = self.put(card, Self::player(card.controller.as_ref(), OWN), Zones::STACK)?;
        let mut cast = cast_record(card.play());
        if cast.from.is_empty() && !card.token {
            cast.from = if cast.way == WayName::Flashback { Zones::GRAVEYARD } else { Zones::HAND };
        }
        // The spells above it were cast later.
        let cast_this_turn = Id::PLAYERS.map(|it| self.position.tally(it, Tally::Spells));
        let above = self.state.stack.iter().rev().take_while(|it| !std::ptr::eq(*it, card));
        let later = above.filter(|it| !it.ability && !it.token).count() as i32;
        cast.spells_before = (cast_this_turn.iter().sum::<i32>() - later - 1).clamp(0, 255) as u8;
        self.position[id].cast = cast;
        self.position[id].came_from = cast.from;
        self.position[id].face = match cast.way {
            _ if is_hidden(card) => self.face_down(id, card),
            WayName::Normal => self.position[id].face,
            way => self.face_cast_by(id, way),
        };
        Some(id)
    }

    pub fn spell_entry(&mut self, card: &Card, spell: Id) -> Entry {
        self.entry(card, spell, None)
    }

    /// One for each ability that the card may stand for, the likeliest first.
    pub fn ability_entries(&mut self, card: &Card) -> Vec<Entry> {
        let (pool, play, game) = (self.position.pool, card.play(), &self.position.game);
        let holder = stolen_title(card)
            .map(|title| if title == Title::Monarch { game.monarch } else { game.initiative });
        let source = match holder.filter(|holder| holder.is_some()) {
            Some(holder) => holder,
            None => self.source(card, Self::player(card.controller.as_ref(), OWN)),
        };
        self.refresh();
        let is_of_kind = |id: &AbilityId| match pool[*id] {
            AbilityData::Activated(_) => !play.triggered,
            AbilityData::Triggered(_) => !play.activated,
            _ => false,
        };
        let mut abilities = self.all_abilities(source);
        // The effect that gave it the ability may have ended, as when it died.
        let own = abilities.clone();
        let statics = pool
            .abilities
            .iter()
            .filter_map(|it| if let AbilityData::Static(it) = it { Some(&it.edits) } else { None });
        let granted = statics
            .flatten()
            .flat_map(|edit| &edit.grants)
            .filter(|it| play.text.is_some() && !own.contains(it));
        abilities.extend(granted.take(MOST_GRANTS));
        abilities.retain(is_of_kind);
        let before = self.approximations;
        let mut entries = Vec::new();
        for ability in abilities {
            let entry = self.entry(card, source, Some(ability));
            entries.push((entry, std::mem::replace(&mut self.approximations, before)));
        }
        entries.sort_by_cached_key(|(entry, _)| {
            let is_own = entry.ability.is_some_and(|ability| own.contains(&ability));
            self.unlikeliness(card, entry) + 50 * i32::from(!is_own)
        });
        self.approximations = entries.first().map_or(before, |(_, with_it)| *with_it);
        entries.into_iter().map(|(entry, _)| entry).collect()
    }

    /// Its own and granted abilities, and those that they leave behind.
    pub fn all_abilities(&self, source: Id) -> Vec<AbilityId> {
        let (pool, object) = (self.position.pool, &self.position[source]);
        let mut all: Vec<AbilityId> = self.position.abilities(source).collect();
        let faces = [object.face, object.card].into_iter().chain(pool[object.card].other);
        for face in faces.map(|face| &pool[face]) {
            all.extend(face.abilities.iter().copied().chain(left_behind(&face.spell.program)));
            all.extend(face.traits.has_keyword(Keywords::REBOUND).then_some(pool.rebound));
        }
        let mut distinct: Vec<AbilityId> = Vec::new();
        let mut next = 0;
        while let Some(&ability) = all.get(next) {
            next += 1;
            if !distinct.contains(&ability) {
                distinct.push(ability);
                all.extend(left_behind(program_of(pool, ability)));
                if let AbilityData::Static(data) = &pool[ability] {
                    all.extend(data.edits.iter().flat_map(|edit| &edit.grants));
                }
            }
        }
        distinct
    }

    /// The object behind an ability. One that has gone is made again, in no zone.
    pub fn source(&mut self, card: &Card, you: Id) -> Id {
        let play = card.play();
        let identity = self.cards.identify(card);
        let is_card = !self.position.pool[identity.face].traits.types.is_empty();
        if let Some(known) = play.source.as_ref().and_then(|source| self.ids.get(source)) {
            return known;
        } else if !is_card
            && !play.activated
            && (self.state.monarch.is_some() || self.state.initiative.is_some())
        {
            return you;
        }
        let is_said_to_be_gone =
            (play.activated || play.triggered) && self.request.sequence.is_some();
        let zones = if self.has_rebound(card) {
            &[Zones::EXILE]
        } else {
            &SOURCE_ZONES[usize::from(is_said_to_be_gone)..]
        };
        let found = self.ids.of(card).or_else(|| self.find(card, zones, you));
        found.or_else(|| self.ghost(identity.face, you)).unwrap_or(you)
    }

    /// An object that has left the game, as it last was on the battlefield.
    pub fn ghost(&mut self, face: FaceId, owner: Id) -> Option<Id> {
        let id = self.position.spawn(face, owner)?;
        self.position.game.board.afield.remove(id);
        self.position.game.board.owned[owner.index()].remove(id);
        self.position[id].traits = self.position.pool[face].traits;
        (self.position[id].came_from, self.position[id].since) = (Zones::BATTLEFIELD, u32::MAX - 1);
        Some(id)
    }

    fn entry(&mut self, card: &Card, source: Id, ability: Option<AbilityId>) -> Entry {
        let play = card.play();
        self.tick();
        let you =
            if source.is_player() { source } else { Self::player(card.controller.as_ref(), OWN) };
        let mut entry = Entry { ability, you, ..self.position.entry_of(source) };
        let cast_x = self.position[source].cast.x.into();
        entry.x = play.x.map_or(cast_x, |x| x.min(limits::AMOUNT as u32) as i32);
        entry.modes =
            play.modes.iter().filter(|it| **it < u8::BITS).fold(0, |all, mode| all | 1 << mode);
        for paid in play.paid.iter().take(limits::TARGETS) {
            entry.kept.extend(self.paid(paid, you));
        }
        if let Some(AbilityData::Triggered(data)) = ability.map(|it| &self.position.pool[it]) {
            let cause = play.cause.clone().unwrap_or_default();
            let [subject, other] = [&cause.card, &cause.other].map(|it| self.ids.get(it.as_ref()?));
            let is_own = data.on.iter().all(is_about_itself);
            let is_step = data.on.iter().any(|on| on.event == Event::Step);
            let active = self.position.game.turn.active;
            entry.player = Self::player(cause.player.as_ref(), if is_step { active } else { you });
            entry.subject = match subject {
                _ if is_own => source,
                None if is_step => active,
                None if data.on.iter().all(|on| is_about_player(on.event)) => entry.player,
                subject => subject
                    .or_else(|| self.ghost(FaceId::UNKNOWN, entry.player))
                    .unwrap_or(Id::NONE),
            };
            entry.other = other.unwrap_or(Id::NONE);
            if data.on.iter().any(|on| on.event == Event::Damages) && !entry.other.is_some() {
                entry.other = you.opponent();
            }
            if data.on.iter().any(|on| on.event == Event::Damages) {
                entry.player = self.position[entry.other].controller;
            }
            // Unless it is said, what did the targeting is the nearest play below the trigger.
            let is_targeted = data.on.iter().any(|on| on.event == Event::Targeted);
            let mut below = self.position.stack.iter().rev().filter(|_| is_targeted);
            if let Some(play) = below.find(|it| it.source != source && !entry.other.is_some()) {
                (entry.other, entry.player) = (play.source, play.you);
            }
            entry.amount = clamp(cause.amount.unwrap_or(1)).into();
        }
        self.aim(&mut entry, card);
        self.relink_exiled(&entry);
        entry
    }

    fn paid(&mut self, card: &Card, you: Id) -> Option<Id> {
        if let Some(known) = self.ids.of(card) {
            return Some(known);
        }
        let id = self.ghost(self.cards.identify(card).face, you)?;
        let traits = &mut self.position[id].traits;
        traits.power = card.power.map_or(traits.power, clamp);
        traits.toughness = card.toughness.map_or(traits.toughness, clamp);
        Some(id)
    }

    /// Gives each target to the first aim that has room for it.
    fn aim(&mut self, entry: &mut Entry, card: &Card) {
        let known: Vec<Option<Id>> = if card.play().targets.is_empty() {
            card.targets.iter().take(limits::TARGETS).map(|it| self.target(it)).collect()
        } else {
            let targets = card.play().targets.iter().take(limits::TARGETS);
            targets.map(|it| self.target(it.as_ref()?)).collect()
        };
        let script = self.position.script_of(entry);
        if script.modes.is_some() && entry.modes == 0 && card.play().stage.is_none() {
            entry.modes = 1;
            self.approximations |= Approximations::GUESSED_CHOICE;
        }
        if script.aims.is_empty() {
            // An engine may call a target what a delayed trigger is about.
            entry.kept.extend(known.into_iter().flatten());
            return;
        }
        let mut slot = 0;
        for id in known {
            let cx = Context::from(*entry);
            let position = &self.position;
            let has_room = |slot: &usize| {
                let aim = &script.aims[*slot];
                let taken = entry.targets.iter().filter(|it| usize::from(it.slot) == *slot);
                position.holds(&aim.when, &cx)
                    && (taken.clone().count() as i32) < position.amount(&aim.count, &cx)
                    && taken.clone().all(|it| Some(it.id) != id)
            };
            let fits = |slot: &usize| {
                id.is_some_and(|id| position.group(&script.aims[*slot].group, &cx).has(id))
            };
            let mut open = (slot..script.aims.len()).filter(has_room);
            let Some(next) = open.clone().find(fits).or_else(|| open.next()) else { continue };
            slot = next;
            // If one that has gone still has a say, it was the asked player's.
            let id = id.or_else(|| self.ghost(FaceId::UNKNOWN, OWN));
            entry.targets.extend(id.map(|id| Target { id, slot: slot as u8, share: 0 }));
        }
        // A request does not say how an amount was divided.
        for (slot, aim) in script.aims.iter().enumerate() {
            let Some(total) = &aim.divided else { continue };
            let mut left = self.position.amount(total, &(*entry).into()).clamp(0, u8::MAX.into());
            let mut count =
                entry.targets.iter().filter(|it| usize::from(it.slot) == slot).count() as i32;
            if count > 1 && left > count && card.play().stage.is_none() {
                self.approximations |= Approximations::GUESSED_CHOICE;
            }
            for target in entry.targets.iter_mut().filter(|it| usize::from(it.slot) == slot) {
                target.share = (left / count) as u8;
                (left, count) = (left - left / count, count - 1);
            }
        }
    }

    /// Once a permanent has left, a request no longer says which card it exiled.
    fn relink_exiled(&mut self, entry: &Entry) {
        let effect: &dyn Node = &self.position.script_of(entry).effect;
        let position = &mut self.position;
        if effect.contains(&|things: &Selector| *things == Selector::Exiled)
            && position.select(&Selector::Exiled, &(*entry).into()).is_empty()
            && position[entry.source].zone != Zones::BATTLEFIELD
        {
            let loose =
                position.zone(Zones::EXILE).filter(|id| !position[id].link.source.is_some());
            if let Some(id) =
                loose.into_iter().max_by_key(|id| (position[*id].owner != entry.you, *id))
            {
                position[id].link = Link { source: entry.source, life: entry.life };
            }
        }
    }

    fn unlikeliness(&self, card: &Card, entry: &Entry) -> i32 {
        let (pool, source) = (self.position.pool, &self.position[entry.source]);
        let Some(ability) = entry.ability else { return 0 };
        let has_targets = !card.targets.is_empty() || !card.play().targets.is_empty();
        let is_aimed = !self.position.script_of(entry).aims.is_empty();
        let is_mana = matches!(&pool[ability], AbilityData::Activated(it) if it.is_mana);
        let step = self.position.game.turn.step;
        let is_untimely = |on: &Trigger| {
            (on.event == Event::Step && !on.steps.intersects(step))
                || (on.damage == DamageKind::Combat && !Steps::COMBAT.contains(step))
        };
        let is_untimely = match &pool[ability] {
            AbilityData::Triggered(it) => !it.on.is_empty() && it.on.iter().all(is_untimely),
            _ => false,
        };
        let text = card.play().text.as_deref();
        text.map_or(0, |text| 2 * cues::distance_to_ability(text, pool, source.face, ability))
            + i32::from(has_targets != is_aimed)
            + 4 * i32::from(is_mana)
            + 100 * i32::from(is_untimely)
    }
}

pub fn program_of(pool: &Pool, ability: AbilityId) -> &[Op] {
    match &pool[ability] {
        AbilityData::Activated(it) => &it.script.program,
        AbilityData::Triggered(it) => &it.script.program,
        AbilityData::Rule { program, .. } | AbilityData::Enters(program) => program,
        AbilityData::Static(_) => &[],
    }
}

fn left_behind(program: &[Op]) -> impl Iterator<Item = AbilityId> {
    program.iter().filter_map(|op| match op {
        Op::Lasting { ability, .. } | Op::Reflexive { ability, .. } => Some(*ability),
        _ => None,
    })
}

fn is_about_player(event: Event) -> bool {
    use Event::*;
    matches!(event, GainsLife | LosesLife | Scries | Surveils | Crime | Expends | Announced)
}
