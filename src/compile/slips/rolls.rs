//! Following rolled names to where they are read, to find one that all the repeats of a `times` share by accident.

use super::{Doubt, Slips, rewritten};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Cell, Definition},
    syntax::{Dice, ExprKind, Faces, describe},
};

/// A reading of a name that has dice of its own.
#[derive(Clone, Copy)]
pub struct NamedRoll<'a> {
    pub definition: &'a Definition,
    /// The name as written, or another name that reads it.
    pub mention: &'a Span,
    pub route: Route<'a>,
}

/// How the expression at hand comes to read a name.
#[derive(Clone, Copy)]
pub enum Route<'a> {
    Direct,
    /// Inside this call.
    Call(&'a Span),
    /// Through a parameter.
    Argument,
    /// Under a `times`, which has been dealt with.
    Repeated,
}

impl<'a> NamedRoll<'a> {
    pub fn name(&self) -> &'a str {
        &self.definition.name.text
    }

    /// Advice for one who has mentioned the name where each mention should be a new roll.
    pub fn how_to_roll_afresh(&self, cell: &Cell) -> String {
        let (name, dice, mention) = (self.name(), self.definition.body.span.text(), self.mention.text());
        match cell.definitions.get(mention).filter(|_| mention != name) {
            None => {
                format!("for a new roll, add the function `\"roll_{name}()\" = \"{dice}\"`, and call `roll_{name}()`")
            }
            Some(stack) => format!(
                "its roll is `{name}`: for a new one, add the function `\"{mention}_with({name})\" = \"{}\"`, \
                 with any name between the two written out, and call `{mention}_with({dice})`",
                stack.root.body.span.text()
            ),
        }
    }
}

/// Each method is given how many `rolls` there were when what it ends began.
impl<'a> Slips<'a> {
    /// Hands over the rolls that a name stands for: those that it reads, and its `own`.
    pub fn end_name(&mut self, earlier: usize, own: Option<NamedRoll<'a>>) -> Vec<NamedRoll<'a>> {
        let route = |route| if let Route::Repeated = route { route } else { Route::Direct };
        let rolls = self.rolls.drain(earlier..).chain(own).map(|roll| NamedRoll { route: route(roll.route), ..roll });
        distinct(rolls)
    }

    /// The rolls that an argument stands for inside the call.
    pub fn passed(&self, earlier: usize) -> Vec<NamedRoll<'a>> {
        distinct(self.rolls[earlier..].iter().map(|&roll| NamedRoll { route: Route::Argument, ..roll }))
    }

    pub fn end_call(&mut self, earlier: usize, call: &'a Span) {
        for roll in &mut self.rolls[earlier..] {
            if let Route::Direct | Route::Call(_) = roll.route {
                roll.route = Route::Call(call);
            }
        }
    }

    pub fn end_times(&mut self, earlier: usize, times: &'a Span) {
        for roll in &mut self.rolls[earlier..] {
            if let Route::Call(call) = std::mem::replace(&mut roll.route, Route::Repeated) {
                self.read_under_times.push((*roll, call, times));
            }
        }
    }

    pub fn end_event(&mut self, earlier: usize) {
        let rolls = distinct(self.rolls.drain(earlier..));
        let outside = rolls.iter().filter(|roll| matches!(roll.route, Route::Direct | Route::Call(_)));
        self.read_outside_times.extend(outside.map(NamedRoll::name));
        self.doubts.extend(separate_pools(&rolls));
    }

    pub(super) fn check_shared_rolls(&self, cell: &Cell) -> Result<()> {
        let shared = self.read_under_times.iter().find(|(roll, ..)| !self.read_outside_times.contains(roll.name()));
        let Some(&(roll, call, times)) = shared else { return Ok(()) };
        let (name, dice) = (roll.name(), roll.definition.body.span.text());
        let open = call.text().trim_end_matches(')').trim_end();
        let passing = |argument: &str| {
            let before = call.text().strip_suffix(')').unwrap_or(open).trim_end();
            let comma = if before.ends_with('(') { "" } else { ", " };
            rewritten(times, [(call, format!("{before}{comma}{argument})"))])
        };
        let function = open.split('(').next().unwrap_or_default();
        let mut error =
            Diagnostic::meaning(times, format!("`{name}` holds one roll, which every repeat here would share"))
                .labelled(roll.mention, format!("`{function}` reads it here"));
        let between =
            Some(roll.mention.text()).filter(|&mention| mention != name && cell.definitions.contains_key(mention));
        let between = between.map(|mention| format!(", write `{mention}` out inside it")).unwrap_or_default();
        let parameter = format!("give `{function}` a last parameter `{name}`{between}");
        if times.source().is_builtin() || !cell.definitions.contains_key(function) {
            return Err(error
                .fix(format!("for a new roll each time, write its dice, `{dice}`, where `{function}` reads it"))
                .fix(format!("to share one roll, read `{name}` outside `times` too")));
        }
        error =
            error.fix(format!("for a new roll each time, remove the name, {parameter}, and write `{}`", passing(dice)));
        Err(error.fix(format!("to share one roll, {parameter}, and write `{}`", passing(name))))
    }
}

/// The first reading of each name by each kind of route.
pub(super) fn distinct<'a>(rolls: impl Iterator<Item = NamedRoll<'a>>) -> Vec<NamedRoll<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    rolls.filter(|roll| seen.insert((roll.name(), std::mem::discriminant(&roll.route)))).collect()
}

/// Two names in one event that pick out different things from like pools, at least one by counting.
fn separate_pools(rolls: &[NamedRoll]) -> Option<Doubt> {
    let question = |dice: &Dice| dice.successes.is_some() || dice.keep.is_some();
    let mut first_asked = rustc_hash::FxHashMap::default();
    rolls.iter().find_map(|roll| {
        let body = &roll.definition.body;
        let ExprKind::Dice(dice) = &body.kind else { return None };
        let Faces::Numbered(sides) = &dice.faces else { return None };
        let pool = question(dice).then(|| format!("{}d{}", describe(&dice.count), describe(sides)))?;
        let (other, counts) = *first_asked.entry(pool.clone()).or_insert((roll, dice.successes.is_some()));
        let differs = describe(&other.definition.body) != describe(body);
        (differs && (counts || dice.successes.is_some()))
            .then(|| Doubt::SeparatePools { names: [other.name().into(), roll.name().into()], dice: pool })
    })
}
