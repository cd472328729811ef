//! A measure's figure, from the ways in which a chain ends.

use num_rational::Rational64;

use crate::{
    exact::{
        answer::{Attempt, Declined, Halt, Solved},
        cost::price,
        eliminate::Eliminator,
        factor::FactorBuilder,
        growth::{Growth, Growths},
        markov::Moments,
        plan::JoinPlan,
        program::{Parts, Program, Ranges, Slot},
        statistic::{MeasurePmf, NEGLIGIBLE, Unfollowed, net},
        weight::{SMALLEST, Sum, product},
    },
    model::{Measured, Operand, Range, Statistic},
    statistics::to_float,
};

/// A variance below this share of the mean square has lost too many digits in the subtraction.
const LEAST_VARIANCE: f64 = 2e-3;

/// One way for a trial to end: the values of the elements that the finish reads, the steps taken, and its chance.
pub struct Ending<'a> {
    pub values: &'a [i64],
    pub steps: u64,
    pub chance: f64,
}

/// Part of the finish: a measure, or the checks.
pub struct Finish {
    plan: JoinPlan,
    /// The element that each of the plan's inputs loads, or `None` for the count of steps.
    inputs: Vec<Option<Slot>>,
    pub reads_steps: bool,
}

impl Finish {
    pub fn new(program: &Program, roots: &[Operand], outputs: &[Operand]) -> Self {
        let plan = JoinPlan::new(program, &program.cone(roots), outputs);
        let element = |&input| program.slot_loaded(input).filter(|&slot| slot != program.steps_slot());
        let inputs: Vec<_> = plan.inputs.iter().map(element).collect();
        Self { plan, reads_steps: inputs.contains(&None), inputs }
    }

    pub fn elements(&self) -> impl Iterator<Item = Slot> {
        self.inputs.iter().flatten().copied()
    }

    /// Whether these `ranges` show that none of its checks can fail.
    pub fn cannot_fail(&self, program: &Program, ranges: &Ranges) -> bool {
        let mut conditions = self.plan.computed().filter_map(|reg| program[reg].checked());
        conditions.all(|condition| condition.range(&ranges.raw) == Range::only(0))
    }
}

/// A measure, ready to be read out.
pub struct Query {
    pub measure: usize,
    pub statistic: Statistic,
    pub parts: Parts,
    pub finish: Finish,
}

impl Query {
    pub fn new(program: &Program, measure: usize) -> Self {
        let (statistic, parts) = (program.model.measures[measure].statistic, program.measures[measure]);
        Self { measure, statistic, parts, finish: Finish::new(program, &parts, &parts) }
    }

    /// Whether it is the mean or deviation of base + rate × the count in `slot`, where the rest of an ending settles the
    /// base, the rate and the condition. Then it follows from the count's first two moments.
    pub fn is_linear(&self, program: &Program, slot: Slot) -> bool {
        let growths = Growths::new(program, slot, |_, _| false);
        matches!(self.statistic, Statistic::Mean | Statistic::Deviation)
            && matches!(
                self.parts.map(|part| growths.of(part)),
                [Growth::None, Growth::None | Growth::Linear, Growth::None]
            )
            && !program.cone(&self.parts).iter().any(|&reg| program[reg].rolls())
    }
}

/// The outcomes of a [`Finish`] over the endings so far.
pub struct Readout<'a> {
    finish: &'a Finish,
    /// The place of each of its inputs among an ending's values, or `None` for the count.
    places: Vec<Option<usize>>,
    outcomes: FactorBuilder,
    /// A bound on the chance of the finish's own explosions that were not followed.
    lost: f64,
}

impl<'a> Readout<'a> {
    /// For endings that give the values of these ascending `elements`.
    pub fn new(finish: &'a Finish, elements: &[Slot]) -> Self {
        let places = finish.inputs.iter().map(|&slot| elements.binary_search(&slot?).ok()).collect();
        Self { finish, places, outcomes: FactorBuilder::default(), lost: 0.0 }
    }

    /// With the count standing for the element in this slot, as well as for the steps.
    pub fn counting(mut self, slot: Slot) -> Self {
        for (place, &input) in self.places.iter_mut().zip(&self.finish.inputs) {
            place.take_if(|_| input == Some(slot));
        }
        self
    }

    fn inputs(&self, values: &[i64], count: u64) -> impl Iterator<Item = i64> {
        self.places.iter().map(move |place| place.map_or(count as i64, |place| values[place]))
    }

