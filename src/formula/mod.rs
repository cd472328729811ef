//! Arithmetic on a cell's figures: what it is made of, and what it comes to as a decimal or as a fraction.

mod decimal;
mod exact;

pub use decimal::Decimals;
pub use exact::Fractions;
use num_rational::Rational64;

/// One operation. Its operands are the places of earlier steps. True is 1, and false is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The figure of the model's measure at this place.
    Part(usize),
    /// The number at this place among the cell's constants.
    Constant(usize),
    Number(Rational64),
    Add(usize, usize),
    Negate(usize),
    Multiply(usize, usize),
    Divide(usize, usize),
    Floor(usize),
    Max(usize, usize),
    IsPositive(usize),
    If(usize, usize, usize),
}

/// Steps, none of which is there twice. So a measure that is mentioned again and again is worked out once.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    steps: indexmap::IndexSet<Step, rustc_hash::FxBuildHasher>,
    /// The place of the step that it comes to.
    pub result: usize,
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Empty {
    /// A part is empty, or it divides by 0.
    Undefined,
    /// It divides by an estimate whose interval takes in 0.
    Unbounded,
    /// Its numbers are too long to work with.
    TooLarge,
}

pub type Worked<T> = Result<T, Empty>;

/// A kind of number that a formula can be worked out in.
pub trait Numbers {
    type Number: Clone;

    /// The figure of one of the formula's [parts](Formula::parts).
    fn part(&self, measure: usize) -> Worked<Self::Number>;
    fn number(&self, number: Rational64) -> Self::Number;
    fn add(&self, a: &Self::Number, b: &Self::Number) -> Worked<Self::Number>;
    fn multiply(&self, a: &Self::Number, b: &Self::Number) -> Worked<Self::Number>;
    fn divide(&self, a: &Self::Number, b: &Self::Number) -> Worked<Self::Number>;
    fn floor(&self, a: &Self::Number) -> Self::Number;
    fn max(&self, a: &Self::Number, b: &Self::Number) -> Self::Number;
    fn is_positive(&self, a: &Self::Number) -> Self::Number;
    /// A branch that cannot be taken may be empty.
    fn choose(&self, condition: &Self::Number, branches: [&Worked<Self::Number>; 2]) -> Worked<Self::Number>;
}

impl Formula {
    /// Returns the step's place.
    pub fn push(&mut self, step: Step) -> usize {
        self.steps.insert_full(step).0
    }

    /// Takes in the steps of another, and returns the place of its result.
    pub fn include(&mut self, other: &Self) -> usize {
        let mut places = Vec::with_capacity(other.size());
        for &step in &other.steps {
            places.push(self.push(match step {
                Step::Part(_) | Step::Constant(_) | Step::Number(_) => step,
                Step::Add(a, b) => Step::Add(places[a], places[b]),
                Step::Negate(a) => Step::Negate(places[a]),
                Step::Multiply(a, b) => Step::Multiply(places[a], places[b]),
                Step::Divide(a, b) => Step::Divide(places[a], places[b]),
                Step::Floor(a) => Step::Floor(places[a]),
                Step::Max(a, b) => Step::Max(places[a], places[b]),
                Step::IsPositive(a) => Step::IsPositive(places[a]),
                Step::If(condition, a, b) => Step::If(places[condition], places[a], places[b]),
            }));
        }
        places[other.result]
    }

    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// The places in the model of the measures that it reads, each once.
    pub fn parts(&self) -> impl Iterator<Item = usize> + Clone {
        self.steps.iter().filter_map(|step| if let Step::Part(measure) = step { Some(*measure) } else { None })
    }

    /// What it comes to in a cell that has these `constants`.
    pub fn work_out<N: Numbers>(&self, numbers: &N, constants: &[Option<Rational64>]) -> Worked<N::Number> {
        let mut values: Vec<Worked<N::Number>> = Vec::with_capacity(self.size());
        for &step in &self.steps {
            let at = |place: usize| values[place].as_ref().map_err(|empty| *empty);
            let value = || match step {
                Step::Part(measure) => numbers.part(measure),
                Step::Constant(place) => constants[place].map(|it| numbers.number(it)).ok_or(Empty::Undefined),
                Step::Number(number) => Ok(numbers.number(number)),
                Step::Add(a, b) => numbers.add(at(a)?, at(b)?),
                Step::Negate(a) => numbers.multiply(&numbers.number((-1).into()), at(a)?),
                Step::Multiply(a, b) => numbers.multiply(at(a)?, at(b)?),
                Step::Divide(a, b) => numbers.divide(at(a)?, at(b)?),
                Step::Floor(a) => Ok(numbers.floor(at(a)?)),
                Step::Max(a, b) => Ok(numbers.max(at(a)?, at(b)?)),
                Step::IsPositive(a) => Ok(numbers.is_positive(at(a)?)),
                Step::If(condition, a, b) => numbers.choose(at(condition)?, [&values[a], &values[b]]),
            };
            values.push(value());
        }
        values.swap_remove(self.result)
    }
}
