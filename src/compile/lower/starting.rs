//! Starting values. Each is compiled when it is first needed, into the start of the trial, so they may read each
//! other in any order, and one that nothing reads costs nothing.

use std::mem::replace;

use super::{
    Lowerer, Moment, Phrase, Setting as EventSetting,
    names::{Visit, Visited},
    storage::Start,
};
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        facts::Slot,
        script::Role,
        slips::StartRecord,
        value::{Mixed, Number, Storable, Tier, Value, Who, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Lifetime, Operand, Range, VariableId},
    scenario::{Attribute, ProfileSource, Setting, Trial},
    syntax::{Expr, ExprKind, RowChoice},
};

/// Where a profile gets an attribute. Profiles with the same origin can share code.
#[derive(PartialEq)]
pub enum Origin {
    Default,
    Word(usize),
    Expr(*const Expr),
    Profile(usize),
}

impl<'a> Lowerer<'a> {
    /// The starting value of a slot for those with one profile. `span` is what needs it.
    pub(super) fn start(&mut self, slot: Slot, profile: usize, span: &'a Span) -> Result<Start<'a>> {
        if let Some(start) = self.storage.get(&slot).and_then(|storage| storage.starts.get(&profile)) {
            return Ok(start.clone());
        }
        let mut start = Start { fixed: None, stored: None, rolled: false };
        let visit = Visit { what: Visited::Start(slot, profile), name: self.slot_name(slot), span };
        self.visiting(visit, |this| {
            this.for_each_at_start(slot, profile, |this, who| {
                let (value, rolled) = this.starting_event(slot, &who, span)?;
                start.rolled = rolled;
                // A roll has only one phase, so what it computes stays at hand.
                if is_constant(&value) || matches!(this.cell.trial, Trial::Roll) {
                    start.fixed = Some(value);
                } else {
                    start.stored = Some(this.store_start(slot, &who, value, span)?);
                }
                Ok(())
            })
        })?;
        if start.stored.is_none() {
            start.fixed.get_or_insert(Value::Never);
        }
        self.storage.entry(slot).or_default().starts.insert(profile, start.clone());
        Ok(start)
    }

    /// Has the slot's variable hold a profile's starting value, and gives its range.
    pub(super) fn stored_start(&mut self, slot: Slot, profile: usize, span: &'a Span) -> Result<Range> {
        let mut start = self.start(slot, profile, span)?;
        if let (None, Some(value)) = (start.stored, start.fixed.clone()) {
            self.for_each_at_start(slot, profile, |this, who| {
                this.store_start(slot, &who, value, span).map(|range| start.stored = Some(range))
            })?;
            self.storage.entry(slot).or_default().starts.insert(profile, start.clone());
        }
        Ok(start.stored.unwrap_or(Range::only(0)))
    }

    /// A variable that keeps what the slot's own `variable` starts with for these profiles.
    pub(super) fn originals(&mut self, slot: Slot, variable: VariableId, profiles: &[usize]) -> Result<VariableId> {
        let (len, range) = (self.roster.len(slot.tier()), self.code.variable_range(variable));
        let known = self.storage.entry(slot).or_default().originals.take();
        let (originals, mut copied) =
            known.unwrap_or_else(|| (self.code.variable(len, range, Lifetime::Trial), vec![]));
        for &profile in profiles {
            if !copied.contains(&profile) {
                copied.push(profile);
                self.for_each_at_start(slot, profile, |this, who| {
                    let value = this.code.load(variable, who.index);
                    this.code.store(originals, who.index, value);
                    Ok(())
                })?;
            }
        }
        self.storage.entry(slot).or_default().originals = Some((originals, copied));
        Ok(originals)
    }

    pub(super) fn is_starting(&self, slot: Slot, profile: usize) -> bool {
        self.visits.iter().any(|visit| visit.what == Visited::Start(slot, profile))
    }

    /// Writes code among the starting values.
    pub fn at_start<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let suspended = self.code.suspend(1);
        let outer = (
            replace(&mut self.moment, Moment::StartingValues),
            self.checking_out.take(),
            replace(&mut self.looking_back, false),
        );
        let (result, _) = self.collecting(|this| this.with_silence(false, lower).inspect(|_| this.spring_traps()))?;
        (self.moment, self.checking_out, self.looking_back) = outer;
        self.code.resume(suspended);
        Ok(result)
    }

