//! Lays effects and costs out as programs.

use deckpilot_cards::{
    Ability, Aim, Amount, Body, Change, Colors, Condition, Duration, Effect, Event, Filter, Group,
    Node, Pick, Place, Relation, Selector, Stat, Triggered, Zones, glossary,
};

use super::data::{Modes, Pool, Script};
use super::program::{
    About, Branch, Cost, Op, Program, Purpose, is_choice, is_this, operand, operand_mut,
    spends_source,
};

/// Where a jump goes before its end is known.
const LATER: usize = usize::MAX;

pub(super) fn mentions<T: Node>(node: &dyn Node, test: impl Fn(&T) -> bool) -> bool {
    node.contains(&test)
}

/// With every keyword action written out.
pub(super) fn expanded(effect: &Effect) -> Effect {
    let mut effect = effect.clone();
    (&mut effect as &mut dyn Node).edit(&mut |effect: &mut Effect| {
        if let Effect::Phrase(phrase) = effect {
            *effect = expanded(&glossary::expand_effect(phrase));
        }
    });
    effect
}

fn flatten(effect: Effect, parts: &mut Vec<Effect>) {
    match effect {
        Effect::Sequence(steps) => steps.into_iter().for_each(|step| flatten(step, parts)),
        Effect::Nothing => {}
        other => parts.push(other),
    }
}

fn narrow(pick: &mut Pick, without: Filter) {
    let filter = std::mem::take(&mut pick.group.filter);
    pick.group.filter = Filter::And(vec![filter, Filter::Not(without.into())]);
}

/// The first thing that an effect does.
pub(crate) fn first_step(effect: &Effect) -> &Effect {
    match effect {
        Effect::Sequence(steps) => steps.first().map_or(effect, first_step),
        _ => effect,
    }
}

impl Pool {
    pub(super) fn script(&mut self, body: &Body) -> Script {
        let effect = expanded(&body.effect);
        let mut modes = None;
        let mut find = |effect: &mut Effect| {
            if let Effect::Modes(fewest, most, effects) = effect.clone() {
                modes = Some(Modes { fewest, most, effects });
            }
        };
        (&mut effect.clone() as &mut dyn Node).edit(&mut find);
        let needs_x = |aim: &Aim| mentions(aim, |amount: &Amount| *amount == Amount::X);
        self.refuse_loose_choices(&body.targets);
        Script {
            aims: body.targets.clone(),
            modes,
            program: self.program(&effect),
            aims_need_x: body.targets.iter().any(needs_x),
            aims_interlock: mentions(&body.targets, |it| matches!(it, Selector::Target(_))),
            counts_resolutions: mentions(&effect, |it: &Amount| *it == Amount::Resolutions),
            effect: body.effect.clone(),
        }
    }

    pub(super) fn program(&mut self, effect: &Effect) -> Program {
        let mut ops = Vec::new();
        self.lower(&expanded(effect), &mut ops);
        ops
    }

    /// A program in which `Kept` is these things, as they are at its start.
    pub(super) fn program_about(&mut self, things: Selector, effect: &Effect) -> Program {
        let mut ops = vec![Op::Act(Effect::Select(things)), Op::Keep];
        self.lower(&expanded(effect), &mut ops);
        ops
    }

