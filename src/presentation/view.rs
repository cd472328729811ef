//! Resolving the keys that choose figures, and those that lay them out.

use super::{Compare, Dimension, Format, Subject, View, keys::Choice, lookup::PlanBuilder, values::Labels};
use crate::{diagnostic::Result, document::At};

const MOST_DECIMALS: u64 = 12;

impl PlanBuilder<'_> {
    /// Every figure of some subjects that go together.
    pub fn whole_view(&self, subjects: Vec<usize>) -> View {
        let first = &self.plan.subjects[subjects[0]];
        let all = || self.outline.axes.iter().map(|axis| (0..axis.labels.len()).collect()).collect();
        View {
            cases: first.found_for().cloned().unwrap_or_else(all),
            show: first.is_distribution().then(Default::default),
            subjects,
            outcomes: None,
            baseline: None,
            format: None,
            decimals: None,
        }
    }

    pub fn view<T>(&self, section: &At<T>, choice: &Choice) -> Result<View> {
        let only = choice.only.as_ref().map(|only| self.labels_by_dimension(only)).transpose()?.unwrap_or_default();
        let mut view = self.whole_view(self.chosen_subjects(section, choice, &only)?);
        if let Some(at) = &choice.only {
            for (dimension, labels) in only {
                self.check_has(at, &view, dimension)?;
                match dimension {
                    Dimension::Axis(axis) => view.cases[axis] = self.cases(at, axis, &labels)?,
                    Dimension::Outcome => view.outcomes = Some((labels, at.span.clone())),
                    Dimension::Measure => {}
                }
            }
        }
        if let Some(show) = &choice.show {
            self.check_has(show, &view, Dimension::Outcome)?;
            view.show = Some(**show);
        }
        self.add_baseline(&mut view, choice)?;
        if let Some(format) = &choice.format {
            let has_chances = view.subjects.iter().any(|&subject| self.plan.subjects[subject].is_chance());
            if **format == Format::OneIn && (!has_chances || view.baseline.is_some()) {
                return Err(format.fault("only chances can be written as \"1 in N\""));
            }
            if **format == Format::Fraction && !self.plan.subjects[view.subjects[0]].is_measure() {
                let cause = "a break-even or best case cannot be written as a fraction";
                return Err(format.fault(cause).fix("leave out `format`"));
            }
            view.format = Some(**format);
        }
        if let Some(decimals) = choice.decimals.as_ref().filter(|decimals| decimals.0 > MOST_DECIMALS) {
            return Err(decimals.fault(format!("figures have at most {MOST_DECIMALS} decimals")));
        }
        view.decimals = choice.decimals.as_ref().map(|decimals| decimals.0 as usize);
        Ok(view)
    }

    fn chosen_subjects<T>(
        &self,
        section: &At<T>,
        choice: &Choice,
        only: &[(Dimension, Vec<String>)],
    ) -> Result<Vec<usize>> {
        let by_only = only.iter().find(|(dimension, _)| *dimension == Dimension::Measure).zip(choice.only.as_ref());
        let subjects = match (choice.measure.as_ref(), by_only) {
            (Some(names), Some(((_, members), only)))
                if members.iter().all(|name| !self.parts(name, |member| &member.combatant).is_empty()) =>
            {
                let (measures, mut kept) = (self.subjects(names, &names.0)?, self.subjects(only, members)?);
                kept.retain(|subject| measures.contains(subject));
                if kept.is_empty() {
                    return Err(only.fault("`measure` names nothing that is asked of these members"));
                }
                kept
            }
            (Some(_), Some((_, only))) => {
                return Err(only.fault("`measure` chooses the measures already").fix("take them out of `only`"));
            }
            (Some(names), None) => self.subjects(names, &names.0)?,
            (None, Some(((_, names), only))) => self.subjects(only, names)?,
            (None, None) => (0..self.outline.measures.len()).collect(),
        };
        let Some(first) = subjects.first().map(|&first| &self.plan.subjects[first]) else {
            return Err(section.fault("the analysis has no measure to show"));
        };
        match subjects.iter().map(|&subject| &self.plan.subjects[subject]).find(|other| !go_together(first, other)) {
            None => Ok(subjects),
            Some(other) => {
                let cause = format!("`{}` and `{}` cannot be shown together", first.name, other.name);
                let fault = match &choice.measure {
                    Some(names) => names.fault(cause),
                    None => section.fault(cause),
                };
                Err(fault
                    .note("a distribution goes only with distributions, and a break-even or best case with its like on the same cases")
                    .fix(format!("choose one: `measure = {:?}`", first.name)))
            }
        }
    }

    fn add_baseline(&self, view: &mut View, choice: &Choice) -> Result<()> {
        let Some(at) = &choice.baseline else {
            return choice.compare.as_ref().map_or(Ok(()), |compare| {
                Err(compare.fault("there is nothing to compare with").fix("add `baseline` and a case's label"))
            });
        };
        let pin = self.pin(at)?;
        pin.cases.iter().try_for_each(|&(axis, _)| self.check_has(at, view, Dimension::Axis(axis)))?;
        match pin.subject {
            None => Self::leave_out(&pin.cases, &mut view.cases),
            Some(base) => {
                if pin.cases.is_empty() && view.subjects.len() > 1 {
                    view.subjects.retain(|&subject| subject != base);
                }
                let base = &self.plan.subjects[base];
                let mut subjects = view.subjects.iter().map(|&subject| &self.plan.subjects[subject]);
                if let Some(other) = subjects.find(|it| !go_together(base, it) || base.is_chance() != it.is_chance()) {
                    let cause = format!("`{}` and `{}` are different kinds of figure", other.name, base.name);
                    return Err(at.fault(cause));
                }
            }
        }
        view.baseline = Some((pin, choice.compare.as_ref().map_or_else(Compare::default, |compare| **compare)));
        self.check_numbers(at, view, "set against a baseline")
    }

    /// Drops the case that would only be compared with itself.
    pub fn leave_out(pinned: &[(usize, usize)], cases: &mut [Vec<usize>]) {
        if let [(axis, case)] = *pinned
            && cases[axis].len() > 1
        {
            cases[axis].retain(|&kept| kept != case);
        }
    }

    pub fn check_has<T>(&self, at: &At<T>, view: &View, dimension: Dimension) -> Result<()> {
        let name = &self.plan.subjects[view.subjects[0]].name;
        match dimension {
            _ if view.dimensions().contains(&dimension) => Ok(()),
            Dimension::Outcome => Err(at.fault(format!("`{name}` is not a distribution, so it has no outcomes"))),
            _ => {
                let mean = self.plan.subjects[view.subjects[0]].break_even().and_then(|it| it.mean.as_ref());
                let how = if mean.is_some_and(|it| Dimension::Axis(it.axis) == dimension) {
                    "a mean over"
                } else {
                    "a place along"
                };
                let axis = self.dimension_name(dimension);
                Err(at.fault(format!("`{name}` is {how} `{axis}`, so it has no figure for each case of it")))
            }
        }
    }

    /// The dimensions that each of some keys names, none being named twice.
    pub fn roles<const N: usize>(&self, view: &View, keys: [&Option<At<Labels>>; N]) -> Result<[Vec<Dimension>; N]> {
        let mut roles = [const { Vec::new() }; N];
        for (role, at) in keys.into_iter().enumerate() {
            let Some(at) = at else { continue };
            for name in &at.0 {
                let dimension = self.dimension(at, name).or_else(|fault| {
                    // A distribution's outcomes are naturally called by its name.
                    let is_own = view.subjects.iter().any(|&subject| self.plan.subjects[subject].name == *name);
                    if is_own && view.show.is_some() { Ok(Dimension::Outcome) } else { Err(fault) }
                })?;
                self.check_has(at, view, dimension)?;
                if roles.iter().flatten().any(|&placed| placed == dimension) {
                    return Err(at.fault(format!("`{name}` has been given a place already")));
                }
                roles[role].push(dimension);
            }
        }
        Ok(roles)
    }

    /// Whether a view's figures are all chances, or differences between chances.
    pub fn is_of_chances(&self, view: &View) -> bool {
        !matches!(view.baseline, Some((_, Compare::Ratio)))
            && view.subjects.iter().all(|&subject| self.plan.subjects[subject].is_chance())
    }
}

/// Whether two subjects have the same dimensions.
fn go_together(a: &Subject, b: &Subject) -> bool {
    a.is_distribution() == b.is_distribution()
        && a.found_for() == b.found_for()
        && a.best_case().is_some() == b.best_case().is_some()
}
