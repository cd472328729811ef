//! Planning break-evens.

use super::{
    Along, BreakEven, Dimension, Goal, Mean, Search,
    keys::{BreakEvenKeys, Choice},
    lookup::PlanBuilder,
    subjects::title_of,
    values::Cases,
};
use crate::{
    arrange::Arrange,
    diagnostic::{Excerpt, Result},
    document::At,
    syntax::label_number,
};

impl PlanBuilder<'_> {
    pub fn break_even(&self, keys: &At<BreakEvenKeys>) -> Result<BreakEven> {
        let choice = Choice { measure: keys.measure.clone(), only: keys.only.clone(), ..Choice::default() };
        let view = self.view(keys, &choice)?;
        let measure =
            self.followed(keys, &view.subjects, "a break-even follows", "name it with `measure = \"NAME\"`")?;
        let (mut search, mut cases, name) = (Search::of(keys)?, view.cases, keys.along.text());
        let along = match self.dimension(&keys.along, name) {
            Ok(Dimension::Axis(axis)) => Along::Axis(axis),
            _ if search.is_some() => Along::Name { name: name.into(), title: title_of(name) },
            Ok(_) => return Err(keys.along.fault("a break-even runs along an axis of numbers")),
            Err(fault) => return Err(fault.fix("to search with no axis, add bounds such as `between = [1, 100]`")),
        };
        let steps = along.axis().map(|axis| self.steps(&keys.along, axis, &std::mem::take(&mut cases[axis])));
        let steps = steps.transpose()?.unwrap_or_default();
        if steps.len() < 2 && search.is_none() {
            let fix = "list more, or add bounds such as `between = [1, 100]`";
            return Err(keys.along.fault("a break-even needs at least two cases to run along").fix(fix));
        }
        let target = match (&keys.reaches, &keys.matches) {
            (Some(figure), None) => {
                Goal::Figure(self.amount(figure, figure, self.plan.subjects[measure].is_chance())?)
            }
            (None, Some(other)) => {
                let mut other = other.clone();
                if let Some(search) = &mut search {
                    search.held = self.take_held(&mut other, &along)?;
                }
                self.matched(&other, measure, &along, &mut cases)?
            }
            _ => {
                let fix = "write one of them, such as `reaches = \"50%\"`, or `matches` and a case's label";
                return Err(keys.fault("a break-even needs either `reaches` or `matches`").fix(fix));
            }
        };
        let labels = along.axis().into_iter().flat_map(|axis| &self.outline.axes[axis].labels);
        let is_whole = labels.filter_map(|label| label_number(label)).all(|number| number.fract() == 0.0);
        let times = keys.times.as_ref().map(|name| self.times(name, &cases)).transpose()?;
        self.with_mean(BreakEven { measure, along, steps, is_whole, search, cases, target, times, mean: None }, keys)
    }

    /// An axis of which a break-even has these `cases`.
    fn other_axis(&self, name: &At<String>, cases: &[Vec<usize>]) -> Result<usize> {
        match self.dimension(name, name)? {
            Dimension::Axis(axis) if !cases[axis].is_empty() => Ok(axis),
            _ => Err(name.fault(format!("`{}` needs an axis other than `along`", name.key.text()))),
        }
    }

    fn times(&self, name: &At<String>, cases: &[Vec<usize>]) -> Result<(usize, Vec<f64>)> {
        let axis = self.other_axis(name, cases)?;
        let numbers = self.outline.axes[axis].numbers().filter(|all| cases[axis].iter().all(|&case| all[case] > 0.0));
        Ok((axis, numbers.ok_or_else(|| name.fault("`times` needs an axis whose cases are all numbers above 0"))?))
    }

    fn with_mean(&self, mut break_even: BreakEven, keys: &BreakEvenKeys) -> Result<BreakEven> {
        let name = match (&keys.mean_over, &keys.harmonic_mean_over) {
            (None, None) => return Ok(break_even),
            (Some(_), Some(name)) => {
                return Err(name.fault("a break-even can have only one mean").fix("keep one of them"));
            }
            (None, Some(name)) if break_even.ends()[0] <= 0.0 => {
                let fix = "start the break-even above 0, or use `mean_over`";
                return Err(name.fault("a harmonic mean is only for numbers above 0").fix(fix));
            }
            (Some(name), None) | (None, Some(name)) => name,
        };
        let axis = self.other_axis(name, &break_even.cases)?;
        let cases = std::mem::take(&mut break_even.cases[axis]);
        Ok(BreakEven { mean: Some(Mean { axis, cases, is_harmonic: keys.mean_over.is_none() }), ..break_even })
    }

    /// Also drops from `cases` the one that would only match itself.
    fn matched(&self, other: &At<Cases>, measure: usize, along: &Along, cases: &mut [Vec<usize>]) -> Result<Goal> {
        let pin = self.pin(other)?;
        match pin.subject {
            Some(subject) if !self.is_followable(subject) => {
                return Err(other.fault("a break-even can match only a measure with a single figure"));
            }
            Some(subject) if subject != measure => {}
            _ => {
                let others: Vec<_> = pin.cases.iter().copied().filter(|it| Some(it.0) != along.axis()).collect();
                Self::leave_out(&others, cases);
            }
        }
        Ok(Goal::Match(pin))
    }

    /// Takes out of `matches` the number that it gives to what is searched along, which need not be a listed case.
    fn take_held(&self, matches: &mut At<Cases>, along: &Along) -> Result<Option<f64>> {
        let is_along = |typed: &str| match along {
            Along::Axis(axis) => self.dimension(matches, typed).is_ok_and(|it| it == Dimension::Axis(*axis)),
            Along::Name { name, .. } => name == typed,
        };
        let Some(place) = matches.0.iter().position(|(name, _)| is_along(name)) else { return Ok(None) };
        let (name, labels) = matches.value.0.remove(place);
        let number = if let [label] = &labels.0[..] { label_number(label) } else { None };
        number.map(Some).ok_or_else(|| matches.fault(format!("`{name}` needs one number here")))
    }

    fn steps(&self, at: &At<Excerpt>, axis: usize, cases: &[usize]) -> Result<Vec<(usize, f64)>> {
        let labels = &self.outline.axes[axis].labels;
        let step = |&case: &usize| {
            let cause = || format!("a break-even runs along an axis of numbers, but `{}` is not one", labels[case]);
            label_number(&labels[case]).map(|number| (case, number)).ok_or_else(|| at.fault(cause()))
        };
        let mut steps = cases.iter().map(step).collect::<Result<Vec<_>>>()?;
        steps.arrange_by(|a, b| a.1.total_cmp(&b.1));
        Ok(steps)
    }

    /// Whether every cell stands where a search starts, for want of any other number. The measures there are
    /// then of no interest, and are shown only where that is asked for.
    pub fn is_only_searched(&self) -> bool {
        self.plan.subjects.iter().filter_map(|subject| subject.break_even()).any(|break_even| {
            let (Some(search), Some(axis)) = (&break_even.search, break_even.along.axis()) else { return false };
            self.outline.axes[axis].numbers() == Some(vec![search.steps.number(search.steps.origin())])
        })
    }
}
