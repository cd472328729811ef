//! Finding the axes, cases and measures that keys name.

use indexmap::IndexSet;

use super::{
    Dimension, Pin, Plan, Written,
    values::{Cases, StatedFigure},
};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Excerpt, Result, Span, listed},
    document::At,
    results::{Member, Outline, Quantity},
    syntax::{Progression, Word, is_blank, label_number},
};

/// A plan in the making, and what its keys may refer to.
pub struct PlanBuilder<'a> {
    pub outline: &'a Outline,
    pub plan: Plan,
}

impl PlanBuilder<'_> {
    pub fn dimension_name(&self, dimension: Dimension) -> &str {
        match dimension {
            Dimension::Axis(axis) => &self.outline.axes[axis].name,
            Dimension::Measure => "measure",
            Dimension::Outcome => "outcome",
        }
    }

    /// An axis, `measure`, `member` or `outcome`. `defender.armour` may be called `armour`, and `score` `score()`.
    pub fn dimension<T>(&self, at: &At<T>, name: &str) -> Result<Dimension> {
        let axes = (0..self.outline.axes.len()).map(Dimension::Axis);
        let all: Vec<_> = axes.chain([Dimension::Measure, Dimension::Outcome]).collect();
        let names: Vec<_> = all.iter().map(|&dimension| self.dimension_name(dimension)).collect();
        let found = axis_called(name, &names);
        let has_members = self.plan.subjects.iter().any(|subject| subject.part.is_some());
        let member = (has_members && find(name, &["member", "members"]).is_some()).then_some(Dimension::Measure);
        found.map(|place| all[place]).or(member).ok_or_else(|| unknown(&at.span, "axis", name, &names))
    }

    /// A measure that is asked of each member stands for all its parts, and so does a member's name.
    pub fn subjects<T>(&self, at: &At<T>, names: &[String]) -> Result<Vec<usize>> {
        let known: Vec<_> = self.plan.subjects.iter().map(|subject| subject.name.as_str()).collect();
        let mut found = Vec::new();
        for name in names {
            let parts = || [self.parts(name, |it| &it.measure), self.parts(name, |it| &it.combatant)];
            let named = find(name, &known).map(|subject| vec![subject]);
            found.extend(named.or_else(|| parts().into_iter().find(|parts| !parts.is_empty())).ok_or_else(|| {
                let wholes = self.plan.subjects.iter().flat_map(|it| &it.part).map(|part| part.member.measure.as_str());
                let known: IndexSet<_> = wholes.chain(known.iter().copied()).collect();
                unknown(&at.span, "measure", name, &Vec::from_iter(known))
            })?);
        }
        self.distinct(at, found)
    }

    /// The subjects whose [`Member`] has this name, as its measure's or its combatant's.
    pub fn parts(&self, name: &str, field: fn(&Member) -> &String) -> Vec<usize> {
        let (subjects, name) = (&self.plan.subjects, loose(name));
        let has_name = |&it: &usize| subjects[it].part.as_ref().is_some_and(|part| loose(field(&part.member)) == name);
        (0..subjects.len()).filter(has_name).collect()
    }

    /// The cases of an axis that labels, or ranges such as `1..6`, stand for.
    pub fn cases<T>(&self, at: &At<T>, axis: usize, labels: &[String]) -> Result<Vec<usize>> {
        let axis = &self.outline.axes[axis];
        let mut cases = Vec::new();
        for label in labels {
            let found = cases_called(label, &axis.labels);
            if found.is_empty() {
                let known: Vec<_> = axis.labels.iter().map(String::as_str).collect();
                return Err(unknown(&at.span, &format!("case of `{}`", axis.name), label, &known));
            }
            cases.extend(found);
        }
        self.distinct(at, cases)
    }

    /// The one case of an axis that has this label.
    pub fn case<T>(&self, at: &At<T>, axis: usize, label: &str) -> Result<usize> {
        let [case] = self.cases(at, axis, &[label.into()])?[..] else {
            return Err(at.fault("this stands for several cases").fix("name one, or give bounds with `between`"));
        };
        Ok(case)
    }

    fn distinct<T>(&self, at: &At<T>, places: Vec<usize>) -> Result<Vec<usize>> {
        if places.is_empty() {
            return Err(at.fault("this list is empty, so it leaves nothing to show"));
        }
        Ok(places.into_iter().collect::<IndexSet<_>>().into_iter().collect())
    }

    /// The labels that `only`, `baseline` or `matches` gives, under the dimension that each belongs to.
    pub fn labels_by_dimension(&self, at: &At<Cases>) -> Result<Vec<(Dimension, Vec<String>)>> {
        let mut found: Vec<(Dimension, Vec<String>)> = Vec::new();
        for (name, labels) in &at.0 {
            let labels = labels.0.clone();
            if labels.is_empty() {
                return Err(at.fault("this list is empty, so it leaves nothing to show"));
            }
            for label in labels {
                let dimension = if name.is_empty() { self.owner(at, &label)? } else { self.dimension(at, name)? };
                match found.iter_mut().find(|(known, _)| *known == dimension) {
                    Some((_, labels)) => labels.push(label),
                    None => found.push((dimension, vec![label])),
                }
            }
        }
        Ok(found)
    }

    /// The one axis that has a case with this label, or `measure` if it names a measure.
    fn owner(&self, at: &At<Cases>, label: &str) -> Result<Dimension> {
        let axes = &self.outline.axes;
        let owners = (0..axes.len()).filter(|&axis| !cases_called(label, &axes[axis].labels).is_empty());
        match owners.collect::<Vec<_>>()[..] {
            [axis] => Ok(Dimension::Axis(axis)),
            [first, second, ..] => {
                let (first, second) = (&axes[first].name, &axes[second].name);
                Err(at
                    .fault(format!("both `{first}` and `{second}` have a case `{label}`"))
                    .fix(format!("name the axis: {{ {first} = {label:?} }}")))
            }
            [] if self.subjects(at, &[label.into()]).is_ok() => Ok(Dimension::Measure),
            [] => {
                let known: Vec<_> = axes.iter().flat_map(|axis| &axis.labels).map(String::as_str).collect();
                Err(unknown(&at.span, "case", label, &known))
            }
        }
    }

    pub fn pin(&self, at: &At<Cases>) -> Result<Pin> {
        let one = |places: Vec<usize>| match places[..] {
            [place] => Ok(place),
            _ => Err(at.fault("figures can be set against only one case of an axis")),
        };
        let mut pin = Pin::default();
        for (dimension, labels) in self.labels_by_dimension(at)? {
            match dimension {
                Dimension::Axis(axis) => pin.cases.push((axis, one(self.cases(at, axis, &labels)?)?)),
                Dimension::Measure => pin.subject = Some(one(self.subjects(at, &labels)?)?),
                Dimension::Outcome => return Err(at.fault("figures cannot be set against an outcome")),
            }
        }
        if pin.cases.is_empty() && pin.subject.is_none() {
            return Err(at.fault("this names no case").fix("write a case's label in quotes"));
        }
        Ok(pin)
    }

    /// A figure that a key gives. `of_chances` refuses the slip of writing 45 for 45%.
    pub fn amount<T>(&self, at: &At<T>, amount: &StatedFigure, of_chances: bool) -> Result<Written> {
        let StatedFigure { text: amount, written, .. } = amount;
        let written = written.ok_or_else(|| {
            at.fault(format!("`{amount}` is not a figure")).fix("write it as 0.45, \"45%\", \"9/20\" or \"1 in 6\"")
        })?;
        let is_percent = matches!(written, Written::Percent(..));
        let may_be_a_sum = || is_percent && self.outline.measures.iter().any(|it| it.kind == Quantity::Percentage);
        if of_chances && written.value().abs() > 1.0 && !may_be_a_sum() {
            let fault = at.fault(format!("`{amount}` cannot be a chance, which runs from 0 to 1"));
            return Err(if is_percent { fault } else { fault.fix(format!("for a percentage, write \"{amount}%\"")) });
        }
        Ok(written)
    }

    /// A lowest and a highest figure.
    pub fn amounts(&self, at: &At<[StatedFigure; 2]>, of_chances: bool) -> Result<[f64; 2]> {
        let [low, high] = [self.amount(at, &at[0], of_chances)?.value(), self.amount(at, &at[1], of_chances)?.value()];
        if low > high {
            return Err(at.fault("the first figure is above the second").fix("put the lower one first"));
        }
        Ok([low, high])
    }
}