    fn for_each_at_start(
        &mut self,
        slot: Slot,
        profile: usize,
        lower: impl FnOnce(&mut Self, Who) -> Result<()>,
    ) -> Result<()> {
        self.at_start(|this| {
            if slot.tier() != Tier::Member {
                return lower(this, Who::fixed(slot.tier(), profile));
            }
            // The room for a rolled headcount may not all be taken. Those who are absent are just not standing.
            let members = this.roster.groups[profile].members.clone();
            let everyone = Operand::Const(members.len() as i64);
            let count = if matches!(slot, Slot::Standing | Slot::Place) { everyone } else { this.headcount(profile)? };
            let count = this.code.binary(Binary::Min, count, everyone);
            this.repeat(members.start.into(), count, |this, index| lower(this, Who::member(index, [profile])))
        })
    }

    fn store_start(&mut self, slot: Slot, who: &Who, value: Value<'a>, span: &Span) -> Result<Range> {
        let value = self.encode(slot, value, span)?;
        let range = self.code.range(value);
        self.facts.learn_range(slot, range, false);
        let variable = self.variable(slot);
        self.code.store(variable, who.index, value);
        Ok(range)
    }

    /// One holder's starting value, and whether it depends on dice.
    fn starting_event(&mut self, slot: Slot, who: &Who, span: &'a Span) -> Result<(Value<'a>, bool)> {
        let subject = match who.tier {
            Tier::Trial => None,
            Tier::Group => Some(Who::fixed(Tier::Side, self.roster.groups[who.profiles[0]].side)),
            Tier::Side | Tier::Member => Some(who.clone()),
        };
        self.event(EventSetting { subject, ..EventSetting::default() }, |this| {
            let record = StartRecord::new(slot, who.profiles[0], this.slot_name(slot), this.visits.len());
            let (outer, earlier_rolls) = (this.slips.starting.replace(record), this.slips.rolls.len());
            let (value, dependence) = this.tracking(|this| this.starting_value(slot, who, span))?;
            this.slips.end_start(outer, earlier_rolls, dependence.rolls);
            if dependence.random() && matches!(slot, Slot::State(_) | Slot::Attribute(..) | Slot::Headcount) {
                let mut phrases = this.describe_slot(slot, who);
                this.narrate(Role::Change, || {
                    phrases.extend([Phrase::text(" starts at "), value.clone().into()]);
                    phrases
                });
            }
            Ok((value, dependence.random()))
        })
    }

