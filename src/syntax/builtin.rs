//! The names and functions that need no definition.

/// Declares an enum whose variants are spelt in users' files. Those after `later` came after the first release.
macro_rules! spelt {
    ($(#[$doc:meta])* $name:ident { $($first:ident = $a:literal: $x:literal,)* } $(later { $($later:ident = $b:literal: $y:literal,)* })?) => {
        spelt!(@all $(#[$doc])* $name { $($first = $a: $x,)* $($($later = $b: $y,)*)? } [$(Self::$first),*]);
    };
    (@all $(#[$doc:meta])* $name:ident { $($variant:ident = $spelling:literal: $help:literal,)* } $first:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($spelling => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }

            /// The line that editors show.
            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => $help,)*
                }
            }

            /// Whether a user's own of the same name and kind takes its place in their files, rather than being an error.
            pub fn can_be_hidden(self) -> bool {
                !$first.contains(&self)
            }

            pub fn names<'a>() -> impl Iterator<Item = &'a str> {
                Self::ALL.iter().map(|variant| variant.name())
            }
        }
    };
}

spelt! {
    /// A function that every expression may call.
    BuiltinFunction {
        Min = "min": "The lowest.",
        Max = "max": "The highest.",
        NthHighest = "nth_highest": "The kth from the top.",
        Abs = "abs": "The number without its sign.",
        Floor = "floor": "Rounded down.",
        Ceil = "ceil": "Rounded up.",
        Round = "round": "Rounded to the nearest, with halves going up.",
        Clamp = "clamp": "Kept within the bounds.",
        OneIn = "one_in": "True one time in n.",
        Percent = "percent": "True with that chance.",
        Times = "times": "The sum of x, rolled n times.",
        MaxRoll = "max_roll": "With each die on its highest face.",
        Total = "total": "The sum over a side's members, each as self.",
        Refuse = "refuse": "Stops the run with that message.",
    } later {
        AtStart = "at_start": "What it was when the trial started.",
        IsSet = "is_set": "Whether an attribute that follows has been given or set.",
        Count = "count": "How many dice show those faces.",
        Highest = "highest": "The k highest dice.",
        Lowest = "lowest": "The k lowest dice.",
        Pool = "pool": "Several rolls as one pool.",
        Each = "each": "The pool with each die changed to x, in which it is called die.",
        Sets = "sets": "The sizes of the sets of matching dice.",
        Straight = "straight": "The length of the longest run of faces.",
        Without = "without": "The dice that are left when those of the other are taken out.",
        Beats = "beats": "How many dice beat the other roll's, highest against highest.",
        Deal = "deal": "Cards from a table, none of them twice.",
        Pick = "pick": "Cards from a table, each put back.",
    }
}

spelt! {
    /// A name that an event, a wrapper or the end of a trial provides.
    BuiltinName {
        Itself = "self": "The combatant or side that this is about.",
        Base = "base": "The value beneath this definition.",
        Attacker = "attacker": "Who makes the attack.",
        Defender = "defender": "Who is attacked.",
        AttackNumber = "attack_number": "Which attack of the turn this is, from 1.",
        Round = "round": "The current round, from 1.",
        Rounds = "rounds": "At the end: how many rounds were begun.",
        Steps = "steps": "How many steps of the repeat are finished.",
        Draw = "draw": "At the end: nobody is standing.",
        Unfinished = "unfinished": "At the end: the limit cut the trial short.",
    } later {
        Fights = "fights": "The number of the fight, where one follows another.",
    }
}

spelt! {
    /// An attribute that combatants or sides have without declaring it.
    BuiltinAttribute {
        Standing = "standing": "Whether a combatant is still in, or how many of a side are.",
        Side = "side": "A combatant's side.",
        Place = "place": "1 plus the standing members listed before it.",
        Size = "size": "A side's headcount at the start.",
        Enemy = "enemy": "The other side.",
        Wins = "wins": "At the end: this side won.",
    } later {
        Waiting = "waiting": "Its initiative is still to come this round.",
    }
}

spelt! {
    /// A function that a fight calls, if it is defined.
    FightFunction {
        Out = "out": "Whether c has left the fight for good.",
        SideInitiative = "side_initiative": "Rolled each round for each side.",
        Initiative = "initiative": "Rolled each round for each combatant, and added to its side's.",
        Attacks = "attacks": "How many attacks c makes.",
        CanTarget = "can_target": "Which standing enemies c may attack.",
        Priority = "priority": "c picks the target for which this is highest.",
    } later {
        CanAct = "can_act": "Whether c gets its turn.",
        KeepsTarget = "keeps_target": "If false, c picks afresh for each attack.",
    }
}

spelt! {
    /// What a measure may work out.
    StatisticName {
        Chance = "chance": "How often a condition holds.",
        Mean = "mean": "The average.",
        Deviation = "sd": "The standard deviation.",
        Median = "median": "The middle value.",
        Quantile = "quantile": "The lowest value with at least a share of trials at or below it, as in quantile(x, 0.9).",
        Distribution = "distribution": "The chance of each number or word.",
    }
}

impl BuiltinFunction {
    /// A call of it, with names for its arguments.
    pub fn usage(self) -> &'static str {
        match self {
            Self::Min => "min(a, b, ...)",
            Self::Max => "max(a, b, ...)",
            Self::NthHighest => "nth_highest(k, a, b, ...)",
            Self::Abs => "abs(x)",
            Self::Floor => "floor(x)",
            Self::Ceil => "ceil(x)",
            Self::Round => "round(x)",
            Self::Clamp => "clamp(x, low, high)",
            Self::OneIn => "one_in(n)",
            Self::Percent => "percent(p)",
            Self::Times => "times(n, x)",
            Self::MaxRoll => "max_roll(x)",
            Self::Total => "total(side, x)",
            Self::AtStart => "at_start(x)",
            Self::IsSet => "is_set(c.attribute)",
            Self::Refuse => "refuse('message')",
            Self::Count => "count(roll, faces)",
            Self::Highest => "highest(k, roll)",
            Self::Lowest => "lowest(k, roll)",
            Self::Pool => "pool(a, b, ...)",
            Self::Each => "each(roll, x)",
            Self::Sets => "sets(roll)",
            Self::Straight => "straight(roll)",
            Self::Without => "without(roll, other)",
            Self::Beats => "beats(roll, other)",
            Self::Deal => "deal(n, table)",
            Self::Pick => "pick(n, table)",
        }
    }
}

impl FightFunction {
    /// The usual names of its parameters.
    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Out | Self::Initiative | Self::Attacks | Self::CanAct | Self::KeepsTarget => &["c"],
            Self::SideInitiative => &["s"],
            Self::CanTarget | Self::Priority => &["c", "target"],
        }
    }

    /// Its usual key, such as `out(c)`.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.parameters().join(", "))
    }

    /// The expression that a wrapper's `base` stands for when nothing else defines the function.
    pub fn root(self) -> Option<&'static str> {
        match self {
            Self::Out => None,
            Self::SideInitiative | Self::Initiative | Self::Priority => Some("0"),
            Self::Attacks => Some("1"),
            Self::CanTarget | Self::CanAct | Self::KeepsTarget => Some("true"),
        }
    }
}

/// The name that `each` gives to a die.
pub const DIE: &str = "die";
