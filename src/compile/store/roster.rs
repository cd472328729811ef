//! Who takes part in a trial, and each one's place in the model's variables.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    compile::{
        emit::{Builder, FALSE, TRUE},
        value::{Holder, Tier},
    },
    limits,
    model::{Binary, Operand, Operand::Const, Range},
    scenario::{Cell, Profile, ProfileSource, Side, Trial},
    syntax::{Expr, ExprKind},
};

/// Combatants are numbered side by side and group by group, as listed. Outside fights each is alone on a side.
pub struct Roster<'a> {
    pub groups: Vec<Group<'a>>,
    pub sides: Vec<RosterSide<'a>>,
    /// The side that is made afresh for each fight.
    pub listed: Option<usize>,
    /// The groups of each kind.
    named: FxHashMap<&'a str, SmallVec<[usize; 2]>>,
}

/// The combatants of one kind on one side.
pub struct Group<'a> {
    pub name: &'a str,
    pub profile: &'a Profile<'a>,
    pub side: usize,
    /// Room for as many as its headcount can come to.
    pub members: std::ops::Range<u32>,
    /// Each entry of its side that has it, and its headcount there. Empty outside fights.
    pub headcounts: Headcounts<'a>,
}

type Headcounts<'a> = Vec<(usize, &'a Expr)>;

pub struct RosterSide<'a> {
    pub name: &'a str,
    pub profile: Option<&'a Profile<'a>>,
    pub groups: std::ops::Range<usize>,
    pub members: std::ops::Range<u32>,
}

impl<'a> Roster<'a> {
    /// Makes the room given for each group, or failing that, what its headcount suggests.
    pub fn new(cell: &'a Cell<'a>, room: &[u32]) -> Self {
        let mut roster = Self { groups: Vec::new(), sides: Vec::new(), listed: None, named: FxHashMap::default() };
        if let Trial::Fight(fight) = &cell.trial {
            roster.listed = fight.listed;
            for side in &fight.sides {
                roster.add_side(cell, &side.name.text, Some(&side.profile), groups_of(side), room);
            }
        } else {
            cell.combatants.keys().for_each(|&name| roster.add_side(cell, name, None, vec![(name, vec![])], room));
        }
        roster
    }

    fn add_side(
        &mut self,
        cell: &'a Cell<'a>,
        name: &'a str,
        profile: Option<&'a Profile<'a>>,
        groups: Vec<(&'a str, Headcounts<'a>)>,
        room: &[u32],
    ) {
        let (first_group, first_member) = (self.groups.len(), self.len(Tier::Member));
        for (name, headcounts) in groups {
            let written = headcounts.iter().map(|(_, expr)| match expr.kind {
                ExprKind::Number(count) => count.to_integer().clamp(0, limits::SIDE_MEMBERS) as u32,
                _ => 1,
            });
            let first = self.len(Tier::Member);
            let members = first..first + room.get(self.groups.len()).copied().or(written.max()).unwrap_or(1);
            self.named.entry(name).or_default().push(self.groups.len());
            self.groups.push(Group {
                name,
                profile: &cell.combatants[name],
                side: self.sides.len(),
                members,
                headcounts,
            });
        }
        let (groups, members) = (first_group..self.groups.len(), first_member..self.len(Tier::Member));
        self.sides.push(RosterSide { name, profile, groups, members });
    }

    pub fn room(&self) -> Vec<u32> {
        self.groups.iter().map(|group| group.members.len() as u32).collect()
    }

    /// Whether those with a profile are made afresh for each fight.
    pub fn is_listed(&self, tier: Tier, profile: usize) -> bool {
        match tier {
            Tier::Trial | Tier::Backlog => false,
            Tier::Side => self.listed == Some(profile),
            Tier::Group | Tier::Member => self.listed == Some(self.groups[profile].side),
        }
    }

    /// The number of elements in a tier's variables.
    pub fn len(&self, tier: Tier) -> u32 {
        match tier {
            Tier::Trial | Tier::Backlog => 1,
            Tier::Side => self.sides.len() as u32,
            Tier::Group => self.groups.len() as u32,
            Tier::Member => self.groups.last().map_or(0, |group| group.members.end),
        }
    }

    /// The elements of those who have one profile.
    pub fn elements(&self, tier: Tier, profile: usize) -> std::ops::Range<u32> {
        if tier == Tier::Member { self.groups[profile].members.clone() } else { profile as u32..profile as u32 + 1 }
    }

    /// Whether the element at each of `indices` has one of `who`'s profiles.
    pub fn accounts_for(&self, who: &Holder, indices: Range) -> bool {
        let shared = |&profile: &usize| {
            let own = Range::of_indices(&self.elements(who.tier, profile));
            own.filter(|own| own.overlaps(indices)).map_or(0, |own| own.clamp(indices).size())
        };
        who.profiles.iter().map(shared).sum::<u64>() == indices.size()
    }

