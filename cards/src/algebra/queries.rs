//! Questions about the game: which things, how many, and whether. A thing is an object or a player.

use super::flags::{Colors, Keywords, Marks, Steps, Types, Zones};
use super::names::Subtype;
use super::words::{Label, Relation, Stat, Variety, WayName};
use crate::node::algebra;

algebra! {
    /// Some things. An effect does nothing to one that has changed zones since it was named,
    /// unless this same effect moved it. Its numbers are then as they last were.
    enum Selector = Self::This; {
        This = "this",
        You = "you",
        Opponent = "the opponent",
        Players = "both players",
        ActivePlayer = "the active player",
        Defender = "the defending player",
        Monarch = "the monarch",
        Host = "what this is attached to",
        /// An index into `Body::targets`.
        Target(slot: u8) = "target {slot}",
        All(group: Box<Group>) = "every {group}",
        /// Only as the whole operand of an action, and so also the next two.
        Choose(pick: Box<Pick>) = "{pick}",
        Top(player: Box<Selector>, count: Box<Amount>) = "{count} off the library of {player}",
        /// From the top of the library, down to and with the first that fits.
        Until(player: Box<Selector>, filter: Box<Filter>) = "the library of {player} to a {filter}",
        /// The last `All`, `Choose`, `Top` or `Until` that was an action's main operand (also in
        /// `Only` or `Both`), or the tokens or cards last created or drawn, whichever came later.
        Them = "those",
        /// What the last action really moved, destroyed, discarded, tapped, countered or damaged.
        Done = "those affected",
        /// What was last looked at, or taken by `Top` or `Until`, less what has been moved since.
        Seen = "the cards seen",
        /// What a cost chose, what a lasting effect is about, or the subjects of a batch.
        Kept = "the ones in question",
        Exiled = "what this exiled",
        /// These three are the parties to the event that triggered.
        Subject = "the one that did",
        Other = "the other party",
        EventPlayer = "that player",
        /// Bound by the innermost `ForEach` or `Filter::Such`. In a pick it is the chooser, and in
        /// a static ability's amounts the object that is changed.
        Each = "that one",
        ControllerOf(things: Box<Selector>) = "the controller of {things}",
        OwnerOf(things: Box<Selector>) = "the owner of {things}",
        Only(things: Box<Selector>, filter: Box<Filter>) = "any {filter} among {things}",
        Both(parts: Vec<Selector>) = "{parts}",
        /// Never in a finished card: an index into the compiler's table of unresolved mentions.
        Mention(index: u8) = "?",
    }
}

algebra! {
    struct Group {
        filter: Filter,
        /// None means the battlefield.
        zones: Zones,
    }
}

algebra! {
    /// A choice that is made on resolving, or on paying. If too few fit, all are taken.
    struct Pick {
        group: Group,
        /// The most.
        count: Amount,
        /// Fewer will do, or none. So it is for a search of a library by a quality.
        up_to: bool,
        /// `None` is whoever pays or was offered the effect, and else you. Several choose in turn.
        by: Option<Selector>,
        at_random: bool,
        /// Any number are chosen, whose sum of this is at least `count`, as for crew.
        total: Option<Stat>,
    }
}

algebra! {
    /// One instance of the word "target".
    struct Aim {
        group: Group,
        /// The most.
        count: Amount,
        /// `None` is `count`.
        fewest: Option<Amount>,
        /// It is chosen only if this holds, such as for one mode or when kicked.
        when: Condition,
        /// What is divided among them as they are chosen. See `Amount::Share`.
        divided: Option<Amount>,
        /// They all have one controller, or lie in one graveyard.
        together: bool,
    }
}

