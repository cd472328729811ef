//! Trees of `and`, `or`, `not` and `if`, and which of their tests decide the outcome.

use super::test::DiceTest;
use crate::{
    limits,
    syntax::{Expr, ExprKind, describe},
};

/// Each node comes after all those within it, so that a subtree is a run of nodes.
pub(super) struct DecisionTree<'a> {
    nodes: Vec<Clause<'a>>,
}

struct Clause<'a> {
    form: Form<'a>,
    expr: &'a Expr,
    /// Where its subtree starts.
    first: usize,
}

enum Form<'a> {
    Test(DiceTest<'a>),
    /// Any other condition, or a branch's value. It may go either way.
    Other,
    /// An `else` that stands for "no": `false`, 0, or the one that `if a then (if b then x else y) else y` has twice.
    Failure,
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    If(usize, usize, usize),
}

/// The smallest subtree in which some tests of the same dice may be made one after another.
pub(super) struct Meeting<'a> {
    pub expr: &'a Expr,
    pub tests: Vec<&'a DiceTest<'a>>,
    nodes: &'a [Clause<'a>],
    /// The node of each test.
    places: Vec<usize>,
    /// Other conditions that are taken to hold.
    guards: Vec<usize>,
}

/// Whether a node can be false, and whether it can be true.
type Possible = [bool; 2];

impl<'a> DecisionTree<'a> {
    pub fn read(expr: &'a Expr) -> Option<Self> {
        matches!(expr.kind, ExprKind::And(..) | ExprKind::Or(..) | ExprKind::If(..)).then(|| {
            let mut decision = Self { nodes: Vec::new() };
            decision.add(expr, None);
            decision
        })
    }

    /// `outer` is the `else` of the `if` whose `then` this is.
    fn add(&mut self, expr: &'a Expr, outer: Option<&Expr>) -> usize {
        let first = self.nodes.len();
        let form = crate::stack::with_room(|| match &expr.kind {
            ExprKind::Not(inner) => Form::Not(self.add(inner, None)),
            ExprKind::And(left, right) => Form::And(self.add(left, None), self.add(right, None)),
            ExprKind::Or(left, right) => Form::Or(self.add(left, None), self.add(right, None)),
            ExprKind::If(condition, then, otherwise) => {
                let inner = if let ExprKind::If(_, _, inner) = &then.kind { Some(&**inner) } else { None };
                let places = (self.add(condition, None), self.add(then, Some(otherwise)), self.add(otherwise, None));
                let is_failure = match &otherwise.kind {
                    _ if !matches!(self.nodes[places.2].form, Form::Other) => false,
                    ExprKind::Truth(false) => true,
                    ExprKind::Number(number) if *number == 0.into() => true,
                    _ => outer.into_iter().chain(inner).any(|other| describe(other) == describe(otherwise)),
                };
                if is_failure {
                    self.nodes[places.2].form = Form::Failure;
                }
                Form::If(places.0, places.1, places.2)
            }
            _ => DiceTest::read(expr).map_or(Form::Other, Form::Test),
        });
        self.nodes.push(Clause { form, expr, first });
        self.nodes.len() - 1
    }

