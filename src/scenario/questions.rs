//! The arguments of `oddsmith roll`: expressions, and the names and axes that they read.

use std::{ops::Range, path::Path};

use super::{
    Definition, Scenario, axes, checks,
    load::NO_FILES,
    loader::{Loader, Location},
    measures::{Line, with_measures},
};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{Item, Node, Read, Toml},
    syntax::{
        BuiltinFunction, Comparison, Expr, ExprKind, Faces, Ident, MeasureExpr, MeasureLine, Progression, Statistic,
        describe, parse_measure, parse_roll, parse_signature, statistics_in,
    },
};

/// One expression, with the names and axes that it reads, directly or through each other.
pub(crate) struct Question {
    pub text: String,
    value: Expr,
    given: Option<Expr>,
    names: Vec<Name>,
}

/// `r=3d6`, `f(x)=x + 1`, or an axis: `n=1..10` or `n=2,4,8`.
#[derive(Clone)]
struct Name {
    ident: Ident,
    /// As it would stand under `[define]` or, if it is a list, under `[vary]`.
    item: Item,
    /// Its values, other than ranges.
    values: Vec<Expr>,
    /// Its one value has a statistic in it, or another name that is a measure.
    is_measure: bool,
}

impl Question {
    /// A question for each argument that is an expression. Messages show the arguments as the lines of one text.
    pub fn all(arguments: &[&str]) -> Result<Vec<Self>> {
        let (whole, mut start) = (Excerpt::whole("expression", &arguments.join("\n")), 0);
        let (mut expressions, mut names) = (Vec::new(), Vec::new());
        // With nothing else to work out, `x = 6` is a comparison that lacks a sign.
        let has_expression = arguments.iter().any(|text| naming_sign(&Excerpt::whole("", text)).is_none());
        // A function of the user's own may have a statistic's name.
        let own: Vec<_> = arguments
            .iter()
            .filter_map(|text| Some(&text[..naming_sign(&Excerpt::whole("", text))?]))
            .flat_map(statistics_in)
            .collect();
        let has_statistic = |text: &str| statistics_in(text).any(|name| !own.contains(&name));
        for text in arguments {
            let argument = whole.part(start..start + text.len());
            start += text.len() + 1;
            match naming_sign(&argument).filter(|_| has_expression) {
                Some(sign) => names.push(Name::read(&argument, sign, &names, has_statistic(text))?),
                None if has_statistic(text) => expressions.push((argument.text().to_owned(), figure(&argument)?)),
                None => expressions.push((argument.text().to_owned(), parse_roll(&argument)?)),
            }
        }
        while let Some(place) = names.iter().position(|name| name.becomes_measure(&names)) {
            names[place].is_measure = true;
        }
        let question = |(text, (value, given))| Self { text, value, given, names: Vec::new() }.with_those_read(&names);
        let questions: Vec<_> = expressions.into_iter().map(question).collect();
        let Some(Name { ident, .. }) = names.iter().find(|name| !questions.iter().any(|it| it.has(name))) else {
            return Ok(questions);
        };
        let mentioned = questions.iter().flat_map(Self::parts).filter_map(Expr::name);
        Err(Diagnostic::meaning(&ident.span, format!("`{}` is given a value, but no expression reads it", ident.text))
            .suggest(&ident.text, mentioned)
            .fix("use it in an expression, or leave it out; to compare, write `==`"))
    }

    fn with_those_read(mut self, names: &[Name]) -> Self {
        let is_read = |this: &Self, name: &Name| this.parts().any(|part| part.name() == Some(&name.ident.text));
        while let Some(name) = names.iter().find(|name| !self.has(name) && is_read(&self, name)) {
            self.names.push(name.clone());
        }
        self.names.arrange_by_key(|name| name.item.position);
        self
    }

    fn has(&self, name: &Name) -> bool {
        self.names.iter().any(|own| own.ident.text == name.ident.text)
    }

    fn parts(&self) -> impl Iterator<Item = &Expr> {
        let values = self.names.iter().flat_map(|name| &name.values);
        [&self.value].into_iter().chain(&self.given).chain(values).flat_map(Expr::parts)
    }

    /// How it was read, in plain words.
    pub fn reading(&self) -> String {
        // A function of the user's own is not the built-in one that the words would describe.
        let is_builtin =
            |name: &Name| name.item.name().contains('(') && BuiltinFunction::named(&name.ident.text).is_some();
        let words =
            |expr: &Expr| if self.names.iter().any(is_builtin) { expr.span.text().into() } else { describe(expr) };
        words(&self.value)
            + &self.given.as_ref().map(|given| format!(", given that {}", words(given))).unwrap_or_default()
            + &as_in_roll20(&self.value).unwrap_or_default()
    }

