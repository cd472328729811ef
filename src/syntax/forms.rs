//! The whole texts that files hold: expressions, measures, rows, names and signatures.

use num_rational::Rational64;

use super::{
    Expr, Ident, MeasureExpr, RowChoice, Statistic, book,
    characters::{continues_name, is_blank, starts_name, starts_with_digit},
    dice::starts_die,
    parser::{Parser, is_keyword},
    pasted, twice,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, closest, listed},
    limits,
};

/// What a measure may work out.
pub const STATISTICS: [&str; 6] = ["chance", "mean", "sd", "median", "quantile", "distribution"];

/// The key of a definition: `name` or `name(parameters)`.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Ident,
    pub parameters: Option<Vec<Ident>>,
}

/// `name(a, b)`, for a message.
pub fn call_of(name: &str, parameters: &[Ident]) -> String {
    format!("{name}({})", Vec::from_iter(parameters.iter().map(|parameter| parameter.text.as_str())).join(", "))
}

pub fn parse_expression(excerpt: &Excerpt) -> Result<Expr> {
    let mut parser = Parser::new(excerpt);
    let expr = parser.whole_value().and_then(|expr| parser.finish().map(|()| expr));
    let expr = expr.map_err(|fault| pasted::explain(excerpt, fault))?;
    twice::refuse(&expr)?;
    Ok(expr)
}

/// Reads `value`, or `value given condition`.
pub fn parse_roll(excerpt: &Excerpt) -> Result<(Expr, Option<Expr>)> {
    let mut parser = Parser::new(excerpt);
    let mut read = || Ok((parser.whole_value()?, parser.condition()?, parser.finish()?));
    let (value, given, ()) = read().map_err(|fault| pasted::explain(excerpt, fault))?;
    [&value].into_iter().chain(&given).try_for_each(twice::refuse)?;
    Ok((value, given))
}

/// Reads `table[keys]`.
pub fn parse_row_choice(excerpt: &Excerpt) -> Result<RowChoice> {
    let mut parser = Parser::new(excerpt);
    let (start, table) = (parser.next_start(), parser.word());
    let example = "name a table and a row, as in `bestiary['orc']` or `bestiary[monster]`";
    if table.text.is_empty() || !parser.ahead().starts_with('[') {
        return Err(Diagnostic::syntax(excerpt.span(), "this is not a row of a table").fix(example));
    }
    let row = parser.row_choice(start, table)?;
    parser.finish().map_err(|fault| fault.fix(example))?;
    row.keys.iter().try_for_each(|key| twice::refuse(&key.value))?;
    Ok(row)
}

/// Reads a text that expressions will use as a name.
pub fn parse_name(excerpt: &Excerpt) -> Result<Ident> {
    let text = excerpt.text().trim_matches(is_blank);
    let fault = |why: &str| Diagnostic::syntax(excerpt.span(), format!("`{text}` cannot be a name, because {why}"));
    if !text.chars().all(continues_name) {
        let parts: Vec<_> = text.split(|c| !continues_name(c)).filter(|part| !part.is_empty()).collect();
        let example = if parts.is_empty() { "hit_points".into() } else { parts.join("_") };
        Err(fault("a name has only letters, digits and `_`").fix(format!("write `{example}`")))
    } else if !text.starts_with(starts_name) {
        Err(fault("a name starts with a letter or `_`").fix(format!("choose another, such as `n{text}`")))
    } else if starts_die(text) {
        Err(fault("it is a die").fix(format!("choose another, such as `{text}_roll`")))
    } else if is_keyword(text) {
        Err(fault("it is part of the language").fix(format!("choose another, such as `{text}_`")))
    } else {
        Ok(Parser::new(excerpt).word())
    }
}

/// Reads `name` or `name(a, b)`.
pub fn parse_signature(excerpt: &Excerpt) -> Result<Signature> {
    let Some(open) = excerpt.text().find('(') else {
        return Ok(Signature { name: parse_name(excerpt)?, parameters: None });
    };
    let name = parse_name(&excerpt.part(0..open))?;
    if name.text.eq_ignore_ascii_case("d") {
        let fault = Diagnostic::syntax(&name.span, "`d` cannot be a function, because `d(...)` is a die");
        return Err(fault.fix("choose another name"));
    }
    let mut parser = Parser::new(excerpt);
    parser.at = open + 1;
    let mut seen = std::collections::HashSet::new();
    let parameters = parser.list(")", |parser| {
        if parser.next_word().is_empty() {
            return Err(parser.unexpected("a parameter's name"));
        }
        let (start, parameter) = (parser.next_start(), parser.word());
        if !seen.insert(parameter.text) {
            return Err(parser.fault(start, "two parameters have this name").fix("rename one of them"));
        }
        if seen.len() > limits::PARAMETERS {
            let cause = format!("this function is past the limit of {} parameters", limits::PARAMETERS);
            return Err(Diagnostic::limit(&parameter.span, cause));
        }
        parse_name(&excerpt.part(start..parser.at))
    })?;
    if !parser.ahead().is_empty() {
        return Err(parser.unexpected("nothing after the parameters"));
    }
    Ok(Signature { name, parameters: Some(parameters) })
}

