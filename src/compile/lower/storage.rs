//! Reading and changing stored values. One that never changes and was not rolled takes no room in the model.

use rustc_hash::FxHashMap;

use super::{Lowerer, Moment, words::joined};
use crate::{
    compile::{
        facts::{Reach, Slot},
        slips::StoredRead,
        value::{Mixed, Number, Storable, Tier, Value, Who, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Lifetime, Operand, Range, VariableId},
    scenario::{Attribute, ProfileSource, Setting},
    syntax::{Expr, ExprKind, Words},
};

#[derive(Default)]
pub struct Storage<'a> {
    pub variable: Option<VariableId>,
    /// A copy of the starting values, for `at_start`, and the profiles that it holds.
    pub originals: Option<(VariableId, Vec<usize>)>,
    /// For each profile whose starting value has been asked for.
    pub starts: FxHashMap<usize, Start<'a>>,
}

#[derive(Clone)]
pub struct Start<'a> {
    /// The value, if it can be used anywhere without loading it.
    pub fixed: Option<Value<'a>>,
    /// What was put in the slot's variable, if anything has been.
    pub stored: Option<Range>,
    pub rolled: bool,
}

impl<'a> Lowerer<'a> {
    pub fn read(&mut self, slot: Slot, who: &Who, span: &'a Span) -> Result<Value<'a>> {
        if let Some(checked) = self.checking_out.as_ref().filter(|_| !self.looking_back) {
            let own = who.tier == Tier::Member && who.index == checked.index;
            self.facts.learn_out_reads(slot, if own { Reach::Own } else { Reach::Anyone });
        }
        if let Some(record) = self.slips.starting.as_mut().filter(|_| !self.looking_back) {
            let mention = self.visits.get(record.depth).map_or(span, |visit| visit.span);
            record.reads.extend(who.profiles.iter().map(|&profile| StoredRead { slot, profile, mention }));
        }
        let mut all_fixed = true;
        for &profile in &who.profiles {
            let start = self.start(slot, profile, span)?;
            all_fixed &= start.fixed.is_some();
            if start.rolled && matches!(slot, Slot::Attribute(..)) {
                self.dependence.held_roll.get_or_insert(span);
            }
        }
        let facts = self.facts.rely_on(slot);
        let changes =
            self.moment != Moment::StartingValues && who.profiles.iter().any(|&profile| facts.changes_for(profile));
        if all_fixed && (!changes || self.looking_back) {
            let fixed = |this: &mut Self, who: Who| this.storage[&slot].starts[&who.profiles[0]].fixed.clone();
            return self.by_profile(
                who,
                span,
                |_, profile| profile,
                |this, who| Ok(fixed(this, who).unwrap_or(Value::Never)),
            );
        }
        let (variable, starting) = self.variable_for(slot, &who.profiles, span)?;
        if changes && self.looking_back {
            let originals = self.originals(slot, variable, &who.profiles)?;
            let loaded = self.code.load(originals, who.index);
            return Ok(self.decode(slot, loaded));
        }
        // A load is shared with later reads, which may be for the other profiles that the index can reach.
        let is_bounded = !changes && self.roster.accounts_for(who, self.code.range(who.index));
        let loaded = self.code.load_within(variable, who.index, if is_bounded { starting } else { Range::ALL });
        Ok(self.decode(slot, loaded))
    }

    /// The whole number that stands for a holder's value at this point.
    pub fn load(&mut self, slot: Slot, variable: VariableId, index: Operand) -> Operand {
        self.facts.rely_on(slot);
        self.code.load(variable, index)
    }

    /// Reads one of the numbers or flags that the compiler itself keeps.
    pub fn read_operand(&mut self, slot: Slot, who: &Who, span: &'a Span) -> Result<Operand> {
        let value = self.read(slot, who, span)?;
        Ok(self.as_number(value, span)?.top)
    }

    /// Checks that a value suits a slot, and gives the whole number that stands for it there.
    pub fn prepare(&mut self, slot: Slot, who: &Who, value: Value<'a>, span: &'a Span) -> Result<Operand> {
        self.variable_for(slot, &who.profiles, span)?;
        let kind = self.facts.rely_on(slot).kind;
        let value = self.storable(slot, value, kind, span)?;
        if let (Some(Storable::Truth), Value::Number(_)) = (kind, &value) {
            return Err(Diagnostic::meaning(
                span,
                format!("`{}` starts as true or false, but this is a number", self.slot_name(slot)),
            )
            .fix("start it as a number, or store a condition in it"));
        }
        self.encode(slot, value, span)
    }

    /// Changes a stored value to one that is [`Self::prepare`]d, or is the compiler's own and perhaps has known `bounds`.
    pub fn write(
        &mut self,
        slot: Slot,
        who: &Who,
        value: Operand,
        bounds: Option<Range>,
        span: &'a Span,
    ) -> Result<()> {
        who.profiles.iter().for_each(|&profile| self.facts.learn_changing(slot, profile));
        let (variable, _) = self.variable_for(slot, &who.profiles, span)?;
        let may_recur = value.reg().is_some()
            && bounds.is_none()
            && matches!(self.facts.about(slot).kind, Some(Storable::Number | Storable::Mixed));
        self.facts.learn_range(slot, bounds.unwrap_or(self.code.range(value)), may_recur);
        self.code.set_variable_range(variable, self.facts.about(slot).range());
        self.code.store(variable, who.index, value);
        Ok(())
    }

    /// The slot's variable, holding the starting values of these profiles, and the range of those values.
    pub fn variable_for(&mut self, slot: Slot, profiles: &[usize], span: &'a Span) -> Result<(VariableId, Range)> {
        let mut ranges = Vec::new();
        for &profile in profiles {
            ranges.push(self.stored_start(slot, profile, span)?);
        }
        Ok((self.variable(slot), ranges.into_iter().reduce(Range::union).unwrap_or(Range::ALL)))
    }

    pub(super) fn variable(&mut self, slot: Slot) -> VariableId {
        let (len, range) = (self.roster.len(slot.tier()), self.facts.about(slot).range());
        let variable = *self
            .storage
            .entry(slot)
            .or_default()
            .variable
            .get_or_insert_with(|| self.code.variable(len, range, Lifetime::Trial));
        self.code.set_variable_range(variable, range);
        variable
    }

    /// A whole number, a truth value, or a word that the slot allows. A table's cell is taken as `expected`.
    pub(super) fn storable(
        &mut self,
        slot: Slot,
        value: Value<'a>,
        expected: Option<Storable>,
        span: &Span,
    ) -> Result<Value<'a>> {
        if let Some(words) = self.declared_words(slot) {
            return self.one_of(words, value, self.slot_name(slot), span).map(Value::Word);
        }
        match self.resolve_cell(value, expected)? {
            Value::Number(number) => Ok(Value::Number(Number::whole(self.as_whole(number, span)))),
            Value::Word(word) => Ok(Value::Word(match self.quoted_words(slot) {
                Some(words) => WordChoice { index: self.place_in(&words, &word), words, listed: true },
                None => word,
            })),
            value @ Value::Holder(_) => {
                Err(Diagnostic::meaning(span, format!("{} cannot be stored", value.described()))
                    .fix("store a number, a word, or true or false; to remember someone, set an attribute on them"))
            }
            value => Ok(value),
        }
    }

