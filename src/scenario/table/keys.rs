//! Which rows, or which columns, answer to a key.

use std::ops::RangeInclusive;

use num_rational::Rational64;
use smallvec::{SmallVec, smallvec};

use super::{
    entry::truth,
    numbers::{NumberStyle, is_digits},
};
use crate::syntax::{Word, Words, is_minus};

type Run = RangeInclusive<i64>;
/// Most keys are one run.
type Runs = SmallVec<[Run; 1]>;

/// A value to find among keys.
#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    Number(i64),
    /// One that is not whole.
    Fraction(Rational64),
    Word(&'a Word),
}

/// The keys down one column, or along the header.
#[derive(Debug)]
pub(super) struct KeyIndex {
    words: Words,
    /// For each distinct text, the ascending rows or columns that have it.
    holders: Vec<SmallVec<[usize; 1]>>,
    /// For each distinct text, the whole numbers that it covers; `None` for a word.
    numbers: Vec<Option<Runs>>,
    /// Every run, by ascending start.
    runs: Vec<IndexedRun>,
    breaks: Vec<i64>,
    /// Each text that is a fraction, after its value.
    fractions: Vec<(Rational64, usize)>,
    /// How many holders have a word.
    worded: usize,
}

#[derive(Debug)]
struct IndexedRun {
    numbers: Run,
    text: usize,
    /// The highest number that this or any earlier run covers, so that a backward search knows when to stop.
    reach: i64,
}

impl KeyIndex {
    /// `entries` gives each filled row or column in ascending order, with the place of its text in `words`.
    pub fn new(words: Words, entries: impl Iterator<Item = (usize, usize)>, style: NumberStyle) -> Self {
        let mut holders = vec![SmallVec::new(); words.len()];
        entries.for_each(|(holder, text)| holders[text].push(holder));
        let truths: Option<Vec<_>> = words.iter().map(|word| truth(word.as_str()).map(i64::from)).collect();
        let numbers: Vec<_> = match truths {
            Some(truths) => truths.into_iter().map(|truth| Some(smallvec![truth..=truth])).collect(),
            None => words.iter().map(|word| covered(word.as_str(), style)).collect(),
        };
        let mut runs: Vec<_> = (numbers.iter().enumerate())
            .flat_map(|(text, runs)| {
                runs.iter().flatten().map(move |run| IndexedRun { numbers: run.clone(), text, reach: 0 })
            })
            .collect();
        runs.sort_by_key(|run| *run.numbers.start());
        let mut reach = i64::MIN;
        for run in &mut runs {
            reach = reach.max(*run.numbers.end());
            run.reach = reach;
        }
        let ends = runs.iter().flat_map(|run| [Some(*run.numbers.start()), run.numbers.end().checked_add(1)]);
        let mut breaks: Vec<_> = ends.flatten().filter(|&number| number != i64::MIN).collect();
        breaks.sort_unstable();
        breaks.dedup();
        let worded = numbers.iter().zip(&holders).filter(|(runs, _)| runs.is_none()).map(|(_, rows)| rows.len()).sum();
        let fraction = |(text, word): (usize, &Word)| Some((style.number(word.as_str())?, text));
        let fractions = words.iter().enumerate().filter_map(fraction).filter(|(it, _)| !it.is_integer()).collect();
        Self { words, holders, numbers, runs, breaks, fractions, worded }
    }

    pub fn breaks(&self) -> &[i64] {
        &self.breaks
    }

    pub fn worded(&self) -> usize {
        self.worded
    }

    pub fn is_word(&self, text: usize) -> bool {
        self.numbers[text].is_none()
    }

    /// The number that a text spells, unless it is a word or a range, even one like `1-1`.
    pub fn only_number(&self, text: usize) -> Option<i64> {
        let [run] = self.numbers[text].as_deref()? else { return None };
        let has_inner_dash = self.words[text].as_str().chars().skip(1).any(is_minus);
        (run.start() == run.end() && !has_inner_dash).then_some(*run.start())
    }

