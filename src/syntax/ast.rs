//! The shape of a parsed expression.

use num_rational::Rational64;

use super::Word;
use crate::diagnostic::{Excerpt, Span};
pub use crate::statistics::Statistic;

/// An expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// A name as written.
#[derive(Clone, Debug)]
pub struct Ident {
    pub text: String,
    pub span: Span,
}

impl Ident {
    /// A name that no expression uses, so that it may be any text.
    pub fn any(text: &Excerpt) -> Self {
        Self { text: text.text().into(), span: text.span().clone() }
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Rational64),
    /// Never written: it stands for each of several cases of an axis in turn.
    Blank(Blank),
    Truth(bool),
    Word(Word),
    /// A bare name, `base` and `self` included.
    Name(String),
    /// `owner.name`
    Attribute(Box<Expr>, Ident),
    /// `name(arguments)`, whether built in or defined.
    Call(Ident, Vec<Expr>),
    /// `owner.name(arguments)`
    AttributeCall(Box<Expr>, Ident, Vec<Expr>),
    Lookup(Box<Lookup>),
    Dice(Box<Dice>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `x in [a, b]`
    InList(Box<Expr>, Vec<Expr>),
    /// `x in low..high`, or a chain such as `low < x <= high`.
    InRange(Box<Expr>, Box<Bound>, Box<Bound>),
    /// Each die in turn, as what the range or list in `count(r, 5..6)` is asked of.
    Counted,
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `mean(x)` or the like. Only a [`MeasureLine`] has these, and never one within another.
    Statistic(Box<MeasureExpr>),
}

/// One end of a range: the value is compared with `limit`.
#[derive(Clone, Debug)]
pub struct Bound {
    pub comparison: Comparison,
    pub limit: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The comparison that says the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

/// `table[keys]`: one row of a table.
#[derive(Clone, Debug)]
pub struct RowChoice {
    pub table: Ident,
    pub keys: Vec<RowKey>,
    pub span: Span,
}

/// One key of a look-up: `level`, or `hit_dice: level` to name its column.
#[derive(Clone, Debug)]
pub struct RowKey {
    /// Without a name, the nth key matches the nth column.
    pub column: Option<Ident>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Lookup {
    pub row: RowChoice,
    pub column: ColumnChoice,
}

#[derive(Clone, Debug)]
pub enum ColumnChoice {
    /// `.name`
    Named(Ident),
    /// `[value]`
    Keyed(Expr),
}

/// A pool of dice with its modifiers. Defaults that are plain numbers are filled in.
#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Expr,
    pub faces: Faces,
    pub reroll: Option<(Reroll, FaceTest)>,
    /// Without a test, the die explodes on its highest face.
    pub explode: Option<(Explosion, Option<FaceTest>)>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub keep: Option<(Keep, Expr)>,
    /// Dropping from the other end, as in `3d6dh1dl1`.
    pub trim: Option<(Keep, Expr)>,
    pub successes: Option<FaceTest>,
}

#[derive(Clone, Debug)]
pub enum Faces {
    /// 1 to this many; `d%` is 100.
    Numbered(Expr),
    /// `d{1,1,2,5}`; `dF` is -1, 0 and 1. Never empty.
    Listed(Vec<i64>),
}

#[derive(Clone, Debug)]
pub enum FaceTest {
    Equal(Expr),
    AtMost(Expr),
    AtLeast(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroll {
    /// `ro`
    Once,
    /// `rr`
    Repeatedly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explosion {
    /// `!`
    Extra,
    /// `!!`
    Compound,
    /// `!p`
    Penetrate,
    /// `!o`
    Once,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Highest,
    Lowest,
    DropHighest,
    DropLowest,
}

/// One entry of `[measure]`: a statistic, or arithmetic on statistics and other measures.
#[derive(Clone, Debug)]
pub struct MeasureLine {
    pub expr: Expr,
    /// The side after `for each member of`.
    pub side: Option<Ident>,
}

/// `statistic(value given condition)`
#[derive(Clone, Debug)]
pub struct MeasureExpr {
    pub statistic: Statistic,
    pub value: Expr,
    pub given: Option<Expr>,
    /// That of its line.
    pub side: Option<Ident>,
    pub span: Span,
}

/// A whole number from `low` to `high`, or 1 over it, that is put in after compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blank {
    /// Which of a cell's blanks it is.
    pub place: usize,
    pub low: i64,
    pub high: i64,
    pub is_divisor: bool,
}
