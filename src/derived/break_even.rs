//! Following one break-even's measure through listed and further cases.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{
    amount::{Amount, Trials},
    crossing::{self, Crossing},
    found::{Doubt, Followed},
    headway::Headway,
    search::{Guess, Searched, Searcher},
    spot::Spot,
};
use crate::{
    diagnostic::Result,
    presentation::{Along, BreakEven, Compare, Goal, Plan},
    results::{Answer, Cut, Engine, Results},
};

/// Works out cells that the results do not have.
pub trait Further: Sync {
    /// About how many trials a cell has.
    fn trials(&self) -> u64;

    /// Hears, from any thread, each further share of the break-evens that is found.
    fn progress(&self, share: f64);

    /// The cell that has `number` for `along`, and the given case of each other axis.
    fn cell(&self, cases: &[usize], along: &Along, number: f64) -> Result<FurtherCell<'_>>;
}

/// Runs a cell just as if an axis listed it; or, given some trials, takes a brief look with dice of its own. It
/// tells of its progress.
pub type FurtherCell<'a> = Box<dyn Fn(Option<u64>, &(dyn Fn(f64) + Sync)) -> Result<Run> + 'a>;

/// What a further cell came to.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Run {
    #[serde(with = "crate::results::portable")]
    pub answers: Vec<Answer>,
    pub cut: Option<Cut>,
}

/// A further cell and its latest run, which was asked for these `brief` trials. Later passes come back to the same
/// numbers, and compiling can take longer than a brief look.
struct Kept<'a> {
    cell: FurtherCell<'a>,
    brief: Option<u64>,
    run: Run,
}

/// A place along what a break-even varies.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Listed(usize),
    Number(f64),
}

/// What a figure rests on.
struct Look {
    number: f64,
    brief: Option<u64>,
    trials: Option<u64>,
    cut: Option<(Vec<usize>, Cut)>,
}

struct Follower<'a> {
    results: &'a Results,
    plan: &'a Plan,
    further: &'a dyn Further,
    spot: &'a Spot,
    break_even: &'a BreakEven,
    /// By their cases, and the bits of their number.
    cells: FxHashMap<(Vec<usize>, u64), Kept<'a>>,
    looks: Vec<Look>,
    headway: &'a Headway<'a>,
}

/// Follows a break-even at a spot; or, if it is a mean, at each case that it is a mean over. That is this `share` of
/// the progress.
///
/// It fails only if a search meets a fault. Along listed cases, the neighbours of a faulty one serve.
pub fn follow(results: &Results, plan: &Plan, further: &dyn Further, spot: &Spot, share: f64) -> Result<Vec<Followed>> {
    let break_even = plan.subjects[spot.subject].break_even().expect("a break-even goes only with break-evens");
    let spots = match &break_even.mean {
        Some(mean) => mean.cases.iter().map(|&case| spot.at(spot.subject, Some((mean.axis, case)))).collect(),
        None => vec![spot.clone()],
    };
    let progress = |done| further.progress(done * share / spots.len() as f64);
    let mut all: Vec<Followed> = Vec::new();
    for spot in &spots {
        let factor = break_even.times.as_ref().map_or(1.0, |(axis, numbers)| numbers[spot.cases[*axis]]);
        let rises = all.iter().rev().find_map(|followed| followed.searched.rises);
        // What is worth averaging changes little from case to case.
        let guess = all.last().zip(rises).and_then(|(last, rises)| {
            Some(Guess { number: last.crossing(Some(rises)).nearest()?.times(last.factor / factor), rises })
        });
        let (cells, looks) = Default::default();
        let headway = Headway::new(&progress);
        let follower = Follower { results, plan, further, spot, break_even, cells, looks, headway: &headway };
        all.push(follower.follow(guess, factor)?);
        headway.finish();
    }
    Ok(all)
}

