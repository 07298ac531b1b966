//! Verb phrases whose subject is a player, with `ACTOR` for that player.

use super::prelude::*;

fn add_mana(mana: Mana) -> Effect {
    Effect::AddMana(ACTOR, Box::new(mana))
}

fn of_colors(colors: Colors, amount: Amount) -> Mana {
    Mana { colors, amount, ..Mana::default() }
}

/// Each run of one symbol is one action.
fn add_symbols(cost: &ManaCost) -> Parsed<Effect> {
    if cost.generic > 0 || cost.x > 0 || cost.pips.iter().any(|it| it.bits().count_ones() > 1) {
        return Err("kinds of mana");
    }
    let runs = cost.pips.chunk_by(|one, other| one == other);
    Ok(sequence(runs.map(|run| add_mana(of_colors(run[0], Amount::Number(run.len() as i32))))))
}

fn add_one_of(choices: &[ManaCost]) -> Parsed<Effect> {
    let branches = choices.iter().map(add_symbols).collect::<Parsed<Vec<_>>>()?;
    let colors: Colors = choices.iter().flat_map(|it| it.pips.iter().copied()).collect();
    Ok(match choices {
        [only] => add_symbols(only)?,
        _ if choices.iter().all(|it| it.pips.len() == 1) => add_mana(of_colors(colors, ONE)),
        [_, _, _] if choices.iter().all(|it| it.pips.len() == 2) && colors.iter().count() == 2 => {
            add_mana(Mana { mixed: true, ..of_colors(colors, Amount::Number(2)) })
        }
        _ => Effect::OneOf(ACTOR, branches),
    })
}

fn with_amount(name: &str, amount: Amount) -> Parsed<Effect> {
    keyword_action(Phrase { amount, ..phrase(name) })
}

