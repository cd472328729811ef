//! Starting values. Each is compiled when it is first needed, into the start of the trial, so they may read each
//! other in any order, and one that nothing reads costs nothing.

use std::rc::Rc;

use super::{
    context::{Context, Moment, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{Emits, Phrase, TRUE},
        script::LineKind,
        store::{Access, Fixed, Group, Progress, Property, Start, Starts, Tabled},
        value::{Holder, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Lifetime, Operand, Operand::Const, Range, VariableId},
    scenario::{ProfileSource, Trial},
};

impl Evaluator<'_> {
    /// The starting value of a property for those with one profile. `span` is what needs it.
    pub(super) fn start(&mut self, cx: Context, property: Property, profile: usize, span: &Span) -> Result<Start> {
        if cx.moment == Moment::StartingValues && self.store.roster.is_listed(property.tier(), profile) {
            let cause = "a listed side is made for each fight, so the other starting values cannot read it";
            return Err(cx
                .traced(Diagnostic::meaning(span, cause))
                .fix("set the value with an effect that has `on = \"fight_start\"`, or make it a function with `()`"));
        }
        if let Some(start) = self.store.starts.get(property, profile) {
            return Ok(start.clone());
        }
        let mut start = Start::default();
        let visited = (Visited::Start(property, profile), self.store.property_name(property));
        self.visiting(cx, visited, span, |this, cx| {
            if this.is_literal(property, profile)? {
                let who = this.store.roster.first_member(profile);
                return this.starting_value(cx, property.of(&who, span)).map(|value| start.fixed = Some(value));
            }
            this.for_each_at_start(cx, property, profile, |this, cx, who| {
                let (value, rolled) = this.starting_event(cx, property.of(who, span))?;
                start.rolled = rolled;
                // A roll has only one phase, so what it computes stays at hand.
                if value.is_constant() || matches!(this.cell.trial, Trial::Roll) {
                    start.fixed = Some(value);
                } else {
                    start.stored = Some(this.store_start(property, who, value, span)?);
                }
                Ok(())
            })
        })?;
        if start.stored.is_none() {
            start.fixed.get_or_insert(Value::Never);
        }
        self.store.starts.insert(property, profile, start.clone());
        Ok(start)
    }

    /// The starting values for all of a holder's profiles. After the first time, this costs next to nothing for each.
    pub(super) fn starts(&mut self, cx: Context, Access { property, who, span }: Access) -> Result<Rc<Starts>> {
        if let [only] = *who.profiles {
            let Start { fixed, rolled, .. } = self.start(cx, property, only, span)?;
            return Ok(Rc::new(Starts { fixed: fixed.map(Fixed::One), stored: Default::default(), rolled }));
        }
        let is_listed = |&profile: &usize| self.store.roster.is_listed(who.tier, profile);
        let is_refused = cx.moment == Moment::StartingValues && who.profiles.iter().any(is_listed);
        let key = (property, who.profiles.clone());
        if let Some(known) = self.store.starts.joint.get(&key).filter(|_| !is_refused) {
            return Ok(known.clone());
        }
        let (mut values, mut rolled) = (Vec::with_capacity(who.profiles.len()), false);
        for &profile in &who.profiles {
            let start = self.start(cx, property, profile, span)?;
            rolled |= start.rolled;
            if let Some(value) = start.fixed {
                values.push((profile, value));
            }
        }
        let fixed = (values.len() == who.profiles.len())
            .then(|| Tabled::new(&self.store.roster, who.tier, &values).map_or(Fixed::Unlike(values), Fixed::Tabled));
        let starts = Rc::new(Starts { fixed, stored: Default::default(), rolled });
        self.store.starts.joint.insert(key, starts.clone());
        Ok(starts)
    }

    /// Has the property's variable hold a profile's starting value, and gives its range.
    pub(super) fn stored_start(
        &mut self,
        cx: Context,
        property: Property,
        profile: usize,
        span: &Span,
    ) -> Result<Range> {
        let mut start = self.start(cx, property, profile, span)?;
        if let (None, Some(value)) = (start.stored, start.fixed.clone()) {
            self.for_each_at_start(cx, property, profile, |this, _, who| {
                this.store_start(property, who, value, span).map(|range| start.stored = Some(range))
            })?;
            self.store.starts.insert(property, profile, start.clone());
        }
        Ok(start.stored.unwrap_or(Range::only(0)))
    }

    /// A variable that keeps what the property's own `variable` starts with for these profiles.
    pub(super) fn originals(&mut self, cx: Context, access: Access, variable: VariableId) -> Result<VariableId> {
        let property = access.property;
        let (len, range) = (self.store.roster.len(property.tier()), self.emit.code.variable_range(variable));
        let known = self.store.originals.remove(&property);
        let (originals, mut copied) =
            known.unwrap_or_else(|| (self.emit.code.variable(len, range, Lifetime::Trial), Default::default()));
        for &profile in &access.who.profiles {
            if copied.insert(profile) {
                self.for_each_at_start(cx, property, profile, |this, _, who| {
                    let value = this.emit.code.load(variable, who.index);
                    this.emit.code.store(originals, who.index, value);
                    Ok(())
                })?;
            }
        }
        self.store.originals.insert(property, (originals, copied));
        Ok(originals)
    }

    /// Writes code among the starting values of the trial, or of its listed side.
    pub fn among_starts<T>(
        &mut self,
        cx: Context,
        is_listed: bool,
        write: impl FnOnce(&mut Self, Context) -> Result<T>,
    ) -> Result<T> {
        let (moment, depth) = if is_listed { (Moment::Entering, 2) } else { (Moment::StartingValues, 1) };
        let (cx, from) = (Context { visit: cx.visit, ..Context::at(moment) }, self.slips.trace.end());
        let result = self.ahead(depth, |this| this.settled(|this| write(this, cx)))?;
        self.slips.trace.forget(from);
        Ok(result)
    }

    fn for_each_at_start(
        &mut self,
        cx: Context,
        property: Property,
        profile: usize,
        write: impl FnOnce(&mut Self, Context, &Holder) -> Result<()>,
    ) -> Result<()> {
        self.among_starts(cx, self.store.roster.is_listed(property.tier(), profile), |this, cx| {
            if property.tier() != Tier::Member {
                return write(this, cx, &Holder::fixed(property.tier(), profile));
            }
            // The room for a rolled headcount may not all be taken. Those who are absent are just not standing.
            let members = this.store.roster.groups[profile].members.clone();
            let everyone = Const(members.len() as i64);
            let is_for_all = matches!(property, Property::Standing | Property::Place | Property::InFront(_));
            let count = if is_for_all { everyone } else { this.headcount(cx, profile)? };
            let count = this.emit.code.binary(Binary::Min, count, everyone);
            this.repeat(members.start.into(), count, |this, index| write(this, cx, &Holder::member(index, [profile])))
        })
    }

    fn store_start(&mut self, property: Property, who: &Holder, value: Value, span: &Span) -> Result<Range> {
        let value = self.store.encode(&mut self.emit, property, value, span)?;
        let range = self.emit.code.range(value);
        self.store.facts.learn_range(property, range, false);
        self.store.put(&mut self.emit.code, property, who, value);
        Ok(range)
    }

    /// One holder's starting value, and whether it depends on dice.
    fn starting_event(&mut self, cx: Context, access: Access) -> Result<(Value, bool)> {
        let Access { property, who, .. } = access;
        let subject = match who.tier {
            Tier::Trial | Tier::Backlog => None,
            Tier::Group => Some(Holder::fixed(Tier::Side, self.store.roster.groups[who.profiles[0]].side)),
            Tier::Side | Tier::Member => Some(who.clone()),
        };
        let cx = Context { subject: subject.as_ref(), ..cx };
        self.event(cx, |this| {
            let from = this.slips.trace.end();
            let (value, dependence) = this.tracking(|this| this.starting_value(cx, access))?;
            this.slips.end_start(&this.store, property, who.profiles[0], from);
            let is_users = matches!(property, Property::State(_) | Property::Attribute(..) | Property::Headcount);
            if dependence.random() && is_users && this.narrating(cx) {
                let mut phrases = this.store.describe(property, who);
                phrases.extend([Phrase::text(" starts at "), value.clone().into()]);
                this.emit.narrate(LineKind::Change, phrases);
            }
            Ok((value, dependence.random()))
        })
    }

    fn starting_value(&mut self, cx: Context, Access { property, who, span }: Access) -> Result<Value> {
        let (profile, whole) = (who.profiles[0], Value::whole);
        Ok(match property {
            Property::State(place) => {
                let expr = self.cell.state[place];
                let value = self.value(cx, expr)?;
                self.store.storable(&mut self.emit, property, value, None, &expr.span)?
            }
            Property::Attribute(_, place) => self.given_value(cx, place, who, 0)?,
            Property::IsSet(_, place) => Value::Truth(self.is_given(cx, place, who, 0)?),
            Property::Row(tier, source) => match self.store.roster.described(tier, profile).1.get(source) {
                Some(ProfileSource::Row(row)) => whole(self.row_number(cx, row)?),
                _ => Value::Never,
            },
            Property::Headcount => whole(self.rolled_headcount(cx, profile, span)?),
            Property::Initiative(_) => whole(Const(0)),
            Property::Series(progress) => whole(Const(matches!(progress, Progress::Fights | Progress::IsDue).into())),
            Property::Deferred | Property::Role(..) | Property::Denominator(..) => Value::Never,
            Property::Standing => Value::Truth(self.is_present(cx, who)?),
            Property::InFront(depth) => {
                let place = self.starting_value(cx, Property::Place.of(who, span))?;
                let place = self.emit.as_number(place, span)?.numerator;
                Value::Truth(self.emit.code.binary(Binary::AtMost, place, Const(depth)))
            }
            Property::Rear(depth) => whole(Const(i64::from(self.store.roster.sides[profile].members.start) + depth)),
            Property::Place => {
                let (in_earlier_groups, headcount) =
                    (self.headcount_before(cx, profile)?, self.headcount(cx, profile)?);
                let in_group = self.earlier_in_group(who);
                let in_group = self.emit.code.binary(Binary::Min, in_group, headcount);
                let earlier = self.emit.checked(Binary::Add, in_earlier_groups, in_group, span);
                whole(self.emit.code.add(earlier, 1))
            }
            Property::StandingCount => whole(self.size_of(cx, profile)?),
        })
    }

    /// That of the present entry of the group's side.
    fn rolled_headcount(&mut self, cx: Context, group: usize, span: &Span) -> Result<Operand> {
        let Group { side, ref headcounts, .. } = self.store.roster.groups[group];
        let (headcounts, Trial::Fight(fight)) = (headcounts.clone(), &self.cell.trial) else { return Ok(Const(1)) };
        let entry =
            if fight.sides[side].entries.len() > 1 { self.progress(cx, Progress::Entry, span)? } else { Const(0) };
        let mut so_far = (headcounts.len() < fight.sides[side].entries.len()).then_some(Const(0));
        for (place, expr) in headcounts {
            let applies = self.emit.code.equals(entry, place as i64);
            let count = self.guarded(applies, |this| {
                let count = this.whole(cx, expr)?;
                Ok(this.emit.counted(count, limits::SIDE_MEMBERS, "combatants on a side", &expr.span))
            })?;
            so_far = count.map(|count| self.emit.code.select(applies, count, so_far.unwrap_or(count))).or(so_far);
        }
        Ok(so_far.unwrap_or(Const(0)))
    }

    /// Whether a member's place in its group is taken in this fight.
    pub fn is_present(&mut self, cx: Context, who: &Holder) -> Result<Operand> {
        let Some(&(_, expr)) = self.store.roster.groups[who.profiles[0]].headcounts.first() else { return Ok(TRUE) };
        let (earlier, index) = (self.earlier_in_group(who), self.of_group(who, |group, _| group as i64));
        let group = Holder { tier: Tier::Group, index, profiles: who.profiles.clone(), picked_from: None };
        let headcount = self.read_operand(cx, Property::Headcount.of(&group, &expr.span))?;
        Ok(self.emit.code.binary(Binary::Less, earlier, headcount))
    }

    fn earlier_in_group(&mut self, who: &Holder) -> Operand {
        let less = self.of_group(who, |_, group| -i64::from(group.members.start));
        self.emit.code.binary(Binary::Add, who.index, less)
    }

    /// A number that goes by a member's group.
    fn of_group(&mut self, who: &Holder, number: impl Fn(usize, &Group) -> i64) -> Operand {
        let roster = &self.store.roster;
        let mut numbers = who.profiles.iter().map(|&group| (group, number(group, &roster.groups[group])));
        match numbers.len() {
            1 => Const(numbers.next().map_or(0, |(_, only)| only)),
            _ => self.emit.code.lookup_some(roster.by_element(Tier::Member, numbers), who.index),
        }
    }

    /// How many a group started with.
    pub fn headcount(&mut self, cx: Context, group: usize) -> Result<Operand> {
        match self.store.roster.groups[group].headcounts.first() {
            Some(&(_, expr)) => {
                self.read_operand(cx, Property::Headcount.of(&Holder::fixed(Tier::Group, group), &expr.span))
            }
            None => Ok(TRUE),
        }
    }

    /// How many are in the earlier groups of its side. It holds only among that side's starting values.
    pub fn headcount_before(&mut self, cx: Context, group: usize) -> Result<Operand> {
        let side = self.store.roster.groups[group].side;
        let (first, is_listed) = (self.store.roster.sides[side].groups.start, self.store.roster.listed == Some(side));
        loop {
            let sums = self.store.running_headcounts.entry(side).or_insert_with(|| vec![Const(0)]);
            if let Some(&sum) = sums.get(group - first) {
                return Ok(sum);
            }
            let (last, so_far) = (sums.len() - 1, sums[sums.len() - 1]);
            let sum = self.among_starts(cx, is_listed, |this, cx| {
                this.headcount(cx, first + last).map(|count| this.emit.code.binary(Binary::Add, so_far, count))
            })?;
            let sums = self.store.running_headcounts.entry(side).or_default();
            // A headcount may itself have needed this sum.
            sums.extend((sums.len() == last + 1).then_some(sum));
        }
    }
}