    pub fn explodes(&self) -> bool {
        self.parts().any(|part| matches!(&part.kind, ExprKind::Dice(dice) if dice.explode.is_some()))
    }

    /// Whether it is one figure, such as `mean(2d6) / mean(d8)`, and not a roll.
    pub fn is_figure(&self) -> bool {
        self.parts().any(|part| matches!(part.kind, ExprKind::Statistic(_)))
    }

    /// An analysis whose last measure is this figure.
    pub fn scenario_of_figure(&self) -> Result<Scenario> {
        if let Some(given) = &self.given {
            return Err(Diagnostic::meaning(&given.span, "a figure has no trials to choose among")
                .fix("put `given` inside the brackets of a statistic, as in `mean(damage given hit)`"));
        }
        // No expression can mention this name.
        let own = Ident { text: self.text.clone() + "?", span: self.value.span.clone() };
        let named = self.names.iter().filter(|name| name.is_measure).map(|name| (name.ident.clone(), &name.values[0]));
        self.scenario_of(Vec::new(), named.chain([(own, &self.value)]).map(|(name, expr)| (name, expr.clone())))
    }

    /// An analysis that measures it in each of these ways, given as the measure's name and statistic.
    pub fn scenario(&self, measures: &[(&str, Statistic)]) -> Result<Scenario> {
        let (span, mut shared) = (&self.value.span, Vec::new());
        // Several measures share one roll, under a name that no expression can have.
        let mut named = |text: &str, body: &Expr| {
            if measures.len() == 1 {
                return body.clone();
            }
            let name = Ident { text: text.into(), span: body.span.clone() };
            shared.push(Definition {
                name,
                parameters: None,
                body: body.clone(),
                wraps: false,
                words: None,
                choice: None,
            });
            Expr { kind: ExprKind::Name(text.into()), span: body.span.clone() }
        };
        let (value, given) = (named("the roll", &self.value), self.given.as_ref().map(|it| named("the condition", it)));
        let measures = measures.iter().map(|&(name, statistic)| {
            let (value, given) = (value.clone(), given.clone());
            let whole = given.as_ref().map_or_else(|| span.clone(), |given| span.to(&given.span));
            let kind =
                ExprKind::Statistic(MeasureExpr { statistic, value, given, side: None, span: whole.clone() }.into());
            (Ident { text: name.into(), span: span.clone() }, Expr { kind, span: whole })
        });
        self.scenario_of(shared, measures)
    }

    fn scenario_of(&self, shared: Vec<Definition>, measures: impl Iterator<Item = (Ident, Expr)>) -> Result<Scenario> {
        let lines: Vec<_> =
            measures.map(|(name, expr)| Line { name, text: MeasureLine { expr, side: None } }).collect();
        let source = self.value.span.source().clone();
        let (mut scenario, mut vary) = (Scenario { source, ..Scenario::default() }, Vec::new());
        for Name { item, .. } in self.names.iter().filter(|name| !name.is_measure) {
            match item.node.value {
                Toml::List(_) => vary.push(axes::RawAxis::read(item, "")?),
                _ => scenario.own.layer.definitions.push(Definition::read(item, "")?),
            }
        }
        scenario.own.layer.definitions.extend(shared);
        let mut loader = Loader::new(Path::new(""), &NO_FILES);
        scenario.axes = axes::read(&vary, &scenario.own.layer, &mut loader, &Location::on_disk(""))?;
        checks::checked(with_measures(scenario, &lines)?)
    }
}

/// Reads an argument that has a statistic in it. `distribution(x)` is what a plain `x` gives.
fn figure(argument: &Excerpt) -> Result<(Expr, Option<Expr>)> {
    let MeasureLine { expr, side } = parse_measure(argument)?;
    if let Some(side) = side {
        let fault = Diagnostic::meaning(&side.span, "only a fight has sides");
        return Err(fault.fix("put the fight and this measure in a file, and use `oddsmith run`"));
    }
    Ok(match expr.kind {
        ExprKind::Statistic(whole) if whole.statistic == Statistic::Distribution => (whole.value, whole.given),
        _ => (expr, None),
    })
}

