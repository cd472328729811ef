//! Visiting the parts of an expression.

use super::{ColumnChoice, Dice, Expr, ExprKind, FaceTest, Faces};

impl Expr {
    /// As it is written, but on one line.
    pub fn on_one_line(&self) -> String {
        Vec::from_iter(self.span.text().lines().map(str::trim)).join(" ")
    }

    /// This expression and all within it, outermost and leftmost first.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first_child = pending.len();
            next.push_children(&mut pending);
            pending[first_child..].reverse();
            Some(next)
        })
    }

    /// The name that this very expression reads or calls.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            ExprKind::Call(name, _) => Some(&name.text),
            _ => None,
        }
    }

    /// Adds the expressions directly within this one.
    pub fn push_children<'a>(&'a self, children: &mut Vec<&'a Expr>) {
        match &self.kind {
            ExprKind::Number(_)
            | ExprKind::Blank(_)
            | ExprKind::Truth(_)
            | ExprKind::Word(_)
            | ExprKind::Name(_)
            | ExprKind::Counted => {}
            ExprKind::Attribute(only, _) | ExprKind::Negate(only) | ExprKind::Not(only) => children.push(only),
            ExprKind::Call(_, arguments) => children.extend(arguments),
            ExprKind::AttributeCall(first, _, others) | ExprKind::InList(first, others) => {
                children.push(first);
                children.extend(others);
            }
            ExprKind::Lookup(lookup) => {
                children.extend(lookup.row.keys.iter().map(|key| &key.value));
                if let ColumnChoice::Keyed(key) = &lookup.column {
                    children.push(key);
                }
            }
            ExprKind::Dice(dice) => children.extend(dice.numbers()),
            ExprKind::Arithmetic(_, a, b) | ExprKind::Compare(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                children.extend([&**a, b]);
            }
            ExprKind::InRange(value, low, high) => children.extend([&**value, &low.limit, &high.limit]),
            ExprKind::If(a, b, c) => children.extend([&**a, b, c]),
            ExprKind::Statistic(measure) => children.extend([&measure.value].into_iter().chain(&measure.given)),
        }
    }
}

impl Dice {
    /// The count, the sides and each number in a modifier.
    fn numbers(&self) -> impl Iterator<Item = &Expr> {
        let sides = match &self.faces {
            Faces::Numbered(sides) => Some(sides),
            Faces::Listed(_) => None,
        };
        let numbers = [
            Some(&self.count),
            sides,
            self.reroll.as_ref().map(|(_, test)| test.face()),
            self.explode.as_ref().and_then(|(_, test)| test.as_ref()).map(FaceTest::face),
            self.min.as_ref(),
            self.max.as_ref(),
            self.keep.as_ref().map(|(_, count)| count),
            self.trim.as_ref().map(|(_, count)| count),
            self.successes.as_ref().map(FaceTest::face),
        ];
        numbers.into_iter().flatten()
    }
}

impl FaceTest {
    pub fn face(&self) -> &Expr {
        let (Self::Equal(face) | Self::AtMost(face) | Self::AtLeast(face)) = self;
        face
    }
}
