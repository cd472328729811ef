//! The value that an attribute is given: by a combatant's or side's own keys, a table's row, or its default.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    alike::{Likeness, Sharing},
    context::{Binding, Context},
    entries::Found,
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::Emits,
        slips::Reliance,
        store::Property,
        value::{Holder, StandIn, Storable, Tier, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Operand, Operand::Const},
    scenario::{Attribute, Content, Entry, ProfileSource, Setting, Table, Trial, mentions_dice},
    syntax::{BuiltinName, Expr, ExprKind, RowChoice},
};

/// With no more spellings of a function than this, each has code of its own.
const FEW_SPELLINGS: usize = 3;

/// Where a profile gets an attribute. Profiles with the same origin can share code.
#[derive(PartialEq, Eq, Hash)]
pub enum Provenance {
    Profile(usize),
    /// These tables, each with its place among the sources, and failing those a word, an expression or the default.
    Shared(SmallVec<[(usize, *const Table); 1]>, Option<usize>, Option<Likeness>),
}

/// The sources that may give a profile an attribute: rows in turn, and failing those, a key.
struct Sources<'a> {
    columns: SmallVec<[Column<'a>; 1]>,
    key: Option<Setting<'a>>,
}

#[derive(Clone, Copy)]
struct Column<'a> {
    source: usize,
    row: &'a RowChoice,
    table: &'a Arc<Table>,
    column: usize,
}

impl<'a> Sources<'a> {
    fn expr(&self) -> Option<&'a Expr> {
        if let Some(Setting::Expr(expr)) = self.key { Some(expr) } else { None }
    }
}

enum Giver<'a> {
    Key(Setting<'a>),
    Column(Filled<'a>),
}

/// A column that gives a value only if the row of this number has one there.
#[derive(Clone, Copy)]
struct Filled<'a> {
    source: usize,
    row: &'a RowChoice,
    number: Operand,
    table: &'a Arc<Table>,
    column: usize,
}

/// An attribute is known by its `place` among the declarations.
impl<'a> Evaluator<'a> {
    /// Where each of `who`'s profiles gets an attribute that is a function.
    pub(super) fn origins(&mut self, who: &Holder, name: &str) -> Result<Vec<Provenance>> {
        let all = self.sources_of_each(who, name)?;
        let likenesses = self.alike.likenesses(&Vec::from_iter(all.iter().map(Sources::expr)), FEW_SPELLINGS);
        let origin = |((&profile, Sources { columns, key }), likeness)| {
            let sources = self.store.roster.described(who.tier, profile).1;
            let has_row = sources.iter().any(|source| matches!(source, ProfileSource::Row(_)));
            let is_quoted = self.alike.sharing == Sharing::Spellings && !columns.is_empty();
            if has_row && (who.profiles.len() == 1 || is_quoted || !self.alike.may_share()) {
                return Provenance::Profile(profile);
            }
            let word = if let Some(Setting::Word(word)) = key { Some(word) } else { None };
            Provenance::Shared(columns.iter().map(|it| (it.source, Arc::as_ptr(it.table))).collect(), word, likeness)
        };
        Ok(who.profiles.iter().zip(all).zip(likenesses).map(origin).collect())
    }

    /// The value of a function, for profiles that have one origin.
    pub(super) fn given_function(&mut self, cx: Context, place: usize, who: &Holder) -> Result<Value> {
        let name = &self.store.declarations(who.tier)[place].name.text;
        if who.profiles.len() == 1 || self.sources_of(who.tier, who.profiles[0], name)?.columns.is_empty() {
            return self.given_value(cx, place, who, 0);
        }
        let rows = |sources: &Sources| Arc::from_iter(sources.columns.iter().map(|it| it.row.span.clone()));
        let all = Vec::from_iter(self.sources_of_each(who, name)?.iter().map(rows));
        let spans = all[0].clone();
        let others = self.store.roster.by_element(who.tier, who.profiles.iter().copied().zip(all)).into();
        self.standing_in(StandIn { spans, others, index: who.index }, |this| this.given_value(cx, place, who, 0))
    }

    /// Whether a combatant's starting value is written as it is, so that it needs no event of its own.
    pub(super) fn is_literal(&self, property: Property, profile: usize) -> Result<bool> {
        let (Property::Attribute(Tier::Member, place) | Property::IsSet(Tier::Member, place)) = property else {
            return Ok(false);
        };
        let Attribute { name, default, follows, words, .. } = &self.cell.attributes[place];
        let Sources { columns, key } = self.sources_of(Tier::Member, profile, &name.text)?;
        let is_literal = match key.unwrap_or(*default) {
            _ if matches!(property, Property::IsSet(..)) || (*follows && key.is_none()) => true,
            Setting::Word(_) => true,
            Setting::Expr(Expr { kind: ExprKind::Truth(_), .. }) => words.is_none(),
            Setting::Expr(Expr { kind: ExprKind::Number(number), .. }) => words.is_none() && number.is_integer(),
            Setting::Expr(_) => false,
        };
        Ok(is_literal && columns.is_empty() && !self.store.roster.groups[profile].members.is_empty())
    }