/// The place among the `names` of axes of the one that is called so, in full or by its last part.
pub fn axis_called(name: &str, names: &[&str]) -> Option<usize> {
    let (bare, last_parts) = (name.trim_end_matches("()"), names.iter().map(|name| name.rsplit('.').next()));
    find(name, names).or_else(|| find(bare, names)).or_else(|| only_one(last_parts.map(|part| part == Some(bare))))
}

/// The fault of naming something that is not there.
pub fn unknown(span: &Span, what: &str, typed: &str, known: &[&str]) -> Diagnostic {
    let fault = Diagnostic::meaning(span, format!("there is no {what} called `{typed}`"));
    if let Some((first, last)) = Progression::misspelt(typed) {
        return fault.fix(format!("for a range, write `\"{first}..{last}\"`"));
    }
    // Every small number is one slip away from every other.
    match label_number(typed) {
        Some(_) if !known.is_empty() => fault.fix(format!("choose from {}", listed(known.iter().copied()))),
        _ => fault.offer(typed, "choose from", known.iter().copied()),
    }
}

/// The place of the label that is spelt as `typed` is, or else of the only one that is the same number or word.
pub fn find(typed: &str, labels: &[impl AsRef<str>]) -> Option<usize> {
    let labels = || labels.iter().map(AsRef::as_ref);
    labels().position(|label| label == typed).or_else(|| {
        let typed = loose(typed);
        only_one(labels().map(|label| loose(label) == typed))
    })
}