    pub(super) fn cost(&mut self, effect: &Effect) -> Cost {
        let effect = expanded(effect);
        let mut cost = Cost::default();
        let mut parts = Vec::new();
        cost.has_x = mentions(&effect, |amount: &Amount| *amount == Amount::X);
        flatten(effect, &mut parts);
        for part in parts {
            match part {
                Effect::Pay(mana) => {
                    cost.mana.generic = cost.mana.generic.saturating_add(mana.generic);
                    cost.mana.x = cost.mana.x.saturating_add(mana.x);
                    cost.mana
                        .pips
                        .extend(mana.pips.into_iter().take(cost.mana.pips.remaining_capacity()));
                }
                other => cost.parts.push(other),
            }
        }
        cost.has_x |= cost.mana.x > 0;
        cost.taps_source = cost.parts.contains(&Effect::TapSymbol);
        cost.spends_source = cost.parts.iter().any(spends_source);
        let (taps, spends) = (cost.taps_source, cost.spends_source);
        for part in &mut cost.parts {
            let is_tap = matches!(part, Effect::Tap(_));
            match part {
                Effect::Untap(Selector::Choose(pick)) => {
                    narrow(pick, Filter::Not(Filter::Tapped.into()))
                }
                Effect::RemoveCounters(Selector::Choose(pick), kind, count) => {
                    let stat = kind.map_or(Stat::AllCounters, Stat::Counters);
                    narrow(pick, Filter::Stat(stat, Relation::Below, count.clone()));
                }
                _ => {}
            }
            if let Some(Selector::Choose(pick)) = operand_mut(part)
                && if is_tap { taps } else { spends }
            {
                narrow(pick, Filter::Is(Selector::This));
            }
        }
        cost.parts.sort_by_key(|part| !is_choice(part));
        for part in cost.parts.clone() {
            self.lower_payment(part, &mut cost.program);
        }
        cost
    }

    fn lower_payment(&mut self, mut part: Effect, ops: &mut Program) {
        match part {
            Effect::Sequence(parts) => {
                parts.into_iter().for_each(|part| self.lower_payment(part, ops));
            }
            Effect::Pay(mana) => ops.push(Op::Owe(mana, Amount::Number(1))),
            Effect::OneOf(player, branches) => {
                self.lower_one_of(&player, &branches, ops, |pool, branch, ops| {
                    pool.lower_payment(branch.clone(), ops);
                });
            }
            _ => {
                let is_chosen = self.hoist_choice(&mut part, true, ops);
                ops.push(Op::PayDue);
                self.lower(&part, ops);
                let is_taken = operand(&part).is_some_and(|it| !is_this(it));
                if is_chosen || is_taken {
                    ops.push(Op::Keep);
                }
            }
        }
    }

    /// Makes an action's choice a step of its own.
    fn hoist_choice(&mut self, effect: &mut Effect, is_cost: bool, ops: &mut Program) -> bool {
        let is_ordered = matches!(effect, Effect::Move(_, Place::Top));
        let purpose = match effect {
            Effect::Discard(_) => Purpose::Discard,
            Effect::Sacrifice(_) => Purpose::Sacrifice,
            Effect::Tap(_) => Purpose::Tap,
            Effect::Move(Selector::Choose(pick), Place::Top | Place::Bottom)
                if pick.group.zones == Zones::HAND =>
            {
                Purpose::Bottom
            }
            _ => Purpose::Other,
        };
        let Some(things) = operand_mut(effect) else { return false };
        let Selector::Choose(pick) = things else { return false };
        let mut pick = std::mem::take(&mut **pick);
        *things = Selector::Them;
        if is_cost && purpose == Purpose::Tap {
            narrow(&mut pick, Filter::Tapped);
        }
        self.refuse_loose_choices(&pick);
        ops.push(Op::Pick { pick, purpose, is_ordered });
        true
    }

    /// Notes a choice that stands where the game would never ask it.
    pub(super) fn refuse_loose_choices(&mut self, node: &dyn Node) {
        if mentions(node, |it| matches!(it, Selector::Choose(_) | Selector::Mention(_))) {
            self.faults.push("a choice stands where it cannot be asked".into());
        }
    }

