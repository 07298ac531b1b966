//! Loads cards and their faces into a pool.

use deckpilot_cards::{
    Ability, Aim, Amount, Body, Card, Colors, Condition, Effect, Event, Face, Filter, Frequency,
    Group, Keywords, Layout, ManaCost, Node, Phrase, Pick, Rule, Selector, Stat, Steps, Subtype,
    Trigger, Triggered, Types, Way, WayName, Zones, glossary,
};

use super::abilities::{expand, or_else};
use super::data::{AbilityData, FaceData, Kicker, Pool, Script, WayData};
use super::lower::mentions;
use super::program::{Cost, FaceId};
use super::traits::{AbilityId, Traits};
use crate::limits::clamp;

const MOST_CHAPTERS: i32 = 9;

impl Default for Pool {
    fn default() -> Self {
        let mut pool = Self {
            faces: Vec::new(),
            abilities: Vec::new(),
            ability_words: Vec::new(),
            no_cost: Cost::default(),
            rebound: AbilityId::default(),
            prices: Vec::new(),
            has_shared_abilities: false,
            prices_targets: false,
            minds_steps: false,
            faults: Vec::new(),
        };
        let named = |name: &str| Face { name: name.into(), ..Face::default() };
        let two = Some(Amount::Number(2));
        let face_down = Face {
            types: Types::CREATURE,
            power: two.clone(),
            toughness: two,
            ..named("Hidden card")
        };
        let cost = Effect::Pay(ManaCost { generic: 2, ..ManaCost::default() });
        let ward = Phrase { name: "ward".into(), cost, ..Phrase::default() };
        let disguised = Face { abilities: vec![Ability::Phrase(ward.into())], ..face_down.clone() };
        let player = Face { abilities: glossary::game_abilities(), ..named("The game") };
        pool.faces.resize(4, FaceData::default());
        for (index, face) in [named("Hidden card"), player, face_down, disguised].iter().enumerate()
        {
            pool.fill_face(FaceId(index as u16), face);
        }
        pool.rebound = pool.add_detached(&rebound_trigger())[0];
        pool
    }
}

fn rebound_trigger() -> Ability {
    let player = Filter::Is(Selector::You);
    let upkeep = Trigger { event: Event::Step, steps: Steps::UPKEEP, player, ..Trigger::default() };
    let cast = Effect::Cast(Selector::This, WayName::Free, Effect::Nothing.into());
    let body = Body { effect: Effect::May(Selector::You, cast.into()), targets: Vec::new() };
    let frequency = Frequency::Once;
    Ability::Triggered(Triggered { on: vec![upkeep], body, frequency, ..Default::default() }.into())
}

fn fixed(amount: &Option<Amount>) -> Option<i16> {
    match amount {
        None => Some(0),
        Some(Amount::Number(number)) => Some(clamp(*number)),
        Some(_) => None,
    }
}

impl Pool {
    /// Gives the card's front face, by which a deck names it.
    pub fn add(&mut self, card: &Card) -> FaceId {
        let faces: Vec<FaceId> = card.faces.iter().take(2).map(|it| self.add_token(it)).collect();
        let [front, back] = faces[..] else { return faces.first().copied().unwrap_or_default() };
        for (face, other) in [(front, back), (back, front)] {
            let data = self.face_mut(face);
            (data.layout, data.other) = (card.layout, Some(other));
        }
        let mut ways = std::mem::take(&mut self.face_mut(front).ways);
        ways.iter_mut().filter(|way| way.name == WayName::Disturb).for_each(|way| way.face = back);
        match card.layout {
            Layout::Split | Layout::Adventure | Layout::Modal => {
                ways.extend(self[back].ways.clone())
            }
            Layout::Transform => self.face_mut(back).mana_value = self[front].mana_value,
            Layout::Normal | Layout::Prepare => {}
        }
        self.set_ways(front, ways);
        if card.layout == Layout::Modal && self[back].traits.is(Types::LAND) {
            self.face_mut(front).playable_in |= Zones::HAND;
        }
        front
    }