    pub fn holders(&self, text: usize) -> &[usize] {
        &self.holders[text]
    }

    /// The holders of each text that answers to `key`. Among words, a number matches only its own spelling.
    pub fn answering(&self, key: Key, among_words: bool) -> SmallVec<[&[usize]; 1]> {
        let number = match key {
            Key::Word(word) => {
                return self.words.get_index_of(word).map(|text| self.holders(text)).into_iter().collect();
            }
            Key::Fraction(sought) => {
                let equal = self.fractions.iter().filter(|(fraction, _)| *fraction == sought);
                return equal.map(|&(_, text)| self.holders(text)).collect();
            }
            Key::Number(number) => number,
        };
        let started = self.runs.partition_point(|run| *run.numbers.start() <= number);
        (self.runs[..started].iter().rev().take_while(|run| run.reach >= number))
            .filter(|run| run.numbers.contains(&number) && (!among_words || self.only_number(run.text).is_some()))
            .map(|run| self.holders(run.text))
            .collect()
    }
}

/// The whole numbers that a key such as `3-5`, `9+` or `11,12` covers; `None` if it is a word.
pub(super) fn covered(text: &str, style: NumberStyle) -> Option<Runs> {
    let list = || {
        let runs: Runs = text.split([',', ';']).map(|item| run(item.trim(), style)).collect::<Option<_>>()?;
        let ascends = runs.windows(2).all(|pair| pair[0].end() < pair[1].start());
        // `11,12` is a list, and so are `0,1` and `5, 2`; but `0,5` and `5,2` are decimals.
        let is_list = (ascends && !text.starts_with("0,")) || text == "0,1" || text.contains(", ");
        is_list.then_some(runs)
    };
    // `99,100` is two neighbours, not a thousand.
    let neighbours =
        text.split_once(',').and_then(|(a, b)| Some(a.parse::<u16>().ok()?.checked_add(1)? == b.parse::<u16>().ok()?));
    let single = run(text, style).filter(|_| neighbours != Some(true) || text.contains(",0"));
    let is_doubtful = || NumberStyle::readings(text).len() > 1 && neighbours != Some(true);
    let fraction = || style.number(text).map(|_| Runs::new());
    single.map(|run| smallvec![run]).or_else(|| list().filter(|_| !is_doubtful())).or_else(fraction)
}

fn run(text: &str, style: NumberStyle) -> Option<Run> {
    let whole = |text: &str| {
        let text = text.trim();
        // Percentile dice show 100 as `00`.
        if (2..=4).contains(&text.len()) && text.bytes().all(|digit| digit == b'0') {
            return Some(10_i64.pow(text.len() as u32));
        }
        style.number(text).filter(|number| number.is_integer() && !text.contains('/')).map(|number| number.to_integer())
    };
    if let Some(number) = whole(text) {
        return Some(number..=number);
    }
    let text = &text.to_lowercase();
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| whole(text.strip_prefix(prefix)?));
    let before = |suffixes: &[&str]| suffixes.iter().find_map(|suffix| whole(text.strip_suffix(suffix)?));
    let at_most = after(&["<=", "≤", "up to "]).or_else(|| before(&[" or less", " or lower"]));
    if let Some(high) = at_most.or_else(|| after(&["<"])?.checked_sub(1)) {
        return Some(i64::MIN..=high);
    }
    let at_least = after(&[">=", "≥"]).or_else(|| before(&["+", " or more", " or higher"]));
    if let Some(low) = at_least.or_else(|| after(&[">"])?.checked_add(1)) {
        return Some(low..=i64::MAX);
    }
    let dash = || text.char_indices().skip(1).find(|&(_, c)| is_minus(c));
    let (first, last) = (text.split_once("..").or_else(|| text.split_once(" to ")))
        .or_else(|| dash().map(|(at, dash)| (&text[..at], &text[at + dash.len_utf8()..])))?;
    let first = if is_digits(first.trim()) { first.trim().parse().ok()? } else { whole(first)? };
    let last = whole(last)?;
    Some(first.min(last)..=first.max(last))
}