    fn lower(&mut self, effect: &Effect, ops: &mut Program) {
        let mut effect = effect.clone();
        let was_chosen = self.hoist_choice(&mut effect, false, ops);
        match effect {
            Effect::Nothing => {}
            Effect::Sequence(steps) => steps.iter().for_each(|step| self.lower(step, ops)),
            Effect::If(test, then, or) => self.lower_if(test, &then, &or, ops),
            Effect::Modes(_, _, modes) => {
                for (index, mode) in modes.iter().enumerate() {
                    self.lower_if(Condition::Mode(index as u8), mode, &Effect::Nothing, ops);
                }
            }
            Effect::May(player, effect) => self.lower_may(player, *effect, ops),
            Effect::OneOf(player, branches) => {
                self.lower_one_of(&player, &branches, ops, Self::lower)
            }
            Effect::ForEach(things, effect) => self.lower_loop(Op::LoopOver(things), &effect, ops),
            Effect::Repeat(times, effect) => match *effect {
                Effect::Pay(mana) => ops.extend([Op::Owe(mana, times), Op::PayDue]),
                effect => self.lower_loop(Op::LoopTimes(times), &effect, ops),
            },
            Effect::Pay(mana) => ops.extend([Op::Owe(mana, Amount::Number(1)), Op::PayDue]),
            Effect::Scry(player, count) => self.lower_scry(player, count, Event::Scries, ops),
            Effect::Surveil(player, count) => self.lower_scry(player, count, Event::Surveils, ops),
            Effect::Create(token, count, arrival) => {
                let token = self.add_token(&token);
                ops.push(Op::Create { token, count, arrival: *arrival });
            }
            Effect::Apply(things, changes, duration) => {
                self.lower_apply(things, changes, duration, ops)
            }
            Effect::Lasting(ability, duration, about) => {
                for ability in self.add_detached(&ability) {
                    let about = about.clone().map_or(About::Nothing, About::Things);
                    let amounts = [Amount::X, Amount::Event];
                    ops.push(Op::Lasting { ability, duration, about, amounts });
                }
            }
            Effect::Reflexive(body, about) => {
                let trigger = Triggered { body: *body, ..Triggered::default() };
                for ability in self.add_detached(&Ability::Triggered(trigger.into())) {
                    ops.push(Op::Reflexive { ability, about: about.clone() });
                }
            }
            Effect::Cast(card, name, cost) => {
                let (written, cost) = (*cost.clone(), Box::new(self.cost(&cost)));
                self.prices.push((written, *cost.clone()));
                ops.push(Op::Cast { card, name, cost });
            }
            action => {
                self.refuse_loose_choices(&action);
                if let (Effect::Move(things, Place::Top), false) = (&action, was_chosen) {
                    ops.push(Op::Order(things.clone()));
                }
                ops.push(Op::Act(action));
            }
        }
    }

    fn lower_if(&mut self, test: Condition, then: &Effect, or: &Effect, ops: &mut Program) {
        self.refuse_loose_choices(&test);
        let start = ops.len();
        ops.push(Op::Jump(LATER));
        self.lower(then, ops);
        let has_else = *or != Effect::Nothing;
        let middle = ops.len();
        ops[start] = Op::JumpUnless(test, middle + usize::from(has_else));
        if has_else {
            ops.push(Op::Jump(LATER));
            self.lower(or, ops);
            ops[middle] = Op::Jump(ops.len());
        }
    }

    /// Taking one of the cards that were looked at needs no yes first: `done` declines it.
    fn lower_may(&mut self, player: Selector, effect: Effect, ops: &mut Program) {
        let start = ops.len();
        ops.push(Op::Jump(LATER));
        self.lower(&effect, ops);
        let mut asks = true;
        if let Some(Op::Pick { pick, .. }) = ops.get_mut(start + 1)
            && (pick.up_to || pick.count == Amount::Number(1))
            && mentions(&pick.group, |things: &Selector| *things == Selector::Seen)
            && matches!(first_step(&effect), Effect::Move(..) | Effect::Reveal(_))
        {
            pick.up_to = true;
            asks = false;
        }
        ops.push(Op::Settle { did: asks.then_some(true) });
        ops[start] = Op::May { player, effect, skip: ops.len(), asks };
    }

