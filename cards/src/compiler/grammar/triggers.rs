//! What follows "when", "whenever" and "at".

use super::coordination::Location;
use super::prelude::*;

/// One side of an event.
#[derive(Clone)]
struct Party {
    filter: Filter,
    /// "One or more".
    is_batch: bool,
}

fn about(party: &Party, mut triggers: Vec<Trigger>) -> Vec<Trigger> {
    for trigger in &mut triggers {
        trigger.subject = and([party.filter.clone(), std::mem::take(&mut trigger.subject)]);
        if party.is_batch {
            trigger.per = Per::Batch;
        }
        match trigger.event {
            Event::Cast | Event::Copied | Event::Drawn | Event::Discarded | Event::Cycled => {
                let implied = [Filter::In(Zones::STACK), not(Filter::Token)];
                let rest = conjuncts(&trigger.subject).iter().filter(|it| !implied.contains(it));
                trigger.subject = and(rest.cloned());
            }
            Event::Targeted | Event::Damaged | Event::CountersPut => {
                trigger.subject = on_battlefield(std::mem::take(&mut trigger.subject));
            }
            _ => {}
        }
    }
    triggers
}

/// For events that can also happen to a player, a spell or a card.
fn on_battlefield(filter: Filter) -> Filter {
    let is_placed = |it: &Filter| matches!(it, Filter::Is(_) | Filter::Player | Filter::In(_));
    match filter {
        Filter::Or(parts) if parts.iter().any(is_placed) => {
            or(parts.into_iter().map(on_battlefield))
        }
        filter if conjuncts(&filter).iter().any(is_placed) => filter,
        filter => and([filter, Filter::In(Zones::BATTLEFIELD)]),
    }
}

fn event(event: Event) -> Trigger {
    Trigger { event, ..Trigger::default() }
}

fn once_each(it: Event) -> Trigger {
    Trigger { per: Per::Subject, ..event(it) }
}

fn moves(from: Zones, to: Zones) -> Trigger {
    Trigger { from, to, ..event(Event::Moves) }
}

fn with_other(it: Event, other: Party) -> Trigger {
    let per = if other.is_batch { Per::Subject } else { Per::Event };
    Trigger { other: other.filter, per, ..event(it) }
}

fn announced(action: &str) -> Trigger {
    Trigger { action: action.into(), ..event(Event::Announced) }
}

fn step(steps: Steps, player: Filter) -> Trigger {
    Trigger { steps, player, ..event(Event::Step) }
}

fn nth(relation: Relation, count: i32) -> Condition {
    compare(Amount::Event, relation, Amount::Number(count))
}

fn attackers(relation: Relation, count: Amount) -> Condition {
    compare(Amount::Count(permanents(Filter::Attacking)), relation, count)
}

