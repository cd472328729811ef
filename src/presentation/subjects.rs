//! Measures, break-evens and best cases, and the words for them and for axes.

use super::{
    Along, Dimension, MemberPart, Nature, OutputKeys, Subject,
    keys::Named,
    lookup::{PlanBuilder, find, unknown},
};
use crate::{
    diagnostic::Result,
    document::At,
    results::{Measure, Quantity, Statistic},
};

impl PlanBuilder<'_> {
    /// Fills in the plan's subjects and titles.
    pub fn name_subjects(&mut self, keys: &OutputKeys) -> Result<()> {
        self.plan.axis_titles = self.outline.axes.iter().map(|axis| title_of(&axis.name)).collect();
        self.plan.case_titles = self.outline.axes.iter().map(|axis| spaced(&axis.labels)).collect();
        self.plan.subjects = self.outline.measures.iter().enumerate().map(subject_of).collect();
        for Named(name, keys) in &keys.break_even {
            let break_even = self.break_even(keys)?;
            self.add_place(name, keys, break_even.measure, Nature::BreakEven(break_even.into()))?;
        }
        for Named(name, keys) in &keys.best_case {
            let (measure, best) = self.best_case(keys)?;
            self.add_place(name, keys, measure, Nature::BestCase(best))?;
        }
        keys.labels.iter().try_for_each(|(name, label)| self.relabel(name, label))
    }

    fn add_place<T>(&mut self, name: &str, at: &At<T>, measure: usize, nature: Nature) -> Result<()> {
        let is_namesake =
            |it: &&Subject| it.name == name || it.part.as_ref().is_some_and(|it| it.member.measure == name);
        if let Some(other) = self.plan.subjects.iter().find(is_namesake) {
            let noun = if other.is_measure() { "measure" } else { "break-even" };
            return Err(at.fault(format!("a {noun} is called `{name}` already")).fix("choose another name"));
        }
        let (title, quantity) = (title_of(name), title_of(name));
        self.plan.subjects.push(Subject { name: name.into(), title, quantity, measure, nature, part: None });
        Ok(())
    }

    /// Whether a subject is a measure with a single figure.
    pub fn is_followable(&self, subject: usize) -> bool {
        self.plan.subjects[subject].is_measure() && !self.plan.subjects[subject].is_distribution()
    }

    /// The only one of these `subjects`, which must be followable. A fault starts with `lead`.
    pub fn followed<T>(&self, at: &At<T>, subjects: &[usize], lead: &str, fix: &str) -> Result<usize> {
        match (subjects, self.plan.by_member(subjects)) {
            (&[subject], _) if self.is_followable(subject) => Ok(subject),
            ([_, _, ..], Some(MemberPart { member, .. })) => Err(at
                .fault(format!("{lead} one figure, but `{}` has one for each member", member.measure))
                .fix(format!("say whose, as in `only = {{ member = {:?} }}`", member.combatant))),
            _ => Err(at.fault(format!("{lead} one measure, which cannot be a distribution or a break-even")).fix(fix)),
        }
    }

    /// Gives new words to the measure, member or axis of that name; failing those, to each case of that name.
    fn relabel(&mut self, name: &str, label: &At<String>) -> Result<()> {
        let mut is_known = false;
        if let Some(subject) = self.plan.subjects.iter_mut().find(|subject| subject.name == name) {
            (subject.title, subject.quantity, is_known) = (label.to_string(), label.to_string(), true);
        }
        for subject in &mut self.plan.subjects {
            if let Nature::BreakEven(break_even) = &mut subject.nature
                && let Along::Name { name: own, title } = &mut break_even.along
                && own == name
            {
                (*title, is_known) = (label.to_string(), true);
            }
            match &mut subject.part {
                Some(part) if part.member.measure == name => {
                    (part.title, part.quantity) = (label.to_string(), label.to_string())
                }
                Some(part) if part.member.combatant == name => part.label = label.to_string(),
                _ => continue,
            }
            subject.name_after_part();
            is_known = true;
        }
        if let Ok(Dimension::Axis(axis)) = self.dimension(label, name) {
            (self.plan.axis_titles[axis], is_known) = (label.to_string(), true);
        }
        if is_known {
            return Ok(());
        }
        for (axis, titles) in self.outline.axes.iter().zip(&mut self.plan.case_titles) {
            if let Some(case) = find(name, &axis.labels) {
                (titles[case], is_known) = (label.to_string(), true);
            }
        }
        is_known.then_some(()).ok_or_else(|| {
            let (axes, subjects) = (&self.outline.axes, self.plan.subjects.iter().map(|subject| &subject.name));
            let names =
                axes.iter().map(|axis| &axis.name).chain(subjects).chain(axes.iter().flat_map(|axis| &axis.labels));
            unknown(&label.span, "axis, case or measure", name, &names.map(String::as_str).collect::<Vec<_>>())
        })
    }
}

