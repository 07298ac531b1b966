//! Faces, abilities and effects. They are in one file because each can hold the others.

use super::flags::{Colors, Keywords, Marks, Steps, Types, Zones};
use super::mana::ManaCost;
use super::names::{Counter, Subtype};
use super::queries::{Aim, Amount, Condition, Filter, Group, Selector};
use super::words::{DamageKind, Duration, Event, Frequency, Label, Per, WayName};
use crate::node::algebra;

algebra! {
    /// One face of a card, or a token.
    struct Face {
        name: String,
        cost: Option<ManaCost>,
        types: Types,
        /// A basic land type brings its mana ability, which is not among `abilities`.
        subtypes: Vec<Subtype>,
        /// Those that its cost does not give. Devoid takes all away.
        colors: Colors,
        /// Not a plain number where an ability defines it.
        power: Option<Amount>,
        toughness: Option<Amount>,
        loyalty: Option<Amount>,
        abilities: Vec<Ability>,
    }
}

algebra! {
    /// A word of the glossary, with what it needs of these arguments.
    struct Phrase {
        name: String,
        who: Selector,
        amount: Amount,
        cost: Effect,
        filter: Filter,
    }
}

algebra! {
    enum Ability = Self::Has(Keywords::empty()); {
        Has(keywords: Keywords) = "{keywords}",
        Phrase(phrase: Box<Phrase>) = "{phrase}",
        /// What an instant or sorcery does. Only one of a face's may have targets or modes.
        Spell(body: Body) = "{body}",
        Activated(ability: Box<Activated>) = "{ability}",
        Triggered(ability: Box<Triggered>) = "{ability}",
        /// It works on the battlefield, and changes only permanents.
        Static(affects: Selector, changes: Vec<Change>, when: Condition) = "{affects}: {changes}",
        Rule(rule: Rule, when: Condition) = "{rule}",
        /// Done as it enters, before anything sees it there.
        Enters(effect: Effect) = "as this enters, {effect}",
        Way(way: Box<Way>) = "{way}",
        /// An additional cost that must be paid.
        Surcharge(cost: Effect) = "to cast this, also {cost}",
        /// One that may be paid. See `Filter::Kicked`. A face has two at most.
        Kicker(cost: Effect, repeats: bool) = "when casting this you may also {cost}",
        /// Its spell must have no target and no mode.
        Splice(cost: ManaCost) = "for {cost}, add this to an Arcane spell",
    }
}

algebra! {
    struct Body {
        effect: Effect,
        /// In the order in which they are chosen. A later one's filter may name an earlier one.
        targets: Vec<Aim>,
    }
}

algebra! {
    /// It is a mana ability if it has no target, is no loyalty ability, and can add mana.
    struct Activated {
        cost: Effect,
        body: Body,
        /// None means the battlefield.
        zone: Zones,
        label: Label,
        as_sorcery: bool,
        frequency: Frequency,
        when: Condition,
        any_player: bool,
        /// Generic mana that is taken off the cost.
        discount: Option<Amount>,
        /// The only mana that may be spent on X, if there is such a limit.
        x_colors: Colors,
    }
}

algebra! {
    struct Triggered {
        /// None, for a reflexive trigger.
        on: Vec<Trigger>,
        body: Body,
        /// Checked when it triggers, and again when it resolves.
        when: Condition,
        /// None means the battlefield. A trigger whose subject is just `Is(This)` also works
        /// wherever this is cast, drawn, discarded, cycled or moved to.
        zone: Zones,
        frequency: Frequency,
        /// Its controller may leave it off the stack, as for a miracle.
        optional: bool,
    }
}

algebra! {
    /// An event, and what must be true of it. An empty set allows anything.
    struct Trigger {
        event: Event,
        subject: Filter,
        player: Filter,
        other: Filter,
        per: Per,
        /// For `Moves`, and `from` also for `Enters`.
        from: Zones,
        to: Zones,
        steps: Steps,
        damage: DamageKind,
        counter: Option<Counter>,
        marks: Marks,
        /// For `Announced`.
        action: String,
        /// For `Targeted`: not by an ability.
        by_spell: bool,
        /// Checked only when it triggers. It can read the event's parties and amount.
        when: Condition,
    }
}

