//! Puts kept rankings in the place of those that sites fill.

use rustc_hash::FxHashMap;

use super::{
    site::{Site, Survey, most_variants},
    upkeep::{Kept, Rating},
};
use crate::{
    compile::hasten::copy::{Copier, Registers},
    model::{Binary, Block, Lifetime, Model, Op, Operand, Operand::Const, Range, Reg, Statement, Variable, VariableId},
};

/// Gives the variables in which they are kept.
pub fn keep_between_picks(model: &mut Model) -> Vec<VariableId> {
    let Some(mut step) = model.chain.as_mut().map(|chain| std::mem::take(&mut chain.step)) else { return Vec::new() };
    let (survey, ranges) = (Survey::new(model, &step), model.registers.clone());
    let mut keeper = Keeper { model, ranges: &ranges, survey, kept: Vec::new(), replaced: FxHashMap::default() };
    keeper.block(&mut step);
    let kept = keeper.kept;
    kept.iter().for_each(|kept| kept.keep_up(&mut step, &mut model.registers));
    let Some(chain) = &mut model.chain else { return Vec::new() };
    chain.step = step;
    for kept in &kept {
        let unset = |&variable: &VariableId| {
            let value = Const(0.clamp(model.variables[variable].range.low, model.variables[variable].range.high));
            Statement::Store { variable, index: Const(0), value }
        };
        chain.start.extend(kept.keys.iter().map(unset).chain([kept.set_stale(true)]));
    }
    kept.into_iter().flat_map(|kept| kept.keys.into_iter().chain([kept.ranking, kept.is_stale])).collect()
}

struct Keeper<'a> {
    model: &'a mut Model,
    /// Of the registers that the model began with.
    ranges: &'a Registers,
    survey: Survey,
    kept: Vec<Kept>,
    /// For each site's ranking, those that stand for it and where each does. Elsewhere nobody is a candidate.
    replaced: FxHashMap<VariableId, Vec<(Operand, usize)>>,
}

impl Keeper<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            // Each one more is brought up to date after every wound.
            let has_room = |site: &Site| (self.kept.len() as u64) < 3 * most_variants(site.candidates);
            match Site::new(&statement, self.model, self.ranges, &self.survey).filter(has_room) {
                Some(site) => self.site(&site, block),
                None => match &statement {
                    Statement::Let(reg, op) if op.variable().is_some_and(|it| self.replaced.contains_key(&it)) => {
                        self.search(*reg, op, block);
                    }
                    _ => {
                        statement.body_mut().into_iter().for_each(|body| self.block(body));
                        block.push(statement);
                    }
                },
            }
        }
    }

    fn site(&mut self, site: &Site, block: &mut Block) {
        block.extend(site.opening.iter().cloned());
        let mut stand_ins = Vec::new();
        for variant in site.variants(self.ranges) {
            let rating = Rating::new(site, self.model.variables[site.ranking].unranked, &variant, self.ranges);
            if rating.bars_everyone() {
                continue;
            }
            let place =
                self.kept.iter().position(|kept| kept.rating == rating).unwrap_or_else(|| self.add(site, rating));
            let mut copier = Copier::new(self.ranges, &mut self.model.registers);
            let applies = variant.iter().fold(Const(1), |so_far, &(key, value)| {
                let matches = copier.binary(Binary::Equal, Operand::Reg(key), value);
                copier.binary(Binary::And, so_far, matches)
            });
            copier.renamed.extend(variant);
            copier.when(applies, |copier| refresh(copier, site, &self.kept[place], self.ranges));
            block.append(&mut copier.code);
            stand_ins.push((applies, place));
        }
        self.replaced.insert(site.ranking, stand_ins);
    }

    fn add(&mut self, site: &Site, rating: Rating) -> usize {
        let variables = &mut self.model.variables;
        let (len, lifetime) = (site.candidates.size() as u32, Lifetime::Trial);
        let ranking = variables.push(Variable { len, lifetime, ..variables[site.ranking].clone() });
        let mut single = |range| variables.push(Variable::new(1, range, lifetime));
        let (is_stale, keys) =
            (single(Range::TRUTH), site.common.iter().map(|&key| single(self.ranges[key])).collect());
        self.kept.push(Kept { rating, ranking, is_stale, keys });
        self.kept.len() - 1
    }

    /// Writes a search of a site's ranking as one of whichever stands for it.
    fn search(&mut self, result: Reg, op: &Op, block: &mut Block) {
        let Some((variable, within)) = op.searched() else { return };
        let offset = if matches!(op, Op::Nth { .. }) { within.start.into() } else { 0 };
        let (mut copier, mut so_far) = (Copier::new(self.ranges, &mut self.model.registers), None);
        for &(applies, place) in &self.replaced[&variable] {
            let (variable, within) = (self.kept[place].ranking, 0..within.len() as u32);
            let (search, range) = match *op {
                Op::Nth { equal, rank, .. } => (Op::Nth { variable, within, equal, rank }, Range::ALL),
                Op::Count { equal, .. } => (Op::Count { variable, within, equal }, Range::ALL),
                _ => (Op::Highest(variable, within), self.model.variables[variable].range),
            };
            let found = copier.when(applies, |copier| copier.compute(search, range));
            // Only a count is read where there is nobody to find.
            let otherwise = so_far.unwrap_or(if matches!(op, Op::Count { .. }) { Const(0) } else { found });
            so_far = Some(copier.compute(Op::Select(applies, found, otherwise), Range::ALL));
        }
        block.append(&mut copier.code);
        let found = so_far.unwrap_or(Const(self.ranges[result].low - offset));
        block.push(Statement::Let(result, Op::Binary(Binary::Add, found, Const(offset))));
    }
}

/// Runs a site's loop, if the ranking is stale or was made with other keys.
fn refresh(copier: &mut Copier, site: &Site, kept: &Kept, ranges: &Registers) {
    let is_stale = copier.compute(Op::Load(kept.is_stale, Const(0)), Range::TRUTH);
    let keys = || site.common.iter().zip(&kept.keys);
    let is_due = keys().fold(is_stale, |so_far, (&key, &saved)| {
        let saved = copier.compute(Op::Load(saved, Const(0)), ranges[key]);
        let differs = copier.binary(Binary::NotEqual, Operand::Reg(key), saved);
        copier.binary(Binary::Or, so_far, differs)
    });
    copier.when(is_due, |copier| {
        let saves =
            keys().map(|(&key, &variable)| Statement::Store { variable, index: Const(0), value: Operand::Reg(key) });
        copier.code.extend(saves.chain([kept.set_stale(false)]));
        let counter = copier.registers.push(site.candidates);
        copier.renamed.insert(site.counter, Operand::Reg(counter));
        let (body, ()) = copier.apart(|copier| {
            copier.copy(&site.body);
            kept.store(copier, Operand::Reg(counter), copier.operand(site.rank));
        });
        let (first, count) = (site.candidates.low, Const(site.candidates.size() as i64));
        copier.code.push(Statement::For { counter, first, count, body });
    });
}
