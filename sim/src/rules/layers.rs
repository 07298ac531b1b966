//! Works out every permanent's traits from its face and the continuous effects (rule 613).

use arrayvec::ArrayVec;
use deckpilot_cards::{Change, Colors, Duration, Keywords, Marks, Subtype, Types, Zones};

use crate::limits::{Overflow, clamp};
use crate::pool::{AbilityData, Edit, Events, Has, Layer, Rules, StaticData};
use crate::set::{Id, Set};
use crate::state::{Context, Position, Status};

/// The most continuous effects that apply at once.
const EFFECTS: usize = 128;

struct Effect<'p> {
    data: &'p StaticData,
    origin: Origin,
    time: u32,
    /// Fixed in the first layer in which it applies.
    affected: Option<Set>,
}

#[derive(Clone, Copy)]
enum Origin {
    Printed(Id),
    Granted(Id),
    Ongoing(usize),
}

type Effects<'p> = ArrayVec<Effect<'p>, EFFECTS>;

impl<'p> Position<'p> {
    /// Says that any permanent may have changed.
    pub(crate) fn touch(&mut self) {
        (self.game.board.is_stale, self.game.board.changed) = (true, Set::ALL);
    }

    /// Says that this one has come, gone or changed.
    pub(crate) fn touch_one(&mut self, id: Id) {
        self.game.board.is_stale = true;
        self.game.board.changed.insert(id);
    }

    /// Says that something has happened which a continuous effect might depend on.
    pub(crate) fn stir(&mut self) {
        self.game.board.is_stale |= self.game.board.is_volatile;
        self.forget_plays();
    }

    #[inline]
    pub(crate) fn refresh(&mut self) {
        while self.game.board.is_stale {
            self.apply_layers();
            self.game.board.is_stale = false;
            self.end_dependent_effects();
        }
    }

    fn apply_layers(&mut self) {
        let pool = self.pool;
        let mut effects = Effects::new();
        let (mut defined, mut countered) = (Set::EMPTY, Set::EMPTY);
        let board = &mut self.game.board;
        board.changed |= std::mem::take(&mut board.altered);
        for id in self.game.board.changed & self.battlefield() {
            let object = &mut self.objects[id.index()];
            let face = &pool[object.face];
            object.traits = face.traits;
            object.controller = object.base_controller;
            if face.has_defined_size {
                defined.insert(id);
            }
            if !object.counters.is_empty() || object.marks.contains(Marks::SUSPECTED) {
                countered.insert(id);
            }
            if face.traits.has.contains(Has::STATIC) {
                let time = object.since;
                self.game.board.altered.insert(id);
                for &ability in &face.abilities {
                    self.enlist(&pool[ability], Origin::Printed(id), time, &mut effects);
                }
            }
        }
        for index in 0..self.ongoing.len() {
            let ongoing = self.ongoing[index];
            self.enlist(&pool[ongoing.ability], Origin::Ongoing(index), ongoing.time, &mut effects);
        }
        effects.sort_by_key(|effect| (effect.data.is_dependent, effect.time));
        for layer in [Layer::Control, Layer::Type, Layer::Color, Layer::Ability] {
            self.apply_layer(layer, &mut effects);
        }
        if !effects.is_empty() {
            self.apply_granted_statics(&mut effects);
        }
        countered.into_iter().for_each(|id| self.apply_keyword_counters(id));
        defined.into_iter().for_each(|id| self.define_size(id));
        self.apply_layer(Layer::Size, &mut effects);
        countered.into_iter().for_each(|id| self.apply_size_counters(id));
        for layer in [Layer::Boost, Layer::Switch, Layer::Last] {
            self.apply_layer(layer, &mut effects);
        }
        self.game.board.is_volatile =
            !defined.is_empty() || effects.iter().any(|effect| effect.data.is_volatile);
        self.game.board.altered |= defined | countered;
        self.sort_into_sets();
    }

    fn enlist(
        &mut self,
        ability: &'p AbilityData,
        origin: Origin,
        time: u32,
        effects: &mut Effects<'p>,
    ) {
        if let AbilityData::Static(data) = ability
            && effects.try_push(Effect { data, origin, time, affected: None }).is_err()
        {
            self.game.overflow |= Overflow::ONGOING;
        }
    }

    fn apply_granted_statics(&mut self, effects: &mut Effects<'p>) {
        let (pool, known) = (self.pool, effects.len());
        for id in self.game.board.altered {
            for ability in self[id].traits.granted {
                self.enlist(&pool[ability], Origin::Granted(id), self[id].since, effects);
            }
        }
        for layer in [Layer::Type, Layer::Color, Layer::Ability] {
            self.apply_layer(layer, &mut effects[known..]);
        }
    }

