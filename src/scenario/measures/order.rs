//! Which lines of `[measure]` use which others, and an order in which each comes after those that it uses.

use rustc_hash::FxHashMap;

use crate::{
    diagnostic::{Diagnostic, Result, Span},
    syntax::{BuiltinFunction, Expr, ExprKind, Ident, MeasureLine},
};

/// One entry of `[measure]`.
#[derive(Clone, Debug)]
pub struct Line {
    pub name: Ident,
    pub text: MeasureLine,
}

/// An analysis's lines, by name.
pub struct Lines<'a> {
    pub all: &'a [Line],
    places: FxHashMap<&'a str, usize>,
    /// Whether any says `for each`.
    has_sides: bool,
}

/// A mention of another line: `dies`, or `dies(mage)` for one member's part of it.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub line: usize,
    pub member: Option<&'a str>,
    pub span: &'a Span,
}

/// An expression and all within it, but for the insides of statistics.
pub fn outer_parts(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut pending = vec![expr];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        if !matches!(next.kind, ExprKind::Statistic(_)) {
            let first_child = pending.len();
            next.push_children(&mut pending);
            pending[first_child..].reverse();
        }
        Some(next)
    })
}

impl<'a> Lines<'a> {
    pub fn new(all: &'a [Line]) -> Self {
        let places = all.iter().enumerate().map(|(place, line)| (line.name.text.as_str(), place)).collect();
        Self { all, places, has_sides: all.iter().any(|line| line.text.side.is_some()) }
    }

    /// The other line that this very expression, in the line at `own`, names.
    pub fn mention(&self, own: usize, expr: &'a Expr) -> Option<Mention<'a>> {
        let line = *self.places.get(expr.name()?).filter(|&&line| line != own)?;
        let member = match &expr.kind {
            ExprKind::Call(name, _) if BuiltinFunction::named(&name.text).is_some() => return None,
            ExprKind::Call(_, arguments) => match &arguments[..] {
                [Expr { kind: ExprKind::Name(member), .. }] if self.may_have_members(line) => Some(member.as_str()),
                _ => return None,
            },
            _ => None,
        };
        Some(Mention { line, member, span: &expr.span })
    }

    /// Whether a line says `for each`, or could take that from another. Otherwise a call of its name is of a function.
    fn may_have_members(&self, line: usize) -> bool {
        let MeasureLine { expr, side } = &self.all[line].text;
        side.is_some() || self.has_sides && !matches!(expr.kind, ExprKind::Statistic(_))
    }

    /// The mentions in one line. The owner of an attribute and the name of a member are none, whatever they are called.
    pub fn mentions(&self, own: usize) -> Vec<Mention<'a>> {
        let (mut found, mut passed_over) = (Vec::new(), None::<&Span>);
        for part in outer_parts(&self.all[own].text.expr) {
            if passed_over.is_some_and(|span| span.contains(&part.span)) {
                continue;
            }
            if let Some(mention) = self.mention(own, part) {
                found.push(mention);
                passed_over = Some(mention.span);
            } else if let ExprKind::Attribute(owner, _) | ExprKind::AttributeCall(owner, ..) = &part.kind {
                passed_over = matches!(owner.kind, ExprKind::Name(_)).then_some(&owner.span);
            }
        }
        found
    }

    /// The places of all the lines, each after those that it mentions.
    pub fn in_order(&self) -> Result<Vec<usize>> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }
        let (mut order, mut states) = (Vec::new(), vec![State::New; self.all.len()]);
        for first in 0..self.all.len() {
            let (mut path, mut next) = (Vec::new(), Some(first).filter(|&first| states[first] == State::New));
            loop {
                if let Some(line) = next.take() {
                    states[line] = State::Open;
                    path.push((line, self.mentions(line).into_iter()));
                }
                let Some((line, mentions)) = path.last_mut() else { break };
                match mentions.next() {
                    None => {
                        states[*line] = State::Done;
                        order.push(*line);
                        path.pop();
                    }
                    Some(mention) if states[mention.line] == State::Open => {
                        let circle = path.iter().map(|(line, _)| *line).skip_while(|&line| line != mention.line);
                        return Err(self.circle(&Vec::from_iter(circle), mention));
                    }
                    Some(mention) => next = Some(mention.line).filter(|&line| states[line] == State::New),
                }
            }
        }
        Ok(order)
    }

    fn circle(&self, lines: &[usize], last: Mention) -> Diagnostic {
        const MOST_NAMED: usize = 12;
        let name = &self.all[last.line].name.text;
        let mut names: Vec<_> = lines.iter().map(|&line| self.all[line].name.text.as_str()).collect();
        if names.len() > MOST_NAMED {
            names.splice(MOST_NAMED.., ["…"]);
        }
        Diagnostic::meaning(last.span, format!("the measure `{name}` depends on itself"))
            .note(format!("the circle is {} → {name}", names.join(" → ")))
            .fix("work one of them out from the trials, with `chance(…)` or `mean(…)`")
    }
}
