//! Following rolled names to where they are read, to find one that all the repeats of a `times` share by accident.

use rustc_hash::FxHashMap;

use super::{advice::free_name, trace::NamedRoll};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Cell, Definition},
    syntax::{self, Dice, ExprKind, Ident, describe},
};

/// Two rolls that are easily taken for one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Two names ask different questions of like dice.
    SeparatePools { names: [String; 2], dice: String },
    /// Two starting values read one rolled name in different ways.
    SeparateRolls { values: [String; 2], name: String },
    /// `from` gives dice to an attribute that holds one value, and that nothing changes.
    RolledOnce { attribute: String, table: String },
}

impl NamedRoll {
    fn is_of_same_name(&self, other: &Self) -> bool {
        self.definition.stack == other.definition.stack
    }

    /// Advice for one who has mentioned the name where each mention should be a new roll.
    pub fn how_to_roll_afresh(&self, cell: &Cell) -> String {
        let Definition { name: Ident { text: name, .. }, body, .. } = self.definition.of(cell);
        let (dice, mention) = (body.span.text(), self.mention.text());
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

/// A rolled name that a call under `times` reads.
pub struct SharedRoll {
    pub roll: NamedRoll,
    pub call: Span,
    pub times: Span,
}

impl SharedRoll {
    pub fn refusal(&self, cell: &Cell) -> Diagnostic {
        let (Self { roll, call, times }, definition) = (self, self.roll.definition.of(cell));
        let (name, dice) = (definition.name.text.as_str(), definition.body.span.text());
        let open = call.text().trim_end_matches(')').trim_end();
        let passing = |argument: &str| {
            let before = call.text().strip_suffix(')').unwrap_or(open).trim_end();
            let comma = if before.ends_with('(') { "" } else { ", " };
            times.rewritten([(call, format!("{before}{comma}{argument})"))])
        };
        let function = open.split('(').next().unwrap_or_default();
        let mut error =
            Diagnostic::meaning(times, format!("`{name}` holds one roll, which every repeat here would share"))
                .labelled(&roll.mention, format!("`{function}` reads it here"));
        let between =
            Some(roll.mention.text()).filter(|&mention| mention != name && cell.definitions.contains_key(mention));
        let between = between.map(|mention| format!(", write `{mention}` out inside it")).unwrap_or_default();
        let parameter = format!("give `{function}` a last parameter `{name}`{between}");
        if times.source().is_builtin() || !cell.definitions.contains_key(function) {
            return error
                .fix(format!("for a new roll each time, write its dice, `{dice}`, where `{function}` reads it"))
                .fix(format!("to share one roll, read `{name}` outside `times` too"));
        }
        error =
            error.fix(format!("for a new roll each time, remove the name, {parameter}, and write `{}`", passing(dice)));
        error.fix(format!("to share one roll, {parameter}, and write `{}`", passing(name)))
    }
}

/// Two names in one event that pick out different things from like pools, at least one by counting.
pub fn separate_pools(cell: &Cell, rolls: &[NamedRoll]) -> Option<Doubt> {
    let question = |dice: &Dice| dice.successes.is_some() || dice.keep.is_some();
    let mut first_asked = FxHashMap::default();
    rolls.iter().map(|roll| roll.definition.of(cell)).find_map(|roll| {
        let body = &roll.body;
        let ExprKind::Dice(dice) = &body.kind else { return None };
        let syntax::Faces::Numbered(sides) = &dice.faces else { return None };
        let pool = question(dice).then(|| format!("{}d{}", describe(&dice.count), describe(sides)))?;
        let (other, counts) = *first_asked.entry(pool.clone()).or_insert((roll, dice.successes.is_some()));
        let differs = describe(&other.body) != describe(body);
        (differs && (counts || dice.successes.is_some()))
            .then(|| Doubt::SeparatePools { names: [other, roll].map(|it| it.name.text.clone()), dice: pool })
    })
}

/// Refuses a rolled name that is read both by an action's lines that run once, and by those for each target.
pub fn check_lines(cell: &Cell, once: &[NamedRoll], for_each: &[NamedRoll]) -> Result<()> {
    let in_both = |roll| Some((roll, once.iter().find(|other: &&NamedRoll| other.is_of_same_name(roll))?));
    let Some((roll, other)) = for_each.iter().find_map(in_both) else { return Ok(()) };
    let Definition { name: Ident { text: name, .. }, body, .. } = roll.definition.of(cell);
    let (dice, fresh) = (body.span.text(), free_name(cell, &format!("{name}_roll")));
    Err(Diagnostic::meaning(
        &roll.mention,
        format!("`{name}` is rolled again for each target, so these are different rolls"),
    )
    .labelled(&other.mention, "this line does not mention `target`, so it runs once, with a roll of its own")
    .fix(format!("for one roll, add `once.{fresh} = \"{name}\"` to the action, and read `{fresh}` in both"))
    .fix(format!("for different rolls, write `{dice}` in one of them")))
}
