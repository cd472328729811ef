//! Counting like members, so that states which differ only in their order are one (symmetry reduction).
//!
//! A state holds one number for a counted family, its *class*: so many members with these values, then so many with
//! those. The members are listed from it only when a run of the code comes to read them. Where the run arrives, they
//! are sorted, as far as the live [`References`] and the headcount allow, and counted again. Each costs members × fields.

use std::ops::Range;

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    code::{Code, References},
    forget::Forgetting,
};
use crate::exact::{
    alike::is_of_members,
    cost::chain,
    factor::Interner,
    markov::Stage,
    program::{Program, Slot},
};

/// What one stage holds of a family.
#[derive(PartialEq, Eq)]
pub struct View {
    /// The live ones among the family's columns, each with its poison if it is forgotten for the absent.
    columns: Vec<(usize, Option<i64>)>,
    pub references: References,
    pub headcount: Option<Slot>,
}

impl View {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// The slots, apart from the members' own, that bear on their order.
    pub fn inputs(&self) -> impl Iterator<Item = Slot> {
        let References { cursors, picked, .. } = &self.references;
        cursors.iter().chain(picked).map(|&(slot, _)| slot).chain(self.headcount)
    }
}

/// Adjoining members that nothing tells apart.
#[derive(Clone)]
pub struct Run {
    /// Counting from the family's first.
    pub members: Range<usize>,
    /// The first member of the stretch within which they may be moved.
    stretch: usize,
    /// The place of the first reference to have picked its one member, or [`UNPICKED`].
    picked_by: usize,
}

const UNPICKED: usize = usize::MAX;

pub struct Census {
    pub class: Slot,
    pub members: Range<u32>,
    /// The slot of the first member's element, for each variable of which some stage holds any.
    columns: Vec<Slot>,
    /// The same for the presence.
    presence: Option<Slot>,
    pub views: IndexVec<Stage, View>,
    /// Each is a list of counts, and after each count a value for every column. The first is all 0.
    classes: Interner,
    numbers: Numbers,
    runs: Vec<Run>,
    /// The values of each member, as they are at the stage at hand.
    records: Vec<i64>,
    row: Vec<i64>,
}

impl Census {
    /// For the `family`th of those that are counted.
    pub fn new(program: &Program, code: &Code, forgetting: &Forgetting, family: usize) -> Self {
        let (members, headcount) = (program.counted[family].members.clone(), program.counted[family].headcount);
        let is_live = |first: Slot, live: &[Slot]| {
            live.get(live.partition_point(|&slot| slot < first)).is_some_and(|&slot| slot < first + members.len())
        };
        let variables = program.variables.indices().filter(|&id| is_of_members(program.variables[id].membership));
        let mut columns = Vec::from_iter(variables.map(|id| program.slots_within(id, &members).start));
        columns.retain(|&first| code.live.iter().any(|live| is_live(first, live)));
        let presence = forgetting.presence().map(|id| program.slots_within(id, &members).start);
        let view = |(stage, live): (Stage, &Vec<Slot>)| {
            let column = |(place, &first): (usize, &Slot)| {
                let part = is_live(first, live).then(|| forgetting.key_slot(program, code, stage, first))?;
                Some((place, (part.presence != program.true_slot()).then_some(part.poison)))
            };
            let columns = Vec::from_iter(columns.iter().enumerate().filter_map(column));
            let references =
                if columns.is_empty() { Default::default() } else { code.references[stage][family].clone() };
            let headcount = headcount.filter(|slot| !columns.is_empty() && live.binary_search(slot).is_ok());
            View { columns, references, headcount }
        };
        let (views, mut classes) = (code.live.iter_enumerated().map(view).collect(), Interner::default());
        let mut numbers = Numbers::new(members.len());
        numbers.of(classes.number(&[vec![members.len() as i64], vec![0; columns.len()]].concat()), 0);
        let (class, (runs, records, row)) = (program.class_slot(family), Default::default());
        Self { class, members, columns, presence, views, classes, numbers, runs, records, row }
    }