algebra! {
    /// Another way to cast this.
    struct Way {
        name: WayName,
        /// In place of the mana cost.
        cost: Effect,
        /// The mana cost is paid as well.
        with_mana_cost: bool,
        /// None means the hand.
        zone: Zones,
        when: Condition,
        /// It can be cast this way whenever an instant could.
        as_instant: bool,
        /// A prototype's power and toughness.
        size: Vec<i32>,
    }
}

algebra! {
    /// What a continuous effect does to a permanent.
    enum Change = Self::Switch; {
        Boost(power: Amount, toughness: Amount) = "{power} more power, {toughness} more toughness",
        Size(power: Option<Amount>, toughness: Option<Amount>) = "base size {power}/{toughness}",
        Switch = "power and toughness change places",
        Gain(keywords: Keywords) = "{keywords}",
        Lose(keywords: Keywords) = "no {keywords}",
        Grant(ability: Box<Ability>) = "({ability})",
        LoseAbilities = "no abilities",
        ProtectionFromChosen = "protection from the colour chosen",
        AddTypes(types: Types, subtypes: Vec<Subtype>) = "also {types} {subtypes}",
        /// Any card types replace the old ones. Subtypes replace those of their kind, and a basic
        /// land type takes away the printed abilities.
        SetTypes(types: Types, subtypes: Vec<Subtype>) = "just {types} {subtypes}",
        RemoveTypes(types: Types) = "no longer {types}",
        ChosenType(replaces: bool) = "the type chosen",
        SetColors(colors: Colors) = "just {colors}",
        AddColors(colors: Colors) = "also {colors}",
        ChosenColor = "just the colour chosen",
        /// An exception to a copy.
        NoManaCost = "no mana cost",
        Control(player: Selector) = "controlled by {player}",
    }
}

algebra! {
    /// A change to the rules, by a permanent or a lasting effect unless a comment says otherwise.
    enum Rule = Self::NoHandLimit; {
        // About the permanent that has it.
        Enchant(group: Group) = "it goes on a {group}",
        Protection(from: Filter) = "protection from {from}",
        HexproofFrom(from: Filter) = "hexproof from {from}",
        NotBlockedBy(blockers: Filter) = "no {blockers} can block it",
        DoesNotBlock(attackers: Filter) = "it blocks no {attackers}",
        FewestBlockers(count: i32) = "it takes {count} to block it",
        Toxic(count: i32) = "toxic {count}",
        // About the spell that has it. The condition may ask about its targets.
        Discount(amount: Amount) = "this is cheaper by {amount}",
        /// It works on the stack.
        Tax(amount: Amount) = "a spell that targets this costs {amount} more",
        /// The rule's condition says when.
        NotCastable = "this cannot be cast",
        AsInstant = "this has an instant's timing",
        // About everything.
        /// Generic mana, which is negative for a discount. "You cast" is `ControlledBy(You)`.
        CostChange(spells: Filter, amount: Amount) = "a {spells} spell costs {amount} more",
        /// Of flash, convoke, delve, improvise and being uncounterable.
        SpellsHave(spells: Filter, keywords: Keywords) = "a {spells} spell has {keywords}",
        CantCast(spells: Filter) = "no {spells} spell can be cast",
        /// You may play these from a graveyard, exile or the top of your library.
        MayPlay(cards: Group, free: bool) = "you may play a {cards}",
        ExtraLands(count: i32) = "you have {count} more land drops",
        NoHandLimit = "your hand has no limit",
        CantGainLife(players: Selector) = "no life is gained by {players}",
        Hexproof = "you have hexproof",
        CantLose = "you cannot lose",
        /// As `Ability::Enters`, for others. `Selector::Subject` is the one that enters.
        OthersEnter(filter: Filter, effect: Box<Effect>) = "as a {filter} enters, {effect}",
        /// Whoever taps it for mana gets this too.
        ExtraMana(filter: Filter, mana: Box<Mana>) = "tapping a {filter} for mana adds {mana}",
        /// With an amount, a lasting effect prevents that much in all, and a permanent that much
        /// each time.
        Prevent(from: Filter, to: Filter, kind: DamageKind, amount: Option<Amount>) =
            "stop {kind} from a {from} to a {to}",
        NoPrevention = "no damage is prevented",
        /// In the amounts of these three, `Amount::Event` is what it would have been.
        ChangeDamage(from: Filter, to: Filter, kind: DamageKind, amount: Amount) =
            "{kind} from a {from} to a {to} becomes {amount}",
        ChangeLifeGain(amount: Amount) = "life that you gain becomes {amount}",
        ChangeCounters(on: Filter, kind: Counter, amount: Amount) =
            "{kind} counters put on a {on} become {amount}",
        /// From these zones, or any if there is none.
        ExileInstead(filter: Filter, from: Zones) = "a {filter} is exiled in place of a graveyard",
    }
}