    /// The conditions and values that it joins.
    pub fn leaves(&self) -> impl Iterator<Item = &'a Expr> {
        let is_leaf = |node: &&Clause| matches!(node.form, Form::Test(_) | Form::Other | Form::Failure);
        self.nodes.iter().filter(is_leaf).map(|node| node.expr)
    }

    /// Each test and its node, unless the decision is too large to have been typed and would be slow to try.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &DiceTest<'a>)> {
        const MOST_NODES: usize = 5 * limits::CHAIN;
        let nodes = if self.nodes.len() <= MOST_NODES { &self.nodes[..] } else { &[] };
        nodes.iter().enumerate().filter_map(|(place, node)| Some((place, node.test()?)))
    }

    /// Where the tests at these ascending `places` meet. Those in the two branches of an `if` do not.
    pub fn meetings(&self, places: &[usize]) -> Vec<Meeting<'_>> {
        let within = |node: usize| {
            let [from, to] = [self.nodes[node].first, node + 1].map(|end| places.partition_point(|&place| place < end));
            &places[from..to]
        };
        let has_tests = |node: usize| !within(node).is_empty();
        let (mut pending, mut meetings) = (vec![self.nodes.len() - 1], Vec::new());
        while let Some(node) = pending.pop() {
            match self.nodes[node].form {
                _ if within(node).len() < 2 => {}
                Form::Not(inner) => pending.push(inner),
                Form::And(a, b) | Form::Or(a, b) if !has_tests(a) || !has_tests(b) => pending.extend([b, a]),
                Form::If(condition, a, b) if !has_tests(condition) || within(condition) == within(node) => {
                    pending.extend([b, a, condition]);
                }
                _ => meetings.push(self.meeting(node, within(node), has_tests)),
            }
        }
        meetings
    }

    fn meeting(&self, root: usize, places: &[usize], has_tests: impl Fn(usize) -> bool) -> Meeting<'_> {
        let guard = |node: &Clause| match node.form {
            Form::And(a, b) => [(a, b), (b, a)]
                .into_iter()
                .find_map(|(test, other)| (places.binary_search(&test).is_ok() && !has_tests(other)).then_some(other)),
            _ => None,
        };
        // In `(near and d20 >= 11) or (far and d20 >= 16)` the guards may exclude each other, so they must not be
        // what gives the tests a point.
        let guards: Vec<_> = self.nodes[self.nodes[root].first..=root].iter().filter_map(guard).collect();
        Meeting {
            expr: self.nodes[root].expr,
            tests: places.iter().filter_map(|&place| self.nodes[place].test()).collect(),
            nodes: &self.nodes[..=root],
            guards: if guards.len() == places.len() { guards } else { Vec::new() },
            places: places.into(),
        }
    }
}

impl<'a> Clause<'a> {
    fn test(&self) -> Option<&DiceTest<'a>> {
        if let Form::Test(test) = &self.form { Some(test) } else { None }
    }
}

impl Meeting<'_> {
    /// Whether it is a condition made of its tests and nothing else.
    pub fn is_only_tests(&self) -> bool {
        let joins =
            self.subtree().filter(|&node| matches!(self.nodes[node].form, Form::Not(_) | Form::And(..) | Form::Or(..)));
        joins.count() + self.tests.len() == self.subtree().len()
    }

    /// Whether it can hold when its tests have these answers.
    pub fn can_hold(&self, answers: &[bool]) -> bool {
        self.possible(answers)[self.nodes.len() - 1][1]
    }

    /// For each test, whether the other answer to it alone could change the outcome.
    pub fn deciding(&self, answers: &[bool]) -> Vec<bool> {
        let (possible, mut decides) = (self.possible(answers), vec![false; self.nodes.len()]);
        decides[self.nodes.len() - 1] = true;
        for node in self.subtree().rev() {
            match self.nodes[node].form {
                _ if !decides[node] => {}
                Form::Test(_) | Form::Other | Form::Failure => {}
                Form::Not(inner) => decides[inner] = true,
                Form::And(a, b) => (decides[a], decides[b]) = (possible[b][1], possible[a][1]),
                Form::Or(a, b) => (decides[a], decides[b]) = (possible[b][0], possible[a][0]),
                Form::If(condition, a, b) => {
                    decides[condition] = possible[a][0] && possible[b][1] || possible[a][1] && possible[b][0];
                    [decides[b], decides[a]] = possible[condition];
                }
            }
        }
        self.places.iter().map(|&place| decides[place]).collect()
    }

    fn possible(&self, answers: &[bool]) -> Vec<Possible> {
        let mut possible = vec![[true; 2]; self.nodes.len()];
        let guards = self.guards.iter().map(|guard| (guard, &true));
        for (&node, &answer) in self.places.iter().zip(answers).chain(guards) {
            possible[node] = [!answer, answer];
        }
        for node in self.subtree() {
            let [no, yes] = match self.nodes[node].form {
                Form::Test(_) | Form::Other => continue,
                Form::Failure => [true, false],
                Form::Not(inner) => [possible[inner][1], possible[inner][0]],
                Form::And(a, b) => [possible[a][0] || possible[b][0], possible[a][1] && possible[b][1]],
                Form::Or(a, b) => [possible[a][0] && possible[b][0], possible[a][1] || possible[b][1]],
                Form::If(condition, a, b) => [0, 1].map(|value| {
                    possible[condition][1] && possible[a][value] || possible[condition][0] && possible[b][value]
                }),
            };
            possible[node] = [no && possible[node][0], yes && possible[node][1]];
        }
        possible
    }

    fn subtree(&self) -> std::ops::Range<usize> {
        self.nodes[self.nodes.len() - 1].first..self.nodes.len()
    }
}