    pub(super) fn encode(&mut self, slot: Slot, value: Value<'a>, span: &Span) -> Result<Operand> {
        let Some(kind) = value.firm_kind() else { return Ok(Operand::Const(self.facts.about(slot).range().low)) };
        let earlier = self.facts.about(slot).kind.unwrap_or(kind);
        if earlier.max(kind) == Storable::Mixed {
            self.facts.learn_kind(slot, Storable::Mixed);
            let known =
                Mixed { code: Operand::Const(0), words: self.facts.about(slot).words.clone().unwrap_or_default() };
            let mixed = self.as_mixed(value, span)?;
            let ([_, code], words) = self.on_common_words(&known, &mixed);
            self.facts.learn_words(slot, words);
            return Ok(code);
        }
        if (earlier == Storable::Word) != (kind == Storable::Word) {
            let name = self.slot_name(slot);
            return Err(Diagnostic::meaning(span, format!("`{name}` would hold both words and numbers"))
                .fix(format!("give `{name}` the same kind of value everywhere")));
        }
        self.facts.learn_kind(slot, if earlier == kind { kind } else { Storable::Number });
        let Value::Word(word) = value else { return Ok(self.as_number(value, span)?.top) };
        let words =
            self.facts.about(slot).words.as_ref().map_or(word.words.clone(), |known| joined(known, &word.words));
        let place = self.place_in(&words, &word);
        self.facts.learn_words(slot, words);
        Ok(place)
    }

    pub fn decode(&mut self, slot: Slot, index: Operand) -> Value<'a> {
        let worded = self.facts.about(slot).words.is_some();
        let listed = worded && (self.declared_words(slot).is_some() || self.quoted_words(slot).is_some());
        let facts = self.facts.rely_on(slot);
        match (facts.kind, &facts.words) {
            (None, _) => Value::Never,
            (Some(Storable::Truth), _) => Value::Truth(index),
            (Some(Storable::Mixed), Some(words)) => Value::Mixed(Mixed { code: index, words: words.clone() }),
            (_, Some(words)) => Value::Word(WordChoice { index, words: words.clone(), listed }),
            (_, None) => Value::Number(Number::whole(index)),
        }
    }

    fn declared_words(&self, slot: Slot) -> Option<&'a Words> {
        let Slot::Attribute(tier, place) = slot else { return None };
        self.declarations(tier)[place].words.as_ref()
    }

    /// The words of an attribute that has no `one_of`, if every value that it is given is a quoted word.
    fn quoted_words(&self, slot: Slot) -> Option<Words> {
        let Slot::Attribute(tier, place) = slot else { return None };
        let Attribute { name, default, .. } = &self.declarations(tier)[place];
        let mut given = vec![*default];
        let sides = self.roster.sides.iter().filter_map(|side| side.profile);
        for source in self.cell.combatants.values().chain(sides).flat_map(|profile| &profile.sources) {
            match source {
                ProfileSource::Keys(keys) => given.extend(keys.get(name.text.as_str())),
                ProfileSource::Row(_) => return None,
            }
        }
        let assignments = self.cell.effects.iter().flat_map(|effect| &effect.assignments);
        given.extend(assignments.filter(|set| set.name.text == name.text).map(|set| Setting::Expr(&set.value)));
        let quoted = |setting| match setting {
            Setting::Expr(Expr { kind: ExprKind::Word(word), .. }) => Some(word.clone()),
            _ => None,
        };
        given.into_iter().map(quoted).collect::<Option<_>>().map(Words::new)
    }

    pub fn slot_name(&self, slot: Slot) -> &'a str {
        match slot {
            Slot::State(place) => self.cell.state.keys()[place],
            Slot::Attribute(tier, place) | Slot::IsSet(tier, place) => &self.declarations(tier)[place].name.text,
            Slot::Row(..) => "from",
            Slot::Headcount => "headcount",
            Slot::Standing | Slot::StandingCount => "standing",
            Slot::Place => "place",
        }
    }
}
