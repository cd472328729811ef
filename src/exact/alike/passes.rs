//! Whether the passes of a loop over a family's members come to the same in any order.
//!
//! What a pass stores is of three kinds:
//!
//! - *own*: to the member's own element, which no other pass then touches;
//! - *folded*: into a running sum, minimum or the like that nothing else in the loop reads, or a flag that is only set;
//! - *shared*: anything else, such as the target's hit points.
//!
//! Own and folded stores commute if they read nothing that is shared. The shared ones must all lie under one guard that
//! reads nothing shared, and within it must depend on neither the member nor any die that the rest of the pass uses.
//! Every pass that gets through the guard then does the same to what is shared, so only their number matters.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    exact::{
        answer::Declined,
        cost::{Meter, price},
    },
    model::{Binary, Model, Op, Operand, Range, Reg, Statement, VariableId},
};

/// Whether the passes of `body` commute where `counter` is among `members`.
pub fn commute(
    model: &Model,
    counter: Reg,
    body: &[Statement],
    members: Range,
    meter: &Meter,
) -> Result<bool, Declined> {
    let (items, sources) = Default::default();
    let mut pass = Pass { model, counter, meter, items, sources, ranges: FxHashMap::from_iter([(counter, members)]) };
    pass.list(body, &mut Vec::new());
    meter.charge(price::LOWERED_STATEMENT * pass.items.len())?;
    pass.commutes()
}

/// A statement that can run, with the places of those whose bodies it is in, outermost first.
struct Item<'a> {
    statement: &'a Statement,
    within: Vec<usize>,
}

/// Some elements of a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Access {
    variable: VariableId,
    indices: Range,
    /// The index is the loop's counter.
    is_own: bool,
}

impl Access {
    fn meets(self, other: Self) -> bool {
        self.variable == other.variable && self.indices.overlaps(other.indices)
    }
}

/// All that some statements depend on.
#[derive(Default)]
struct Reach {
    items: FxHashSet<usize>,
    has_counter: bool,
}

struct Pass<'a> {
    model: &'a Model,
    counter: Reg,
    meter: &'a Meter,
    items: Vec<Item<'a>>,
    /// The item that sets each register of the loop.
    sources: FxHashMap<Reg, usize>,
    /// Their bounds, given the family.
    ranges: FxHashMap<Reg, Range>,
}

impl<'a> Pass<'a> {
    fn range(&self, operand: Operand) -> Range {
        operand.reg().and_then(|reg| self.ranges.get(&reg).copied()).unwrap_or(self.model.range(operand))
    }

    fn list(&mut self, block: &'a [Statement], within: &mut Vec<usize>) {
        for statement in block {
            let place = self.items.len();
            match *statement {
                Statement::When { condition, .. } if self.range(condition) == Range::only(0) => continue,
                Statement::Let(reg, ref op) => {
                    let declared = self.model.registers[reg];
                    let range = op.range(|operand| self.range(operand), |_| declared, declared);
                    self.ranges.insert(reg, range.clamp(declared));
                    self.sources.insert(reg, place);
                }
                Statement::For { counter, .. } => drop(self.sources.insert(counter, place)),
                Statement::Times { ref folds, .. } => self.sources.extend(folds.iter().map(|it| (it.result, place))),
                _ => {}
            }
            self.items.push(Item { statement, within: within.clone() });
            within.push(place);
            statement.body().into_iter().for_each(|body| self.list(body, within));
            within.pop();
        }
    }

    fn access(&self, variable: VariableId, index: Operand) -> Access {
        Access { variable, indices: self.range(index), is_own: index == Operand::Reg(self.counter) }
    }

    fn read(&self, item: usize) -> Option<Access> {
        match *self.items[item].statement {
            Statement::Let(_, Op::Load(variable, index)) => Some(self.access(variable, index)),
            Statement::Let(_, Op::Nth { variable, ref within, .. }) => {
                Some(Access { variable, indices: Range::of_indices(within)?, is_own: false })
            }
            Statement::While { flag, .. } => Some(self.access(flag, Operand::Const(0))),
            _ => None,
        }
    }

    fn written(&self, item: usize) -> Option<Access> {
        let Statement::Store { variable, index, .. } = *self.items[item].statement else { return None };
        Some(self.access(variable, index))
    }

    /// What goes into some items, and into the statements that they are in, apart from the `outer` few of those.
    fn reach(&self, items: &[usize], outer: usize) -> Result<Reach, Declined> {
        let guards = items.iter().flat_map(|&item| &self.items[item].within[outer..]);
        let (mut reach, mut waiting) = (Reach::default(), Vec::from_iter(items.iter().chain(guards).copied()));
        while let Some(item) = waiting.pop() {
            self.meter.charge(price::LOOKUP)?;
            if reach.items.insert(item) {
                self.items[item].statement.operands(|operand| {
                    if let Some(reg) = operand.reg().filter(|_| self.range(operand).constant().is_none()) {
                        reach.has_counter |= reg == self.counter;
                        waiting.extend(self.sources.get(&reg));
                    }
                });
            }
        }
        Ok(reach)
    }

    fn reads_any(&self, reach: &Reach, stored: &FxHashSet<Access>) -> bool {
        reach.items.iter().filter_map(|&item| self.read(item)).any(|read| stored.iter().any(|it| it.meets(read)))
    }

