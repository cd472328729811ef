//! What to say of a cell that cannot be read, with the line to write under `[columns]`.

use std::{ops::RangeInclusive, sync::Arc};

use indexmap::IndexSet;
use num_rational::Rational64;

use super::{
    reader::Unread,
    rule::Holds,
    text::{has_roll, leading_range, plain},
};
use crate::{
    diagnostic::Diagnostic,
    scenario::{Table, table::column_key},
};

/// A form is not offered for a longer cell, which is prose.
const LONGEST_FORM: usize = 100;

pub(super) struct Faults<'a> {
    pub table: &'a Table,
}

impl Faults<'_> {
    fn at(&self, row: usize, column: usize, cause: String) -> Diagnostic {
        Diagnostic::trial(&self.table.entry(row, column).span, cause)
    }

    fn heading(&self, column: usize) -> &str {
        self.table.headers()[column].as_str()
    }

    fn line(&self, column: usize, value: &str) -> String {
        format!("write `{} = {value}` under [columns]", column_key(self.heading(column)))
    }

    /// `told` is what the column has already been said to fill, and `other` the column that it is paired with.
    pub fn unread(&self, row: usize, [column, other]: [usize; 2], told: Option<&str>, why: &Unread) -> Arc<Diagnostic> {
        let (text, heading) = (self.table.text(row, column), self.heading(column));
        let fills = fills_key(told);
        let with = |keys: &str| self.line(column, &format!("{{ {fills}{keys} }}"));
        let unreadable = || self.at(row, column, format!("`{text}` under `{heading}` cannot be read"));
        let translate = || format!("to say what it stands for, {}", with(&format!("forms = {{ {text:?} = \"...\" }}")));
        Arc::new(match why {
            Unread::Either { first, last, takes_any_figure } => {
                let taking = [(first, "first"), (last, "last")].into_iter().filter_map(|(figure, end)| {
                    Some(format!("to read it as `{}`, {}", figure.as_ref()?, with(&format!("take = \"{end}\""))))
                });
                let roll = leading_range(&plain(text)).map(|_| format!("to roll it, {}", with("ranges = \"dice\"")));
                let slashed = text
                    .split(' ')
                    .find_map(|word| self.table.style(column).number(word).filter(|_| word.contains('/')));
                let divide = slashed.map(|_| format!("to divide, {}", with("fractions = true")));
                let whole = roll.into_iter().chain(divide).filter(|_| *takes_any_figure);
                let cause = format!("`{text}` under `{heading}` can be read in more than one way");
                taking.chain(whole).fold(self.at(row, column, cause), Diagnostic::fix)
            }
            Unread::CountOrDamage => self
                .at(row, column, format!("`{text}` under `{heading}` could be the damage or the number of attacks"))
                .fix(format!("if it is the damage, {}", self.line(column, "\"damage\"")))
                .fix(format!("if it is the number, {}", self.line(column, "\"attacks\""))),
            Unread::Mismatch => {
                let attacks = self.table.text(row, other);
                self.at(row, column, format!("the damage `{text}` does not pair up with the attacks `{attacks}`"))
                    .fix("give a damage for each attack, or for each kind of attack")
                    .fix(format!("to go by the damage alone, {}", self.line(other, "false")))
            }
            Unread::Harmless => self
                .at(
                    row,
                    column,
                    format!("`{text}` under `{heading}` has no damage, and no ability that these rules know"),
                )
                .fix("list rules for its ability, such as `bx-monsters`")
                .fix(format!("to give it a damage, {}", with(&format!("forms = {{ {text:?} = \"d6\" }}")))),
            Unread::Slash => self
                .at(row, column, format!("`{text}` under `{heading}` could be two attacks or a division"))
                .fix(format!("for two attacks, add a column of attacks, or {}", with("holds = \"damage\"")))
                .fix("to divide, write it like `1d6 // 2` or `1.5`"),
            Unread::Unknown if text.len() > LONGEST_FORM => self
                .at(row, column, format!("this cell under `{heading}` cannot be read"))
                .note("sentences are not read, so figures need cells of their own")
                .fix(format!("to give the figures another way, {}", self.line(column, "false"))),
            Unread::Unknown => self
                .table
                .explain_date(unreadable(), text)
                .fix(translate())
                .fix(format!("if the column is something else, {}, or name what it fills", self.line(column, "false"))),
            Unread::Advised(advice) => unreadable()
                .fix(translate())
                .fix(advice.clone())
                .fix(format!("to ignore the column, {}", self.line(column, "false"))),
        })
    }

    /// `told` is as for [`Self::unread`], and `example` what the cell might stand for.
    pub fn empty(
        &self,
        row: usize,
        column: usize,
        attribute: &str,
        told: Option<&str>,
        example: &str,
    ) -> Arc<Diagnostic> {
        let keys = format!("{{ {}empty = {example} }}", fills_key(told));
        let cause = format!("this row has nothing under `{}`, so its `{attribute}` is not known", self.heading(column));
        let fix = format!("fill the cell in, or to say what it stands for, {}", self.line(column, &keys));
        Arc::new(self.at(row, column, cause).fix(fix))
    }

    pub fn disagreement(&self, row: usize, [one, other]: [usize; 2], attribute: &str) -> Arc<Diagnostic> {
        let cause =
            format!("two columns, `{}` and `{}`, disagree about `{attribute}`", self.heading(one), self.heading(other));
        let fault = self.at(row, other, cause).labelled(&self.table.entry(row, one).span, "the other");
        self.ignoring_either(fault, [one, other])
    }

    /// For two columns that both hold attacks, or both damage, among `all` that do.
    pub fn two_routines(&self, row: usize, [one, other]: [usize; 2], all: &[usize], holds: Holds) -> Arc<Diagnostic> {
        let (first, second) = (self.heading(one), self.heading(other));
        let what = if holds == Holds::Damage { "damage" } else { "attacks" };
        let fault = self.at(row, other, format!("two columns, `{first}` and `{second}`, both give the {what}"));
        let lines = all.iter().map(|&column| format!("`{} = \"damage\"`", column_key(self.heading(column))));
        let lines = Vec::from_iter(IndexSet::<_>::from_iter(lines)).join(" and ");
        let can_join = holds == Holds::Damage || has_roll(&plain(self.table.text(row, other)));
        let join = can_join.then(|| format!("if it makes one attack after the other, write {lines} under [columns]"));
        self.ignoring_either(join.into_iter().fold(fault, Diagnostic::fix), [one, other])
    }

    fn ignoring_either(&self, fault: Diagnostic, [one, other]: [usize; 2]) -> Arc<Diagnostic> {
        let ignoring = |column| format!("to ignore `{}`, {}", self.heading(column), self.line(column, "false"));
        Arc::new(match self.table.second_name(other) {
            Some(name) => fault.fix(format!("to ignore the later one, write `\"{name}\" = false` under [columns]")),
            None => fault.fix(ignoring(one)).fix(ignoring(other)),
        })
    }

    pub fn likely(&self, column: usize, attribute: &str, kind: &str) -> Arc<Diagnostic> {
        let heading = self.heading(column);
        let cause =
            format!("`from` would leave `{attribute}` at its default, while the column `{heading}` goes unused");
        let fault = Diagnostic::trial(self.table.header_span(column), cause)
            .fix(format!("if that is the {kind}, {}", self.line(column, &format!("\"{kind}\""))))
            .fix(format!("if not, {}", self.line(column, "false")));
        Arc::new(fault)
    }

    /// For a table that has no column of a `kind`, whose usual heading is `usual`. This `column` shows that it matters.
    pub fn no_column(&self, column: usize, attribute: &str, kind: &str, usual: &str) -> Diagnostic {
        let cause = format!("this table has no column of {kind}, so `from` would leave `{attribute}` at its default");
        Diagnostic::trial(self.table.header_span(column), cause)
            .fix(format!("add a column `{usual}`, or give the combatant its own `{attribute}`"))
    }

    /// The same, where nothing reads that column.
    pub fn sign(&self, column: usize, attribute: &str, kind: &str, usual: &str) -> Diagnostic {
        let ignore = format!("`{}` is not read: to ignore it, {}", self.heading(column), self.line(column, "false"));
        self.no_column(column, attribute, kind, usual).fix(ignore)
    }

    /// For a column that gives its `own` attribute, and as one of this `kind` would give the `other` too.
    pub fn only_part(&self, column: usize, [own, other]: [&str; 2], kind: &str) -> Diagnostic {
        let cause =
            format!("`{}` gives only `{own}`, so `from` would leave `{other}` at its default", self.heading(column));
        Diagnostic::trial(self.table.header_span(column), cause)
            .fix(format!("if it is a monster's {kind}, {}", self.line(column, &format!("\"{kind}\""))))
            .fix(format!("if not, {}", self.line(column, &format!("\"{own}\""))))
    }

    /// For a column whose figures would suit either of `attributes`.
    pub fn either(&self, column: usize, most: Rational64, [own, other]: [&str; 2]) -> Arc<Diagnostic> {
        let cause = format!("`{}` has no figure above {most}, so it may be `{own}` or `{other}`", self.heading(column));
        let fix = |name: &str| format!("if it is `{name}`, {}", self.line(column, &format!("\"{name}\"")));
        Arc::new(Diagnostic::trial(self.table.header_span(column), cause).fix(fix(other)).fix(fix(own)))
    }

    fn slip(&self, row: usize) -> String {
        format!("if only this row is wrong, mend it, or add `leave_out = [{:?}]` to the axis", self.table.text(row, 0))
    }

    /// For a column whose heading suggests the first of `attributes`, and whose figure in this row the other.
    pub fn above(&self, row: usize, column: usize, least: Rational64, attributes: [&str; 2]) -> Arc<Diagnostic> {
        let (heading, [own, other]) = (self.heading(column), attributes);
        let fault = self
            .at(row, column, format!("`{heading}` has a figure above {least}, so it may be `{other}` and not `{own}`"))
            .fix(format!("if the whole column is, {}", self.line(column, &format!("\"{other}\""))))
            .fix(format!("if not, {}", self.line(column, &format!("\"{own}\""))));
        Arc::new(fault.fix(self.slip(row)))
    }

    pub fn off_scale(
        &self,
        row: usize,
        column: usize,
        scale: &RangeInclusive<Rational64>,
        attribute: &str,
    ) -> Arc<Diagnostic> {
        let (heading, text, least, most) =
            (self.heading(column), self.table.text(row, column), scale.start(), scale.end());
        let cause = format!(
            "`{heading}` seems to be on another scale: it has `{text}`, and `{attribute}` is from {least} to {most}"
        );
        let forms = self.line(column, &format!("{{ forms = {{ {text:?} = {most} }} }}"));
        let fault = self
            .at(row, column, cause)
            .fix(format!("to ignore the column, {}", self.line(column, "false")))
            .fix(format!("to translate it, {forms}, with a form for each of its figures"))
            .fix(format!("to use its numbers as they are, {}", self.line(column, &format!("\"{attribute}\""))));
        Arc::new(fault.fix(self.slip(row)))
    }

    pub fn range_key(&self, row: usize, column: usize, attribute: &str) -> Arc<Diagnostic> {
        let cause = format!("`{}` is the key of a row, so it gives no `{attribute}`", self.table.text(row, column));
        Arc::new(self.at(row, column, cause).fix(format!("give the combatant its own `{attribute}`")))
    }

    pub fn no_function(&self, row: usize, column: usize, attribute: &str) -> Arc<Diagnostic> {
        let cause = format!(
            "`{}` differs from attack to attack, but `{attribute}` holds one value",
            self.table.text(row, column)
        );
        Arc::new(self.at(row, column, cause).fix(format!("declare it as `\"{attribute}()\"`")))
    }

    pub fn total(&self, row: usize) -> Arc<Diagnostic> {
        Arc::new(self.at(row, 0, "this row seems to add up or average the others".into()))
    }

    pub fn section(&self, row: usize, column: usize) -> Arc<Diagnostic> {
        Arc::new(self.at(row, column, "this row has only a name, so it seems to be a heading".into()))
    }
}

fn fills_key(told: Option<&str>) -> String {
    told.map(|told| format!("fills = \"{told}\", ")).unwrap_or_default()
}