/// Where the `=` is, if the argument gives a name its value.
fn naming_sign(argument: &Excerpt) -> Option<usize> {
    let (name, value) = argument.text().split_once('=')?;
    (!value.starts_with(['=', '<', '>']) && parse_signature(&argument.part(0..name.len())).is_ok())
        .then_some(name.len())
}

impl Name {
    /// Whether it is not yet known for a measure, but is plain arithmetic on one.
    fn becomes_measure(&self, all: &[Self]) -> bool {
        let is_measure = |part: &Expr| all.iter().any(|it| it.is_measure && part.name() == Some(&it.ident.text));
        let is_plain = matches!(self.item.node.value, Toml::Text(_)) && !self.item.name().contains('(');
        !self.is_measure && is_plain && self.values[0].parts().any(is_measure)
    }

    fn read(argument: &Excerpt, sign: usize, earlier: &[Self], has_statistic: bool) -> Result<Self> {
        let (key, value) = (trimmed(argument, 0..sign), trimmed(argument, sign + 1..argument.text().len()));
        let ident = parse_signature(&key)?.name;
        if let Some(other) = earlier.iter().find(|other| other.ident.text == ident.text) {
            return Err(Diagnostic::meaning(&ident.span, format!("`{}` is given a value twice", ident.text))
                .labelled(&other.ident.span, "first here")
                .fix(format!("to try several values, list them: `{}=2,4,8`", key.text())));
        }
        let inside = value.text().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let listed = inside.map(|inside| between_commas(&value.part(1..1 + inside.len())));
        let mut entries = listed.unwrap_or_else(|| between_commas(&value));
        // AnyDice's `[highest 3 of 4d6]` is no list, and gets its own advice.
        if entries.len() == 1 && Progression::read(&entries[0]).is_none() {
            entries = vec![value.clone()];
        }
        let node = |entry: &Excerpt| Node { value: Toml::Text(entry.clone()), span: entry.span().clone() };
        let is_measure = has_statistic && entries.len() == 1 && !key.text().contains('(');
        let parsed = |entry: &Excerpt| {
            if is_measure {
                return parse_measure(entry).map(|line| line.expr);
            }
            node(entry).expr().map_err(|fault| match Progression::misspelt(entry.text()) {
                Some((first, last)) => fault.fix(format!("to try each value, write `{}={first}..{last}`", key.text())),
                None => fault,
            })
        };
        let values = entries.iter().filter(|entry| Progression::read(entry).is_none()).map(parsed);
        let values = values.collect::<Result<Vec<_>>>()?;
        let node = match entries.len() == 1 && values.len() == 1 {
            true => node(&value),
            false => Node { value: Toml::List(entries.iter().map(node).collect()), span: value.span().clone() },
        };
        Ok(Self { ident, item: Item { position: key.span().bytes().start, key, node }, values, is_measure })
    }
}

fn trimmed(whole: &Excerpt, bytes: Range<usize>) -> Excerpt {
    let text = &whole.text()[bytes.clone()];
    let start = bytes.end - text.trim_start().len();
    whole.part(start..start + text.trim().len())
}

/// Splits at the commas that are in no brackets or quotes.
fn between_commas(list: &Excerpt) -> Vec<Excerpt> {
    let (mut entries, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, character) in list.text().char_indices() {
        match character {
            '\'' | '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => entries.push(trimmed(list, std::mem::replace(&mut start, at + 1)..at)),
            _ => {}
        }
    }
    entries.push(trimmed(list, start..list.text().len()));
    entries
}

/// Roll20 counts dice with `5d10>8`, which here compares their sum. A number that fits on one die suggests the former.
fn as_in_roll20(expr: &Expr) -> Option<String> {
    let ExprKind::Compare(comparison, pool, target) = &expr.kind else { return None };
    let (ExprKind::Dice(dice), ExprKind::Number(target)) = (&pool.kind, &target.kind) else { return None };
    let Faces::Numbered(sides) = &dice.faces else { return None };
    let (ExprKind::Number(count), ExprKind::Number(sides)) = (&dice.count.kind, &sides.kind) else { return None };
    let sign = match comparison {
        Comparison::Greater => ">=",
        Comparison::Less => "<=",
        _ => return None,
    };
    let is_likely = *count > 1.into() && target <= sides && dice.keep.is_none() && dice.successes.is_none();
    let counted = format!("{}cs{sign}{target}", pool.span.text());
    is_likely.then(|| format!(". That is their sum; to count dice as Roll20 does, write {counted}"))
}
