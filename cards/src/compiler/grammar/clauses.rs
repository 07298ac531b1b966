//! Clauses: a subject and what it does.

use super::changes::scaled_boost;
use super::prelude::*;

/// What is said of an object.
#[derive(Clone)]
enum Predicate {
    Changes(Vec<Change>, Option<Duration>),
    Action(Effect),
}

/// Changes with no duration of their own share the next one's.
fn predicated(words: &Words, subject: &Selector, all: Vec<Predicate>) -> Parsed<Effect> {
    let mut steps = Vec::new();
    let mut waiting = Vec::new();
    for predicate in all {
        match predicate {
            Predicate::Changes(changes, duration) => {
                check_grants(words, subject, &changes)?;
                waiting.extend(changes);
                steps.extend(
                    duration.map(|it| applied(words, subject, std::mem::take(&mut waiting), it)),
                );
            }
            Predicate::Action(mut action) => {
                let mut duration = Duration::Forever;
                edit_actions(&mut action, &mut |it| {
                    if let Effect::Apply(_, _, own) = it {
                        duration = *own;
                    }
                });
                if !waiting.is_empty() {
                    steps.push(applied(words, subject, std::mem::take(&mut waiting), duration));
                }
                steps.push(action);
            }
        }
    }
    if !waiting.is_empty() {
        steps.push(applied(words, subject, waiting, Duration::Forever));
    }
    Ok(sequence(steps))
}

/// A restriction changes the rules, so it also binds what comes later.
fn applied(words: &Words, subject: &Selector, changes: Vec<Change>, duration: Duration) -> Effect {
    let changes = merged(changes);
    let is_restriction = |change: &Change| match change {
        Change::Gain(keywords) => Keywords::RESTRICTIONS.contains(*keywords),
        Change::Grant(ability) => {
            matches!(**ability, Ability::Rule(Rule::NotBlockedBy(_) | Rule::FewestBlockers(_), _))
        }
        _ => false,
    };
    if matches!(words.plain(subject), Selector::All(_)) && changes.iter().all(is_restriction) {
        return lasting(Ability::Static(subject.clone(), changes, Condition::Always), duration);
    }
    Effect::Apply(subject.clone(), changes, duration)
}

fn is_group(words: &Words, source: &Selector) -> bool {
    match words.meaning(source) {
        Some(Meaning::Each(_) | Meaning::Them) => true,
        Some(Meaning::Target(aim)) => aim.count != ONE,
        Some(Meaning::That(noun)) => noun.number == Number::Many,
        _ => !matches!(source, Selector::Mention(_)),
    }
}

fn damage(words: &Words, source: &Selector, amount: Amount, to: Selector) -> Effect {
    match is_group(words, source) {
        true => for_each(source.clone(), Effect::Damage(Selector::Each, amount, to)),
        false => Effect::Damage(source.clone(), amount, to),
    }
}