algebra! {
    struct Mana {
        /// The kinds to choose among.
        colors: Colors,
        amount: Amount,
        /// The colour that the source has chosen is among them.
        or_chosen: bool,
        /// Each mana is chosen by itself.
        mixed: bool,
        /// Only for a mana ability: the spells that it may be spent on.
        only_for: Option<Filter>,
    }
}

algebra! {
    enum Place = Self::Graveyard; {
        Graveyard = "the graveyard",
        Hand = "the hand",
        Exile = "exile",
        /// The exiled come back when the source leaves. If it has left, they do not go.
        ExileWhileHere = "exile, until this leaves",
        /// In the order that their mover likes.
        Top = "the top of the library",
        Bottom = "the bottom of the library",
        /// 2 is second from the top.
        FromTop(depth: i32) = "place {depth} in the library",
        Shuffled = "the library, shuffled",
        Battlefield(arrival: Box<Arrival>) = "the battlefield {arrival}",
    }
}

algebra! {
    struct Arrival {
        tapped: bool,
        attacking: bool,
        transformed: bool,
        face_down: bool,
        /// `None` is its owner, who for a token is its creator.
        under: Option<Selector>,
        counter: Option<Counter>,
        counters: Amount,
        attached_to: Option<Selector>,
    }
}

algebra! {
    /// Something that is done. A cost is one too: it can be paid if all of it can be done.
    enum Effect = Self::Nothing; {
        Nothing = "nothing",
        Sequence(steps: Vec<Effect>) = "{steps}",
        If(test: Condition, then: Box<Effect>, or: Box<Effect>) = "if {test}: {then}; else {or}",
        /// Offered only if its first step can be done in full. It sets `Condition::Did`, so
        /// "unless" is a `May` and an `If`.
        May(player: Selector, effect: Box<Effect>) = "{player} may: {effect}",
        /// Chosen on resolving or paying, among those that can be done.
        OneOf(player: Selector, branches: Vec<Effect>) = "{player} picks one: {branches}",
        /// Chosen as it goes on the stack. A body has one at most, with eight modes at most. Mode
        /// `i`'s targets have `Condition::Mode(i)`.
        Modes(fewest: Amount, most: Amount, modes: Vec<Effect>) = "{fewest} to {most} of: {modes}",
        /// The active player comes first. These two nest three deep at most.
        ForEach(things: Selector, effect: Box<Effect>) = "for each of {things}: {effect}",
        Repeat(times: Amount, effect: Box<Effect>) = "{times} times: {effect}",
        Phrase(phrase: Box<Phrase>) = "{phrase}",
        SetX(amount: Amount) = "let X be {amount}",

        /// By whoever pays or was offered the effect, and else by you. So also the next three.
        Pay(mana: ManaCost) = "pay {mana}",
        PayLife(amount: Amount) = "pay {amount} life",
        TapSymbol = "{{T}}",
        UntapSymbol = "{{Q}}",
        AddMana(player: Selector, mana: Box<Mana>) = "give {player} {mana}",

        Damage(source: Selector, amount: Amount, to: Selector) = "{source} hits {to} for {amount}",
        Fight(one: Selector, other: Selector) = "{one} and {other} fight",
        GainLife(player: Selector, amount: Amount) = "{amount} life to {player}",
        LoseLife(player: Selector, amount: Amount) = "{amount} life from {player}",
        SetLife(player: Selector, amount: Amount) = "the life of {player} becomes {amount}",

        /// A mill is a `Move` of `Top`. A search is a `Move` of `Choose`, and a `Shuffle`.
        Move(things: Selector, to: Place) = "move {things} to {to}",
        Destroy(things: Selector) = "destroy {things}",
        /// `This` only if you control it.
        Sacrifice(things: Selector) = "sacrifice {things}",
        Discard(cards: Selector) = "discard {cards}",
        Draw(player: Selector, count: Amount) = "{count} drawn by {player}",
        /// Only sets `Them`.
        Select(things: Selector) = "take {things}",
        /// These two set `Seen` and `Them`.
        Look(cards: Selector) = "look at {cards}",
        Reveal(cards: Selector) = "reveal {cards}",
        Shuffle(player: Selector) = "shuffle the library of {player}",
        Scry(player: Selector, count: Amount) = "scry {count} for {player}",
        Surveil(player: Selector, count: Amount) = "surveil {count} for {player}",

        Tap(things: Selector) = "tap {things}",
        Untap(things: Selector) = "untap {things}",
        AddCounters(things: Selector, kind: Counter, count: Amount) =
            "{count} {kind} counters onto {things}",
        /// With no kind, those that it has first.
        RemoveCounters(things: Selector, kind: Option<Counter>, count: Amount) =
            "{count} {kind} counters off {things}",
        /// One more of each kind that it has.
        Proliferate(things: Selector) = "one more of each counter onto {things}",
        /// As many of each kind as the one has, or last had.
        CopyCounters(from: Selector, to: Selector) = "the counters of {from} onto {to}",
        Mark(things: Selector, marks: Marks) = "{things} becomes {marks}",
        Unmark(things: Selector, marks: Marks) = "{things} stops being {marks}",
        /// With none to go on, it comes off.
        Attach(things: Selector, to: Option<Selector>) = "attach {things} to {to}",
        Transform(things: Selector) = "transform {things}",
        TurnUp(things: Selector) = "turn {things} face up",
        Regenerate(things: Selector) = "regenerate {things}",
        LeaveCombat(things: Selector) = "take {things} out of combat",
        /// For as long as it stays on the battlefield.
        BecomeCopy(things: Selector, of: Selector) = "{things} copies {of}",

        Create(token: Box<Face>, count: Amount, arrival: Box<Arrival>) =
            "make {count} token: {token} {arrival}",
        /// One for each of the things. Its exceptions are an `Apply` to `Them` for good.
        CreateCopy(of: Selector, arrival: Box<Arrival>) = "make a token copy of {of} {arrival}",

        /// The things and the amounts are fixed now.
        Apply(things: Selector, changes: Vec<Change>, duration: Duration) =
            "{things}, {duration}: {changes}",
        /// A static ability, rule or delayed trigger with no permanent, as an emblem has. Within
        /// it, `Kept` is what it is about, and `This`, X and what was chosen are the maker's.
        Lasting(ability: Box<Ability>, duration: Duration, about: Option<Selector>) =
            "{duration}, about {about}: {ability}",
        /// Triggers now, as after "when you do". `Kept` is as for `Lasting`.
        Reflexive(body: Box<Body>, about: Option<Selector>) = "then trigger: {body}",

        /// A spell goes to that place. In a `Targeted` trigger, `Other` may stand for an ability.
        Counter(spells: Selector, to: Place) = "counter {spells}, to {to}",
        /// The player controls the copy, and may choose new targets.
        CopySpell(spell: Selector, player: Selector) = "{player} copies {spell}",
        /// Now, if it can be cast, for this cost. It sets `Condition::Did`.
        Cast(card: Selector, way: WayName, cost: Box<Effect>) = "cast {card}; cost: {cost}",

        ChooseColor(among: Colors) = "choose among {among}",
        /// A creature type, or with `LAND` a basic land type.
        ChooseType(kind: Types) = "choose a {kind} type",
        /// Sets X.
        ChooseNumber(most: Amount) = "choose X, up to {most}",
        FlipCoin = "flip a coin",
        /// Sets X.
        RollDie(sides: i32) = "let X be a roll of a d{sides}",
        /// The subject of `Event::Announced`.
        Announce(things: Selector, action: String) = "{things} did {action}",
        BecomeMonarch(player: Selector) = "the crown goes to {player}",
        TakeInitiative(player: Selector) = "the initiative goes to {player}",
        ExtraTurn(player: Selector) = "another turn for {player}",
        /// After this phase. After a main phase, another main phase follows it.
        ExtraCombat = "another combat",
        Win(player: Selector) = "the game is won by {player}",
        Lose(player: Selector) = "the game is lost by {player}",
    }
}
