//! Expressions, from text to a tree.

use num_rational::Rational64;

/// A piece of the analysis, whose text is never freed.
pub type Name = &'static str;

#[derive(Clone, Debug)]
pub enum Expr {
    /// Truth values too, as 1 and 0.
    Number(Rational64),
    Word(Name),
    Name(Name),
    Dice(Box<Expr>, i64),
    /// An operator, or `if`.
    Apply(Name, Vec<Expr>),
    Call(Name, Vec<Expr>),
    /// `owner.name`, or `owner.name()`.
    Field(Box<Expr>, Name),
}

/// Loosest first.
const LEVELS: [&[Name]; 7] =
    [&["or"], &["and"], &["not"], &["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "//", "%"], &[]];

pub fn keep(text: &str) -> Name {
    text.to_owned().leak()
}

impl Expr {
    pub fn whole(number: i64) -> Self {
        Self::Number(number.into())
    }

    pub fn parse(text: &str) -> Self {
        let mut parser = Parser { rest: keep(text) };
        let expr = parser.expression();
        assert!(parser.rest.trim().is_empty(), "cannot read {text:?}");
        expr
    }
}

struct Parser {
    rest: Name,
}

impl Parser {
    fn peek(&self) -> Name {
        let rest = self.rest.trim_start();
        let in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let length = match rest.find(|letter| !in_name(letter)).unwrap_or(rest.len()) {
            0 if ["==", "!=", "<=", ">=", "//"].iter().any(|pair| rest.starts_with(pair)) => 2,
            0 => rest.len().min(1),
            length => length,
        };
        &rest[..length]
    }

    fn next(&mut self) -> Name {
        let token = self.peek();
        assert!(!token.is_empty(), "an expression stops short");
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    fn eat(&mut self, token: Name) -> bool {
        self.peek() == token && self.next() == token
    }

    fn followed_by(&mut self, token: Name) -> Expr {
        let expr = self.expression();
        assert_eq!(self.next(), token);
        expr
    }

    fn expression(&mut self) -> Expr {
        if self.eat("if") {
            return Expr::Apply("if", vec![self.followed_by("then"), self.followed_by("else"), self.expression()]);
        }
        self.level(0)
    }

    fn level(&mut self, level: usize) -> Expr {
        match LEVELS[level] {
            ["not"] if self.eat("not") => Expr::Apply("not", vec![self.level(level)]),
            [] if self.eat("-") => Expr::Apply("-", vec![Expr::whole(0), self.level(level)]),
            [] => self.fields(),
            operators => {
                let mut left = self.level(level + 1);
                while operators.contains(&self.peek()) {
                    let (operator, right) = (self.next(), self.level(level + 1));
                    left = if operator == "<=" && self.eat("<=") {
                        Expr::Apply("between", vec![left, right, self.level(level + 1)])
                    } else {
                        Expr::Apply(operator, vec![left, right])
                    };
                }
                left
            }
        }
    }

    fn fields(&mut self) -> Expr {
        let mut expr = self.atom();
        while self.eat(".") {
            expr = Expr::Field(expr.into(), self.next());
            if self.eat("(") {
                assert_eq!(self.next(), ")");
            }
        }
        expr
    }

    fn atom(&mut self) -> Expr {
        match self.next() {
            "true" => Expr::whole(1),
            "false" => Expr::whole(0),
            "'" => {
                let word = self.next();
                assert_eq!(self.next(), "'");
                Expr::Word(word)
            }
            "(" => {
                let inner = self.followed_by(")");
                let Some((_, sides)) = dice(self.peek()) else { return inner };
                self.next();
                Expr::Dice(inner.into(), sides)
            }
            name if self.eat("(") => {
                let mut arguments = Vec::new();
                while !self.eat(")") {
                    arguments.push(self.expression());
                    self.eat(",");
                }
                Expr::Call(name, arguments)
            }
            token => match (token.parse(), dice(token)) {
                (Ok(number), _) => Expr::whole(number),
                (_, Some((count, sides))) => Expr::Dice(Expr::whole(count).into(), sides),
                _ => Expr::Name(token),
            },
        }
    }
}

/// The count and sides of `d6` or `2d6`.
fn dice(token: &str) -> Option<(i64, i64)> {
    let (count, sides) = token.split_once('d')?;
    Some((if count.is_empty() { 1 } else { count.parse().ok()? }, sides.parse().ok()?))
}