    #[inline]
    fn apply_layer(&mut self, layer: Layer, effects: &mut [Effect<'p>]) {
        for effect in effects {
            if effect.data.layers >> layer as u8 & 1 == 1 && effect.affected != Some(Set::EMPTY) {
                self.apply_effect(layer, effect);
            }
        }
    }

    fn apply_effect(&mut self, layer: Layer, effect: &mut Effect<'p>) {
        let mut cx: Context = match effect.origin {
            Origin::Printed(id) if self[id].traits.is_blank && effect.affected.is_none() => return,
            Origin::Printed(id) | Origin::Granted(id) => self.context_of(id),
            Origin::Ongoing(index) => Self::entry_of_ongoing(&self.ongoing[index]).into(),
        };
        let data = effect.data;
        // What is entering is already changed by effects, though no count has it yet.
        let entering = std::mem::take(&mut self.game.board.entering);
        let affected = *effect.affected.get_or_insert_with(|| {
            let applies = self.holds(&data.when, &cx);
            if applies { self.present(&data.affects, &cx) & self.battlefield() } else { Set::EMPTY }
        });
        self.game.board.altered |= affected;
        for id in affected {
            cx.each = id;
            for edit in data.edits.iter().filter(|edit| edit.layer == layer) {
                self.apply_edit(edit, id, &cx, effect.origin);
            }
        }
        self.game.board.entering = entering;
    }

    fn apply_edit(&mut self, edit: &Edit, id: Id, cx: &Context, origin: Origin) {
        let mut traits = self[id].traits;
        let mut fits = true;
        match &edit.change {
            Change::Boost(power, toughness) => {
                traits.power = clamp(i32::from(traits.power) + self.amount(power, cx));
                traits.toughness = clamp(i32::from(traits.toughness) + self.amount(toughness, cx));
            }
            Change::Size(power, toughness) => {
                traits.power = power.as_ref().map_or(traits.power, |it| clamp(self.amount(it, cx)));
                traits.toughness =
                    toughness.as_ref().map_or(traits.toughness, |it| clamp(self.amount(it, cx)));
            }
            Change::Switch => (traits.power, traits.toughness) = (traits.toughness, traits.power),
            Change::Gain(keywords) => traits.keywords |= *keywords,
            Change::Lose(keywords) => traits.keywords -= *keywords,
            Change::Grant(_) => {
                for &ability in &edit.grants {
                    fits &= traits.granted.try_push(ability).is_none();
                    self.pool[ability].announce(&mut traits);
                }
            }
            Change::LoseAbilities => traits.lose_abilities(),
            Change::ProtectionFromChosen => {
                traits.keywords |= Keywords::protection_from(self.chosen_color(cx));
            }
            Change::AddTypes(types, subtypes) => {
                traits.types |= *types;
                subtypes.iter().for_each(|subtype| fits &= traits.add_subtype(*subtype));
            }
            Change::SetTypes(types, subtypes) => {
                if types.intersects(Types::CARD_TYPES) {
                    traits.remove_subtypes(Types::CARD_TYPES - *types);
                    traits.types -= Types::CARD_TYPES;
                }
                traits.types |= *types;
                fits = replace_subtypes(&mut traits, subtypes);
            }
            Change::RemoveTypes(types) => {
                traits.types -= *types;
                traits.remove_subtypes(*types);
            }
            Change::ChosenType(replaces) => match self.chosen_type(cx) {
                Some(subtype) if *replaces => fits = replace_subtypes(&mut traits, &[subtype]),
                Some(subtype) => fits = traits.add_subtype(subtype),
                None => {}
            },
            Change::SetColors(colors) => traits.colors = *colors & Colors::FIVE,
            Change::AddColors(colors) => traits.colors |= *colors & Colors::FIVE,
            Change::NoManaCost => traits.has_no_cost = true,
            Change::ChosenColor => traits.colors = self.chosen_color(cx),
            Change::Control(player) => {
                let fixed = matches!(origin, Origin::Ongoing(_)).then_some(cx.player);
                let player = fixed.filter(|it| it.is_player()).or(self.players(player, cx).next());
                self[id].controller = player.unwrap_or(self[id].controller);
            }
        }
        self[id].traits = traits;
        if !fits {
            self.game.overflow |= Overflow::TRAITS;
        }
    }

    fn apply_keyword_counters(&mut self, id: Id) {
        let object = &mut self[id];
        object.counters.iter().for_each(|(kind, _)| object.traits.keywords |= kind.gives().2);
        if object.marks.contains(Marks::SUSPECTED) {
            object.traits.keywords |= Keywords::MENACE | Keywords::CANT_BLOCK;
        }
    }

    fn apply_size_counters(&mut self, id: Id) {
        let object = &mut self[id];
        for (kind, count) in object.counters.iter() {
            let (power, toughness, _) = kind.gives();
            let traits = &mut object.traits;
            traits.power = clamp(i32::from(traits.power) + i32::from(power) * count);
            traits.toughness = clamp(i32::from(traits.toughness) + i32::from(toughness) * count);
        }
    }

    fn define_size(&mut self, id: Id) {
        let printed = &self.pool[self[id].face].printed;
        if self[id].traits.is_blank {
            return;
        }
        let entering = std::mem::take(&mut self.game.board.entering);
        let cx = Context { is_defining: true, ..self.context_of(id) };
        let [power, toughness] = [&printed.power, &printed.toughness]
            .map(|size| size.as_ref().map_or(0, |it| clamp(self.amount(it, &cx))));
        (self[id].traits.power, self[id].traits.toughness) = (power, toughness);
        self.game.board.entering = entering;
    }

    fn sort_into_sets(&mut self) {
        let (pool, permanents) = (self.pool, self.battlefield());
        let board = &mut self.game.board;
        let (controlled_before, changed) =
            (board.controlled, std::mem::take(&mut board.changed) | board.altered);
        let [first, second] = &mut board.controlled;
        let (creatures, watchers, rulers) =
            (&mut board.creatures, &mut board.watchers, &mut board.rulers);
        for set in [
            first,
            second,
            creatures,
            watchers,
            rulers,
            &mut board.lands,
            &mut board.artifacts,
            &mut board.activators,
            &mut board.quick_activators,
            &mut board.producers,
            &mut board.delicate,
        ] {
            *set -= changed;
        }
        for id in permanents & changed {
            let object = &mut self.objects[id.index()];
            let traits = &object.traits;
            board.controlled[object.controller.index() & 1].insert(id);
            if controlled_before[object.controller.opponent().index() & 1].has(id) {
                object.status |= Status::SUMMONING_SICK;
                board.attacking.remove(id);
                board.blocking.remove(id);
            }
            if traits.is(Types::CREATURE) {
                board.creatures.insert(id);
            }
            if traits.is(Types::LAND) {
                board.lands.insert(id);
            }
            if traits.is(Types::ARTIFACT) {
                board.artifacts.insert(id);
            }
            if !traits.watches.is_empty() {
                board.watchers.insert(id);
            }
            if traits.has.contains(Has::GAME_RULE) {
                board.rulers.insert(id);
            }
            let has_more = object.is_face_down() || object.marks.contains(Marks::PREPARED);
            if traits.has.contains(Has::PLAY) || has_more {
                board.activators.insert(id);
            }
            if traits.has.contains(Has::QUICK_PLAY) || has_more {
                board.quick_activators.insert(id);
            }
            if traits.has.contains(Has::MANA) || !(traits.basics | traits.plain_mana).is_empty() {
                board.producers.insert(id);
            }
            const DELICATE: Types =
                Types::LEGENDARY.union(Types::PLANESWALKER).union(Types::ENCHANTMENT);
            if traits.is(DELICATE) || object.host.is_some() || !object.counters.is_empty() {
                board.delicate.insert(id);
            }
        }
        board.attacking &= board.creatures;
        board.blocking &= board.creatures;
        board.is_unsettled = true;
        let (mut watched, mut rules) = (Events::default(), Rules::empty());
        board.watchers.into_iter().for_each(|id| watched |= self[id].traits.watches);
        let standing = self.game.board.rulers.into_iter().flat_map(|id| self.abilities(id));
        for ability in standing {
            if let AbilityData::Rule { rule, .. } = &pool[ability] {
                rules |= Rules::of(rule);
            }
        }
        for ongoing in self.ongoing.iter() {
            match &pool[ongoing.ability] {
                AbilityData::Rule { rule, .. } => rules |= Rules::of(rule),
                AbilityData::Triggered(delayed) => {
                    delayed.on.iter().for_each(|it| watched |= Events::of(it.event));
                }
                _ => {}
            }
        }
        (self.game.board.watched, self.game.board.rules) = (watched, rules);
    }

    /// Ends the effects that last only while their source stays as it is.
    fn end_dependent_effects(&mut self) {
        for index in (0..self.ongoing.len()).rev() {
            let ongoing = &self.ongoing[index];
            if self.has_lapsed(ongoing.duration, ongoing.source, ongoing.life, ongoing.you) {
                self.ongoing.remove(index);
                self.touch();
            }
        }
    }

    pub(crate) fn has_lapsed(&self, duration: Duration, source: Id, life: u32, you: Id) -> bool {
        let is_here = || self[source].zone == Zones::BATTLEFIELD && self[source].since == life;
        match duration {
            Duration::WhileHere => !is_here() || self[source].controller != you,
            Duration::WhileTapped => !is_here() || !self.game.board.tapped.has(source),
            _ => false,
        }
    }
}

/// Whether there was room for them all.
fn replace_subtypes(traits: &mut crate::pool::Traits, subtypes: &[Subtype]) -> bool {
    traits.remove_subtypes(subtypes.iter().map(|subtype| subtype.kind()).collect());
    if subtypes.iter().any(|subtype| Subtype::BASIC_LANDS.contains(subtype)) {
        traits.lose_abilities();
    }
    subtypes.iter().all(|subtype| traits.add_subtype(*subtype))
}