    /// What the cards say that the game cannot play. A card with a fault is not exact.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    fn face_mut(&mut self, id: FaceId) -> &mut FaceData {
        &mut self.faces[usize::from(id.0)]
    }

    fn push_face(&mut self, data: FaceData) -> FaceId {
        self.faces.push(data);
        FaceId(self.faces.len() as u16 - 1)
    }

    /// Adds a face, unless it is a token that the pool already has.
    pub(crate) fn add_token(&mut self, face: &Face) -> FaceId {
        let is_same = |it: &FaceData| it.other.is_none() && it.printed == *face;
        if let Some(known) = self.faces.iter().position(is_same).filter(|_| face.cost.is_none()) {
            return FaceId(known as u16);
        }
        let id = self.push_face(FaceData::default());
        self.fill_face(id, face);
        id
    }

    fn fill_face(&mut self, id: FaceId, face: &Face) {
        let mut abilities = Vec::new();
        face.abilities.iter().for_each(|ability| expand(ability, &mut abilities));
        let cost = face.cost.clone().unwrap_or_default();
        let (power, toughness) = (fixed(&face.power), fixed(&face.toughness));
        let mut data = FaceData {
            printed: face.clone(),
            traits: Traits {
                power: power.unwrap_or(0),
                toughness: toughness.unwrap_or(0),
                types: face.types,
                colors: face.colors | cost.colors(),
                ..Traits::default()
            },
            mana_value: cost.value(),
            has_defined_size: power.and(toughness).is_none(),
            ..FaceData::default()
        };
        face.subtypes.iter().for_each(|subtype| _ = data.traits.add_subtype(*subtype));
        let (mut spell, mut surcharges, mut ways) = (Body::default(), Vec::new(), Vec::new());
        for ability in abilities {
            self.minds_steps |= mentions(&ability, |it| matches!(it, Condition::During(_)));
            data.counts_colors_spent |=
                mentions(&ability, |stat: &Stat| *stat == Stat::ColorsSpent);
            match ability {
                Ability::Has(keywords) => data.traits.keywords |= keywords,
                Ability::Spell(body) => {
                    if !body.targets.is_empty() && !spell.targets.is_empty() {
                        self.faults.push("two parts of a spell have targets".into());
                    }
                    spell.targets.extend(body.targets);
                    spell.effect = match spell.effect {
                        Effect::Nothing => body.effect,
                        earlier => Effect::Sequence(vec![earlier, body.effect]),
                    };
                }
                Ability::Way(way) => ways.push(*way),
                Ability::Surcharge(cost) => surcharges.push(cost),
                Ability::Kicker(cost, repeats) => {
                    data.kickers.push(Kicker { cost: self.cost(&cost), repeats });
                }
                Ability::Splice(cost) => data.splice = Some(cost),
                other => self.attach_ability(&other, &mut data, &mut spell),
            }
        }
        if data.kickers.len() > 2 {
            self.faults.push("it has more than two optional costs".into());
            data.kickers.truncate(2);
        }
        if data.traits.has_keyword(Keywords::DEVOID) {
            data.traits.colors = Colors::empty();
        }
        data.surcharge = self.cost(&Effect::Sequence(surcharges));
        if data.splice.is_some() && !spell.targets.is_empty() {
            self.faults.push("it is spliced with targets".into());
        }
        self.refuse_restricted_mana(&spell.effect);
        data.spell = self.script(&spell);
        *self.face_mut(id) = data;
        let ways = self.ways(id, &ways, &spell);
        self.set_ways(id, ways);
    }

    fn attach_ability(&mut self, ability: &Ability, data: &mut FaceData, spell: &mut Body) {
        if let Ability::Rule(Rule::Enchant(group), _) = ability {
            spell.targets = vec![Aim { group: group.clone(), ..Aim::default() }];
            // An Aura that was not cast chooses what it enchants as it enters.
            let pick = Selector::Choose(Pick { group: group.clone(), ..Pick::default() }.into());
            let attach = Effect::Attach(Selector::This, Some(Selector::Them));
            let choose = Effect::Sequence(vec![Effect::Select(pick), attach]);
            let has_host = Condition::Exists(Selector::Host);
            let enters = Effect::If(has_host, Effect::Nothing.into(), choose.into());
            self.attach_ability(&Ability::Enters(enters), data, spell);
        }
        for id in self.add_detached(ability) {
            data.abilities.push(id);
            self[id].announce(&mut data.traits);
            match &self[id] {
                AbilityData::Activated(it) => {
                    data.plays.extend(it.is_offered().then_some(id));
                    let afield = it.zone - Zones::BATTLEFIELD;
                    if it.is_automatic {
                        data.mana_in |= afield;
                    } else {
                        data.playable_in |= afield;
                        data.quick_in |= if it.as_sorcery { Zones::empty() } else { afield };
                    }
                }
                AbilityData::Triggered(it) => {
                    if it.zone != Zones::BATTLEFIELD {
                        data.lurks_for |= it.watches;
                    }
                    for chapter in it.on.iter().filter(|on| on.event == Event::Chapter) {
                        let is_named = |n: &i32| {
                            mentions(&chapter.when, |it: &Amount| *it == Amount::Number(*n))
                        };
                        let last = (1..=MOST_CHAPTERS).rfind(is_named).unwrap_or(0);
                        data.last_chapter = data.last_chapter.max(last);
                    }
                }
                AbilityData::Rule { rule: Rule::AsInstant, .. } => data.quick_in |= Zones::HAND,
                _ => {}
            }
        }
    }

    fn ways(&mut self, id: FaceId, others: &[Way], spell: &Body) -> Vec<WayData> {
        let printed = self[id].printed.cost.clone();
        let mut ways = Vec::new();
        if !self[id].traits.is(Types::LAND)
            && !others.iter().any(|it| it.name == WayName::Aftermath)
        {
            let cost = printed.clone().map(|mana| self.cost(&Effect::Pay(mana)));
            let (name, zone, when) = (WayName::Normal, Zones::HAND, Condition::Always);
            ways.push(WayData {
                name,
                face: id,
                zone,
                cost,
                when,
                is_quick: false,
                may_be_cheaper: false,
            });
        }
        for way in others {
            let mana = printed.clone().filter(|_| way.with_mana_cost).unwrap_or_default();
            let cost = self.cost(&Effect::Sequence(vec![Effect::Pay(mana), way.cost.clone()]));
            ways.push(WayData {
                name: way.name,
                face: self.face_when_cast(id, way, &cost, spell),
                zone: or_else(way.zone, Zones::HAND),
                cost: Some(cost),
                when: way.when.clone(),
                is_quick: way.as_instant,
                may_be_cheaper: way.name == WayName::Emerge,
            });
        }
        ways
    }

    /// Some ways make another thing of the spell.
    fn face_when_cast(&mut self, id: FaceId, way: &Way, cost: &Cost, spell: &Body) -> FaceId {
        let mut data = match way.name {
            WayName::Morph => return FaceId::FACE_DOWN,
            WayName::Disguise => return FaceId::DISGUISED,
            WayName::Prototype | WayName::Bestow | WayName::Overload => self[id].clone(),
            _ => return id,
        };
        if let [power, toughness] = way.size[..] {
            (data.traits.power, data.traits.toughness) = (clamp(power), clamp(toughness));
            (data.traits.colors, data.mana_value) = (cost.mana.colors(), cost.mana.value());
            data.printed.cost = Some(cost.mana.clone());
        } else if way.name == WayName::Bestow {
            data.traits.types -= Types::CREATURE;
            data.traits.subtypes.clear();
            data.traits.add_subtype(Subtype::AURA);
            data.unbestowed = Some(id);
            let creature = Group { filter: Filter::Type(Types::CREATURE), zones: Zones::empty() };
            let mut spell = Body::default();
            let enchant = Ability::Rule(Rule::Enchant(creature), Condition::Always);
            self.attach_ability(&enchant, &mut data, &mut spell);
            data.spell = self.script(&spell);
        } else {
            let mut effect = spell.effect.clone();
            (&mut effect as &mut dyn Node).edit(&mut |things: &mut Selector| {
                if matches!(things, Selector::Target(_)) {
                    *things = Selector::Kept;
                }
            });
            let all = spell.targets.first().map(|aim| aim.group.clone()).unwrap_or_default();
            let program = self.program_about(Selector::All(all.into()), &effect);
            data.spell = Script { program, effect, ..Script::default() };
        }
        self.push_face(data)
    }

    fn set_ways(&mut self, id: FaceId, mut ways: Vec<WayData>) {
        for way in &mut ways {
            let face = &self[way.face];
            let is_discount = |it: &AbilityId| {
                matches!(self[*it], AbilityData::Rule { rule: Rule::Discount(_), .. })
            };
            way.is_quick |=
                face.traits.is(Types::INSTANT) || face.traits.has_keyword(Keywords::FLASH);
            way.may_be_cheaper |= face.traits.has_keyword(Keywords::DELVE | Keywords::IMPROVISE)
                || face.abilities.iter().any(is_discount);
            let data = self.face_mut(id);
            data.playable_in |= way.zone;
            data.quick_in |= if way.is_quick { way.zone } else { Zones::empty() };
        }
        self.face_mut(id).ways = ways;
    }
}
