//! Choices: names whose value is one of their options.
//!
//! Like any name, a choice is worked out ahead of its event's effects, once. It lists what it knows besides the stored
//! values, and the exact engine finds what to do with that.

use super::{
    choosing::EventChoices,
    context::{Binding, Context, DiceRule, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{Emits, Phrase},
        legend::SiteLegend,
        script::LineKind,
        value::{Holder, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{self, Operand::Const},
    scenario::{Choice, DefinitionId},
    syntax::{Expr, ExprKind, FightFunction},
};

impl Evaluator<'_> {
    /// Notes what an event is about, as it begins.
    pub(super) fn begin_choices(&mut self, cx: Context) {
        if self.cell.choices.is_empty() {
            return;
        }
        // A stored value that was at hand in a register would be a clue with no name.
        self.emit.code.forget_loads();
        let roles = cx.roles.iter().map(|role| (role.name.to_owned(), role.value.clone())).collect();
        self.memo.choices = EventChoices { subject: cx.subject.cloned(), roles, ..EventChoices::default() };
        cx.subject.into_iter().for_each(|subject| self.note_whose_event(subject));
    }

    pub(super) fn note_whose_event(&mut self, who: &Holder) {
        let side_of = |&profile: &usize| match who.tier {
            Tier::Side => profile,
            _ => self.store.roster.groups[profile].side,
        };
        let first = who.profiles.first().filter(|_| self.in_fight()).map(side_of);
        self.memo.choices.side = first.filter(|&side| who.profiles.iter().all(|other| side_of(other) == side));
    }

    /// Notes whom one of the fight's functions is being asked about.
    pub(super) fn involve(&mut self, function: FightFunction, parameters: &[Binding]) {
        let role = |who: &Binding| (format!("{} in {}", who.name, function.name()), who.value.clone());
        self.memo.choices.roles.extend(parameters.iter().filter(|_| !self.cell.choices.is_empty()).map(role));
    }

    pub(super) fn end_choices(&mut self) {
        let EventChoices { opened, made, mentioned, .. } = std::mem::take(&mut self.memo.choices);
        if let Some((_, event)) = opened {
            self.store.facts.learn_choices(event, &made, mentioned);
        }
    }

    /// Checks a mention of a choice, and has the event's earlier choices made first.
    pub(super) fn mention_choice(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<()> {
        let place = self.place_of(id);
        self.check_choice(cx, place, span).map_err(|error| cx.traced(error))?;
        let (_, event) = self.memo.choices.opened.get_or_insert_with(|| {
            let earlier = self.choosing.openings.entry(span.clone()).or_default();
            *earlier += 1;
            (self.emit.code.observe_ahead_of(self.memo.prologue), (span.clone(), *earlier))
        });
        let expected = self.store.facts.choices.get(event).into_iter().flatten().copied();
        for earlier in Vec::from_iter(expected.filter(|&other| other < place)) {
            self.named_once(cx.in_name(None), DefinitionId { stack: self.cell.choices[earlier], level: 0 }, span)?;
        }
        self.memo.choices.mentioned.insert(place);
        Ok(())
    }

    fn place_of(&self, id: DefinitionId) -> usize {
        self.cell.choices.iter().position(|&stack| stack == id.stack).expect("the cell lists every choice")
    }

    fn check_choice(&mut self, cx: Context, place: usize, span: &Span) -> Result<()> {
        let cell = self.cell;
        let name_of = |place: usize| &cell.definitions[cell.choices[place]].root.name.text;
        let name = name_of(place);
        if let Some(part) = cx.dice.forbids_choices() {
            return Err(Diagnostic::meaning(span, format!("the choice `{name}` cannot be made in {part}"))
                .note("a choice is made afresh in each event, and only where dice may be rolled")
                .fix("keep what was chosen in `[state]` or an attribute with an effect, and read that"));
        }
        if cell.best.is_none() {
            return Err(Diagnostic::meaning(span, format!("nothing says what the choice `{name}` is made for"))
                .fix("add the heading `[best]` and a line like `highest = \"win\"`, with the name of a measure"));
        }
        if let Some(earlier) = self.memo.choices.making.filter(|&making| making < place).map(name_of) {
            return Err(Diagnostic::meaning(
                span,
                format!("`{earlier}` is chosen before `{name}`, so it cannot know it"),
            )
            .fix(format!("list `[choices.{name}]` above `[choices.{earlier}]`")));
        }
        let start = cx.visits().find_map(|visit| match visit.what {
            Visited::Start(property, profile) => Some((property, profile)),
            _ => None,
        });
        self.choosing.in_starts.extend(start.map(|start| (span.clone(), start)));
        let turn_of = self.choosing.turn_of.filter(|_| start.is_none());
        let Some(side) = turn_of.or(self.memo.choices.side) else { return Ok(()) };
        let (other, first) = self.choosing.sides.entry((place, turn_of.is_some())).or_insert((side, span.clone()));
        if *other == side {
            return Ok(());
        }
        let (ours, when) = (self.store.roster.sides[0].name, turn_of.map_or("for", |_| "in the turns of"));
        let error = Diagnostic::meaning(span, format!("the choice `{name}` is reached {when} both sides"))
            .note("every choice is made for the one measure under [best], so the enemy would play to lose")
            .fix(format!(
                "say whose it is, and give the other side a rule, as in `if defender.side == {ours} then {name} else false`, \
                 or `self.side == {ours} and {name}` in an action"
            ));
        Err(if first == span { error } else { error.labelled(first, "and here for the other") })
    }

    /// Starting values are worked out in no set order, so it would be a matter of luck which rolls a choice there had seen.
    pub fn check_choices_in_starts(&self) -> Result<()> {
        for (span, own) in &self.choosing.in_starts {
            if self.store.starts.iter().any(|(other, start)| start.rolled && other != *own) {
                let cause = "this choice is in a starting value, and could not tell which of the others are rolled yet";
                return Err(Diagnostic::meaning(span, cause).fix(
                    "make it in an effect with `on = \"fight_start\"`, or in the first step, where it knows them all",
                ));
            }
        }
        Ok(())
    }

    /// Makes a choice, and gives the value of the option taken.
    pub(super) fn make_choice(&mut self, cx: Context, id: DefinitionId, choice: &Choice) -> Result<Value> {
        let (place, name, from) = (self.place_of(id), &id.of(self.cell).name, self.slips.trace.end());
        let outer = self.memo.choices.making.replace(place);
        if self.memo.choices.made.is_empty() {
            self.learn_situation(cx, &name.span)?;
        }
        choice.knowing.iter().try_for_each(|expr| self.learn(cx, expr))?;
        // Knowing a roll is no use of it.
        self.slips.trace.forget(from);
        let EventChoices { opened, known, made, seen, .. } = &mut self.memo.choices;
        let (operands, labels) = known.iter().cloned().unzip();
        let site = self.choosing.sites.push(SiteLegend {
            choice: place,
            after: made.clone(),
            seen: seen.clone(),
            known: labels,
        });
        let (event, options) = (opened.as_ref().map_or(Const(0), |(start, _)| *start), choice.options.len() as u32);
        made.push(place);
        let taken = self.emit.code.choose(model::Choice { site, options, event, known: operands });
        let chooser = self.memo.choices.subject.iter().flat_map(|who| [who.into(), Phrase::text(" ")]);
        self.emit.narrate(LineKind::Choice(site), chooser.collect());
        self.learn_option(name, choice, taken);
        let value = self.option(cx, &choice.options, 0, taken, &name.span)?;
        self.memo.choices.making = outer;
        Ok(value)
    }

    /// The value of the option that is `taken`, which is among these; the first of them is number `first`.
    fn option(
        &mut self,
        cx: Context,
        options: &[Expr],
        first: usize,
        taken: model::Operand,
        span: &Span,
    ) -> Result<Value> {
        let whole = |option: &Expr| match option.kind {
            ExprKind::Number(number) if number.is_integer() => Some(number.to_integer()),
            _ => None,
        };
        if let Some(numbers) = options.iter().map(whole).collect::<Option<Vec<_>>>() {
            let place = self.emit.code.add(taken, -(first as i64));
            return Ok(Value::whole(self.emit.code.lookup(numbers, place)));
        }
        if let [only] = options {
            return self.value(Context { dice: DiceRule::Allowed, ..cx }, only);
        }
        let (earlier, later) = options.split_at(options.len() / 2);
        let middle = first + earlier.len();
        let is_earlier = self.emit.code.binary(model::Binary::Less, taken, Const(middle as i64));
        self.choose(
            is_earlier,
            span,
            |this| this.option(cx, earlier, first, taken, span),
            |this| this.option(cx, later, middle, taken, span),
        )
    }
}
