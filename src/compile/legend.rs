//! What a model's choices, and all that they know, are called in the rules' own words.

use std::sync::Arc;

use index_vec::IndexVec;
use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::script::Part;
use crate::{
    diagnostic::Span,
    model::{Clue, Goal, Model, Op, Reg, Site, Statement, Variable, VariableId, walk},
    scenario::{Cell, Choice, Trial},
    syntax::Ident,
};

#[derive(Clone, Debug)]
pub struct Legend {
    pub goal: Goal,
    /// Where `[best]` names the measure.
    pub span: Span,
    /// The cell's choices, in the order in which they are made.
    pub choices: Vec<(Ident, Arc<Choice>)>,
    pub sites: IndexVec<Site, SiteLegend>,
    /// For each variable's tag, each of its elements.
    pub(super) elements: Vec<Vec<Label>>,
    pub(super) steps: Label,
}

#[derive(Clone, Debug)]
pub struct SiteLegend {
    /// A place among the choices.
    pub choice: usize,
    /// The choices that are made before it in its event.
    pub after: Vec<usize>,
    /// What it knows of rolls, in words.
    pub seen: Vec<String>,
    pub(super) known: Vec<Label>,
}

/// One whole number of a model, as a player would know it.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    pub prominence: Prominence,
    /// How a value is worded; `None` for a number.
    pub wording: Option<Part>,
    /// A number stands for (itself + `offset`) / `over`.
    pub offset: i64,
    pub over: i64,
}

/// How much a clue is worth showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// The compiler's own record of how far a round has got, which the rules have no word for.
    Nameless,
    /// It usually follows from the others.
    Minor,
    Major,
}

impl Label {
    pub(super) fn number(name: impl Into<String>, prominence: Prominence) -> Self {
        Self { name: name.into(), prominence, wording: None, offset: 0, over: 1 }
    }

    pub fn nameless() -> Self {
        Self::number("", Prominence::Nameless)
    }

    pub fn as_number(&self, value: i64) -> Rational64 {
        Rational64::new(value.saturating_add(self.offset), self.over)
    }
}

impl Legend {
    /// Tags the `variables` that are `labelled`.
    pub(super) fn new(
        cell: &Cell,
        (goal, span): (Goal, Span),
        sites: IndexVec<Site, SiteLegend>,
        labelled: Vec<(VariableId, Vec<Label>)>,
        variables: &mut IndexVec<VariableId, Variable>,
    ) -> Self {
        labelled.iter().enumerate().for_each(|(tag, &(variable, _))| variables[variable].tag = Some(tag));
        let roots = cell.choices.iter().map(|&stack| cell.definitions[stack].root);
        let choices = roots.filter_map(|root| Some((root.name.clone(), root.choice.clone()?))).collect();
        let steps = match cell.trial {
            Trial::Fight(_) => Label { offset: 1, ..Label::number("round", Prominence::Major) },
            _ => Label::number("steps", Prominence::Major),
        };
        Self { goal, span, choices, sites, elements: labelled.into_iter().map(|(_, labels)| labels).collect(), steps }
    }

    /// Labels the clues that were added to the final model's choices. Some registers hold `starts`.
    pub(super) fn complete(&mut self, model: &Model, starts: &FxHashMap<Reg, Label>) {
        let mut complete = |statement: &Statement| {
            let Statement::Let(_, Op::Choose(choice)) = statement else { return };
            let known = &mut self.sites[choice.site].known;
            let added = choice.known[known.len()..].iter().map(|clue| starts.get(&clue.reg()?).cloned());
            known.extend(added.map(|label| label.unwrap_or_else(Label::nameless)));
        };
        model.phases().for_each(|block| walk(block, &mut complete));
    }

    /// What a clue of `model` is at this site.
    pub fn label(&self, model: &Model, site: Site, clue: Clue) -> Label {
        match clue {
            Clue::Known(place) => self.sites[site].known[place].clone(),
            Clue::Element { variable, index, .. } => {
                let elements = model.variables[variable].tag.map(|tag| &self.elements[tag]);
                elements.and_then(|all| all.get(index as usize)).cloned().unwrap_or_else(Label::nameless)
            }
            Clue::Steps { period: 1, .. } => self.steps.clone(),
            Clue::Steps { start, period } => {
                let (name, first) = (&self.steps.name, start + self.steps.offset);
                let name = format!("{name} (back to {first} after {})", first.saturating_add(period - 1));
                Label { name, ..self.steps.clone() }
            }
        }
    }
}