    pub fn add(&mut self, endings: &[Ending], eliminator: &mut Eliminator) -> Attempt<()> {
        let meter = eliminator.meter;
        meter.charge(price::LOOKUP * endings.len())?;
        let (mut distinct, mut row) = (FactorBuilder::default(), Vec::new());
        for ending in endings {
            row.clear();
            row.extend(self.inputs(ending.values, ending.steps));
            distinct.add(&row, ending.chance, meter)?;
        }
        for (inputs, chance) in distinct.rows() {
            let joint = eliminator.solve(&self.finish.plan, inputs)?;
            self.lost += chance * joint.lost();
            joint.factor.rows().try_for_each(|(row, weight)| self.outcomes.add(row, product(chance, weight), meter))?;
        }
        Ok(())
    }

    /// The figure, unless it could be changed by trials that were `lost`, which may end in any way, or by those that
    /// are still `going`, whose chance is exact.
    pub fn figure(
        &self,
        query: &Query,
        lost: f64,
        going: Option<Unfollowed>,
        &mut Eliminator { program, meter, .. }: &mut Eliminator,
    ) -> Attempt<Solved> {
        meter.charge(price::SORTED_OUTCOME * self.outcomes.len())?;
        let lost = Unfollowed::anything(lost + self.lost, query.parts, program);
        let figure = |extra: Option<(&[i64], f64)>, unfollowed| {
            let outcomes = MeasurePmf::new(self.outcomes.rows().chain(extra));
            outcomes.figure(&program.model.measures[query.measure], unfollowed).map_err(Halt::Fault)
        };
        let Some(going) = going.filter(|going| going.counts()) else { return figure(None, lost) };
        let [given, numerator, denominator] = going.ranges;
        if given == Range::only(1) && denominator.constant().is_some() {
            let lowest = [1, numerator.low, denominator.low];
            if numerator.constant().is_some() {
                return figure(Some((&lowest, going.mass)), lost);
            }
            // A quantile below all that are still to come does not depend on what they are.
            let bound = to_float(Rational64::new_raw(numerator.low, denominator.low));
            if matches!(query.statistic, Statistic::Quantile(_))
                && let found @ Ok(Measured::Single(value)) = figure(Some((&lowest, going.mass)), lost)?
                && value < bound
            {
                return Ok(found);
            }
        }
        figure(None, lost.join(going))
    }

    /// The figure of a query that [is linear](Query::is_linear) in a count N, from N's moments at each ending:
    /// E[X] = Σ base × p + rate × E[N], and E[X²] = Σ base² × p + 2 × base × rate × E[N] + rate² × E[N²].
    pub fn linear_figure(
        &self,
        query: &Query,
        endings: &[(Vec<i64>, Moments)],
        lost: f64,
        eliminator: &mut Eliminator,
    ) -> Attempt<Solved> {
        let lost = Unfollowed::anything(lost, query.parts, eliminator.program);
        let ([mut total, mut gains, mut losses, mut squares], mut any_counted) = ([Sum::default(); 4], false);
        for &(ref values, [chance, count, squared]) in endings {
            let mut at = |count| eliminator.solve(&self.finish.plan, &self.inputs(values, count).collect::<Vec<_>>());
            let (none, one) = (at(0)?.factor.values, at(1)?.factor.values);
            if none[0] == 0 {
                continue;
            }
            let [base, rate] =
                [none[1].into(), i128::from(one[1]) - i128::from(none[1])].map(|n| n as f64 / none[2] as f64);
            any_counted = true;
            total.add(chance);
            for term in [base * chance, rate * count] {
                if term > 0.0 { gains.add(term) } else { losses.add(-term) }
            }
            squares.add(base * base * chance + 2.0 * base * rate * count + rate * rate * squared);
        }
        let total = total.total();
        if total < SMALLEST {
            return Ok(if any_counted || lost.counts() { Err(Declined::Tail) } else { Ok(Measured::Undefined) });
        }
        let [gains, losses, squares] = [gains, losses, squares].map(|sum| sum.total() / total);
        let (mean, variance) = (net(gains, losses), squares - (gains - losses) * (gains - losses));
        // The lost trials move the mean by at most mass × reach, and the mean square by mass × reach².
        let (mass, reach) = if lost.counts() { (lost.mass / total, lost.reach()) } else { (0.0, 0.0) };
        let figure = match query.statistic {
            Statistic::Mean => (mass * reach <= NEGLIGIBLE * (gains + losses)).then_some(mean),
            _ => (variance >= LEAST_VARIANCE * squares && mass * reach * reach <= NEGLIGIBLE * variance)
                .then(|| variance.sqrt()),
        };
        Ok(figure.map(Measured::Single).ok_or(Declined::Tail))
    }
}