peg::parser! { pub grammar grammar(words: &Words) for Words {
    pub rule find_clause() -> Option<Effect> = clause()?
    pub rule find_actions() -> Option<Effect> = plain_actions()?

    rule noun() -> Noun = #{from(nouns::find_noun)}
    rule player() -> Selector = #{from(things::find_player)}
    rule whose() -> Selector = #{from(things::find_whose)}
    rule object() -> Selector = #{from(things::find_object)}
    rule definite() -> Selector = #{from(things::find_definite)}
    rule recipient() -> Selector = #{from(things::find_recipient)}
    rule shared() -> Aim = #{from(things::find_shared)}
    rule quantity() -> Amount = #{from(amounts::find_quantity)}
    rule amount() -> Amount = #{from(amounts::find_amount)}
    rule for_each() -> Amount = #{from(amounts::find_for_each)}
    rule change() -> Vec<Change> = #{from(changes::find_change)}
    rule duration() -> Duration = #{from(changes::find_duration)}
    rule action() -> Effect = #{from(actions::find_action)}
    rule later() -> Trigger = #{from(triggers::find_later)}
    rule mention(meaning: Meaning) -> Selector = at:position!() {? words.mention(at, meaning) }
    rule joint() = ", then" / ", and" / "and then?" / ","

    rule clause() -> Effect
        = #{from(rules::find_lasting_rule)}
        / subject:object() all:(predicate(&subject) ++ joint())
            {? predicated(words, &subject, all) }
        / one:player() "and" other:player() "each" it:plain_actions() {?
            let both = [one, other].map(|who| acted_by(words, it.clone(), &who));
            if mentions(words, &it, &|_| true) { return Err("nothing to refer to") }
            Ok(sequence(both.into_iter().collect::<Parsed<Vec<_>>>()?))
        }
        / who:player() it:of_player(&who) { it }
        / "each player who controls" "a" noun:noun() it:inflected_actions() {?
            let theirs = noun.with(Filter::ControlledBy(Selector::Each)).every()?;
            let mut effect = when(Condition::Exists(theirs), it);
            replace(&mut effect, &ACTOR, &Selector::Each);
            Ok(for_each(Selector::Players, effect))
        }
        / who:whose() "life total becomes" amount:amount() { Effect::SetLife(who, amount) }
        / "all creatures able to block" it:definite() "this turn do so"
            { Effect::Apply(it, vec![Change::Gain(Keywords::LURE)], Duration::Turn) }
        / "after this main? phase , there is a additional combat phase"
            "followed by a additional main phase"? { Effect::ExtraCombat }
        / it:timed(<action_or_another()>) {? acted_by(words, it, &Selector::You) }

    rule of_player(who: &Selector) -> Effect
        = "may have" it:caused() {? one_player(words, who, may(who.clone(), it)) }
        / "may" it:plain_actions() {? acted_by(words, may(ACTOR, it), who) }
        / "each"? it:inflected_actions() {? acted_by(words, it, who) }
        / it:plain_actions() {? acted_by(words, it, who) }

    rule caused() -> Effect
        = subject:object() all:(predicate(&subject) ++ "and") {? predicated(words, &subject, all) }
        / who:player() it:action() {? acted_by(words, it, &who) }

    rule inflected() = &[word if word.text.ends_with('s')]

    rule inflected_actions() -> Effect
        = all:((inflected() it:timed(<action_or_another()>) { it }) ++ joint()) { sequence(all) }

    rule plain_actions() -> Effect
        = all:((!inflected() it:timed(<action_or_another()>) { it }) ++ joint()) { sequence(all) }

    rule action_or_another() -> Effect = first:action() other:("or" it:action() { it })? {
        match other { Some(other) => Effect::OneOf(ACTOR, vec![first, other]), None => first }
    }

    rule timed(action: rule<Effect>) -> Effect = it:action() later:later()? {
        match later { Some(trigger) => delayed(trigger, it), None => it }
    }

    rule predicate(subject: &Selector) -> Predicate
        = "each"? it:timed(<deed(subject)>) { Predicate::Action(it) }
        / changes:change() duration:duration()? rest:after_duration(changes, duration.is_some())
            { Predicate::Changes(rest, duration) }
        / changes:for_this_turn() { Predicate::Changes(changes, Some(Duration::Turn)) }

    rule after_duration(changes: Vec<Change>, has_duration: bool) -> Vec<Change>
        = factor:for_each() {? scaled_boost(changes.clone(), &factor) }
        / blockers:#{from(changes::find_blockers)} {?
            let is_open = has_duration && changes == [Change::Gain(Keywords::UNBLOCKABLE)];
            if is_open { Ok(blockers) } else { Err("can't be blocked") }
        }
        / { changes }

    rule for_this_turn() -> Vec<Change> = it:(
        "attack(s) this turn if able" { Keywords::MUST_ATTACK }
        / "block(s) this turn if able" { Keywords::MUST_BLOCK }
        / "must be blocked this turn if able" { Keywords::MUST_BE_BLOCKED }
        / "can attack this turn as though it|they didn't have defender"
            { Keywords::ATTACKS_DESPITE_DEFENDER }
    ) { vec![Change::Gain(it)] }

    rule deed(subject: &Selector) -> Effect
        = "deal(s)" all:(blow(subject) ++ (", and?" / "and")) { sequence(all) }
        / "fight(s) each other" {?
            let Selector::Both(pair) = subject else { return fight_each_other(words, subject) };
            let [one, other] = &pair[..] else { return Err("two") };
            Ok(Effect::Fight(one.clone(), other.clone()))
        }
        / "fight(s)" other:definite() { Effect::Fight(subject.clone(), other) }
        / "doesn't|don't untap during" ("your" / "its|their controller(s) 's" / "that player 's"
            / "their")
            "next untap step(s)" {?
                let binds_latecomers = matches!(words.plain(subject), Selector::All(group)
                    if !conjuncts(&group.filter).contains(&Filter::Attacking));
                if binds_latecomers {
                    Err("fixed permanents")
                } else {
                    Ok(Effect::Mark(subject.clone(), Marks::SKIPS_UNTAP))
                }
            }
        / "become(s) prepared" { Effect::Mark(subject.clone(), Marks::PREPARED) }
        / "become(s) unprepared" { Effect::Unmark(subject.clone(), Marks::PREPARED) }
        / "become(s) a copy of" of:definite() !duration() !", except"
            {? Ok(Effect::BecomeCopy(subject.clone(), aside(words, of)?)) }
        / "explore(s)" {? keyword_action(Phrase { who: subject.clone(), ..phrase("explore") }) }
        / name:$("connive(s)|endure(s)") amount:quantity()? {?
            let amount = amount.unwrap_or(ONE);
            let name = name[0].text.trim_end_matches('s');
            keyword_action(Phrase { who: subject.clone(), amount, ..phrase(name) })
        }
        / "gain(s)" it:gift_of_choice(subject) { it }
        / "get(s)" one:#{lexicon::boost} "or" other:#{lexicon::boost} duration:duration() {
            let boost = |it: (Amount, Amount)| {
                Effect::Apply(subject.clone(), vec![Change::Boost(it.0, it.1)], duration)
            };
            Effect::OneOf(Selector::You, vec![boost(one), boost(other)])
        }
        / "become(s) the" it:(
            "color" { (Effect::ChooseColor(Colors::FIVE), Change::ChosenColor) }
            / "creature type" { (Effect::ChooseType(Types::CREATURE), Change::ChosenType(true)) }
            / "basic land type" { (Effect::ChooseType(Types::LAND), Change::ChosenType(true)) }
        ) "of your choice" adds:"in addition to its other types"? duration:duration()? {
            let duration = duration.unwrap_or(Duration::Forever);
            let change = if adds.is_some() { Change::ChosenType(false) } else { it.1 };
            sequence([it.0, Effect::Apply(subject.clone(), vec![change], duration)])
        }

    rule gift_of_choice(subject: &Selector) -> Effect
        = "protection from" other:(it:#{lexicon::kind} "or from" { it.0 })?
          "the color of your choice"
          duration:duration() {
            let gain = |change| Effect::Apply(subject.clone(), vec![change], duration);
            let color =
                sequence([Effect::ChooseColor(Colors::FIVE), gain(Change::ProtectionFromChosen)]);
            let Some(kind) = other else { return color };
            Effect::OneOf(Selector::You, vec![gain(grant(rule(Rule::Protection(kind)))), color])
        }
        / "your choice of" all:(#{lexicon::keyword} ++ (", or?" / "or")) duration:duration() {
            let gain = |it| Effect::Apply(subject.clone(), vec![Change::Gain(it)], duration);
            Effect::OneOf(Selector::You, all.into_iter().map(gain).collect())
        }

    rule blow(source: &Selector) -> Effect
        = amount:dealt() "divided as you choose among" aim:shared()
            targets:mention(Meaning::Target(Box::new(Aim { divided: Some(amount), ..aim })))
            { for_each(targets, Effect::Damage(source.clone(), Amount::Share, Selector::Each)) }
        / amount:dealt() "to" to:victim(source) factor:for_each()?
            { damage(words, source, factor.into_iter().fold(amount, times), to) }
        / "damage to" to:victim(source) "equal to" amount:amount()
            { damage(words, source, amount, to) }
        / amount:dealt() &"instead" { Effect::Damage(source.clone(), amount, AS_BEFORE) }

    rule dealt() -> Amount
        = amount:quantity() "damage" { amount }
        / "a amount of"? "damage equal to" amount:amount() { amount }

    rule victim(source: &Selector) -> Selector
        = "itself|himself|herself"
            { if is_group(words, source) { Selector::Each } else { source.clone() } }
        / recipient()
}}

/// An offer to several players would have to be made to each.
fn one_player(words: &Words, who: &Selector, effect: Effect) -> Parsed<Effect> {
    if words.plain(who) == Selector::Players { Err("one player") } else { Ok(effect) }
}

/// "Those creatures fight each other", which the linker fills in.
fn fight_each_other(words: &Words, subject: &Selector) -> Parsed<Effect> {
    match words.meaning(subject) {
        Some(Meaning::Them | Meaning::That(_)) => Ok(Effect::Fight(subject.clone(), AS_BEFORE)),
        _ => Err("two creatures"),
    }
}
