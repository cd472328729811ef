//! Planning expectations.

use super::{Allowed, Expectation, keys::ExpectKeys, lookup::PlanBuilder, values::StatedFigure};
use crate::{diagnostic::Result, document::At};

impl PlanBuilder<'_> {
    pub fn expectation(&self, keys: &At<ExpectKeys>) -> Result<Expectation> {
        let view = self.view(keys, &keys.choice)?;
        let of_chances = self.is_of_chances(&view);
        let bests = view.subjects.iter().map(|&subject| self.plan.subjects[subject].best_case().map(|it| it.along));
        let along =
            bests.reduce(|one, other| one.filter(|_| one == other)).flatten().filter(|_| view.baseline.is_none());
        let value = |at: &At<StatedFigure>| self.amount(at, at, of_chances).map(|written| written.value());
        let (bounds, wanted) = match (&keys.between, &keys.at_least, &keys.at_most, &keys.equals) {
            (Some(both), None, None, None) => {
                let [low, high] = self.amounts(both, of_chances)?;
                (Allowed::Between(low, high), format!("between {} and {}", both[0].text, both[1].text))
            }
            (None, Some(low), Some(high), None) if value(low)? > value(high)? => {
                return Err(low.fault("`at_least` is above `at_most`, so no figure could pass"));
            }
            (None, Some(low), Some(high), None) => {
                (Allowed::Between(value(low)?, value(high)?), format!("between {} and {}", low.text, high.text))
            }
            (None, Some(low), None, None) => {
                (Allowed::Between(value(low)?, f64::INFINITY), format!("at least {}", low.text))
            }
            (None, None, Some(high), None) => {
                (Allowed::Between(f64::NEG_INFINITY, value(high)?), format!("at most {}", high.text))
            }
            (None, None, None, Some(figure)) => match along {
                Some(axis) => (Allowed::Case(self.case(figure, axis, &figure.text)?), figure.text.clone()),
                None => (Allowed::Equal(self.amount(figure, figure, of_chances)?), figure.text.clone()),
            },
            _ => {
                let cause = "an expectation needs one of `between`, `at_least`, `at_most` and `equals`";
                return Err(keys.fault(cause).fix("for example, `between = [\"45%\", \"55%\"]`"));
            }
        };
        if !matches!(bounds, Allowed::Case(_)) {
            let fix = "to expect one of its cases, write `equals` and that case's label";
            self.check_numbers(keys, &view, "held to bounds").map_err(|fault| fault.fix(fix))?;
        }
        Ok(Expectation { name: keys.name.clone(), view, bounds, wanted })
    }
}
