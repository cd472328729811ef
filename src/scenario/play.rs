//! The sections `[choices]` and `[best]`.
//!
//! A choice is a definition with no formula, so it can take the place of one, be replaced by one, and be wrapped.

use std::sync::Arc;

use super::{
    Cell, Choice, Definition, Event, Measure, Scenario, Working,
    axes::{WordsKeys, lists_values, values_of, words_hint},
    mentions_name,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    document::{At, Item, Read, ValueKind, keys},
    limits,
    model::Goal,
    statistics::Statistic,
    syntax::{Expr, Ident, Signature, Words, parse_name},
};

keys! {
    struct ChoiceKeys: "a choice" {
        /// What can be chosen: a list or a range, as for an axis.
        options: At<Options> = [false, true],
        /// The rolls of the same event that the chooser has seen.
        knowing: Option<Knowing> = ["damage"],
    }
}

keys! {
    pub(super) struct BestKeys: "[best]" {
        /// The chance or mean that the choices are to make as high as they can.
        highest: Option<At<Excerpt>> = "win",
        /// The chance or mean that the choices are to make as low as they can.
        lowest: Option<At<Excerpt>> = "rounds",
    }
}

struct Options(Item);

impl Read for Options {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, Words::KIND, WordsKeys::KIND]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let is_fit = lists_values(&item.node) && item.node.get("rows").is_none();
        let wanted = || item.expected("a list, a range such as \"1..5\", or `{ words = [...] }`", example);
        is_fit.then(|| Self(item.clone())).ok_or_else(wanted)
    }
}

struct Knowing(Vec<Expr>);

impl Read for Knowing {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.node.one_or_more().iter().map(|node| node.expr()).collect::<Result<_>>().map(Self)
    }
}

/// An entry of `[choices]`.
pub(super) struct Chosen(pub Definition);

impl Read for Chosen {
    const KIND: ValueKind = ChoiceKeys::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let name = parse_name(&item.key)?;
        Definition::check_name(&name)?;
        if item.node.section().is_none() {
            let (cause, given) =
                (format!("the choice `{}` needs a section of its own", name.text), item.node.span.text());
            return Err(Diagnostic::meaning(&item.node.span, cause)
                .fix(format!("write `{} = {{ options = {given} }}`", name.text)));
        }
        let ChoiceKeys { options, knowing } = ChoiceKeys::read(item, example)?;
        let (values, words) = values_of(&options.0, None)?;
        if values.len() > limits::OPTIONS {
            return Err(Diagnostic::limit(
                &options.span,
                format!("this is past the limit of {} options", limits::OPTIONS),
            )
            .fix("take bigger steps, as in \"0..10000 by 100\""));
        }
        let (mut labels, mut exprs) = (Vec::<String>::new(), Vec::new());
        for (label, value) in values {
            if labels.contains(&label) {
                return Err(options.fault(format!("`{label}` is among the options twice")).fix("keep one of them"));
            }
            labels.push(label);
            exprs.push(value.expr.map_err(|fault| fault.fix(words_hint("options")))?);
        }
        let Some(body) = exprs.first().cloned() else {
            return Err(options.fault("there is nothing to choose from").fix("write them like `[false, true]`"));
        };
        let choice = Choice { labels, options: exprs, knowing: knowing.map_or_else(Vec::new, |all| all.0) };
        let plain = Definition::new(Signature { name, parameters: None }, body);
        Ok(Self(Definition { wraps: false, words, choice: Some(Arc::new(choice)), ..plain }))
    }
}

/// What `[best]` asks for.
#[derive(Clone, Debug)]
pub struct Best {
    pub measure: Ident,
    pub is_highest: bool,
}

impl Read for Best {
    const KIND: ValueKind = BestKeys::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let best = |name: At<Excerpt>, is_highest| Ok(Self { measure: Ident::any(&name), is_highest });
        match BestKeys::read(item, example)? {
            BestKeys { highest: Some(name), lowest: None } => best(name, true),
            BestKeys { highest: None, lowest: Some(name) } => best(name, false),
            BestKeys { lowest: Some(other), .. } => {
                Err(Diagnostic::meaning(&other.key, "play can be best for only one measure")
                    .fix("keep either `highest` or `lowest`")
                    .fix("to weigh two things, put both in one mean, as in `mean(10 * heroes.wins - rounds)`"))
            }
            BestKeys { .. } => Err(Diagnostic::meaning(item.key.span(), "[best] does not say what is best")
                .fix("add a line like `highest = \"win\"`, with the name of a measure")),
        }
    }
}