algebra! {
    /// A test of one thing. Where it has a set of flags, any one of them will do.
    enum Filter = Self::Any; {
        Any = "thing",
        And(parts: Vec<Filter>) = "{parts}",
        Or(parts: Vec<Filter>) = "one of: {parts}",
        Not(filter: Box<Filter>) = "not {filter}",
        Type(types: Types) = "{types}",
        Subtype(subtype: Subtype) = "{subtype}",
        Color(colors: Colors) = "{colors}",
        Has(keywords: Keywords) = "with {keywords}",
        Marked(marks: Marks) = "{marks}",
        In(zones: Zones) = "in {zones}",
        Player = "player",
        Token = "token",
        Tapped = "tapped",
        FaceDown = "face down",
        Attacking = "attacking",
        Blocking = "blocking",
        /// These two are attackers, once blocks are declared.
        Blocked = "blocked",
        Unblocked = "unblocked",
        Blocks(attackers: Selector) = "blocking {attackers}",
        BlockedBy(blockers: Selector) = "blocked by {blockers}",
        Is(things: Selector) = "being {things}",
        /// Off the battlefield and the stack, that is its owner.
        ControlledBy(players: Selector) = "of {players}",
        OwnedBy(players: Selector) = "owned by {players}",
        Stat(stat: Stat, relation: Relation, amount: Amount) = "with {stat} {relation} {amount}",
        Named(name: String) = "named {name}",
        SameName(things: Selector) = "named like {things}",
        SharesColor(things: Selector) = "sharing a colour with {things}",
        SharesCreatureType(things: Selector) = "sharing a creature type with {things}",
        AttachedTo(things: Selector) = "attached to {things}",
        Wears(attachment: Box<Filter>) = "with an attached {attachment}",
        /// It came to its present zone this turn.
        New = "new this turn",
        Attacked = "that attacked this turn",
        WasDamaged = "damaged this turn",
        DamagedByThis = "damaged by this, this turn",
        /// These two ask what the source's ability, or the source as it entered, had chosen.
        ChosenColor = "of the colour chosen",
        ChosenType = "of the type chosen",
        /// A spell, with at least one such target.
        Targeting(filter: Box<Filter>) = "aimed at a {filter}",
        HasX = "with X in its cost",
        HasWay(way: WayName) = "with {way}",
        HasLabel(label: Label) = "with {label}",
        /// These four hold for a spell, and for the permanent that it became.
        CastBy(way: WayName) = "cast for {way}",
        CastFrom(zones: Zones) = "cast from {zones}",
        PaidWith(colors: Colors) = "paid for with {colors}",
        /// An index among its optional additional costs.
        Kicked(index: u8) = "with extra payment {index}",
        /// With `Selector::Each` as the thing.
        Such(condition: Box<Condition>) = "for which {condition}",
    }
}

algebra! {
    enum Amount = Self::Number(1); {
        Number(number: i32) = "{number}",
        /// As chosen for a cost, or set by `Effect::SetX`. What a permanent does as it enters, and
        /// its triggers on entering and on being cast, have its spell's.
        X = "X",
        Count(things: Selector) = "the count of {things}",
        Sum(stat: Stat, things: Selector) = "the {stat} of {things}",
        Greatest(stat: Stat, things: Selector) = "the highest {stat} among {things}",
        Least(stat: Stat, things: Selector) = "the lowest {stat} among {things}",
        Distinct(variety: Variety, things: Selector) = "the count of {variety} among {things}",
        Devotion(colors: Colors) = "your devotion to {colors}",
        /// The amount of the event that triggered.
        Event = "that much",
        /// The damage, life or counters that the last such action really dealt, took or removed.
        Done = "the amount affected",
        /// What `Selector::Each` was given of an `Aim::divided`.
        Share = "its share",
        /// How many times this ability has resolved this turn, with this one.
        Resolutions = "the times that this resolved this turn",
        Plus(parts: Vec<Amount>) = "the sum of {parts}",
        Times(left: Box<Amount>, right: Box<Amount>) = "{left} times {right}",
        /// Rounded down. Add one first to round up.
        Half(amount: Box<Amount>) = "half of {amount}",
        If(test: Box<Condition>, then: Box<Amount>, or: Box<Amount>) = "{then} if {test}, or {or}",
    }
}

impl Amount {
    /// For "any number" and "all".
    pub const ANY: Self = Self::Number(999);
}

algebra! {
    enum Condition = Self::Always; {
        Always = "always",
        Not(condition: Box<Condition>) = "not: {condition}",
        And(parts: Vec<Condition>) = "all of: {parts}",
        Or(parts: Vec<Condition>) = "any of: {parts}",
        Compare(left: Amount, relation: Relation, right: Amount) = "{left} is {relation} {right}",
        Exists(things: Selector) = "there is one of {things}",
        /// At least one of them is. One that has left the battlefield is judged as it last was.
        Is(things: Selector, filter: Filter) = "{things} is {filter}",
        /// The last `May` was taken, the last flip won, or the last action did something.
        Did = "that was done",
        YourTurn = "it is your turn",
        During(steps: Steps) = "the step is {steps}",
        /// That mode of the `Effect::Modes` was chosen.
        Mode(index: u8) = "mode {index} is chosen",
        YouHaveInitiative = "the initiative is yours",
    }
}