fn on_object(name: &str, who: Selector) -> Parsed<Effect> {
    keyword_action(Phrase { who, ..phrase(name) })
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_action() -> Option<Effect> = action()?
    pub rule find_mana() -> Option<Effect> = mana()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule operand() -> Selector = #{from(things::find_operand)}
    rule object() -> Selector = #{from(things::find_object)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule shared() -> Aim = #{from(things::find_shared)}
    rule its() -> Selector = #{from(things::find_its)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule counters() -> (Counter, Amount) = #{from(moves::find_counters)}
    rule duration() -> Duration = #{from(changes::find_duration)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule symbols() -> ManaCost = #{lexicon::mana}

    rule action() -> Effect = it:plain_action() factor:for_each()? {?
        factor.iter().try_fold(it, scaled)
    }

    rule plain_action() -> Effect
        = with_counters() / of_the_game() / #{from(moves::find_move)}
        / #{from(tokens::find_creation)}
        / with_life() / with_permanents() / with_spells() / named()
        / "add(s)" it:mana() { it }

    rule life() -> Amount
        = amount:quantity() "life" { amount }
        / "a amount of"? "life equal to" amount:amount() { amount }
        / "half your|their life ,? rounded" up:("up" { true }
        / "down" { false }) { half(Amount::Sum(Stat::Life, ACTOR), up) }

    rule energy() -> Amount = all:"{e}"+ { Amount::Number(all.len() as i32) }
        / count:quantity() "{e}" { count }
        / "a amount of {e} equal to" count:amount() { count }

    rule with_life() -> Effect
        = "gain(s)" amount:life() { Effect::GainLife(ACTOR, amount) }
        / "lose(s)" amount:life() { Effect::LoseLife(ACTOR, amount) }
        / "pay(s)" mana:symbols() life:("and" it:life() { Effect::PayLife(it) })?
            { sequence([Effect::Pay(mana)].into_iter().chain(life)) }
        / "pay(s)" amount:life() { Effect::PayLife(amount) }
        / "pay(s)" count:energy() { Effect::RemoveCounters(ACTOR, Some(Counter::ENERGY), count) }
        / "get(s)" count:energy() { Effect::AddCounters(ACTOR, Counter::ENERGY, count) }
        / "get(s)" it:counters() { Effect::AddCounters(ACTOR, it.0, it.1) }

    rule with_counters() -> Effect
        = "put(s)" all:(counters() ++ (", and?" / "and")) "on" things:bearer()
          more:(",? and" it:counters() "on" things:bearer()
          { Effect::AddCounters(things, it.0, it.1) })? {?
            if all.len() > 1 && matches!(things, Selector::Choose(_)) {
                return Err("one choice");
            }
            let put = |(kind, count)| Effect::AddCounters(things.clone(), kind, count);
            Ok(sequence(all.into_iter().map(put).chain(more)))
        }
        / "put(s)" "a number of"? kind:#{lexicon::counter} "counters" it:(
            "on" things:bearer() "equal to" count:amount() { (things, count) }
            / "equal to" count:amount() "on" things:bearer() { (things, count) }
        ) { Effect::AddCounters(it.0, kind, it.1) }
        / "put(s)" from:its() "counters on" to:object() { Effect::CopyCounters(from, to) }
        / "distribute" it:counters() "among" aim:shared()
            targets:mention(Meaning::Target(Box::new(Aim { divided: Some(it.1.clone()), ..aim })))
            { for_each(targets, Effect::AddCounters(Selector::Each, it.0, Amount::Share)) }
        / "remove(s)" count:("all" { Amount::ANY } / quantity()) kind:#{lexicon::counter}?
          "counter(s) from" things:operand() {?
            let is_open = kind.is_none() && count != Amount::ANY;
            if is_open {
                return Err(words.refuse("it removes counters of a kind to choose"));
            }
            let things = match things {
                Selector::Choose(_) => {
                    only(things, has_counters(kind, Relation::AtLeast, count.clone()))
                }
                things => things,
            };
            Ok(Effect::RemoveCounters(things, kind, count))
        }
        / "double the number of" kind:#{lexicon::counter} "counters on" things:object() {
            let count = Amount::Sum(Stat::Counters(kind), Selector::Each);
            for_each(things, Effect::AddCounters(Selector::Each, kind, count))
        }

    rule bearer() -> Selector = "itself" it:mention(Meaning::Its) { it } / operand()

    rule with_permanents() -> Effect
        = "tap or untap" things:definite()
            { Effect::OneOf(ACTOR, vec![Effect::Tap(things.clone()), Effect::Untap(things)]) }
        / "tap(s)" things:operand() { Effect::Tap(things) }
        / "untap(s)" things:operand() { Effect::Untap(things) }
        / "regenerate" things:object() { Effect::Regenerate(things) }
        / "transform|convert" things:object() { Effect::Transform(things) }
        / "attach" things:object() "to" host:definite() { Effect::Attach(things, Some(host)) }
        / "remove" things:object() "from combat" { Effect::LeaveCombat(things) }
        / "turn" things:object() "face up" { Effect::TurnUp(things) }
        / "gain(s) control of" things:object() duration:duration()? {
            Effect::Apply(
                things,
                vec![Change::Control(ACTOR)],
                duration.unwrap_or(Duration::Forever),
            )
        }
        / "switch" things:(its() / it:object() "'s" { it }) "power and toughness"
          duration:duration()
            { Effect::Apply(things, vec![Change::Switch], duration) }
        / "double" it:doubled() duration:duration() {
            let own = |stat| Amount::Sum(stat, Selector::Each);
            let toughness = if it.1 { own(Stat::Toughness) } else { ZERO };
            let boost = Change::Boost(own(Stat::Power), toughness);
            for_each(it.0, Effect::Apply(Selector::Each, vec![boost], duration))
        }

    /// Whose power is doubled, and whether its toughness is too.
    rule doubled() -> (Selector, bool)
        = things:its() "power" too:"and toughness"? { (things, too.is_some()) }
        / "the power" too:"and toughness"? "of" things:object() { (things, too.is_some()) }

    rule with_spells() -> Effect
        = "counter" spells:object() { Effect::Counter(spells, Place::Graveyard) }
        / "copy" spell:definite() count:times() new_targets() {
            let copy = Effect::CopySpell(spell, ACTOR);
            if count == ONE { copy } else { Effect::Repeat(count, Box::new(copy)) }
        }
        / "cast" card:castable() "without paying its mana cost" !duration()
            { Effect::Cast(card, WayName::Free, Box::default()) }

    /// A spell "from your hand" is a card there.
    rule castable() -> Selector = definite() / "a" noun:noun() {?
        let mut parts = vec![not(Filter::Type(Types::LAND))];
        let mut zones = if noun.is_card { noun.zones } else { Zones::empty() };
        for part in conjuncts(&noun.filter) {
            match part {
                Filter::CastFrom(Zones::HAND) => {
                    zones = Zones::HAND;
                    parts.push(Filter::OwnedBy(ACTOR));
                }
                Filter::CastFrom(_) => return Err("whose cards"),
                part => parts.push(part.clone()),
            }
        }
        let cards = Noun { filter: and(parts), zones, is_card: true, ..noun };
        Ok(choose(pick(cards.group()?, ONE, false)))
    }

    rule new_targets()
        = (". you may" / "and you? may") "choose a? new target(s) for the|that copy|copies"

    rule times() -> Amount = "twice" { Amount::Number(2) } / it:quantity() "times" { it } / { ONE }

    rule of_the_game() -> Effect
        = "scry|scries" count:quantity() { Effect::Scry(ACTOR, count) }
        / "surveil(s)" count:quantity() { Effect::Surveil(ACTOR, count) }
        / "become(s) the monarch" { Effect::BecomeMonarch(ACTOR) }
        / "take(s) the initiative" { Effect::TakeInitiative(ACTOR) }
        / "take(s) a extra turn after this one" { Effect::ExtraTurn(ACTOR) }
        / "skip(s) your|their next combat phase" !"this"
            { Effect::Mark(ACTOR, Marks::SKIPS_COMBAT) }
        / "skip(s) your|their next draw step" { Effect::Mark(ACTOR, Marks::SKIPS_DRAW) }
        / "win(s) the game" { Effect::Win(ACTOR) }
        / "lose(s) the game" { Effect::Lose(ACTOR) }
        / "flip a coin" { Effect::FlipCoin }
        / "choose a color" but:("other than" it:#{lexicon::color} { it })?
            { Effect::ChooseColor(Colors::FIVE - but.unwrap_or_default()) }
        / "choose a creature type" { Effect::ChooseType(Types::CREATURE) }
        / "choose a basic land type" { Effect::ChooseType(Types::LAND) }
        / "get a emblem with" abilities:(#{from(abilities::find_quoted)} ++ "and") {?
            let is_about_itself = abilities.iter().flatten().any(|it| holds(it, &Selector::This));
            let emblem = |ability| match ability {
                Ability::Static(..) | Ability::Rule(..) | Ability::Triggered(_)
                    if !is_about_itself =>
                {
                    Ok(lasting(ability, Duration::Forever))
                }
                _ => Err(words.refuse("its emblem has an ability that needs an object")),
            };
            Ok(sequence(abilities.into_iter().flatten().map(emblem).collect::<Parsed<Vec<_>>>()?))
        }

    /// The glossary's keyword actions.
    rule named() -> Effect
        = name:$("investigate|proliferate|populate|learn|forage") count:times() {?
            let action = keyword_action(phrase(&name[0].text))?;
            Ok(if count == ONE { action } else { Effect::Repeat(count, Box::new(action)) })
        }
        / name:$("bolster|incubate|fateseal|discover|adapt|monstrosity|blight") amount:quantity()
            {? with_amount(&name[0].text, amount) }
        / "collect evidence" amount:quantity() {? with_amount("collect_evidence", amount) }
        / "amass" kind:#{lexicon::kind} amount:quantity()
            {? keyword_action(Phrase { amount, filter: kind.0, ..phrase("amass") }) }
        / "behold a" noun:noun()
            {? keyword_action(Phrase { filter: noun.permanent()?, ..phrase("behold") }) }
        / name:$("goad|detain|suspect") things:object() {? on_object(&name[0].text, things) }
        / "support" count:quantity() who:mention(Meaning::Target(Box::new(Aim {
            group: Group
            { filter: and([CREATURE, not(Filter::Is(Selector::This))]), ..Group::default() },
            count,
            fewest: Some(ZERO),
            ..Aim::default()
        }))) { Effect::AddCounters(who, Counter::PLUS, ONE) }
        / "earthbend" amount:quantity() who:mention(Meaning::Target(Box::new(Aim {
            group: Group { filter: and([Filter::Type(Types::LAND), YOURS]), ..Group::default() },
            ..Aim::default()
        }))) {? keyword_action(Phrase { who, amount, ..phrase("earthbend") }) }

    /// What follows "add".
    rule mana() -> Effect
        = "a additional"? it:plain_mana() ("to your mana pool")? { it }

    rule plain_mana() -> Effect
        = first:symbols() "or one mana of the chosen color" {?
            let [color] = first.pips[..] else { return Err("one symbol") };
            Ok(add_mana(Mana { or_chosen: true, ..of_colors(color, ONE) }))
        }
        / first:symbols() middle:("," it:symbols() { it })* ",? or" last:symbols()
            {? add_one_of(&[vec![first], middle, vec![last]].concat()) }
        / it:symbols() {? add_symbols(&it) }
        / "a amount of" it:symbols() "equal to" amount:amount()
            {? scaled(add_symbols(&it)?, &amount) }
        / amount:quantity() it:symbols() {? scaled(add_symbols(&it)?, &amount) }
        / amount:quantity() "mana" mana:kind_of_mana() { add_mana(Mana { amount, ..mana }) }

    rule kind_of_mana() -> Mana
        = "of any one? color" { of_colors(Colors::FIVE, ONE) }
        / "of the chosen color" { Mana { or_chosen: true, ..Mana::default() } }
        / "in any combination of colors" { Mana { mixed: true, ..of_colors(Colors::FIVE, ONE) } }
        / "in any combination of" all:(symbols() ++ (", and/or?" / "and/or")) {
            let colors = all.iter().flat_map(|it| it.pips.iter().copied()).collect();
            Mana { mixed: true, ..of_colors(colors, ONE) }
        }
}}