impl Best {
    /// Its measure's place among a cell's `measures`, once the analysis has been checked.
    pub fn goal(&self, measures: &[Measure]) -> Option<Goal> {
        let measure = measures.iter().position(|measure| measure.name.text == self.measure.text)?;
        Some(Goal { measure, is_highest: self.is_highest })
    }
}

/// Refuses a `[best]` that has nothing to choose, or no fit measure.
pub(super) fn check_best(scenario: &Scenario) -> Result<()> {
    let Some(best @ Best { measure: Ident { text, span }, .. }) = &scenario.best else { return Ok(()) };
    if scenario.all_layers().flat_map(|layer| &layer.definitions).all(|defined| defined.choice.is_none()) {
        return Err(Diagnostic::meaning(span, "[best] finds the best way to make choices, but there are none")
            .fix("add one, such as `[choices.drink]` with `options = [false, true]`, and use `drink` in a rule")
            .fix("for the best case of an axis, write `[best_case.NAME]` with `along = \"AXIS\"` instead"));
    }
    let measures = &scenario.measures;
    let Some(reported) = scenario.reported.iter().find(|measure| measure.name.text == *text) else {
        let mut members = scenario.reported.iter().flat_map(|measure| &measure.member);
        let names = scenario.reported.iter().map(|measure| measure.name.text.as_str());
        return Err(match members.any(|member| member.measure == *text) {
            true => unfit(span, text, "is a figure for each member").fix("sum them up with `total(side, ...)`"),
            false => Diagnostic::meaning(span, format!("there is no measure called `{text}`")).offer(
                text,
                "the measures are",
                names,
            ),
        });
    };
    let Some(goal) = best.goal(measures).filter(|_| matches!(reported.working, Working::Measured(_))) else {
        return Err(unfit(span, text, "is arithmetic on measures")
            .fix("write it as one mean, such as `mean(heroes.wins - foes.wins)`"));
    };
    let expr = &measures[goal.measure].expr;
    if !matches!(expr.statistic, Statistic::Chance | Statistic::Mean) {
        Err(unfit(span, text, "is neither a chance nor a mean").fix("name a measure like `chance(...)` or `mean(...)`"))
    } else if expr.given.is_some() || expr.side.is_some() {
        Err(unfit(span, text, "counts only some trials").fix("move its condition inside, as in `chance(a and b)`"))
    } else {
        Ok(())
    }
}

fn unfit(span: &Span, measure: &str, flaw: &str) -> Diagnostic {
    Diagnostic::meaning(span, format!("play cannot be made best for `{measure}`, which {flaw}"))
}

/// Refuses an action that would make one choice twice.
pub(super) fn check_actions(cell: &Cell) -> Result<()> {
    for (action, when) in cell.actions.iter().filter_map(|action| Some((action, action.when.as_ref()?))) {
        let effects = cell.effects.iter().filter(|effect| effect.event() == Event::Named(&action.name.text));
        let lines = Vec::from_iter(action.expressions().chain(effects.flat_map(|effect| effect.expressions())));
        for name in cell.choices.iter().map(|&stack| &cell.definitions[stack].root.name.text) {
            let reads = |expr: &Expr| mentions_name(cell, expr, name);
            if let Some(line) = lines.iter().find(|&&line| !std::ptr::eq(line, when) && reads(when) && reads(line)) {
                return Err(Diagnostic::meaning(&line.span, format!("`{name}` would be chosen a second time here"))
                    .labelled(&when.span, "it is first chosen here")
                    .note("an action's `when` is an event of its own, and a choice is made afresh in each event")
                    .fix("use one choice for whether to act and another for how, or write an action for each option"));
            }
        }
    }
    Ok(())
}