    fn commutes(&self) -> Result<bool, Declined> {
        let all = || 0..self.items.len();
        let accesses = FxHashSet::from_iter(all().filter_map(|item| self.read(item).or(self.written(item))));
        let stores = Vec::from_iter(all().filter_map(|item| Some((item, self.written(item)?))));
        let is_exposed = |own: Access| accesses.iter().any(|other| !other.is_own && other.meets(own));
        if stores.iter().any(|&(_, stored)| stored.is_own && is_exposed(stored)) {
            return Ok(false);
        }
        let (mut shared, mut folded) = (FxHashSet::default(), Vec::new());
        for stored in indexmap::IndexSet::<_>::from_iter(stores.iter().map(|it| it.1).filter(|it| !it.is_own)) {
            self.meter.charge(price::COMPUTED_VALUE * self.items.len())?;
            if self.is_flag(stored) || self.is_running(stored) {
                folded.push(stored);
            } else {
                shared.insert(stored);
            }
        }
        let items_of = |is_wanted: &dyn Fn(Access) -> bool| {
            Vec::from_iter(stores.iter().filter(|&&(_, stored)| is_wanted(stored)).map(|&(item, _)| item))
        };
        let mut next = 0;
        while let Some(&fold) = folded.get(next) {
            next += 1;
            if shared.iter().any(|it: &Access| it.meets(fold))
                || self.reads_any(&self.reach(&items_of(&|it| it == fold), 0)?, &shared)
            {
                shared.insert(folded.remove(next - 1));
                next = 0;
            }
        }
        let mut common = items_of(&|it| shared.contains(&it));
        for item in all().filter(|&item| matches!(self.items[item].statement, Statement::Fail { .. })) {
            common.extend(self.reads_any(&self.reach(&[item], 0)?, &shared).then_some(item));
        }
        if common.is_empty() {
            return Ok(true);
        }
        let guard = self.guard_of(&common, &shared)?;
        let private = self.reach(&[items_of(&|it| !shared.contains(&it)), guard.to_vec()].concat(), 0)?;
        let common = self.reach(&common, guard.len())?;
        let rolls = |&item: &usize| {
            matches!(self.items[item].statement, Statement::Let(_, Op::Roll(_)) | Statement::Times { .. })
        };
        Ok(!self.reads_any(&private, &shared)
            && !common.has_counter
            && !common.items.intersection(&private.items).any(rolls))
    }

    /// The conditions that all of some `items` are under, as far as those read nothing that is `shared`.
    fn guard_of(&self, items: &[usize], shared: &FxHashSet<Access>) -> Result<&[usize], Declined> {
        let within = &self.items[items[0]].within;
        for (depth, &outer) in within.iter().enumerate() {
            if !matches!(self.items[outer].statement, Statement::When { .. })
                || items.iter().any(|&item| self.items[item].within.get(depth) != Some(&outer))
                || self.reads_any(&self.reach(&[outer], 0)?, shared)
            {
                return Ok(&within[..depth]);
            }
        }
        Ok(within)
    }

    /// Whether these elements are never read, and are only ever given one constant.
    fn is_flag(&self, elements: Access) -> bool {
        let mut values = FxHashSet::default();
        for (item, Item { statement, .. }) in self.items.iter().enumerate() {
            match **statement {
                _ if !self.read(item).or(self.written(item)).is_some_and(|it| it.meets(elements)) => {}
                Statement::Store { value: Operand::Const(value), .. } => drop(values.insert(value)),
                _ => return false,
            }
        }
        values.len() == 1
    }

    /// Whether this is one element, which is read only to fold terms into it, always by the same operation.
    fn is_running(&self, element: Access) -> bool {
        let (mut running, mut folds) = (FxHashSet::default(), FxHashSet::default());
        for (item, Item { statement, .. }) in self.items.iter().enumerate() {
            let is_running = |operand: Operand| running.contains(&operand);
            let mut is_read = false;
            statement.operands(|operand| is_read |= is_running(operand));
            let access = self.read(item).or(self.written(item)).filter(|it| it.meets(element));
            match (statement, access) {
                (_, Some(access)) if access.indices.constant().is_none() => return false,
                (&&Statement::Let(reg, Op::Load(..)), Some(_)) if !is_read => drop(running.insert(Operand::Reg(reg))),
                (&&Statement::Store { index, value, .. }, Some(_)) if is_running(value) && !is_running(index) => {}
                (_, Some(_)) => return false,
                _ if !is_read => {}
                // What a fault shows, and a sum's overflow, have no bearing on any figure.
                (&&Statement::Fail { condition, .. }, _) if !is_running(condition) => {}
                (Statement::Let(_, Op::Binary(Binary::AddOverflows | Binary::SubtractOverflows, ..)), _) => {}
                (&&Statement::Let(reg, ref op), _) => {
                    use Binary::*;
                    match *op {
                        Op::Select(test, a, b) if !is_running(test) && is_running(a) && is_running(b) => {}
                        Op::Binary(Subtract, _, term) if !is_running(term) => drop(folds.insert(Add)),
                        Op::Binary(op @ (Add | Min | Max | And | Or), a, b) if is_running(a) != is_running(b) => {
                            folds.insert(op);
                        }
                        _ => return false,
                    }
                    running.insert(Operand::Reg(reg));
                }
                _ => return false,
            }
        }
        folds.len() <= 1
    }
}
