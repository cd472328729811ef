//! The whole texts that files hold: expressions, measures, rows, names and signatures.

use super::{
    BuiltinFunction, Expr, Ident, MeasureLine, RowChoice, book,
    characters::{continues_name, is_blank, starts_name},
    dice::starts_die,
    parser::{Parser, is_keyword},
    pasted,
    statistic::{is_statistic, not_a_measure, statistic_meant},
    twice,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    limits,
};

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

/// Reads `statistic(value given condition)`, or arithmetic on such, and any `for each member of` after it.
pub fn parse_measure(excerpt: &Excerpt) -> Result<MeasureLine> {
    measure(excerpt).map_err(|fault| pasted::explain(excerpt, fault))
}

fn measure(excerpt: &Excerpt) -> Result<MeasureLine> {
    let mut parser = Parser::new(excerpt);
    parser.takes_statistics = true;
    let expr = parser.whole_value().map_err(|fault| misnamed_statistic(excerpt).unwrap_or(fault))?;
    if parser.take_keyword("given") {
        return Err(parser
            .fault(parser.at - "given".len(), "`given` goes inside the brackets of a statistic")
            .fix("write it like `mean(damage given hit)`, in each statistic that it is meant for"));
    }
    let side = parser.take_keyword("for").then(|| parser.each_side()).transpose()?;
    parser.finish()?;
    Ok(MeasureLine { expr, side })
}

/// For the likes of `average(damage given hit)`, which is no call either.
fn misnamed_statistic(excerpt: &Excerpt) -> Option<Diagnostic> {
    let mut parser = Parser::new(excerpt);
    let name = parser.word();
    let is_call = parser.take("(") && !is_statistic(&name.text) && BuiltinFunction::named(&name.text).is_none();
    statistic_meant(&name.text).filter(|_| is_call).map(|meant| not_a_measure(excerpt.span(), Some(meant)))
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
}