    fn starting_value(&mut self, slot: Slot, who: &Who, span: &'a Span) -> Result<Value<'a>> {
        let profile = who.profiles[0];
        let whole = |number| Value::Number(Number::whole(number));
        Ok(match slot {
            Slot::State(place) => {
                let expr = self.cell.state[place];
                self.slips.written_as(&expr.span, Some(expr));
                let value = self.value(expr)?;
                self.storable(slot, value, None, &expr.span)?
            }
            Slot::Attribute(tier, place) => self.given_value(&self.declarations(tier)[place], who, 0)?,
            Slot::IsSet(tier, place) => Value::Truth(self.is_given(&self.declarations(tier)[place], who)?),
            Slot::Row(tier, source) => match self.sources(tier, profile).get(source) {
                Some(ProfileSource::Row(row)) => whole(self.row_number(row)?),
                _ => Value::Never,
            },
            Slot::Headcount => {
                whole(self.roster.groups[profile].headcount.map_or(Ok(TRUE), |expr| self.rolled_headcount(expr))?)
            }
            Slot::Standing => {
                let (earlier, headcount) = (self.earlier_in_group(who), self.headcount(profile)?);
                Value::Truth(self.code.binary(Binary::Less, earlier, headcount))
            }
            Slot::Place => {
                let side = &self.roster.sides[self.roster.groups[profile].side];
                let (in_earlier_groups, headcount) =
                    (self.headcount_of(side.groups.start..profile)?, self.headcount(profile)?);
                let in_group = self.earlier_in_group(who);
                let in_group = self.code.binary(Binary::Min, in_group, headcount);
                let earlier = self.checked(Binary::Add, in_earlier_groups, in_group, span);
                whole(self.code.add(earlier, 1))
            }
            Slot::StandingCount => whole(self.headcount_of(self.roster.sides[profile].groups.clone())?),
        })
    }

    fn earlier_in_group(&mut self, who: &Who) -> Operand {
        self.code.add(who.index, -i64::from(self.roster.groups[who.profiles[0]].members.start))
    }

    /// How many a group started with.
    pub fn headcount(&mut self, group: usize) -> Result<Operand> {
        match self.roster.groups[group].headcount {
            Some(expr) => self.read_operand(Slot::Headcount, &Who::fixed(Tier::Group, group), &expr.span),
            None => Ok(TRUE),
        }
    }

    pub fn headcount_of(&mut self, mut groups: std::ops::Range<usize>) -> Result<Operand> {
        groups.try_fold(Operand::Const(0), |sum, group| {
            self.headcount(group).map(|count| self.code.binary(Binary::Add, sum, count))
        })
    }

    fn rolled_headcount(&mut self, expr: &'a Expr) -> Result<Operand> {
        self.slips.written_as(&expr.span, Some(expr));
        let count = self.whole(expr)?;
        Ok(self.counted(count, limits::SIDE_MEMBERS, "combatants on a side", &expr.span))
    }

    /// Fails the trial unless `count` is from 0 to `most`, and gives a value that always is.
    pub fn counted(&mut self, count: Operand, most: i64, what: &'static str, span: &Span) -> Operand {
        let negative = self.code.binary(Binary::Less, count, Operand::Const(0));
        self.trap(negative, span, &[count], move |span, values| {
            Diagnostic::trial(span, format!("the number of {what} came to {}, which is negative", values[0]))
                .fix("keep it at 0 or more with `max(0, ...)`")
        });
        let too_many = self.code.binary(Binary::Less, Operand::Const(most), count);
        self.trap(too_many, span, &[count], move |span, values| {
            Diagnostic::limit(span, format!("{} is past the limit of {most} {what}", values[0]))
                .fix(format!("use {most} or fewer"))
        });
        self.code.clamp(count, Range::new(0, most))
    }

    fn sources(&self, tier: Tier, profile: usize) -> &'a [ProfileSource<'a>] {
        let profile = if tier == Tier::Side {
            self.roster.sides[profile].profile
        } else {
            Some(self.roster.groups[profile].profile)
        };
        profile.map_or(&[], |profile| &profile.sources)
    }

    pub(super) fn origin_of(&self, tier: Tier, profile: usize, name: &str) -> Origin {
        let origin = self.sources(tier, profile).iter().find_map(|source| match source {
            ProfileSource::Keys(keys) => keys.get(name).map(|setting| match *setting {
                Setting::Word(word) => Origin::Word(word),
                Setting::Expr(expr) => Origin::Expr(expr),
            }),
            ProfileSource::Row(_) => Some(Origin::Profile(profile)),
        });
        origin.unwrap_or(Origin::Default)
    }