/// Reads `statistic(value given condition)`.
pub fn parse_measure(excerpt: &Excerpt) -> Result<MeasureExpr> {
    measure(excerpt).map_err(|fault| pasted::explain(excerpt, fault))
}

fn measure(excerpt: &Excerpt) -> Result<MeasureExpr> {
    let mut parser = Parser::new(excerpt);
    let (start, name) = (parser.next_start(), parser.word());
    let statistic = match name.text.to_lowercase().as_str() {
        _ if !parser.take("(") => return Err(not_a_measure(excerpt, None)),
        "chance" => Some(Statistic::Chance),
        "mean" => Some(Statistic::Mean),
        "sd" => Some(Statistic::Deviation),
        "median" => Some(Statistic::Quantile(Rational64::new(1, 2))),
        "distribution" => Some(Statistic::Distribution),
        "quantile" => None,
        _ => return Err(not_a_measure(excerpt, Some(&name.text))),
    };
    let (opened, value) = (parser.at - 1, parser.value()?);
    let mut given = parser.condition()?;
    let statistic = match statistic {
        Some(statistic) => statistic,
        None => Statistic::Quantile(parser.share()?),
    };
    if given.is_none() {
        given = parser.condition()?;
    }
    parser.close(")", opened)?;
    let span = parser.span_from(start);
    let side = parser.take_keyword("for").then(|| parser.each_side()).transpose()?;
    if !parser.ahead().is_empty() {
        let fault = parser.unexpected("the end of the measure");
        return Err(fault.note("a measure is one statistic: any arithmetic or condition goes inside its brackets"));
    }
    [&value].into_iter().chain(&given).try_for_each(twice::refuse)?;
    Ok(MeasureExpr { statistic, value, given, side, span })
}

fn not_a_measure(excerpt: &Excerpt, function: Option<&str>) -> Diagnostic {
    let text = excerpt.text().trim();
    let fault = Diagnostic::syntax(excerpt.span(), "a measure must say what to work out")
        .note(format!("the measures are {}", listed(STATISTICS)));
    let meant = function.and_then(|function| match function {
        "average" | "avg" | "expected" | "E" => Some("mean"),
        "probability" | "prob" | "odds" | "P" | "p" => Some("chance"),
        "stdev" | "std" | "stddev" | "deviation" => Some("sd"),
        "percentile" => Some("quantile"),
        "dist" | "histogram" => Some("distribution"),
        _ => closest(function, STATISTICS),
    });
    match meant {
        Some(meant) => fault.fix(format!("did you mean `{meant}`?")),
        None => fault.fix(format!("write `chance({text})` for a condition, or `mean({text})` for a number")),
    }
}

impl Parser<'_> {
    /// An expression that is part of no other.
    fn whole_value(&mut self) -> Result<Expr> {
        let (start, expr) = (self.next_start(), self.expression()?);
        if self.ahead().is_empty() || self.next_word().eq_ignore_ascii_case("given") {
            book::refuse(self.text_from(start), &expr.span, book::Portion::Whole)?;
        }
        Ok(expr)
    }

    fn condition(&mut self) -> Result<Option<Expr>> {
        self.take_keyword("given").then(|| self.expression()).transpose()
    }

    /// What follows `for`: `each member of party`, or the like, such as `each in the party`.
    fn each_side(&mut self) -> Result<Ident> {
        const FILLERS: [&str; 8] = ["each", "every", "member", "combatant", "one", "of", "in", "the"];
        let start = self.next_start();
        let words = std::iter::from_fn(|| (!self.next_word().is_empty()).then(|| self.word()));
        let names: Vec<_> = words.filter(|word| !FILLERS.contains(&word.text.to_lowercase().as_str())).collect();
        let [side] = names.try_into().map_err(|_| {
            let fix = "write it like `chance(self.hp <= 0) for each member of party`; `given` goes inside the brackets";
            self.fault(start.min(self.at), "`for each` takes the name of one side").fix(fix)
        })?;
        Ok(side)
    }

    /// The second argument of `quantile`: `0.9`, `9/10` or `90%`.
    fn share(&mut self) -> Result<Rational64> {
        let example = "write the share of trials at or below the value, as in `quantile(x, 0.9)`";
        if !self.take(",") || !starts_with_digit(self.ahead().strip_prefix('.').unwrap_or(self.ahead())) {
            return Err(self.unexpected("a share such as 0.9").fix(example));
        }
        let (start, number) = (self.next_start(), self.number()?);
        let whole = match () {
            () if self.take("%") => 100.into(),
            () if self.take("/") && starts_with_digit(self.ahead()) => self.number()?,
            () => 1.into(),
        };
        let parts = number.numer().checked_mul(*whole.denom()).zip(number.denom().checked_mul(*whole.numer()));
        match parts {
            Some((part, whole)) if 0 < part && part <= whole => Ok(Rational64::new(part, whole)),
            _ => Err(self.fault(start, "a quantile's share must be above 0 and at most 1").fix(example)),
        }
    }
}