    fn lower_one_of(
        &mut self,
        player: &Selector,
        effects: &[Effect],
        ops: &mut Program,
        lower: fn(&mut Self, &Effect, &mut Program),
    ) {
        let start = ops.len();
        ops.push(Op::Jump(LATER));
        let (mut branches, mut ends) = (Vec::new(), Vec::new());
        for effect in effects {
            branches.push(Branch { effect: effect.clone(), start: ops.len() });
            lower(self, effect, ops);
            ends.push(ops.len());
            ops.push(Op::Jump(LATER));
        }
        let end = ops.len();
        ends.into_iter().for_each(|index| ops[index] = Op::Jump(end));
        ops.push(Op::Settle { did: None });
        ops[start] = Op::OneOf { player: player.clone(), branches };
    }

    fn lower_loop(&mut self, begin: Op, effect: &Effect, ops: &mut Program) {
        ops.push(begin);
        let round = ops.len();
        ops.push(Op::Round(LATER));
        self.lower(effect, ops);
        ops.push(Op::Jump(round));
        ops[round] = Op::Round(ops.len());
    }

    fn lower_scry(&mut self, player: Selector, count: Amount, event: Event, ops: &mut Program) {
        let group = Group { filter: Filter::Is(Selector::Seen), zones: Zones::LIBRARY };
        let by = Some(player.clone());
        let pick = Pick { group, count: Amount::ANY, up_to: true, by, ..Pick::default() };
        let away = if event == Event::Scries { Place::Bottom } else { Place::Graveyard };
        let top = Selector::Top(player.clone().into(), count.into());
        ops.extend([Op::Save, Op::Act(Effect::Look(top))]);
        ops.push(Op::Pick { pick, purpose: Purpose::Bottom, is_ordered: false });
        self.lower(&Effect::Move(Selector::Them, away), ops);
        self.lower(&Effect::Move(Selector::Seen, Place::Top), ops);
        ops.push(Op::Restore(event, player));
    }

    /// Each change of size or control is an effect of its own, with its amounts or player fixed.
    fn lower_apply(
        &mut self,
        things: Selector,
        changes: Vec<Change>,
        duration: Duration,
        ops: &mut Program,
    ) {
        let is_fixed = |change: &Change| matches!(change, Change::Boost(..) | Change::Size(..));
        let (sized, rest): (Vec<_>, Vec<_>) = changes.into_iter().partition(is_fixed);
        let mut groups: Vec<Vec<Change>> = sized.into_iter().map(|change| vec![change]).collect();
        match groups.first_mut() {
            Some(first) => first.extend(rest),
            None => groups.push(rest),
        }
        self.refuse_loose_choices(&things);
        let mut things = things;
        for mut changes in groups {
            let swap = |amount: &mut Amount, fixed| std::mem::replace(amount, fixed);
            let amounts = match changes.first_mut() {
                Some(Change::Boost(power, toughness)) => {
                    [swap(power, Amount::X), swap(toughness, Amount::Event)]
                }
                Some(Change::Size(power, toughness)) => [
                    power.as_mut().map(|it| swap(it, Amount::X)).unwrap_or_default(),
                    toughness.as_mut().map(|it| swap(it, Amount::Event)).unwrap_or_default(),
                ],
                _ => Default::default(),
            };
            let lasting = Ability::Static(Selector::Kept, changes, Condition::Always);
            for ability in self.add_detached(&lasting) {
                let (about, amounts) = (About::Changed(things.clone()), amounts.clone());
                ops.push(Op::Lasting { ability, duration, about, amounts });
            }
            if matches!(things, Selector::All(_)) {
                things = Selector::Them;
            }
        }
    }
}

/// The kinds of mana, if all that an effect does is to add one of them, with no strings.
pub(super) fn plain_mana(effect: &Effect) -> Colors {
    match effect {
        Effect::AddMana(Selector::You, mana)
            if mana.amount == Amount::Number(1) && !mana.or_chosen && mana.only_for.is_none() =>
        {
            mana.colors
        }
        _ => Colors::empty(),
    }
}