/// A label as a word, however its number is written or its signs are spaced: `d6+1` is `D6 + 1`, and `+1` is `1`.
pub fn loose(label: &str) -> Word {
    // The apostrophe is the one that guards a label from spreadsheets.
    let label = label.trim_matches(is_blank).trim_start_matches('\'');
    if let Some(number) = label_number(label) {
        return Word::new(&number.to_string());
    }
    let is_sign = |c: char| c.is_ascii_punctuation() && c != '-';
    let tight = label.split_whitespace().fold(String::new(), |text, part| {
        let space = if text.ends_with(is_sign) || part.starts_with(is_sign) { "" } else { " " };
        text + space + part
    });
    Word::new(&tight)
}

/// The range that a label such as `1..6` is, if it is one.
pub fn range_of(label: &str) -> Option<Progression> {
    Progression::read(&Excerpt::whole("", label))?.ok()
}

fn cases_called(typed: &str, labels: &[String]) -> Vec<usize> {
    match (find(typed, labels), range_of(typed)) {
        (Some(case), _) => vec![case],
        (None, Some(range)) => {
            let numbers = labels.iter().enumerate().filter_map(|(case, label)| Some((case, label_number(label)?)));
            let mut cases: Vec<_> = numbers.filter(|&(_, number)| range.covers(number)).collect();
            if range.ends()[0] > range.ends()[1] {
                cases.arrange_by(|a, b| b.1.total_cmp(&a.1));
            }
            cases.into_iter().map(|(case, _)| case).collect()
        }
        (None, None) => Vec::new(),
    }
}

fn only_one(matches: impl Iterator<Item = bool>) -> Option<usize> {
    let mut places = matches.enumerate().filter(|&(_, matches)| matches).map(|(place, _)| place);
    places.next().filter(|_| places.next().is_none())
}