    /// An attribute as given by `who`'s sources from the `first`th on, or failing those, its default.
    pub(super) fn given_value(&mut self, cx: Context, place: usize, who: &Holder, first: usize) -> Result<Value> {
        let attribute = &self.store.declarations(who.tier)[place];
        match self.first_giver(cx, attribute, who, first)? {
            None => {
                self.check_default(cx, attribute, who)?;
                if attribute.follows { Ok(Value::Never) } else { self.set_to(cx, place, who, attribute.default) }
            }
            Some(Giver::Key(Setting::Expr(_))) if who.profiles.len() > 1 => {
                let all = self.sources_of_each(who, &attribute.name.text)?;
                let exprs = who.profiles.iter().zip(all).filter_map(|(&profile, it)| Some((profile, it.expr()?)));
                let exprs = self.store.roster.by_element(who.tier, exprs);
                self.one_of_alike(cx, &exprs, who.index, |this, cx, expr| {
                    this.set_to(cx, place, who, Setting::Expr(expr))
                })
            }
            Some(Giver::Key(setting)) => self.set_to(cx, place, who, setting),
            Some(Giver::Column(filled @ Filled { source, row, .. })) => {
                if self.starts(cx, Property::Row(who.tier, source).of(who, &row.span))?.rolled {
                    self.slips.trace.push(Reliance::Held(row.span.clone()));
                }
                let is_filled = self.has_entry(filled, is_filled);
                let from_table = |this: &mut Self| this.filled_value(cx, place, who, filled);
                self.choose(is_filled, &row.span, from_table, |this| this.given_value(cx, place, who, source + 1))
            }
        }
    }

    fn filled_value(&mut self, cx: Context, place: usize, who: &Holder, filled: Filled) -> Result<Value> {
        let (Filled { row, number, table, column, .. }, attribute) =
            (filled, &self.store.declarations(who.tier)[place]);
        let rows = self.rows_numbered(table, number);
        let span = match rows.places[..] {
            [Some(only)] => &table.entry(only, column).span,
            _ => table.header_span(column),
        };
        let has_dice =
            || rows.places.iter().flatten().any(|&row| matches!(table.entry(row, column).content, Content::Dice(_)));
        let is_plain = !matches!(attribute.default, Setting::Expr(default) if mentions_dice(self.cell, default));
        if attribute.parameters.is_none()
            && !attribute.name.span.source().is_builtin()
            && !matches!(self.cell.trial, Trial::Roll)
            && is_plain
            && has_dice()
        {
            self.slips.dice_from_tables.push((
                Property::Attribute(who.tier, place),
                who.profiles[0],
                row.table.text.clone(),
            ));
        }
        // A routine goes by the number of the attack. Outside one, its first attack stands for it.
        let first = Binding::builtin(BuiltinName::AttackNumber.name(), Value::whole(Const(1)));
        let roles = if cx.role(first.name).is_some() { cx.roles } else { std::slice::from_ref(&first) };
        let entry = self.entry_at(Context { roles, ..cx }, table, &rows, &Found::only(column), &row.span)?;
        self.as_attribute(who.tier, place, entry, span)
    }

    /// Whether the entry in the row that was picked passes a `test`.
    fn has_entry(&mut self, Filled { number, table, column, .. }: Filled, test: fn(&Entry) -> bool) -> Operand {
        let Found { index, places } = self.rows_numbered(table, number);
        let passes = |row: Option<usize>| i64::from(row.is_some_and(|row| test(table.entry(row, column))));
        self.emit.code.lookup(places.iter().copied().map(passes), index)
    }

    /// Fails the trial if one of `who`'s rows should have given the attribute that is left at its default.
    fn check_default(&mut self, cx: Context, attribute: &Attribute, who: &Holder) -> Result<()> {
        let mut first = 0;
        while let Some(Giver::Column(filled)) = self.first_giver(cx, attribute, who, first)? {
            let Filled { source, row, number, table, column } = filled;
            self.usage.defaults.insert([row.table.text.clone(), attribute.name.text.clone()]);
            let (is_missing, table) = (self.has_entry(filled, |entry| entry.refusal.is_some()), table.clone());
            self.emit.trap(is_missing, &row.span, &[number], move |span, values| {
                let refusal = table.entry(values[0] as usize, column).refusal.as_deref();
                refusal.cloned().unwrap_or_else(|| Diagnostic::trial(span, "this row lacks a value"))
            });
            first = source + 1;
        }
        Ok(())
    }

