//! The names and functions that need no definition.

/// Declares an enum whose variants are spelt in users' files. Those after `later` came after the first release.
macro_rules! spelt {
    ($(#[$doc:meta])* $name:ident { $($first:ident = $a:literal,)* } $(later { $($later:ident = $b:literal,)* })?) => {
        spelt!(@all $(#[$doc])* $name { $($first = $a,)* $($($later = $b,)*)? } [$(Self::$first),*]);
    };
    (@all $(#[$doc:meta])* $name:ident { $($variant:ident = $spelling:literal,)* } $first:expr) => {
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
        Min = "min",
        Max = "max",
        NthHighest = "nth_highest",
        Abs = "abs",
        Floor = "floor",
        Ceil = "ceil",
        Round = "round",
        Clamp = "clamp",
        OneIn = "one_in",
        Percent = "percent",
        Times = "times",
        MaxRoll = "max_roll",
        Total = "total",
        Refuse = "refuse",
    } later {
        AtStart = "at_start",
        IsSet = "is_set",
        Count = "count",
        Highest = "highest",
        Lowest = "lowest",
        Pool = "pool",
        Each = "each",
        Sets = "sets",
        Straight = "straight",
        Without = "without",
        Beats = "beats",
        Deal = "deal",
        Pick = "pick",
    }
}

spelt! {
    /// A name that an event, a wrapper or the end of a trial provides.
    BuiltinName {
        Itself = "self",
        Base = "base",
        Attacker = "attacker",
        Defender = "defender",
        AttackNumber = "attack_number",
        Round = "round",
        Rounds = "rounds",
        Steps = "steps",
        Draw = "draw",
        Unfinished = "unfinished",
    } later {
        Fights = "fights",
    }
}

spelt! {
    /// An attribute that combatants or sides have without declaring it.
    BuiltinAttribute {
        Standing = "standing",
        Side = "side",
        Place = "place",
        Size = "size",
        Enemy = "enemy",
        Wins = "wins",
    } later {
        Waiting = "waiting",
    }
}

spelt! {
    /// A function that a fight calls, if it is defined.
    FightFunction {
        Out = "out",
        SideInitiative = "side_initiative",
        Initiative = "initiative",
        Attacks = "attacks",
        CanTarget = "can_target",
        Priority = "priority",
    } later {
        CanAct = "can_act",
        KeepsTarget = "keeps_target",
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