pub fn subject_of((place, measure): (usize, &Measure)) -> Subject {
    let title = title_of(whole_name(measure));
    let (nature, lead, telling): (_, _, &[&str]) = match measure.kind {
        Quantity::Statistic(Statistic::Chance) => (Nature::Chance, "Chance of", &["chance", "odds", "probab"]),
        Quantity::Statistic(Statistic::Mean) => (Nature::Number, "Average", &["mean", "average", "avg", "expected"]),
        Quantity::Statistic(Statistic::Distribution) => (Nature::Distribution, "", &[]),
        Quantity::Percentage => (Nature::Chance, "", &[]),
        Quantity::Number | Quantity::Statistic(_) => (Nature::Number, "", &[]),
    };
    let says_so = lead.is_empty() || telling.iter().any(|word| title.to_lowercase().contains(word));
    let quantity = if says_so { title.clone() } else { format!("{lead} {}", mid_sentence(&title)) };
    let part = measure.member.clone().map(|member| MemberPart {
        label: title_of(&member.combatant),
        member,
        title: title.clone(),
        quantity: quantity.clone(),
    });
    let mut subject = Subject { name: measure.name.clone(), title, quantity, nature, measure: place, part };
    subject.name_after_part();
    subject
}

fn whole_name(measure: &Measure) -> &str {
    measure.member.as_ref().map_or(&measure.name, |member| &member.measure)
}

impl Subject {
    /// Among other subjects, a part's words say whose it is.
    fn name_after_part(&mut self) {
        if let Some(MemberPart { label, title, quantity, .. }) = &self.part {
            [self.title, self.quantity] = [title, quantity].map(|words| format!("{words} ({})", mid_sentence(label)));
        }
    }
}

/// `hit_dice` as "Hit dice", and `ac` as "AC". Anything but a plain name stays as it is.
pub fn title_of(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    let words: Vec<_> = name.split(['_', '.']).filter(|word| !word.is_empty()).collect();
    match words.first() {
        Some(first) if is_plain && first.chars().all(char::is_alphabetic) => {
            let capitals = if name.chars().count() == 2 { 2 } else { 1 };
            let text = words.join(" ");
            text.chars().take(capitals).flat_map(char::to_uppercase).chain(text.chars().skip(capitals)).collect()
        }
        _ => name.to_owned(),
    }
}

/// Labels that are all keys of a table, such as `magic_user`, with spaces between their words. Others stay as they are.
pub fn spaced(labels: &[String]) -> Vec<String> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_lowercase() || c.is_ascii_digit());
    let are_keys = labels.iter().all(|label| label.starts_with(char::is_lowercase) && label.split('_').all(is_word));
    labels.iter().map(|label| if are_keys { label.replace('_', " ") } else { label.clone() }).collect()
}

/// A title as it reads within a sentence: "Hit dice" loses its capital, but "AC" and "MyD&D" keep theirs.
pub fn mid_sentence(title: &str) -> String {
    let first_word = title.split(' ').next().unwrap_or(title);
    let is_ordinary =
        first_word.chars().count() > 1 && first_word.chars().skip(1).all(|c| c.is_lowercase() || "-'’,".contains(c));
    let lowered = usize::from(is_ordinary);
    title.chars().take(lowered).flat_map(char::to_lowercase).chain(title.chars().skip(lowered)).collect()
}