    /// Whether any of `who`'s sources from the `first`th on has the attribute.
    pub(super) fn is_given(&mut self, cx: Context, place: usize, who: &Holder, first: usize) -> Result<Operand> {
        match self.first_giver(cx, &self.store.declarations(who.tier)[place], who, first)? {
            Some(Giver::Column(column)) => {
                // A row that should have given it counts, so that its fault is met in place of the default.
                let filled = self.has_entry(column, |entry| is_filled(entry) || entry.refusal.is_some());
                let later = self.is_given(cx, place, who, column.source + 1)?;
                Ok(self.emit.code.or(filled, later))
            }
            giver => Ok(Const(giver.is_some().into())),
        }
    }

    fn first_giver(
        &mut self,
        cx: Context,
        attribute: &Attribute,
        who: &Holder,
        first: usize,
    ) -> Result<Option<Giver<'a>>> {
        let name = attribute.name.text.as_str();
        let Sources { columns, key } = self.sources_of(who.tier, who.profiles[0], name)?;
        if let Some(&Column { source, row, table, column }) = columns.iter().find(|it| it.source >= first) {
            let number = self.read_operand(cx, Property::Row(who.tier, source).of(who, &row.span))?;
            return Ok(Some(Giver::Column(Filled { source, row, number, table, column })));
        }
        if key.is_some() {
            let owners = who.profiles.iter().map(|&profile| self.store.roster.described(who.tier, profile).0);
            self.usage.given.extend(owners.map(|owner| format!("{owner}.{name}")).chain([name.into()]));
        }
        Ok(key.map(Giver::Key))
    }

    fn sources_of_each(&self, who: &Holder, name: &str) -> Result<Vec<Sources<'a>>> {
        who.profiles.iter().map(|&profile| self.sources_of(who.tier, profile, name)).collect()
    }

    fn sources_of(&self, tier: Tier, profile: usize, name: &str) -> Result<Sources<'a>> {
        let (cell, sources, mut columns) = (self.cell, self.store.roster.described(tier, profile).1, SmallVec::new());
        let gives =
            |source: &ProfileSource, name: &str| matches!(source, ProfileSource::Keys(keys) if keys.contains_key(name));
        for (source, given) in sources.iter().enumerate() {
            if let ProfileSource::Keys(keys) = given
                && let Some(&setting) = keys.get(name)
            {
                return Ok(Sources { columns, key: Some(setting) });
            }
            if let ProfileSource::Row(row) = given
                && let Some(fills) = cell.table(&row.table).map(|_| cell.fills.get(row.table.text.as_str()))?
                && let Some(column) = fills.column(name)
                && !fills.whole_of(name).is_some_and(|whole| sources[..source].iter().any(|it| gives(it, whole)))
            {
                columns.push(Column { source, row, table: &fills.table, column });
            }
        }
        Ok(Sources { columns, key: None })
    }

    pub(super) fn set_to(&mut self, cx: Context, place: usize, who: &Holder, setting: Setting) -> Result<Value> {
        match (setting, self.store.declarations(who.tier)[place].words.clone()) {
            (Setting::Word(word), Some(words)) => Ok(Value::Word(WordChoice::listed(Const(word as i64), words))),
            (Setting::Word(_), None) => Ok(Value::Never),
            (Setting::Expr(expr), _) => {
                let value = self.value(cx, expr)?;
                self.as_attribute(who.tier, place, value, &expr.span)
            }
        }
    }

    fn as_attribute(&mut self, tier: Tier, place: usize, value: Value, span: &Span) -> Result<Value> {
        let attribute = &self.store.declarations(tier)[place];
        let expected = match attribute.default {
            Setting::Expr(Expr { kind: ExprKind::Number(_) | ExprKind::Dice(_), .. }) => Some(Storable::Number),
            Setting::Expr(Expr { kind: ExprKind::Truth(_), .. }) => Some(Storable::Truth),
            Setting::Expr(Expr { kind: ExprKind::Word(_), .. }) => Some(Storable::Word),
            _ => None,
        };
        if attribute.parameters.is_some() && attribute.words.is_none() {
            return Ok(value);
        }
        self.store.storable(&mut self.emit, Property::Attribute(tier, place), value, expected, span)
    }
}

fn is_filled(entry: &Entry) -> bool {
    !matches!(entry.content, Content::Empty)
}