    /// For each element up to the last of these profiles', what its profile is paired with.
    pub fn by_element<T: Clone>(&self, tier: Tier, pairs: impl IntoIterator<Item = (usize, T)>) -> Vec<Option<T>> {
        let mut all = Vec::new();
        for (profile, value) in pairs {
            let elements = self.elements(tier, profile);
            all.resize(all.len().max(elements.end as usize), None);
            all[elements.start as usize..elements.end as usize].fill(Some(value));
        }
        all
    }

    /// Whether `who` has one of these profiles, which ascend.
    pub fn has_profile(&self, code: &mut Builder, who: &Holder, profiles: &[usize]) -> Operand {
        /// With more runs of elements than this, a look-up is cheaper than comparing with the ends of each.
        const FEW_RUNS: usize = 2;
        let shared = Vec::from_iter(profiles.iter().filter(|profile| who.profiles.binary_search(profile).is_ok()));
        if shared.len() == who.profiles.len() {
            return TRUE;
        }
        let mut runs = Vec::from_iter(shared.iter().map(|&&profile| self.elements(who.tier, profile)));
        runs.dedup_by(|next, run| (run.end == next.start).then(|| run.end = next.end).is_some());
        if runs.len() > FEW_RUNS {
            let flags = self.by_element(who.tier, shared.iter().map(|&&profile| (profile, 1)));
            return code.lookup(flags.into_iter().map(|flag| flag.unwrap_or(0)).chain([0]), who.index);
        }
        runs.into_iter().fold(FALSE, |so_far, run| {
            let from = code.binary(Binary::AtMost, Const(run.start.into()), who.index);
            let below = code.binary(Binary::Less, who.index, Const(run.end.into()));
            let within = code.and(from, below);
            code.or(so_far, within)
        })
    }

    /// What those with a profile are called, and where they get their attributes.
    pub fn described(&self, tier: Tier, profile: usize) -> (&'a str, &'a [ProfileSource<'a>]) {
        match tier {
            Tier::Side => {
                (self.sides[profile].name, self.sides[profile].profile.map_or(&[], |profile| &profile.sources))
            }
            _ => (self.groups[profile].name, &self.groups[profile].profile.sources),
        }
    }

    /// The groups that can have members.
    pub fn all_groups(&self) -> Vec<usize> {
        self.occupied(0..self.groups.len())
    }

    fn occupied(&self, groups: std::ops::Range<usize>) -> Vec<usize> {
        groups.filter(|&group| !self.groups[group].members.is_empty()).collect()
    }

    /// The groups of one side that can have members.
    pub fn groups_on(&self, side: usize) -> Vec<usize> {
        self.occupied(self.sides[side].groups.clone())
    }

    /// The members of adjoining groups.
    pub fn members_of(&self, groups: &[usize]) -> std::ops::Range<u32> {
        let members = |group: &usize| &self.groups[*group].members;
        groups.first().zip(groups.last()).map_or(0..0, |(first, last)| members(first).start..members(last).end)
    }

    /// The member of a side that has room for only one.
    pub fn alone_on(&self, side: usize) -> Option<Holder> {
        (self.sides[side].members.len() == 1).then(|| self.first_member(self.groups_on(side)[0]))
    }

    /// The first of a group.
    pub fn first_member(&self, group: usize) -> Holder {
        Holder::member(Operand::Const(self.groups[group].members.start.into()), [group])
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.groups_named(name).first().copied()
    }

    pub fn groups_named(&self, name: &str) -> SmallVec<[usize; 2]> {
        self.named.get(name).cloned().unwrap_or_default()
    }

    /// What to call each combatant in a narrative.
    pub fn member_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for group in &self.groups {
            let on_both_sides = self.named[group.name].iter().any(|&other| self.groups[other].side != group.side);
            let side = if on_both_sides { format!("{} ", self.sides[group.side].name) } else { String::new() };
            let number = |n| if group.members.len() > 1 { format!(" {n}") } else { String::new() };
            names.extend((1..=group.members.len()).map(|n| format!("{side}{}{}", group.name, number(n))));
        }
        names
    }
}

/// Groups in an order that agrees with each entry's. Entries share a group wherever that allows.
fn groups_of<'a>(side: &Side<'a>) -> Vec<(&'a str, Headcounts<'a>)> {
    let mut groups: Vec<(&str, Headcounts)> = Vec::new();
    for (entry, members) in side.entries.iter().enumerate() {
        let mut next = 0;
        for &(name, headcount) in members {
            match groups[next..].iter().position(|(other, _)| *other == name.text) {
                Some(later) => next += later,
                None => groups.insert(next, (&name.text, Vec::new())),
            }
            groups[next].1.push((entry, headcount));
            next += 1;
        }
    }
    groups
}