const YOU: Filter = Filter::Is(Selector::You);
const OPPONENT: Filter = Filter::Is(Selector::Opponent);

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_triggers() -> Option<Triggered> = triggers()?
    pub rule find_later() -> Option<Trigger> = later()?
    pub rule find_for_a_while() -> Option<(Triggered, Duration)> = for_a_while()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule location() -> Location = #{from(nouns::find_location)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule bound() -> (Relation, Amount) = #{from(amounts::find_bound)}
    rule condition() -> Condition = #{from(conditions::find_condition)}
    rule duration() -> Duration = #{from(changes::find_duration)}

    rule triggers() -> Triggered
        = all:(trigger() ++ "and") first:"for the first time each turn"? {?
            let mut on = all.concat();
            let mut frequency = Frequency::Freely;
            for trigger in on.iter_mut().filter(|_| first.is_some()) {
                let total = match trigger.event {
                    Event::GainsLife => Tally::LifeGained,
                    Event::LosesLife => Tally::LifeLost,
                    _ if matches!(&trigger.subject, Filter::Is(it) if words.plain(it) ==
                    Selector::This) =>
                    {
                        frequency = Frequency::OncePerTurn;
                        continue;
                    }
                    _ => return Err("an event whose first time is known"),
                };
                trigger.when =
                    compare(tally(total, Selector::EventPlayer), Relation::Exactly, Amount::Event);
            }
            Ok(Triggered { on, frequency, ..Triggered::default() })
        }
        / "when" &"you control|have"  when:condition()
            { Triggered { on: vec![event(Event::State)], when, ..Triggered::default() } }

    rule trigger() -> Vec<Trigger>
        = "when|whenever" all:(happening() ++ "or") test:timing()? {?
            let mut all = all.concat();
            if test.is_some() && all.iter().any(|it| it.subject != all[0].subject) {
                return Err(words.refuse("it is unclear what its condition is about"));
            }
            for trigger in &mut all {
                trigger.when = both(trigger.when.clone(), test.clone().unwrap_or_default());
            }
            Ok(all)
        }
        / "at the beginning of" it:step() { vec![it] }
        / "at end of combat" player:("on your turn" { YOU })?
            { vec![step(Steps::END_COMBAT, player.unwrap_or_default())] }

    rule timing() -> Condition
        = "during your turn" { Condition::YourTurn }
        / "during a|each opponent 's turn" { negated(Condition::YourTurn) }
        / "during combat" { Condition::During(Steps::COMBAT) }
        / "while saddled" { this_is(Filter::Marked(Marks::SADDLED)) }
        / "while" it:condition() { it }

    rule step() -> Trigger
        = "combat on" player:turn_of() "turn" { step(Steps::BEGIN_COMBAT, player) }
        / "each? combat" { step(Steps::BEGIN_COMBAT, Filter::Any) }
        / "the" steps:steps() "of enchanted creature|permanent|artifact|land|enchantment"
          "'s controller"
            { step(steps, Filter::Is(controller_of(Selector::Host))) }
        / player:turn_of() steps:steps() { step(steps, player) }

    rule turn_of() -> Filter
        = "each of"? "your" { YOU } / "each opponent 's" { OPPONENT }
        / "each other player 's" { OPPONENT } / ("each player 's" / "each|the") { Filter::Any }

    rule steps() -> Steps
        = "upkeep(s)" "step"? { Steps::UPKEEP } / "end step(s)" { Steps::END }
        / "draw step" { Steps::DRAW }
        / "first|precombat main phase" { Steps::MAIN1 }
        / "second|postcombat main phase(s)" { Steps::MAIN2 }

    /// When a delayed trigger fires.
    rule later() -> Trigger
        = "at the beginning of the next" "turn 's"?
          steps:("upkeep" { Steps::UPKEEP }
          / "end step" { Steps::END }) { step(steps, Filter::Any) }
        / "at the beginning of your next" steps:steps() { step(steps, YOU) }
        / "at the? end of combat" { step(Steps::END_COMBAT, Filter::Any) }

    rule for_a_while() -> (Triggered, Duration)
        = duration:duration() "," &"whenever" it:triggers() { (it, duration) }
        / ("when you next cast a" / "when you cast your next") noun:noun() "this turn" {?
            let cast = Trigger { player: YOU, ..on(Event::Cast, noun.spell()?) };
            Ok((
                Triggered { on: vec![cast], frequency: Frequency::Once, ..Triggered::default() },
                Duration::Turn,
            ))
        }
        / is_once:("when" { true } / "whenever" { false }) on:happening() "this turn" {
            let frequency = if is_once { Frequency::Once } else { Frequency::Freely };
            (Triggered { on, frequency, ..Triggered::default() }, Duration::Turn)
        }

    rule happening() -> Vec<Trigger>
        = player:player() all:any_of(<deed()>) {
            let mut all = all.concat();
            for trigger in &mut all {
                match trigger.event {
                    Event::Attacks => {
                        if let Filter::Is(who) = &player {
                            trigger.subject =
                                and([trigger.subject.clone(), Filter::ControlledBy(who.clone())]);
                        }
                    }
                    Event::Announced | Event::Damaged => {
                        trigger.subject = and([Filter::Player, player.clone()])
                    }
                    _ => trigger.player = player.clone(),
                }
            }
            all
        }
        / it:definite() "and at least" count:#{lexicon::integer} "other creature(s) attack" {
            let when = attackers(Relation::Above, Amount::Number(count));
            vec![Trigger { when, ..on(Event::Attacks, Filter::Is(it)) }]
        }
        / "one or more" counter:#{lexicon::counter} "counters are put on" party:party()
            { about(&party, vec![Trigger { counter: Some(counter), ..event(Event::CountersPut) }]) }
        / party:party() all:any_of(<fate()>) { about(&party, all.concat()) }

    rule any_of(item: rule<Vec<Trigger>>) -> Vec<Vec<Trigger>> = first:item() rest:(
        "or" last:item() { vec![last] }
        / middle:("," it:item() { it })+ ", or" last:item() { [middle, vec![last]].concat() }
    )? { [vec![first], rest.unwrap_or_default()].concat() }

    rule player() -> Filter
        = "you" { YOU } / ("a opponent" / "another player" / "one of your opponents") { OPPONENT }
        / "a player" { Filter::Any }

    rule party() -> Party
        = it:definite() "or" &"another|a|one" others:some()
            { Party { filter: or([Filter::Is(it), others.filter]), ..others } }
        / it:definite() { Party { filter: Filter::Is(it), is_batch: false } }
        / some()

    rule some() -> Party
        = "one or more" noun:noun() {? Ok(Party { filter: quality(noun)?, is_batch: true }) }
        / first:one() rest:("or" it:one() { it })? {?
            Ok(Party {
                filter: quality(rest.into_iter().try_fold(first, either_noun)?)?,
                is_batch: false,
            })
        }

    rule one() -> Noun = ("a" / &"another") !"player|opponent" noun:noun() { noun }

    rule victim() -> Party
        = one:player_victim() "or" "a"? kind:#{lexicon::kind}
            { Party { filter: or([one, kind.0]), is_batch: false } }
        / "one or more players" { Party { filter: Filter::Player, is_batch: true } }
        / filter:player_victim() { Party { filter, is_batch: false } }
        / party()

    rule player_victim() -> Filter
        = "a player" { Filter::Player } / "defending player" { Filter::Is(Selector::Defender) }
        / player()

    /// What happens to an object.
    rule fate() -> Vec<Trigger>
        = it:plain_fate() { vec![it] }
        / "blocks or becomes blocked by" other:party()
            { vec![with_other(Event::Blocks, other.clone()), with_other(Event::Blocked, other)] }

    rule plain_fate() -> Trigger
        = "enter(s)" "the battlefield"? subject:entering() { on(Event::Enters, subject) }
        / "die(s)" { moves(Zones::BATTLEFIELD, Zones::GRAVEYARD) }
        / "leave(s) the battlefield" { moves(Zones::BATTLEFIELD, Zones::empty()) }
        / "leave(s)" place:location()
            { Trigger { subject: place.owner, ..moves(place.zones, Zones::empty()) } }
        / "is|are put into" place:location() from:origin()
            { Trigger { subject: place.owner, ..moves(from, place.zones) } }
        / "attack(s) alone"
            { Trigger { when: attackers(Relation::Exactly, ONE), ..event(Event::Attacks) } }
        / "attack(s) and isn't blocked" { event(Event::Unblocked) }
        / "attack(s) you or a planeswalker you control" { on(Event::Attacks, not(YOURS)) }
        / "attack(s)" other:player_victim() { Trigger { other, ..event(Event::Attacks) } }
        / "attack(s)" { event(Event::Attacks) }
        / "block(s)" other:party() { with_other(Event::Blocks, other) }
        / "block(s)" !"or becomes blocked by" { once_each(Event::Blocks) }
        / "become(s) blocked by" other:party() { with_other(Event::Blocked, other) }
        / "become(s) blocked" { once_each(Event::Blocked) }
        / "deal(s)" damage:damage() "to" other:victim() {
            let other = Party { filter: on_battlefield(other.filter), ..other };
            Trigger { damage, ..with_other(Event::Damages, other) }
        }
        / "deal(s)" damage:damage() { Trigger { damage, ..once_each(Event::Damages) } }
        / "is|are dealt" damage:damage() { Trigger { damage, ..once_each(Event::Damaged) } }
        / "become(s) tapped" { event(Event::Tapped) }
        / "become(s) untapped" { event(Event::Untapped) }
        / "become(s) monstrous" { Trigger { marks: Marks::MONSTROUS, ..event(Event::Marked) } }
        / "become(s) the target of a" it:aimer() { it }
        / "is turned face up" { event(Event::TurnedUp) }
        / "transforms into ~" { event(Event::Transformed) }
        / "is sacrificed" { event(Event::Sacrificed) }
        / "exploits a creature" { announced("exploit") }
        / "explores" { announced("explore") } / "connives" { announced("connive") }
        / "evolves" { announced("evolve") } / "trains" { announced("train") }

    rule entering() -> Filter
        = "under your control" { YOURS }
        / "under a opponent 's control" at:position!()
            {? words.mention(at, Meaning::Known(Selector::Opponent)).map(Filter::ControlledBy) }
        / "untapped" { not(Filter::Tapped) } / "tapped" { Filter::Tapped } / { Filter::Any }

    rule origin() -> Zones
        = "from the battlefield" { Zones::BATTLEFIELD }
        / "from your graveyard" { Zones::GRAVEYARD }
        / "from your library" { Zones::LIBRARY }
        / "from anywhere" !"other" { Zones::empty() }

    rule damage() -> DamageKind
        = "combat damage" { DamageKind::Combat } / "noncombat damage" { DamageKind::Other }
        / "damage" { DamageKind::Any }

    rule aimer() -> Trigger
        = "spell or ability" player:("you control" { YOU }
        / "a opponent controls" { OPPONENT })?
            { Trigger { player: player.unwrap_or_default(), ..event(Event::Targeted) } }
        / noun:noun() {?
            let other = noun.spell()?;
            Ok(Trigger { other, by_spell: true, ..event(Event::Targeted) })
        }

    /// What a player does.
    rule deed() -> Vec<Trigger>
        = "cast(s) or copy|copies" party:party()
            { about(&party, vec![event(Event::Cast), event(Event::Copied)]) }
        / "cycle(s) or discard(s)" party:party() { about(&party, vec![event(Event::Discarded)]) }
        / "cast(s) your|their" count:#{lexicon::ordinal} it:nth_spell(count) { vec![it] }
        / "draw(s) your|their" count:#{lexicon::ordinal} "card" ("each turn" / "in a turn")
            { vec![Trigger { when: nth(Relation::Exactly, count), ..event(Event::Drawn) }] }
        / "attack(s) with" !"one or more" !"a|another" bound:bound() noun:noun() {?
            let filter = noun.permanent()?;
            let when = compare(
                Amount::Count(permanents(and([filter.clone(), Filter::Attacking]))),
                bound.0,
                bound.1,
            );
            Ok(vec![Trigger { per: Per::Batch, when, ..on(Event::Attacks, filter) }])
        }
        / "attack(s) with" party:party() { about(&party, vec![event(Event::Attacks)]) }
        / it:done_to() party:party() { about(&party, vec![event(it)]) }
        / it:plain_deed() { vec![it] }

    rule nth_spell(count: i32) -> Trigger
        = "spell" ("each turn" / "in a turn")
            { Trigger { when: nth(Relation::Exactly, count), ..event(Event::Cast) } }
        / "spell during each opponent 's turn" {
            Trigger {
                when: both(nth(Relation::Exactly, count), negated(Condition::YourTurn)),
                ..event(Event::Cast)
            }
        }

    rule done_to() -> Event
        = "cast(s)" { Event::Cast } / "draw(s)" { Event::Drawn } / "discard(s)" { Event::Discarded }
        / "cycle(s)" { Event::Cycled } / "sacrifice(s)" { Event::Sacrificed }
        / "play(s)" &"a land" { Event::LandPlayed }

    rule plain_deed() -> Trigger
        = "attack(s)" { Trigger { per: Per::Batch, ..event(Event::Attacks) } }
        / "gain(s) life" { event(Event::GainsLife) }
        / "lose(s) life" { event(Event::LosesLife) }
        / "scry|scries" { event(Event::Scries) }
        / "surveil(s)" { event(Event::Surveils) }
        / "commit(s) a crime" { event(Event::Crime) }
        / "expend" count:#{lexicon::integer}
            { Trigger { when: nth(Relation::Exactly, count), ..event(Event::Expends) } }
        / "is|are dealt" damage:damage() { Trigger { damage, ..once_each(Event::Damaged) } }
        / name:$("investigate|proliferate|forage|discover") { announced(&name[0].text) }
        / "collect evidence" { announced("collect_evidence") }
        / "give a gift" { announced("gift") }
}}

/// A token is no card.
fn quality(noun: Noun) -> Parsed<Filter> {
    let sort = match noun.zones {
        _ if noun.is_card => not(Filter::Token),
        Zones::STACK => Filter::In(Zones::STACK),
        _ => Filter::Any,
    };
    Ok(and([noun.quality()?, sort]))
}
