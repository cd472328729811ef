//! An expression with its whole numbers taken out, so that `2d6 + 1` and `d8 + 3` are seen to be alike.

use std::mem::discriminant;

use super::{Arithmetic, BuiltinFunction, ColumnChoice, Dice, Expr, ExprKind, FaceTest, Faces};

pub struct Pattern {
    /// The expression, with the name [`Pattern::gap`] in place of each of `numbers`.
    pub template: Expr,
    /// The same for two templates only if they mean the same.
    pub outline: String,
    pub numbers: Vec<i64>,
}

impl Pattern {
    pub fn of(expr: &Expr) -> Self {
        let (mut template, mut numbers) = (expr.clone(), Vec::new());
        let mut pending = vec![&mut template];
        while let Some(part) = pending.pop() {
            match part.kind {
                ExprKind::Number(number) if number.is_integer() => {
                    part.kind = ExprKind::Name(Self::gap(numbers.len()));
                    numbers.push(number.to_integer());
                }
                _ => pending.extend(open_children(part)),
            }
        }
        Self { outline: template.parts().map(label).collect(), template, numbers }
    }

    /// What stands for the `place`th number. No user can write it.
    pub fn gap(place: usize) -> String {
        format!("#{place}")
    }
}

/// Those in which a number may vary at little cost. A divisor or a table's key is best left fixed.
fn open_children(expr: &mut Expr) -> Vec<&mut Expr> {
    use BuiltinFunction::*;
    let takes_numbers = |function| matches!(function, Min | Max | Abs | Floor | Ceil | Round | Clamp | Times | Percent);
    match &mut expr.kind {
        ExprKind::Negate(only)
        | ExprKind::Not(only)
        | ExprKind::Arithmetic(Arithmetic::Divide | Arithmetic::FloorDivide | Arithmetic::Remainder, only, _) => {
            vec![only]
        }
        ExprKind::Arithmetic(_, a, b) | ExprKind::Compare(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) => {
            vec![a, b]
        }
        ExprKind::If(a, b, c) => vec![a, b, c],
        ExprKind::Call(name, arguments) if BuiltinFunction::named(&name.text).is_none_or(takes_numbers) => {
            arguments.iter_mut().collect()
        }
        ExprKind::Dice(dice) => match &mut **dice {
            Dice { count, faces: Faces::Numbered(sides), .. } => vec![count, sides],
            Dice { count, .. } => vec![count],
        },
        _ => Vec::new(),
    }
}

/// All that a part says besides its children, and how many those are.
fn label(part: &Expr) -> String {
    let detail = match &part.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Blank(blank) => format!("{blank:?}"),
        ExprKind::Truth(truth) => truth.to_string(),
        ExprKind::Word(word) => format!("{:?}", word.as_str()),
        ExprKind::Name(name) => format!("{name:?}"),
        ExprKind::Attribute(_, name) => format!("{:?}", name.text),
        ExprKind::Call(name, arguments) | ExprKind::AttributeCall(_, name, arguments) => {
            format!("{:?}", (&name.text, arguments.len()))
        }
        ExprKind::Lookup(lookup) => {
            let keys = Vec::from_iter(lookup.row.keys.iter().map(|key| key.column.as_ref().map(|name| &name.text)));
            let column = if let ColumnChoice::Named(name) = &lookup.column { Some(&name.text) } else { None };
            format!("{:?}", (&lookup.row.table.text, keys, column))
        }
        ExprKind::Dice(dice) => modifiers(dice),
        ExprKind::Arithmetic(op, ..) => format!("{op:?}"),
        ExprKind::Compare(comparison, ..) => format!("{comparison:?}"),
        ExprKind::InList(_, list) => list.len().to_string(),
        ExprKind::InRange(_, low, high) => format!("{:?}", (low.comparison, high.comparison)),
        ExprKind::Statistic(measure) => format!("{:?}", measure.span.text()),
        ExprKind::Negate(_)
        | ExprKind::Not(_)
        | ExprKind::And(..)
        | ExprKind::Or(..)
        | ExprKind::If(..)
        | ExprKind::Counted => String::new(),
    };
    format!("{:?}{detail};", discriminant(&part.kind))
}

fn modifiers(Dice { count: _, faces, reroll, explode, min, max, keep, trim, successes }: &Dice) -> String {
    let test = discriminant::<FaceTest>;
    let modifiers = (
        if let Faces::Listed(faces) = faces { Some(faces) } else { None },
        reroll.as_ref().map(|(how, face)| (how, test(face))),
        explode.as_ref().map(|(how, face)| (how, face.as_ref().map(test))),
        [min, max].map(Option::is_some),
        [keep, trim].map(|end| end.as_ref().map(|(end, _)| end)),
        successes.as_ref().map(test),
    );
    format!("{modifiers:?}")
}
