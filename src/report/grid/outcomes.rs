//! The outcomes of distributions: lining them up across cells, and grouping them when there are too many to show.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    derived::{Amount, Distribution},
    diagnostic::{Result, Span},
    presentation::{Show, find, range_of, unknown},
    report::number::{self, outcome_text},
    results::{Answer, Fraction, Outcome, label_number},
};

/// What outcomes are wanted for, and so how many are too many.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Each is kept apart.
    Check,
    /// At most so many entries, which leave no outcome out.
    List(usize),
    /// Places along an even scale, without the tails that would be too low to see.
    Scale,
}

/// The most outcomes that a table lists unasked, or a chart draws.
pub const MOST_OUTCOMES: usize = 200;
/// About how many ranges more outcomes than that are grouped into.
const RANGES: usize = 60;
/// As many unevenly spaced outcomes as a chart can label one by one.
const LABELLED: usize = 30;

/// Every outcome that some distributions have, in order. An outcome's place here is its rank.
pub struct Outcomes {
    all: Vec<Outcome>,
    /// The value of each, if all are numbers.
    numbers: Option<Vec<f64>>,
    /// Each answer's, unless its condition never held.
    distributions: Vec<Option<Distribution>>,
}

/// A run of outcomes that is shown as one.
pub struct Bucket {
    pub label: String,
    /// Its place on a scale, where the buckets make one.
    pub number: Option<f64>,
    pub ranks: Range<usize>,
}

/// The buckets to show, and what a reader should be told about them.
#[derive(Default)]
pub struct Buckets {
    pub list: Vec<Bucket>,
    pub notes: Vec<String>,
}