    /// An attribute as given by `who`'s sources from the `first`th on, or failing those, its default.
    pub(super) fn given_value(&mut self, attribute: &'a Attribute<'a>, who: &Who, first: usize) -> Result<Value<'a>> {
        let name = attribute.name.text.as_str();
        for (place, source) in self.sources(who.tier, who.profiles[0]).iter().enumerate().skip(first) {
            match source {
                ProfileSource::Keys(keys) if keys.contains_key(name) => {
                    self.note_given(who, name);
                    return self.set_to(attribute, who, keys[name]);
                }
                ProfileSource::Keys(_) => {}
                ProfileSource::Row(row) => {
                    if let Some(column) = self.column_for_attribute(row, attribute.name)? {
                        return self.row_value(attribute, who, (place, row), column);
                    }
                }
            }
        }
        if attribute.follows { Ok(Value::Never) } else { self.set_to(attribute, who, attribute.default) }
    }

    fn note_given(&mut self, who: &Who, name: &str) {
        let owner = |&profile: &usize| match who.tier {
            Tier::Side => self.roster.sides[profile].name,
            _ => self.roster.groups[profile].name,
        };
        self.usage
            .given
            .extend(who.profiles.iter().map(|profile| format!("{}.{name}", owner(profile))).chain([name.into()]));
    }

    /// Whether any of `who`'s sources has the attribute.
    fn is_given(&mut self, attribute: &'a Attribute<'a>, who: &Who) -> Result<Operand> {
        let mut given = FALSE;
        for (place, source) in self.sources(who.tier, who.profiles[0]).iter().enumerate() {
            match source {
                ProfileSource::Keys(keys) if keys.contains_key(attribute.name.text.as_str()) => {
                    self.note_given(who, &attribute.name.text);
                    return Ok(TRUE);
                }
                ProfileSource::Keys(_) => {}
                ProfileSource::Row(row) => {
                    if let Some(column) = self.column_for_attribute(row, attribute.name)? {
                        let number = self.read_operand(Slot::Row(who.tier, place), who, &row.span)?;
                        let filled = self.is_filled(row, number, column)?;
                        given = self.code.or(given, filled);
                    }
                }
            }
        }
        Ok(given)
    }

    fn row_value(
        &mut self,
        attribute: &'a Attribute<'a>,
        who: &Who,
        (source, row): (usize, &'a RowChoice),
        column: usize,
    ) -> Result<Value<'a>> {
        let number = self.read_operand(Slot::Row(who.tier, source), who, &row.span)?;
        if self.start(Slot::Row(who.tier, source), who.profiles[0], &row.span)?.rolled {
            self.dependence.held_roll.get_or_insert(&row.span);
        }
        let filled = self.is_filled(row, number, column)?;
        let from_table = |this: &mut Self| {
            let (cell, span) = this.cell_in_row(row, number, column)?;
            this.as_attribute(attribute, who, cell, span)
        };
        self.choose(filled, &row.span, from_table, |this| this.given_value(attribute, who, source + 1))
    }

    pub(super) fn set_to(
        &mut self,
        attribute: &'a Attribute<'a>,
        who: &Who,
        setting: Setting<'a>,
    ) -> Result<Value<'a>> {
        match setting {
            Setting::Word(word) => Ok(attribute.words.clone().map_or(Value::Never, |words| {
                Value::Word(WordChoice { index: Operand::Const(word as i64), words, listed: true })
            })),
            Setting::Expr(expr) => {
                self.slips.written_as(&expr.span, Some(expr));
                let value = self.value(expr)?;
                self.as_attribute(attribute, who, value, &expr.span)
            }
        }
    }

    fn as_attribute(
        &mut self,
        attribute: &Attribute<'a>,
        who: &Who,
        value: Value<'a>,
        span: &Span,
    ) -> Result<Value<'a>> {
        let expected = match attribute.default {
            Setting::Expr(Expr { kind: ExprKind::Number(_) | ExprKind::Dice(_), .. }) => Some(Storable::Number),
            Setting::Expr(Expr { kind: ExprKind::Truth(_), .. }) => Some(Storable::Truth),
            Setting::Expr(Expr { kind: ExprKind::Word(_), .. }) => Some(Storable::Word),
            _ => None,
        };
        match self.declarations(who.tier).get_index_of(attribute.name.text.as_str()) {
            Some(place) if attribute.parameters.is_none() || attribute.words.is_some() => {
                self.storable(Slot::Attribute(who.tier, place), value, expected, span)
            }
            _ => Ok(value),
        }
    }
}

fn is_constant(value: &Value) -> bool {
    match value {
        Value::Number(Number { top: operand, .. })
        | Value::Truth(operand)
        | Value::Mixed(Mixed { code: operand, .. })
        | Value::Word(WordChoice { index: operand, .. }) => operand.constant().is_some(),
        Value::Holder(_) | Value::Cell(_) => false,
        Value::Never => true,
    }
}
