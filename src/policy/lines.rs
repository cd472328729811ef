//! A few lines that come close to a table of decisions: the first line whose tests all hold gives the option.
//!
//! A wrong option in a situation costs its regret, times how often best play comes there. Lines are added greedily, each
//! ahead of the rest, and each test is then chosen again with the others held still (as in Friedman and Fisher's PRIM,
//! 1999). That cost only guides the search: what the lines really lose is worked out afterwards, exactly.

use super::{
    table::Table,
    test::{Test, Tests},
};
use crate::results::PolicyLine;

/// Unless more are needed to give each option one.
const MOST_LINES: usize = 4;
const MOST_TESTS: usize = 3;
/// The most situations that are learnt from, and the most options that get a line.
const MOST_ROWS: usize = 10_000;
const MOST_OPTIONS: usize = 6;
/// A test is worth reading if it saves this share of what the best fixed option would lose.
const WORTHWHILE: f64 = 0.007;
/// A first test is also sought with its losses counted at this share, since a second test may take them away.
const FORGIVING: f64 = 0.2;

#[derive(Clone)]
pub struct Lines {
    lines: Vec<Line>,
    otherwise: usize,
}

#[derive(Clone)]
struct Line {
    tests: Vec<Test>,
    option: usize,
}

impl Line {
    fn holds(&self, table: &Table, row: usize) -> bool {
        self.tests.iter().all(|test| test.holds(table, row))
    }
}

impl Lines {
    pub fn option_in(&self, table: &Table, row: usize) -> u32 {
        self.option_from(0, table, row) as u32
    }

    /// What their mistakes cost on the paths of best play.
    pub fn loss(&self, table: &Table) -> f64 {
        let met = (0..table.len()).filter(|&row| table.visits[row] > 0.0);
        met.map(|row| table.visits[row] * table.regret(row, self.option_from(0, table, row))).sum()
    }

    fn option_from(&self, first: usize, table: &Table, row: usize) -> usize {
        self.lines[first..].iter().find(|line| line.holds(table, row)).map_or(self.otherwise, |line| line.option)
    }

    /// The last has no conditions.
    pub fn worded(&self, table: &Table, options: &[String]) -> Vec<PolicyLine> {
        let worded = |Line { tests, option }: &Line| PolicyLine {
            conditions: Test::joined(tests).map(|test| test.worded(table)).collect(),
            option: options[*option].clone(),
        };
        self.lines.iter().chain([&Line { tests: Vec::new(), option: self.otherwise }]).map(worded).collect()
    }
}

/// Each row counts for its weight.
pub fn shorten(table: &Table, weights: &[f64]) -> Lines {
    let learner = Learner::new(table, weights);
    let fixed = |&otherwise: &usize| Lines { lines: Vec::new(), otherwise };
    let mut starts = Vec::from_iter(learner.options.iter().map(fixed));
    starts.sort_by(|one, other| learner.loss(one).total_cmp(&learner.loss(other)));
    let Some(price) = starts.first().map(|lines| WORTHWHILE * learner.loss(lines)) else { return fixed(&0) };
    let grown = starts.into_iter().take(2).map(|lines| learner.grow(lines, price));
    grown.min_by(|one, other| learner.cost(one, price).total_cmp(&learner.cost(other, price))).unwrap_or(fixed(&0))
}

struct Learner<'a> {
    table: &'a Table,
    rows: Vec<usize>,
    /// Those that best play takes most often.
    options: Vec<usize>,
    /// For each option of the choice, if it is one of those: what it would cost in each row.
    losses: Vec<Vec<f64>>,
    tests: Tests,
}

