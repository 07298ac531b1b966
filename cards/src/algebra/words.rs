//! The algebra's plain enumerations.

use super::names::Counter;
use crate::node::algebra;

algebra! {
    #[derive(Copy)]
    enum Relation = Self::AtLeast; {
        AtLeast = "at least", AtMost = "at most", Exactly = "exactly",
        Above = "more than", Below = "less than",
    }
}

impl Relation {
    #[inline]
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Self::AtLeast => left >= right,
            Self::AtMost => left <= right,
            Self::Exactly => left == right,
            Self::Above => left > right,
            Self::Below => left < right,
        }
    }
}

algebra! {
    /// A number that an object or a player has.
    #[derive(Copy)]
    enum Stat = Self::Power; {
        Power = "power", Toughness = "toughness", ManaValue = "mana value", Life = "life",
        Damage = "damage marked",
        Counters(kind: Counter) = "{kind} counters",
        AllCounters = "counters",
        ColorCount = "number of colours",
        ManaSpent = "mana spent",
        ColorsSpent = "colours of mana spent",
        /// Those that either player had cast this turn when this spell was.
        SpellsBefore = "earlier spells",
        /// Of all its optional additional costs together.
        TimesKicked = "extra payments",
        Tally(kind: Tally) = "{kind}",
    }
}

algebra! {
    /// What is counted for each player, and forgotten when a turn begins.
    #[derive(Copy)]
    enum Tally = Self::Spells; {
        Spells = "spells cast this turn",
        CreatureSpells = "creature spells cast this turn",
        InstantsAndSorceries = "instants and sorceries cast this turn",
        SpellsLastTurn = "spells cast last turn",
        Drawn = "cards drawn this turn",
        Discarded = "cards discarded this turn",
        LifeGained = "life gained this turn",
        LifeLost = "life lost this turn",
        DamageTaken = "damage taken this turn",
        LandsPlayed = "lands played this turn",
        LandsEntered = "lands that entered this turn",
        CreaturesEntered = "creatures that entered this turn",
        ArtifactsEntered = "artifacts that entered this turn",
        NonlandsEntered = "nonland permanents that entered this turn",
        CreaturesDied = "creatures that died this turn",
        PermanentsLeft = "permanents that left the battlefield this turn",
        NonlandsLeft = "nonland permanents that left the battlefield this turn",
        Sacrificed = "permanents sacrificed this turn",
        Attackers = "attackers this turn",
        LeftGraveyard = "cards that left the graveyard this turn",
        Descents = "permanent cards put into the graveyard this turn",
        Crimes = "crimes this turn",
        ManaSpentOnSpells = "mana spent on spells this turn",
    }
}

algebra! {
    /// What is counted once, however many objects have it.
    #[derive(Copy)]
    enum Variety = Self::CardTypes; {
        CardTypes = "card types", Colors = "colours", BasicLandTypes = "basic land types",
        Names = "names", Powers = "powers", ManaValues = "mana values",
        PartyRoles = "party members",
    }
}

algebra! {
    #[derive(Copy)]
    enum Duration = Self::Turn; {
        Turn = "for this turn",
        Combat = "for this combat",
        Forever = "for good",
        UntilYourTurn = "until your turn next begins",
        ThroughYourNextTurn = "to the end of your next turn",
        UntilYourEndStep = "until your end step next begins",
        /// It never begins if the source has already left, or changed sides.
        WhileHere = "while you have this",
        WhileTapped = "while this stays tapped",
    }
}

