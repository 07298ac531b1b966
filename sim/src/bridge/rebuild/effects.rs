//! Lasting effects: those that a request lists, and those that its permanents only show.

use deckpilot_cards::{Change, Duration, Keywords, Rule, Steps, Subtype, Types, WayName, Zones};
use deckpilot_protocol::{Action, Card, Choice, EffectKind, LastingEffect, Until};

use super::Approximations;
use super::builder::{Builder, OPPONENT, OWN};
use super::stack::program_of;
use crate::bridge::vocabulary::{self, DURATIONS, LISTED_KEYWORDS, meaning, named_zone, word};
use crate::bridge::wording;
use crate::limits::{self, clamp};
use crate::pool::{AbilityData, AbilityId, About, Op};
use crate::rules::offered_as;
use crate::set::{Id, Set};
use crate::state::{Board, Chosen, Ongoing, Status};

impl<'c> Builder<'c, '_> {
    pub fn add_effects(&mut self) {
        let state = self.state;
        for effect in state.effects.iter().take(2 * limits::ONGOING) {
            if self.add_effect(effect).is_none() {
                self.approximations |= Approximations::DROPPED_EFFECT;
            }
        }
        for (cards, owner) in [(&state.exile, OWN), (&state.opponent.exile, OPPONENT)] {
            let exiled = self.position.cards(owner, Zones::EXILE);
            exiled.into_iter().zip(cards).for_each(|(id, card)| self.add_permission(id, card));
        }
        self.give_back_stolen();
        for patch in [Self::patch_traits, Self::patch_size] {
            self.refresh();
            self.permanents.clone().into_iter().for_each(|(id, card)| patch(self, id, card));
        }
        self.refresh();
        self.request.options.iter().for_each(|option| _ = self.permit_offered(option));
        self.position.touch();
        self.position.refresh();
        self.note_first_strikes();
    }

    /// Works out the layers, without taking it for a change of control. What is in the combat stays
    /// there, because the effect that makes it a creature may be still to come.
    pub fn refresh(&mut self) {
        let Board { attacking, blocking, .. } = self.position.game.board;
        self.position.game.board.controlled = [Set::EMPTY; 2];
        self.position.touch();
        self.position.refresh();
        let board = &mut self.position.game.board;
        (board.attacking, board.blocking) = (attacking, blocking);
    }

    fn ongoing(
        &mut self,
        ability: AbilityId,
        source: Id,
        about: Set,
        duration: Duration,
    ) -> Ongoing {
        let (time, object) = (self.tick(), &self.position[source]);
        let (you, life, turn) = (object.controller, object.since, self.position.game.turn.number);
        let (chosen, amounts, spent) = Default::default();
        Ongoing {
            about,
            ability,
            source,
            you,
            player: you,
            chosen,
            amounts,
            spent,
            duration,
            turn,
            time,
            life,
        }
    }

    fn push(&mut self, ongoing: Ongoing) {
        if self.position.ongoing.try_push(ongoing).is_err() {
            self.approximations |= Approximations::CUT;
        }
    }

    fn add_effect(&mut self, effect: &LastingEffect) -> Option<()> {
        let about: Set =
            effect.affects.iter().take(limits::SHOWN).filter_map(|it| self.target(it)).collect();
        if effect.kind == Some(EffectKind::Regeneration) {
            for id in about {
                self.position[id].regenerations = self.position[id].regenerations.saturating_add(1);
            }
            return Some(());
        }
        let you = Self::player(effect.controller.as_ref(), OWN);
        let source = self.source(&effect.source, you);
        let best = self
            .makers(source)
            .into_iter()
            .filter_map(|op| Some((self.misfit(effect, op, about)?, op)));
        let Some((_, Op::Lasting { ability, duration, about: subject, amounts })) =
            best.min_by_key(|it| it.0)
        else {
            return self.add_plain_effect(effect, source, about);
        };
        // An engine may keep a delayed trigger's subject to itself.
        let about = match subject {
            About::Things(things) | About::Changed(things) if about.is_empty() => {
                self.position.select(things, &self.position.context_of(source))
            }
            _ => about,
        };
        let ends_now =
            effect.until == Some(Until::EndOfTurn) && *duration == Duration::ThroughYourNextTurn;
        let mut ongoing = self.ongoing(
            *ability,
            source,
            about,
            if ends_now { Duration::Turn } else { *duration },
        );
        let mut entry = self.position.entry_of(source);
        (entry.you, entry.x) = (you, effect.source.play().x.unwrap_or(0).min(999) as i32);
        ongoing.amounts =
            amounts.each_ref().map(|amount| clamp(self.position.amount(amount, &entry.into())));
        if changes(&self.position.pool[*ability]).any(|change| matches!(change, Change::Boost(..)))
        {
            ongoing.amounts = [effect.power, effect.toughness].map(clamp);
        }
        if let (AbilityData::Rule { rule: Rule::Prevent(.., Some(most)), .. }, Some(left)) =
            (&self.position.pool[*ability], effect.amount)
        {
            ongoing.spent = clamp(self.position.amount(most, &entry.into()) - left.min(999) as i32);
        }
        let subtype = effect.source.status().chosen.iter().find_map(|word| Subtype::named(word));
        let chosen = Chosen { color: vocabulary::colors(&effect.colors), subtype };
        // If it changes control, that is to whoever has the permanent now.
        let holder = (about & self.position.battlefield())
            .first()
            .map(|id| self.position[id].base_controller);
        self.push(Ongoing { you, player: holder.unwrap_or(you), chosen, ..ongoing });
        Some(())
    }

    /// The steps of the source's programs that leave an effect.
    fn makers(&self, source: Id) -> Vec<&'c Op> {
        let (pool, card) = (self.position.pool, self.position[source].card);
        let spells =
            [card].into_iter().chain(pool[card].other).map(|face| &pool[face].spell.program[..]);
        let programs =
            spells.chain(self.all_abilities(source).into_iter().map(|it| program_of(pool, it)));
        programs.flatten().filter(|op| matches!(op, Op::Lasting { .. })).collect()
    }

    /// `None` if the step cannot have made it.
    fn misfit(&self, effect: &LastingEffect, op: &Op, about: Set) -> Option<i32> {
        let Op::Lasting { ability, duration, .. } = op else { return None };
        let (pool, data) = (self.position.pool, &self.position.pool[*ability]);
        let kind = match data {
            AbilityData::Triggered(_) => EffectKind::DelayedTrigger,
            AbilityData::Rule { rule: Rule::Prevent(..), .. } => EffectKind::Prevention,
            AbilityData::Static(_) => EffectKind::Continuous,
            _ => EffectKind::Restriction,
        };
        let is_trigger = |kind: &EffectKind| *kind == EffectKind::DelayedTrigger;
        let boosts = changes(data).any(|change| matches!(change, Change::Boost(..)));
        let is_boost = (effect.power, effect.toughness) != (0, 0);
        if effect.kind.as_ref().is_some_and(|it| is_trigger(it) != is_trigger(&kind))
            || (is_boost && !boosts)
        {
            return None;
        }
        let gain =
            |change: &Change| if let Change::Gain(it) = change { *it } else { Keywords::empty() };
        let gains: Keywords = changes(data).map(gain).collect();
        let is_taken =
            self.position.ongoing.iter().any(|it| it.ability == *ability && it.about == about);
        let faults = [
            effect.source.play().text.as_deref() != Some(wording::ability(pool, *ability)),
            effect.kind.as_ref().is_some_and(|it| *it != kind),
            boosts != is_boost,
            (gains ^ vocabulary::keywords(&effect.keywords)).intersects(LISTED_KEYWORDS),
            effect.until.is_some() && effect.until != word(&DURATIONS, *duration),
        ];
        Some(2 * faults.into_iter().filter(|it| *it).count() as i32 + i32::from(is_taken))
    }

    /// From the effect's own numbers and keywords, if it has any.
    fn add_plain_effect(&mut self, effect: &LastingEffect, source: Id, about: Set) -> Option<()> {
        if self.has_rebound(&effect.source) && effect.kind == Some(EffectKind::DelayedTrigger) {
            let source = about.first().unwrap_or(source);
            let ongoing =
                self.ongoing(self.position.pool.rebound, source, Set::EMPTY, Duration::Forever);
            self.push(ongoing);
            return Some(());
        }
        let until = effect.until.as_ref().and_then(|until| meaning(&DURATIONS, until));
        let keywords = vocabulary::keywords(&effect.keywords) & LISTED_KEYWORDS;
        let size = [effect.power, effect.toughness];
        let known = self.position.ongoing.len();
        self.add_changes(source, about, until.unwrap_or_default(), size, keywords);
        (self.position.ongoing.len() > known).then_some(())
    }

    fn add_changes(
        &mut self,
        source: Id,
        about: Set,
        duration: Duration,
        size: [i32; 2],
        gained: Keywords,
    ) {
        let patches = &self.cards.patches;
        let gains = patches.gains.iter().filter(|(keyword, _)| gained.contains(*keyword));
        for ability in
            gains.map(|(_, ability)| *ability).chain((size != [0, 0]).then_some(patches.boost))
        {
            let ongoing = self.ongoing(ability, source, about, duration);
            self.push(Ongoing { amounts: size.map(clamp), ..ongoing });
        }
    }

    fn permit(&mut self, id: Id, duration: Duration) {
        let permission = self.ongoing(self.cards.patches.may_play, id, Set::of(id), duration);
        self.push(permission);
    }

    fn add_permission(&mut self, id: Id, card: &Card) {
        let is_allowed = self.position.ongoing.iter().any(|it| it.about.has(id));
        if let Some(until) = card.status().playable.as_ref().filter(|_| !is_allowed) {
            let duration = meaning(&DURATIONS, until).filter(|it| *it != Duration::WhileHere);
            self.permit(id, duration.unwrap_or(Duration::Forever));
        } else if is_allowed {
            self.position.game.board.afield.insert(id);
        }
    }

    /// The engine may offer a card from a graveyard or from exile, and not say what allows it.
    fn permit_offered(&mut self, option: &Choice) -> Option<()> {
        let is_play = matches!(option.action, Action::Cast | Action::PlayLand);
        let zone = named_zone(option).filter(|_| is_play && option.via.is_none())?;
        let id = self.find(option.card.as_ref()?, &[zone - Zones::LIBRARY], OWN)?;
        let permits = self.position.permits(OWN);
        let is_allowed = (permits.paid | permits.free).has(id)
            || (self.position.castings(id, OWN, &permits).iter())
                .any(|it| offered_as(it.name) == WayName::Normal);
        if !is_allowed {
            self.permit(id, Duration::Turn);
            self.refresh();
        }
        Some(())
    }

    /// A permanent that an effect holds goes back to its owner when that ends.
    fn give_back_stolen(&mut self) {
        for (id, _) in self.permanents.clone() {
            let (owner, controller) = (self.position[id].owner, self.position[id].base_controller);
            if owner != controller {
                self.position[id].base_controller = owner;
                self.refresh();
                if self.position[id].controller != controller {
                    self.position[id].base_controller = controller;
                }
            }
        }
    }

    fn patch(&mut self, id: Id, ability: AbilityId, amounts: [i16; 2]) {
        let ongoing = self.ongoing(ability, id, Set::of(id), Duration::Turn);
        self.push(Ongoing { amounts, ..ongoing });
        self.approximations |= Approximations::UNEXPLAINED_TRAIT;
    }

    fn patch_traits(&mut self, id: Id, card: &Card) {
        let (patches, traits) = (&self.cards.patches, self.position[id].traits);
        let types = card.type_line.as_deref().map(vocabulary::types).unwrap_or_default();
        let is_creature =
            types.contains(Types::CREATURE) || (traits.types.is_empty() && card.power.is_some());
        if is_creature && !traits.is(Types::CREATURE) {
            self.patch(id, patches.animate, [0, 0]);
        } else if !types.is_empty() && !is_creature && traits.is(Types::CREATURE) {
            self.patch(id, patches.still, [0, 0]);
        }
        let Some(shown) = card.keywords.as_deref().map(vocabulary::keywords) else { return };
        let gains = patches.gains.iter().filter(|it| (shown - traits.keywords).contains(it.0));
        let losses = patches.losses.iter().filter(|it| (traits.keywords - shown).contains(it.0));
        gains.chain(losses).for_each(|(_, ability)| self.patch(id, *ability, [0, 0]));
    }

    fn patch_size(&mut self, id: Id, card: &Card) {
        let traits = self.position[id].traits;
        let more = |shown: Option<i32>, size: i16| {
            shown.map_or(0, |it| clamp(i32::from(clamp(it)) - i32::from(size)))
        };
        let mut amounts = [more(card.power, traits.power), more(card.toughness, traits.toughness)];
        // It is there, so it lives.
        if card.toughness.is_none() && traits.toughness <= 0 {
            amounts[1] = clamp(1 - i32::from(traits.toughness));
        }
        if amounts != [0, 0] && traits.is(Types::CREATURE) {
            self.patch(id, self.cards.patches.boost, amounts);
        }
    }

    fn note_first_strikes(&mut self) {
        let board = self.position.game.board;
        if self.position.game.turn.step.intersects(Steps::FIRST_STRIKE | Steps::DAMAGE) {
            for id in board.attacking | board.blocking {
                let is_fast = self.position[id]
                    .traits
                    .has_keyword(Keywords::FIRST_STRIKE | Keywords::DOUBLE_STRIKE);
                self.position[id].status.set(Status::STRUCK_FIRST, is_fast);
            }
        }
    }
}

fn changes(ability: &AbilityData) -> impl Iterator<Item = &Change> {
    let edits = if let AbilityData::Static(data) = ability { &data.edits[..] } else { &[] };
    edits.iter().map(|edit| &edit.change)
}
