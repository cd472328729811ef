//! A kept ranking, and bringing it up to date after a change.

use super::site::{Site, stored_in_each_pass};
use crate::{
    compile::hasten::copy::{Copier, Registers},
    model::{Binary, Block, FaultId, Op, Operand, Operand::Const, Range, Reg, Statement, VariableId, walk},
};

/// How one candidate is rated, in registers of its own: the candidate, then the common keys, then the rest.
#[derive(PartialEq)]
pub struct Rating {
    pub candidates: Range,
    pub unranked: Option<i64>,
    registers: Registers,
    keys: usize,
    code: Block,
    pub rank: Operand,
}

const CANDIDATE: Reg = Reg::from_raw_unchecked(0);

impl Rating {
    /// For a site whose personal keys have the values of a `variant`.
    pub fn new(site: &Site, unranked: Option<i64>, variant: &[(Reg, Operand)], ranges: &Registers) -> Self {
        let mut registers = Registers::new();
        let mut copier = Copier::new(ranges, &mut registers);
        for &input in [&site.counter].into_iter().chain(&site.common) {
            copier.renamed.insert(input, Operand::Reg(copier.registers.push(ranges[input])));
        }
        copier.renamed.extend(variant.iter().copied());
        copier.copy(&site.body);
        let (rank, mut code) = (copier.operand(site.rank), copier.code);
        replace_faults(&mut code, &|condition| Statement::Fail {
            condition,
            fault: FaultId::new(0),
            values: Vec::new(),
        });
        Self { candidates: site.candidates, unranked, registers, keys: site.common.len(), code, rank }
    }

    /// Whether it does no more than say that nobody is a candidate.
    pub fn bars_everyone(&self) -> bool {
        let mut tells = false;
        walk(&self.code, &mut |statement| tells |= matches!(statement, Statement::Fail { .. } | Statement::Mark(_)));
        !tells && self.rank.constant().is_some_and(|rank| Some(rank) == self.unranked)
    }
}

fn replace_faults(block: &mut Block, with: &impl Fn(Operand) -> Statement) {
    block.retain(|statement| !matches!(statement, Statement::Fail { condition: Const(0), .. }));
    for statement in block {
        match *statement {
            Statement::Fail { condition, .. } => *statement = with(condition),
            _ => statement.body_mut().into_iter().for_each(|body| replace_faults(body, with)),
        }
    }
}

pub struct Kept {
    pub rating: Rating,
    /// It has an element for each candidate, from 0.
    pub ranking: VariableId,
    pub is_stale: VariableId,
    pub keys: Vec<VariableId>,
}

impl Kept {
    pub fn set_stale(&self, value: bool) -> Statement {
        Statement::Store { variable: self.is_stale, index: Const(0), value: Const(value.into()) }
    }

    pub fn store(&self, copier: &mut Copier, member: Operand, value: Operand) {
        let candidates = self.rating.candidates;
        let place = Op::Binary(Binary::Subtract, member, Const(candidates.low));
        let index = copier.compute(place, Range::new(0, candidates.high - candidates.low));
        copier.code.push(Statement::Store { variable: self.ranking, index, value });
    }

    /// Adds to `block` what keeps the ranking true. A `pick` is a statement that reads whether it is stale.
    pub fn keep_up(&self, block: &mut Block, registers: &mut Registers) {
        let mut reads = Vec::new();
        walk(&self.rating.code, &mut |statement| {
            if let Statement::Let(_, Op::Load(variable, index)) = *statement {
                reads.push((variable, index == Operand::Reg(CANDIDATE)));
            }
        });
        Upkeep { kept: self, reads, registers }.block(block, &[]);
    }
}

struct Upkeep<'a> {
    kept: &'a Kept,
    /// Each variable that a rank reads, and whether it reads the candidate's element.
    reads: Vec<(VariableId, bool)>,
    registers: &'a mut Registers,
}