impl Follower<'_> {
    fn follow(mut self, guess: Option<Guess>, factor: f64) -> Result<Followed> {
        let (BreakEven { steps, is_whole, search, measure, .. }, mut doubts) = (self.break_even, Vec::new());
        let searched = if let Some(search) = search {
            let (trials, is_of_chances) = (self.further.trials(), self.plan.subjects[*measure].is_chance());
            let gap_at = &mut |number, trials| self.gap(Place::Number(number), number, trials);
            let searched = Searcher { search, trials, is_of_chances, gap_at }.find(guess)?;
            self.keep_evidence(&searched);
            searched
        } else {
            let listed = steps.iter().map(|&(case, number)| Ok((number, self.gap(Place::Listed(case), number, None)?)));
            let mut gaps = listed.collect::<Result<Vec<_>>>()?;
            let at = crossing::find(&mut gaps, *is_whole, |it| self.gap(Place::Number(it), it, None).ok().flatten());
            let (rises, comes_back) = (crossing::rises(&gaps), crossing::comes_back(&gaps));
            Searched { crossing: at.map(Crossing::At).ok_or(gaps), rises, comes_back }
        };
        doubts.extend(searched.comes_back.then_some(Doubt::ComesBack));
        if let Ok(Crossing::At(at)) = searched.crossing {
            let ([low, high], [first, last]) = (at.bounds(), self.break_even.ends());
            doubts.extend((low < high && (low <= first || high >= last)).then_some(Doubt::Open));
            let wanted = search.as_ref().and_then(|search| search.margin(at.value));
            doubts.extend(wanted.filter(|&wanted| at.margin() > wanted).map(|_| Doubt::Wide));
        }
        let trials = self.looks.iter().filter_map(|look| look.trials).collect();
        let cuts = self.looks.into_iter().filter_map(|look| look.cut).collect();
        Ok(Followed { searched, factor, doubts, trials, cuts })
    }

    /// Forgets the looks that only steered a search: all but those of its last pass that lie nearest the answer.
    fn keep_evidence(&mut self, searched: &Searched) {
        let last = self.looks.last().map(|look| look.brief);
        self.looks.retain(|look| Some(look.brief) == last);
        let Ok(Crossing::At(at)) = searched.crossing else { return };
        let ([low, high], numbers) = (at.bounds(), || self.looks.iter().map(|look| look.number));
        let below = numbers().filter(|&it| it <= low).reduce(f64::max).unwrap_or(low);
        let above = numbers().filter(|&it| it >= high).reduce(f64::min).unwrap_or(high);
        self.looks.retain(|look| (below..=above).contains(&look.number));
    }

    /// How far the measure is above its target at a `place`, which has this `number`.
    fn gap(&mut self, place: Place, number: f64, brief: Option<u64>) -> Result<Option<Amount>> {
        let BreakEven { along, measure, search, target, .. } = self.break_even;
        let own = self.spot.at(*measure, None);
        let Some(value) = self.figure(&own, place, number, brief)? else { return Ok(None) };
        let pin = match target {
            Goal::Match(pin) => pin,
            Goal::Figure(it) => {
                return Ok(value.against(Amount::exact(it.value()), Compare::Difference, Trials::Separate));
            }
        };
        let pinned = pin.cases.iter().find(|it| Some(it.0) == along.axis()).map(|it| Place::Listed(it.1));
        let other = pinned.or(search.as_ref().and_then(|it| it.held).map(Place::Number)).unwrap_or(place);
        let base = own.moved(pin).at(pin.subject.unwrap_or(*measure), along.axis().map(|axis| (axis, 0)));
        let matched = self.figure(&base, other, number, brief)?;
        Ok(match other == place {
            true => own.compare(Some(value), &base, matched, Compare::Difference),
            false => matched.and_then(|matched| value.against(matched, Compare::Difference, Trials::Separate)),
        })
    }

    /// A measure's figure at a `place`, for the gap at `number`.
    fn figure(&mut self, spot: &Spot, place: Place, number: f64, brief: Option<u64>) -> Result<Option<Amount>> {
        let (BreakEven { along, steps, .. }, results) = (self.break_even, self.results);
        let measure = self.plan.subjects[spot.subject].measure;
        let listed = |case: usize| {
            let cases = spot.at(spot.subject, along.axis().map(|axis| (axis, case))).cases;
            let cell = results.outline.cell_index(&cases);
            (&results.cells[cell][measure], results.cuts.get(cell).copied().flatten(), cases)
        };
        let (answer, cut, cases) = match place {
            Place::Listed(case) => listed(case),
            Place::Number(at) => match steps.iter().find(|step| step.1 == at).map(|step| listed(step.0)) {
                Some(known) if brief.is_none() || known.0.engine == Engine::Exact => known,
                _ => {
                    let run = self.run(spot, at, brief)?;
                    (&run.answers[measure], run.cut, spot.cases.clone())
                }
            },
        };
        let (figure, trials) = (Amount::first_of(answer), answer.trials.filter(|_| answer.engine == Engine::Simulated));
        self.looks.push(Look { number, brief, trials, cut: cut.map(|cut| (cases, cut)) });
        Ok(figure)
    }

    /// The further cell at `number`. Where it has an exact figure for the spot, that serves for any trials.
    fn run(&mut self, spot: &Spot, number: f64, brief: Option<u64>) -> Result<&Run> {
        let (headway, part) = (self.headway, brief.map_or(1.0, |trials| trials as f64 / self.further.trials() as f64));
        let progress = |share| headway.advance(part, share);
        let kept = match self.cells.entry((spot.cases.clone(), number.to_bits())) {
            Entry::Occupied(kept) => kept.into_mut(),
            Entry::Vacant(place) => {
                let cell = self.further.cell(&spot.cases, &self.break_even.along, number)?;
                place.insert(Kept { run: cell(brief, &progress)?, brief, cell })
            }
        };
        if kept.brief != brief && kept.run.answers[self.plan.subjects[spot.subject].measure].engine != Engine::Exact {
            (kept.run, kept.brief) = ((kept.cell)(brief, &progress)?, brief);
        }
        Ok(&kept.run)
    }
}
