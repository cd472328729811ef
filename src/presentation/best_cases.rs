//! Planning best cases.

use super::{
    BestCase, Dimension, View,
    keys::{BestCaseKeys, Choice},
    lookup::PlanBuilder,
};
use crate::{diagnostic::Result, document::At};

impl PlanBuilder<'_> {
    /// A best case, after the measure that it judges by.
    pub fn best_case(&self, keys: &At<BestCaseKeys>) -> Result<(usize, BestCase)> {
        let ((Some(named), None) | (None, Some(named))) = (&keys.highest, &keys.lowest) else {
            let fix = "write one of them and a measure's name, such as `highest = \"win\"`";
            return Err(keys.fault("a best case needs either `highest` or `lowest`").fix(fix));
        };
        let choice = Choice { measure: Some(named.clone()), only: keys.only.clone(), ..Choice::default() };
        let View { subjects, mut cases, .. } = self.view(keys, &choice)?;
        let measure = self.followed(
            named,
            &subjects,
            "a best case is judged by",
            "name a measure with a single figure, such as a chance or a mean",
        )?;
        let Dimension::Axis(along) = self.dimension(&keys.along, &keys.along)? else {
            return Err(keys.along.fault("a best case is one of the cases of an axis").fix("name an axis of [vary]"));
        };
        let candidates = std::mem::take(&mut cases[along]);
        if candidates.len() < 2 {
            return Err(keys.along.fault("a best case needs at least two cases to choose from"));
        }
        let numbers = self.outline.axes[along].numbers();
        Ok((measure, BestCase { along, candidates, numbers, is_highest: keys.highest.is_some(), cases }))
    }

    /// Refuses a view of a best case that is a word, where numbers are needed for it to be `used` so.
    pub fn check_numbers<T>(&self, at: &At<T>, view: &View, used: &str) -> Result<()> {
        let base = view.baseline.as_ref().and_then(|(pin, _)| pin.subject);
        let mut subjects = view.subjects.iter().copied().chain(base).map(|subject| &self.plan.subjects[subject]);
        subjects.find(|subject| subject.is_word()).map_or(Ok(()), |best| {
            let cause = format!("`{}` is a case's label and no number, so it cannot be {used}", best.name);
            Err(at
                .fault(cause)
                .fix(format!("use the measure that it is judged by, `{}`", self.plan.subjects[best.measure].name)))
        })
    }
}
