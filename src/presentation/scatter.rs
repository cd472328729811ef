//! Resolving what a scatter's figures are set against.

use super::{
    Against, AgainstSource, CaseColumn, ChartKind, Dimension, Scale, View,
    keys::ChartKeys,
    lookup::{PlanBuilder, find, loose, unknown},
    subjects::title_of,
};
use crate::{diagnostic::Result, document::At};

impl PlanBuilder<'_> {
    /// What runs along the foot, if the chart is a scatter. A measure that does is taken out of `view`.
    pub fn against(&self, keys: &ChartKeys, view: &mut View, columns: &[CaseColumn]) -> Result<Option<Against>> {
        let is_scatter = |kind: &&At<ChartKind>| ***kind == ChartKind::Scatter;
        let Some(name) = &keys.against else {
            let fix = "add `against` and the name of a measure, or of a column";
            if let Some(kind) = keys.kind.as_ref().filter(is_scatter) {
                return Err(kind.fault("a scatter sets one figure against another").fix(fix));
            }
            let stray = keys.diagonal.as_ref().map(|at| at.fault("only a scatter has a diagonal"));
            let stray = stray.or(keys.x_scale.as_ref().map(|at| at.fault("only a scatter has a second scale")));
            return stray.map_or(Ok(None), |fault| Err(fault.fix(fix)));
        };
        if let Some(kind) = keys.kind.as_ref().filter(|kind| !is_scatter(kind)) {
            return Err(kind.fault("a chart with `against` is a scatter").fix("write `kind = \"scatter\"`"));
        }
        let (title, source) = self.source(name, view, columns)?;
        let shows_outcomes = matches!(&source, AgainstSource::Figures(other) if other.show.is_some());
        if shows_outcomes || view.show.is_some() {
            let fault = name.fault("a scatter needs one figure for each case, and a distribution has many");
            return Err(fault.fix("choose a measure such as `chance(...)` or `mean(...)`"));
        }
        let has_diagonal = keys.diagonal.as_deref() == Some(&true);
        let scale = keys.x_scale.as_ref().or(keys.scale.as_ref().filter(|_| has_diagonal));
        let scale = scale.map_or_else(Scale::default, |scale| **scale);
        Ok(Some(Against { title, source, scale, has_diagonal, span: name.span.clone() }))
    }

    fn source(&self, name: &At<String>, view: &mut View, columns: &[CaseColumn]) -> Result<(String, AgainstSource)> {
        let subjects: Vec<_> = self.plan.subjects.iter().map(|subject| subject.name.as_str()).collect();
        if let Some(subject) = find(name, &subjects) {
            if view.subjects.len() > 1 {
                view.subjects.retain(|&shown| shown != subject);
            }
            let mut other = self.whole_view(vec![subject]);
            for (cases, shown) in other.cases.iter_mut().zip(&view.cases).filter(|(_, shown)| !shown.is_empty()) {
                cases.retain(|case| shown.contains(case));
            }
            self.check_numbers(name, &other, "drawn")?;
            let whole = self.whole_view(vec![subject]);
            if other.dimensions() != whole.dimensions() {
                return Err(name.fault(format!("`{}` has no figure for the cases that the chart shows", **name)));
            }
            return Ok((self.plan.subjects[subject].quantity.clone(), AgainstSource::Figures(other)));
        }
        let (axis, title, numbers) = match self.dimension(name, name) {
            Ok(Dimension::Axis(axis)) => {
                let labels = self.outline.axes[axis].labels.iter();
                (axis, self.plan.axis_titles[axis].clone(), labels.map(|it| crate::syntax::label_number(it)).collect())
            }
            _ => {
                let column = self.column(name, columns).ok_or_else(|| {
                    let headers = columns.iter().filter(|column| column.numbers.iter().any(Option::is_some));
                    let known: Vec<_> = subjects.into_iter().chain(headers.map(|it| it.header.as_str())).collect();
                    unknown(&name.span, "measure, axis or column", name, &known)
                })??;
                (column.axis, title_of(&column.header), column.numbers.clone())
            }
        };
        self.check_has(name, view, Dimension::Axis(axis))?;
        if numbers.iter().all(Option::is_none) {
            let fault = name.fault(format!("`{}` has no numbers to draw against", **name));
            return Err(fault.fix("write a measure that gives the number, such as `mean(...)`, and name that"));
        }
        Ok((title, AgainstSource::Numbers(axis, numbers)))
    }

    /// The column called `header` or `axis.header`, if there is any.
    fn column<'a>(&self, name: &At<String>, columns: &'a [CaseColumn]) -> Option<Result<&'a CaseColumn>> {
        let in_full = |column: &CaseColumn| format!("{}.{}", self.outline.axes[column.axis].name, column.header);
        let is_named = |column: &&CaseColumn| [loose(&column.header), loose(&in_full(column))].contains(&loose(name));
        let mut named = columns.iter().filter(is_named);
        let first = named.next()?;
        Some(match named.find(|other| other.axis != first.axis) {
            None => Ok(first),
            Some(_) => {
                let fault = name.fault(format!("the tables of two axes have a column `{}`", **name));
                Err(fault.fix(format!("name the axis: `against = {:?}`", in_full(first))))
            }
        })
    }
}