algebra! {
    /// What a trigger can wait for. Each has a subject, a player, and maybe another and an amount.
    #[derive(Copy)]
    enum Event = Self::Enters; {
        /// The player is its controller.
        Enters = "enters",
        /// Any change of zones. Out of the battlefield, the trigger looks back in time.
        Moves = "changes zones",
        /// The other is the player or planeswalker attacked.
        Attacks = "attacks",
        /// Once for each pair: the subject blocks the other.
        Blocks = "blocks",
        /// Once for each pair: the subject is blocked by the other.
        Blocked = "is blocked",
        Unblocked = "attacks unblocked",
        /// The subject deals the amount to the other. The player is the other or its controller.
        Damages = "deals damage",
        /// The subject, a permanent or player, is dealt the amount by the other.
        Damaged = "is dealt damage",
        /// The amount is the count of that player's spells this turn, with this one.
        Cast = "is cast",
        Copied = "is made as a copy of a spell",
        /// The amount is the count of that player's draws this turn, with this one.
        Drawn = "is drawn",
        Discarded = "is discarded",
        Cycled = "is cycled",
        Sacrificed = "is sacrificed",
        LandPlayed = "is played as a land",
        /// The subject of these is the player.
        GainsLife = "gains life",
        LosesLife = "loses life",
        Scries = "scries",
        Surveils = "surveils",
        Crime = "commits a crime",
        /// The amount is each number that the turn's mana spent on spells has just reached.
        Expends = "expends mana",
        /// The subject and the player are the active player.
        Step = "begins a step",
        Tapped = "is tapped",
        Untapped = "is untapped",
        /// The other is the spell, or the ability's source. The player controls that.
        Targeted = "is targeted",
        /// The amount is how many were put on it.
        CountersPut = "gets counters",
        CountersRemoved = "loses counters",
        /// The amount is each count of lore counters that it has just reached.
        Chapter = "reaches a chapter",
        /// An ability of the subject, other than a mana ability.
        Activated = "has an ability used",
        TurnedUp = "is turned face up",
        Transformed = "transforms",
        /// It got a mark, such as by becoming monstrous.
        Marked = "is marked",
        /// Raised by `Effect::Announce`, for keyword actions such as exploit and explore.
        Announced = "does a keyword action",
        /// A state trigger: the ability's condition holds, and it is not on the stack already.
        State = "meets the condition",
    }
}

algebra! {
    /// How events that happen at once are grouped. Their amounts add up.
    #[derive(Copy)]
    enum Per = Self::Event; {
        Event = "", Subject = "once for each of them", Other = "once for each other party",
        /// `Selector::Kept` has the subjects. Without an amount of their own, they count 1 each.
        Batch = "once for all of them",
    }
}

algebra! {
    #[derive(Copy)]
    enum DamageKind = Self::Any; { Any = "damage", Combat = "combat damage", Other = "noncombat damage" }
}

algebra! {
    /// A way to cast a spell. The game knows what is special about those with a comment.
    #[derive(Copy)]
    enum WayName = Self::Normal; {
        Normal = "its mana cost",
        Alternative = "another cost",
        Free = "no cost",
        /// These three are exiled when they leave the stack.
        Flashback = "flashback", JumpStart = "jump-start", Aftermath = "aftermath",
        /// An Aura spell that targets a creature, and a creature again once unattached.
        Bestow = "bestow",
        /// Cast as its second face.
        Disturb = "disturb",
        /// It has the way's cost and size.
        Prototype = "prototype",
        /// It enters tapped and attacking.
        Sneak = "sneak",
        /// A face-down 2/2. With disguise, it has ward {2}.
        Morph = "morph", Disguise = "disguise",
        /// Each target is instead everything that it could be.
        Overload = "overload",
        /// The mana value of what is sacrificed is taken off the cost.
        Emerge = "emerge",
        Escape = "escape", Evoke = "evoke", Dash = "dash", Blitz = "blitz", Madness = "madness",
        Miracle = "miracle", Plot = "plot", Foretell = "foretell", Warp = "warp",
        WebSlinging = "web-slinging", Retrace = "retrace", Spectacle = "spectacle",
        Surge = "surge", Mayhem = "mayhem", Suspend = "suspend", Awaken = "awaken",
    }
}

algebra! {
    /// What an activated ability is called.
    #[derive(Copy)]
    enum Label = Self::None; {
        None = "",
        /// Raises `Event::Cycled`.
        Cycling = "cycling",
        /// As a sorcery, and one of them a turn.
        Loyalty = "loyalty",
        Equip = "equip", Crew = "crew", Ninjutsu = "ninjutsu", Station = "station",
        Saddle = "saddle",
        /// These are special actions, which do not use the stack.
        Plot = "plot", Foretell = "foretell", Suspend = "suspend",
        /// A special action that only a face-down permanent has.
        TurnUp = "turn face up",
    }
}

algebra! {
    #[derive(Copy)]
    enum Frequency = Self::Freely; {
        Freely = "", OncePerTurn = "once a turn",
        /// For this object. A delayed trigger ends when it has fired.
        Once = "only once",
    }
}