impl Outcomes {
    pub fn of<'a>(answers: impl Iterator<Item = &'a Answer> + Clone) -> Self {
        let mut all: Vec<_> = answers.clone().flat_map(|answer| &answer.figures).flat_map(|it| &it.outcome).collect();
        all.sort();
        all.dedup();
        let mut all: Vec<_> = all.into_iter().cloned().collect();
        let numbers: Option<Vec<_>> = all.iter().map(Outcome::number).collect();
        // A word may have different places in different cells' tables, so it is ranked by its text.
        let mut words = FxHashMap::default();
        if numbers.is_none() {
            all.retain(|outcome| {
                let rank = words.len();
                *words.entry(outcome_text(outcome)).or_insert(rank) == rank
            });
        }
        let mut next = 0;
        let mut rank = |outcome: &Outcome| {
            let rank = match numbers {
                Some(_) if all.get(next) == Some(outcome) => next,
                Some(_) => all.partition_point(|known| known < outcome),
                None => words[&outcome_text(outcome)],
            };
            next = rank + 1;
            rank
        };
        let distributions = answers.map(|answer| Distribution::new(answer, &mut rank)).collect();
        Self { all, numbers, distributions }
    }

    /// Each outcome, in a bucket of its own.
    pub fn each(&self) -> impl Iterator<Item = (&Outcome, Bucket)> {
        self.all.iter().enumerate().map(|(rank, outcome)| (outcome, self.single(rank)))
    }

    /// The chance of a bucket in the answer at this `place`.
    pub fn chance(&self, place: usize, bucket: &Bucket, show: Show) -> Option<Amount> {
        self.distributions[place].as_ref().map(|distribution| distribution.chance(&bucket.ranks, show))
    }

    /// That chance as a fraction, if it has one.
    pub fn fraction(&self, place: usize, bucket: &Bucket, show: Show) -> Option<Fraction> {
        self.distributions[place].as_ref()?.fraction(&bucket.ranks, show)
    }

    /// The outcomes that `only` names, in at most `most` buckets.
    pub fn chosen(&self, labels: &[String], span: &Span, show: Show, purpose: Purpose, most: usize) -> Result<Buckets> {
        let Some(numbers) = &self.numbers else {
            let texts: Vec<_> = self.all.iter().map(outcome_text).collect();
            let known: Vec<_> = texts.iter().map(String::as_str).collect();
            let bucket = |label: &String| {
                find(label, &known)
                    .map(|rank| self.single(rank))
                    .ok_or_else(|| unknown(span, "possible outcome", label, &known))
            };
            return Ok(Buckets { list: labels.iter().map(bucket).collect::<Result<_>>()?, notes: Vec::new() });
        };
        let mut buckets = Buckets::default();
        for label in labels {
            let range = range_of(label);
            let ends = range.as_ref().map(|range| range.ends());
            let Some([first, last]) = ends.or(label_number(label).map(|number| [number; 2])) else {
                if numbers.is_empty() {
                    continue;
                }
                return Err(
                    unknown(span, "possible outcome", label, &[]).fix("write a number, or a range such as \"3..12\"")
                );
            };
            let (low, high) = (first.min(last), first.max(last));
            let start = numbers.partition_point(|&number| number < low);
            let ranks = start..numbers.partition_point(|&number| number <= high).max(start);
            if ends.is_none() || ranks.is_empty() {
                buckets.list.push(Bucket { label: label.clone(), number: None, ranks });
            } else {
                let most = if purpose == Purpose::Scale { MOST_OUTCOMES } else { most };
                let is_covered = |&rank: &usize| range.as_ref().is_some_and(|range| range.covers(numbers[rank]));
                let mut part = if ranks.clone().all(|rank| is_covered(&rank)) {
                    self.grouped(numbers, ranks, show, purpose, most)
                } else {
                    let mut list = ranks.filter(is_covered).map(|rank| self.single(rank));
                    let kept = list.by_ref().take(most).collect();
                    let note = list.next().map(|_| "Later outcomes are only in results.csv.".into());
                    Buckets { list: kept, notes: note.into_iter().collect() }
                };
                if first > last {
                    part.list.reverse();
                }
                buckets.list.extend(part.list);
                buckets.notes = part.notes;
            }
        }
        if labels.len() > 1 {
            buckets.list.iter_mut().for_each(|bucket| bucket.number = None);
        }
        Ok(buckets)
    }

    /// All the outcomes, in at most `most` buckets.
    pub fn fitting(&self, show: Show, purpose: Purpose, most: usize) -> Buckets {
        let count = self.all.len();
        let Some(numbers) = self.numbers.as_ref().filter(|numbers| !numbers.is_empty() && purpose != Purpose::Check)
        else {
            let apart = if count > most { most - 1 } else { count };
            let rest = Bucket { label: format!("{} others", count - apart), number: None, ranks: apart..count };
            let list = (0..apart).map(|rank| self.single(rank)).chain((apart < count).then_some(rest));
            return Buckets { list: list.collect(), notes: Vec::new() };
        };
        let (rare, shortest_tail) = match purpose {
            Purpose::Scale if count > LABELLED => (1e-3, 5),
            Purpose::List(_) if count > most => (if most < RANGES { 1e-2 } else { 1e-6 }, 2),
            _ => (1e-6, 25),
        };
        let bodies = self.distributions.iter().flatten().map(|distribution| distribution.body(rare));
        let body = bodies.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..count);
        let is_long = |from: usize, to: usize| {
            to - from >= shortest_tail && numbers[to] - numbers[from] > (numbers[count - 1] - numbers[0]) / 20.0
        };
        let start = if is_long(0, body.start) { body.start } else { 0 };
        let end = if is_long(body.end - 1, count - 1) { body.end } else { count };
        let mut buckets = self.grouped(numbers, start..end, show, purpose, most - 2);
        if purpose == Purpose::Scale {
            let ends = [(start > 0, "below", start), (end < count, "above", end - 1)];
            let cuts: Vec<_> = ends
                .iter()
                .filter(|end| end.0)
                .map(|(_, side, rank)| format!("{side} {}", number::grouped(self.text(*rank))))
                .collect();
            if !cuts.is_empty() {
                let each = if cuts.len() > 1 { " each" } else { "" };
                buckets.notes.push(format!("Not drawn: outcomes {} (under 0.1%{each}).", cuts.join(" and ")));
            }
        } else if show == Show::Exactly {
            if start > 0 {
                let label = format!("{} or less", self.text(start - 1));
                buckets.list.insert(0, Bucket { label, number: None, ranks: 0..start });
            }
            if end < count {
                buckets.list.push(Bucket {
                    label: format!("{} or more", self.text(end)),
                    number: None,
                    ranks: end..count,
                });
            }
        } else if start > 0 || end < count {
            buckets.notes.push("The rarest outcomes are only in results.csv.".into());
        }
        buckets
    }

    /// An outcome's label. A fraction such as a third has four decimals, if they tell it from its neighbours.
    fn text(&self, rank: usize) -> String {
        let near = self
            .numbers
            .as_ref()
            .map(|numbers| (numbers[rank], &numbers[rank.saturating_sub(1)..numbers.len().min(rank + 2)]));
        match near {
            Some((value, near))
                if value.fract() != 0.0
                    && near.windows(2).all(|pair| pair[1] - pair[0] > 1e-3)
                    && value.abs() > 0.01 =>
            {
                number::trimmed(&number::fixed(value, 4)).into()
            }
            _ => outcome_text(&self.all[rank]),
        }
    }

    pub fn single(&self, rank: usize) -> Bucket {
        Bucket { label: self.text(rank), number: None, ranks: rank..rank + 1 }
    }

    /// The numeric outcomes in `window`: one by one if they are few enough, else in ranges of equal width.
    fn grouped(&self, numbers: &[f64], window: Range<usize>, show: Show, purpose: Purpose, most: usize) -> Buckets {
        let values = &numbers[window.clone()];
        let (first, step) = (values[0], spacing(values));
        let places = ((values[values.len() - 1] - first) / step).round() + 1.0;
        let is_sparse = values.len() <= LABELLED && places > 3.0 * values.len() as f64;
        if values.len() <= most && (purpose != Purpose::Scale || is_sparse) {
            return Buckets { list: window.map(|rank| self.single(rank)).collect(), notes: Vec::new() };
        }
        let width =
            if places <= most as f64 { 1.0 } else { number::round_step(places / RANGES.min(most) as f64).ceil() };
        // Where the first outcome is only the place at which a tail was cut, ranges start at round numbers instead.
        let shift = if window.start > 0 { (first / step).round().rem_euclid(width) } else { 0.0 };
        let rank_at = |value: f64| window.start + values.partition_point(|&known| known < value - step / 2.0);
        let bucket = |index: usize| {
            let [low, high] = [0.0, width - 1.0].map(|place| first + (index as f64 * width + place - shift) * step);
            let mut ranks = rank_at(low)..rank_at(high + step);
            let (label, number) = match show {
                Show::Exactly if width > 1.0 => {
                    let ends = [low.max(first), high.min(values[values.len() - 1])].map(number::full);
                    (if ends[0] == ends[1] { ends[0].clone() } else { ends.join(" to ") }, (low + high) / 2.0)
                }
                Show::Exactly => (number::full(low), low),
                Show::AtLeast => {
                    ranks.start = numbers.partition_point(|&known| known < low - step / 2.0);
                    (number::full(low), low)
                }
                Show::AtMost => {
                    ranks.end = numbers.partition_point(|&known| known < high + step / 2.0);
                    (number::full(high), high)
                }
            };
            Bucket { label, number: Some(number), ranks }
        };
        let is_grouped = width > 1.0 && show == Show::Exactly;
        let note = is_grouped
            .then(|| format!("Outcomes are grouped in ranges of {}.", number::grouped(number::full(width * step))));
        let count = ((places + shift) / width).ceil() as usize;
        Buckets { list: (0..count).map(bucket).collect(), notes: note.into_iter().collect() }
    }
}

/// A step that leads from the first of some ascending numbers to each of the others; failing that, one too small to show.
fn spacing(values: &[f64]) -> f64 {
    let least = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min);
    let reaches_all = |step: f64| {
        values.iter().map(|value| (value - values[0]) / step).all(|steps| (steps - steps.round()).abs() < 1e-6)
    };
    let steps = [least, 1.0, 0.5].into_iter().filter(|step| step.is_finite());
    steps.into_iter().find(|&step| reaches_all(step)).unwrap_or_else(|| number::round_step(least / 1e3))
}