    /// The slots that a class stands for.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.columns.iter().flat_map(|&first| first..first + self.members.len())
    }

    /// How many those are.
    pub fn size(&self) -> usize {
        self.columns.len() * self.members.len()
    }

    /// About how many classes there are in all, going by those with these `numbers`.
    pub fn likely_classes(&self, numbers: impl Iterator<Item = usize>) -> f64 {
        let (mut most, mut kinds) = (IndexMap::<_, usize, FxBuildHasher>::default(), 0);
        for number in numbers {
            let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
            for run in self.classes.key(self.numbers.class(number)).chunks(1 + self.columns.len()) {
                *counts.entry(&run[1..]).or_default() += run[0] as usize;
            }
            kinds = kinds.max(counts.len());
            for (record, count) in counts {
                most.entry(record).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
        }
        chain::classes(self.members.len(), kinds, most.into_values())
    }

    pub fn bytes(&self) -> usize {
        self.classes.bytes() + 4 * (self.numbers.by_class.len() + self.numbers.classes.len())
    }

    /// Sets the members' values from their class.
    pub fn list(&self, values: &mut [i64]) {
        let mut first = 0;
        for run in self.classes.key(self.numbers.class(values[self.class] as usize)).chunks(1 + self.columns.len()) {
            let count = run[0] as usize;
            self.columns
                .iter()
                .zip(&run[1..])
                .for_each(|(column, &value)| values[column + first..][..count].fill(value));
            first += count;
        }
    }

    /// The members in their present order, as runs that are alike at `stage`.
    pub fn runs(&mut self, stage: Stage, values: &[i64]) -> &[Run] {
        let (view, width, count) = (&self.views[stage], self.columns.len(), self.members.len());
        self.records.clear();
        self.records.resize(count * width, 0);
        for &(place, poison) in &view.columns {
            for member in 0..count {
                let is_absent = || self.presence.is_some_and(|presence| values[presence + member] == 0);
                self.records[member * width + place] =
                    poison.filter(|_| is_absent()).unwrap_or(values[self.columns[place] + member]);
            }
        }
        let member_of = |&(slot, offset): &(Slot, i64)| pointed_to(values[slot], offset, &self.members);
        let References { cursors, picked, is_frozen } = &view.references;
        let is_cut = |member: usize| {
            *is_frozen
                || view.headcount.is_some_and(|slot| values[slot] == member as i64)
                || cursors.iter().filter_map(member_of).any(|fixed| fixed == member || fixed + 1 == member)
        };
        let (mut stretch, record) = (0, |member: usize| &self.records[member * width..][..width]);
        self.runs.clear();
        for member in 0..count {
            stretch = if is_cut(member) { member } else { stretch };
            let picked_by = picked.iter().position(|it| member_of(it) == Some(member)).unwrap_or(UNPICKED);
            match self.runs.last_mut() {
                Some(run)
                    if (run.stretch, run.picked_by) == (stretch, picked_by)
                        && record(member).iter().eq(record(member - 1)) =>
                {
                    run.members.end += 1;
                }
                _ => self.runs.push(Run { members: member..member + 1, stretch, picked_by }),
            }
        }
        &self.runs
    }

    /// The class of the members at `stage`. Each reference that has to follow its member is added to `moved`, with its
    /// new value.
    pub fn count(&mut self, stage: Stage, values: &[i64], moved: &mut Vec<(Slot, i64)>) -> usize {
        self.runs(stage, values);
        let width = self.columns.len();
        let record = |run: &Run| &self.records[run.members.start * width..][..width];
        self.runs.sort_by(|a, b| (a.stretch, a.picked_by, record(b)).cmp(&(b.stretch, b.picked_by, record(a))));
        self.row.clear();
        let mut place = 0;
        for run in &self.runs {
            for &(slot, offset) in &self.views[stage].references.picked {
                if pointed_to(values[slot], offset, &self.members) == Some(run.members.start) {
                    moved.push((slot, values[slot] + place as i64 - run.members.start as i64));
                }
            }
            place += run.members.len();
            match self.row.len().checked_sub(width + 1) {
                Some(last) if self.row[last + 1..].iter().eq(record(run)) => self.row[last] += run.members.len() as i64,
                _ => self.row.extend([run.members.len() as i64].iter().chain(record(run))),
            }
        }
        let present = self
            .presence
            .map_or(0, |first| values[first..][..self.members.len()].iter().filter(|&&it| it != 0).count());
        self.numbers.of(self.classes.number(&self.row), present)
    }
}

/// What stands for each class in a key. Those with as many members present share pages, which keeps the rows of
/// [`States`](super::states::States) full: the rest of a key mostly fixes how many are present.
struct Numbers {
    by_class: Vec<u32>,
    classes: Vec<u32>,
    /// The next free number for each count of those present; at the end of a page if a new one is needed.
    next: Vec<usize>,
}

impl Numbers {
    const PAGE: usize = 1 << u8::BITS;

    fn new(members: usize) -> Self {
        Self { by_class: Vec::new(), classes: Vec::new(), next: vec![0; members + 1] }
    }

    fn of(&mut self, class: usize, present: usize) -> usize {
        if class == self.by_class.len() {
            let next = &mut self.next[present];
            if next.is_multiple_of(Self::PAGE) {
                *next = self.classes.len();
                self.classes.resize(*next + Self::PAGE, 0);
            }
            self.by_class.push(*next as u32);
            self.classes[*next] = class as u32;
            *next += 1;
        }
        self.by_class[class] as usize
    }

    fn class(&self, number: usize) -> usize {
        self.classes[number] as usize
    }
}

/// The member that a reference points to, counting from the first of these, if it is one of them.
fn pointed_to(value: i64, offset: i64, members: &Range<u32>) -> Option<usize> {
    let index = u32::try_from(value.checked_sub(offset)?).ok()?;
    members.contains(&index).then(|| (index - members.start) as usize)
}
