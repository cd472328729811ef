//! The statistics and constants that an analysis's measures are made of.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{
    diagnostic::{Diagnostic, Result, Span},
    formula::Formula,
    limits,
    results::Member,
    scenario::{Constant, Measure},
    syntax::{Ident, MeasureExpr},
};

/// A side, and one of its kinds of combatant.
pub type Whose<'a> = Option<(&'a Ident, &'a Member)>;

#[derive(Default)]
pub struct Parts {
    measures: Vec<Measure>,
    constants: Vec<Constant>,
    /// The place of each statistic, by its text and its side and member.
    known: FxHashMap<(String, Option<[String; 2]>), usize>,
    /// Each later measure, with an earlier one.
    partners: BTreeSet<[usize; 2]>,
    /// The operations that have been written out for members, and in formulas.
    size: usize,
}

fn key(statistic: &MeasureExpr, whose: Whose) -> (String, Option<[String; 2]>) {
    (statistic.span.text().into(), whose.map(|(side, member)| [side.text.clone(), member.combatant.clone()]))
}

impl Parts {
    /// Adds a statistic, and returns its place.
    pub fn named(&mut self, name: Ident, statistic: &MeasureExpr, whose: Whose) -> Result<usize> {
        if let Some((side, _)) = whose {
            self.grow(statistic.given.iter().chain([&statistic.value]).flat_map(|it| it.parts()).count(), &side.span)?;
        }
        let (side, member) = whose.map(|(side, member)| (side.clone(), member.clone())).unzip();
        self.known.entry(key(statistic, whose)).or_insert(self.measures.len());
        self.measures.push(Measure {
            name,
            expr: MeasureExpr { side, ..statistic.clone() },
            member,
            partners: Vec::new(),
        });
        Ok(self.measures.len() - 1)
    }

    /// The place of a statistic within the line called `name`, which is added unless it is there already.
    pub fn within(&mut self, name: &Ident, statistic: &MeasureExpr, whose: Whose) -> Result<usize> {
        if let Some(&place) = self.known.get(&key(statistic, whose)) {
            return Ok(place);
        }
        let member = whose.map(|(_, member)| format!(" ({})", member.combatant)).unwrap_or_default();
        self.named(Ident { text: format!("part of {}{member}", name.text), span: name.span.clone() }, statistic, whose)
    }

    /// Adds a constant, and returns its place.
    pub fn constant(&mut self, constant: Constant) -> Result<usize> {
        self.grow(constant.expr.parts().count(), &constant.expr.span)?;
        self.constants.push(constant);
        Ok(self.constants.len() - 1)
    }

    /// Makes partners of all that a finished formula reads.
    pub fn join(&mut self, formula: &Formula, span: &Span) -> Result<()> {
        let parts: Vec<_> = formula.parts().collect();
        if parts.len() > limits::FORMULA_PARTS {
            let cause = format!("this measure is made of more than the limit of {} others", limits::FORMULA_PARTS);
            return Err(Diagnostic::limit(span, cause).fix("add them up within one statistic, as in `mean(a + b + c)`"));
        }
        let known = self.partners.len();
        self.partners.extend(parts.iter().flat_map(|&a| parts.iter().filter(move |&&b| b < a).map(move |&b| [a, b])));
        self.grow(self.partners.len() - known, span)
    }

    pub fn grow(&mut self, more: usize, span: &Span) -> Result<()> {
        self.size += more;
        if self.size > limits::MODEL_NODES {
            let cause = format!("written out, these measures are past the limit of {} operations", limits::MODEL_NODES);
            return Err(Diagnostic::limit(span, cause).fix("split the analysis in two"));
        }
        Ok(())
    }

    pub fn finish(mut self) -> (Vec<Measure>, Vec<Constant>) {
        self.partners.into_iter().for_each(|[later, earlier]| self.measures[later].partners.push(earlier));
        (self.measures, self.constants)
    }
}