/// A member who must be rated again, and what has certainly been stored in their fields.
struct Changed {
    member: Operand,
    fields: Vec<(VariableId, Operand)>,
}

impl Upkeep<'_> {
    /// Changes are made good at the end of the block, or before a pick. Those to members who are `due` are left to an
    /// outer block, so that a wound and the fall that follows it share a rating.
    fn block(&mut self, block: &mut Block, due: &[Operand]) {
        let mut changed: Vec<Changed> = Vec::new();
        for mut statement in std::mem::take(block) {
            let (mut picks, mut written) = (false, Vec::new());
            walk(std::slice::from_ref(&statement), &mut |inner| {
                picks |= inner.read() == Some(self.kept.is_stale);
                written.extend(inner.written());
            });
            if picks {
                changed.drain(..).for_each(|changed| self.rate(changed, block));
            }
            changed.iter_mut().for_each(|it| it.fields.retain(|(variable, _)| !written.contains(variable)));
            let mut goes_stale = stored_in_each_pass(&statement).any(|variable| self.is_read(variable));
            match statement {
                Statement::Store { variable, index, value } if self.is_read(variable) => {
                    let concerns_it = index.range(&self.registers.raw).overlaps(self.kept.rating.candidates);
                    // A newcomer's fields are stored one by one at a constant index, and cannot be read meanwhile.
                    goes_stale = self.reads.contains(&(variable, false)) || (concerns_it && index.reg().is_none());
                    if concerns_it && !goes_stale && !due.contains(&index) {
                        let place = changed.iter().position(|it| it.member == index).unwrap_or(changed.len());
                        changed.extend((place == changed.len()).then(|| Changed { member: index, fields: Vec::new() }));
                        changed[place].fields.push((variable, value));
                    }
                }
                _ if goes_stale && !picks => {}
                _ => {
                    let outer = due.iter().copied().filter(|_| !picks);
                    let due = Vec::from_iter(outer.chain(changed.iter().map(|it| it.member)));
                    statement.body_mut().into_iter().for_each(|body| self.block(body, &due));
                }
            }
            block.push(statement);
            block.extend(goes_stale.then(|| self.kept.set_stale(true)));
        }
        changed.into_iter().for_each(|changed| self.rate(changed, block));
    }

    fn is_read(&self, variable: VariableId) -> bool {
        self.reads.iter().any(|&(read, _)| read == variable)
    }

    /// A fault only makes the ranking stale, since the next pick may never come. If it does, it meets the fault itself.
    fn rate(&mut self, Changed { member, fields }: Changed, block: &mut Block) {
        let Kept { rating, is_stale, keys, .. } = self.kept;
        let mut copier = Copier::new(&rating.registers, self.registers);
        let is_stale = copier.compute(Op::Load(*is_stale, Const(0)), Range::TRUTH);
        let tests = [
            (Binary::Equal, is_stale, Const(0)),
            (Binary::AtMost, Const(rating.candidates.low), member),
            (Binary::AtMost, member, Const(rating.candidates.high)),
        ];
        let applies = tests.into_iter().fold(Const(1), |so_far, (op, a, b)| {
            let holds = copier.binary(op, a, b);
            copier.binary(Binary::And, so_far, holds)
        });
        copier.when(applies, |copier| {
            copier.renamed.insert(CANDIDATE, member);
            for (key, &saved) in rating.registers.indices().skip(1).zip(keys) {
                let value = copier.compute(Op::Load(saved, Const(0)), rating.registers[key]);
                copier.renamed.insert(key, value);
            }
            copier.known = fields.into_iter().map(|(variable, value)| (Op::Load(variable, member), value)).collect();
            copier.copy(&rating.code);
            self.kept.store(copier, member, copier.operand(rating.rank));
            replace_faults(&mut copier.code, &|condition| Statement::When {
                condition,
                body: vec![self.kept.set_stale(true)],
            });
        });
        block.append(&mut copier.code);
    }
}