impl<'a> Learner<'a> {
    fn new(table: &'a Table, weights: &[f64]) -> Self {
        let mut rows = Vec::from_iter((0..table.len()).filter(|&row| weights[row] > 0.0 && table.matters(row)));
        rows.sort_by(|&one, &other| weights[other].total_cmp(&weights[one]));
        rows.truncate(MOST_ROWS);
        let mut uses = vec![0.0; table.options];
        rows.iter().for_each(|&row| uses[table.taken[row] as usize] += weights[row]);
        let mut options = Vec::from_iter((0..table.options).filter(|&option| uses[option] > 0.0));
        options.sort_by(|&one, &other| uses[other].total_cmp(&uses[one]));
        options.truncate(MOST_OPTIONS);
        let regrets = rows.iter().flat_map(|&row| options.iter().map(move |&option| table.regret(row, option)));
        let endless = 100.0 * regrets.filter(|regret| regret.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
        let losses = |option: usize| {
            let rows = rows.iter().filter(|_| options.contains(&option));
            rows.map(|&row| weights[row] * table.regret(row, option).min(endless)).collect()
        };
        let (losses, tests) = ((0..table.options).map(losses).collect(), Tests::new(table, &rows));
        Self { table, rows, options, losses, tests }
    }

    fn loss(&self, lines: &Lines) -> f64 {
        self.rows
            .iter()
            .enumerate()
            .map(|(place, &row)| self.losses[lines.option_from(0, self.table, row)][place])
            .sum()
    }

    /// Its loss, with a `price` on each test. Lines that lose nothing may have one more.
    fn cost(&self, lines: &Lines, price: f64) -> f64 {
        let (loss, tests) = (self.loss(lines), lines.lines.iter().flat_map(|line| &line.tests));
        // It is more natural to be told when to do a thing than when not to.
        let oddness = if lines.otherwise == 0 { 0.0 } else { 0.5 };
        loss + price * (tests.map(|test| test.weight()).sum::<f64>() + oddness - if loss == 0.0 { 1.5 } else { 0.0 })
    }

    fn grow(&self, mut lines: Lines, price: f64) -> Lines {
        while lines.lines.len() < MOST_LINES.max(self.options.len() - 1) && self.loss(&lines) > 0.0 {
            let mut best = (self.cost(&lines, price), None);
            for (&option, share) in self.options.iter().flat_map(|option| [(option, 1.0), (option, FORGIVING)]) {
                let mut longer = lines.clone();
                longer.lines.insert(0, Line { tests: Vec::new(), option });
                for tests in 0..MOST_TESTS {
                    let Some(test) = self.best_test(&longer, 0, None, if tests == 0 { share } else { 1.0 }) else {
                        break;
                    };
                    longer.lines[0].tests.push(test);
                    self.adjust(&mut longer, 0);
                    let cost = self.cost(&longer, price);
                    if cost < best.0 {
                        best = (cost, Some(longer.clone()));
                    }
                }
            }
            let Some(longer) = best.1 else { break };
            lines = longer;
            (0..lines.lines.len()).rev().for_each(|line| self.adjust(&mut lines, line));
        }
        lines
    }

    /// Chooses each test of a line again, unless it has only one, which a forgiving search may have picked.
    fn adjust(&self, lines: &mut Lines, line: usize) {
        let tests = lines.lines[line].tests.len();
        for place in (0..tests).filter(|_| tests > 1 || line > 0) {
            if let Some(test) = self.best_test(lines, line, Some(place), 1.0) {
                lines.lines[line].tests[place] = test;
            }
        }
    }

    /// The best test to add to a line, or to have `instead` of one. Its losses count for this `share`.
    fn best_test(&self, lines: &Lines, line: usize, instead: Option<usize>, share: f64) -> Option<Test> {
        let (table, Line { tests, option }) = (self.table, &lines.lines[line]);
        let is_open = |&(_, &row): &(usize, &usize)| {
            tests.iter().enumerate().all(|(place, test)| Some(place) == instead || test.holds(table, row))
                && !lines.lines[..line].iter().any(|earlier| earlier.holds(table, row))
        };
        let gain = |(place, &row): (usize, &usize)| {
            let gain = self.losses[lines.option_from(line + 1, table, row)][place] - self.losses[*option][place];
            (place, if gain < 0.0 { gain * share } else { gain })
        };
        let gains = Vec::from_iter(self.rows.iter().enumerate().filter(is_open).map(gain));
        gains.iter().any(|&(_, gain)| gain > 0.0).then(|| self.tests.best(&gains)).flatten()
    }
}
