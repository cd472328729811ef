//! The state of a trial, and what the compiler declares about it so that no engine need guess.

use std::ops;

use super::Range;

index_vec::define_index_type! { pub struct VariableId = u32; }

/// An array of changing values; most have one element.
#[derive(Clone, Debug)]
pub struct Variable {
    pub len: u32,
    /// Holds every value stored. It is wide where a rule can add or subtract again and again.
    pub range: Range,
    pub lifetime: Lifetime,
    pub membership: Option<Membership>,
    /// Each element is given one starting value of 0 or more, and after that is only added to, by amounts of 0 or more
    /// that are not computed from the variable.
    pub is_accumulator: bool,
    /// It is filled from the first element, as far as a [`FaultKind::Runaway`](super::FaultKind::Runaway) says.
    pub is_stack: bool,
    /// A count whose range is set by a limit that trials seldom come near.
    pub is_seldom_large: bool,
    /// Set for a ranking, to the value of those who have no rank. A ranking is never loaded from, and is searched only
    /// for its [`Op::Highest`](super::Op::Highest) value.
    pub unranked: Option<i64>,
    /// A number by which the compiler knows it again, whatever its place comes to be.
    pub tag: Option<usize>,
}

impl Variable {
    /// One about which nothing is declared.
    pub fn new(len: u32, range: Range, lifetime: Lifetime) -> Self {
        Self {
            len,
            range,
            lifetime,
            membership: None,
            is_accumulator: false,
            is_stack: false,
            is_seldom_large: false,
            unranked: None,
            tag: None,
        }
    }

    /// The lowest value in `range` that is a rank.
    pub fn lowest_rank(&self, range: Range) -> i64 {
        range.low + i64::from(self.unranked == Some(range.low))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// Part of the state between steps.
    Trial,
    /// Scratch: a phase stores to an element before it uses that element's value.
    Phase,
}

/// What a variable says of the members. All but the last kind have one element for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Membership {
    /// 1 while it takes part. It may leave and return, and a new member may take its index. At most one variable.
    Presence,
    /// One of its own values. They seldom matter while it is absent, but may still be read and changed. A new member's
    /// are best stored after its presence, since an engine may take a second try to learn that they matter sooner.
    Field,
    /// Scratch about it, such as whether it is yet to act.
    Note,
    /// For each family that is not full, how many of its indices are in use, from the first. At most one variable.
    Headcount,
}

/// Members that follow the same rules, and whose fields start from the same distribution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// Their indices in the presence and the fields.
    pub members: ops::Range<u32>,
    /// Their indices, in any model without a [`Statement::Sort`](super::Statement::Sort), show in only these ways:
    ///
    /// - as indices of variables that have a [`Membership`], in tests of which family has one or whether it is in
    ///   use, and in tests of whether two are equal;
    /// - through picks, in which all who qualify are as likely;
    /// - as constants, in sums that have the same term for each member in use;
    /// - as the counters of loops.
    ///
    /// So they are exchangeable if the order of each such loop's passes does not matter.
    pub are_anonymous: bool,
    /// All its indices are known to be in use.
    pub is_full: bool,
}
