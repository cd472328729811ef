//! Planning charts: those asked for, and one for each measure where none is.

use std::ops::RangeInclusive;

use super::{
    CaseColumn, ChartKind, ChartPlan, Compare, Dimension, Emphasis, Format, Landmarks, Look, OutputKeys, Scale,
    Subject, View, Wording, Written,
    file_names::{FileNames, NARROW},
    keys::ChartKeys,
    lookup::PlanBuilder,
    values::StatedFigure,
};
use crate::{diagnostic::Result, document::At, limits};

const WIDTHS: RangeInclusive<u32> = 320..=4000;
const HEIGHTS: RangeInclusive<u32> = 200..=4000;

impl PlanBuilder<'_> {
    /// The charts, and how many more there would be but for the limit on those that are drawn unasked.
    pub fn charts(&self, keys: &OutputKeys, columns: &[CaseColumn]) -> Result<(Vec<ChartPlan>, usize)> {
        let usual = Look {
            theme: keys.theme.unwrap_or_default(),
            has_narrow_png: keys.narrow_png == Some(true),
            ..Look::default()
        };
        let mut names = FileNames::without(&[]);
        let groups = if keys.chart.is_none() { self.charted_unasked() } else { Vec::new() };
        let undrawn = groups.len().saturating_sub(limits::DEFAULT_CHARTS);
        let drawn = groups.into_iter().take(limits::DEFAULT_CHARTS);
        let mut charts = Vec::from_iter(drawn.map(|subjects| self.default_chart(subjects, usual)));
        for keys in keys.chart.iter().flatten() {
            let mut chart = self.chart(keys, usual, columns)?;
            if let Some(name) = &keys.name {
                chart.name = names.claim(name, &name.span, Some(NARROW))?;
            }
            charts.push(chart);
        }
        for chart in charts.iter_mut().filter(|chart| chart.name.is_empty()) {
            let is_of_chances = chart.view.subjects.len() > 1
                && self.plan.by_member(&chart.view.subjects).is_none()
                && self.is_of_chances(&chart.view);
            chart.name = names
                .invent(&if is_of_chances { "chances".into() } else { self.default_name(&chart.view) }, Some(NARROW));
        }
        Ok((charts, undrawn))
    }

    /// Each subject alone; but measures that would be one bar each share a chart with those of their kind.
    fn charted_unasked(&self) -> Vec<Vec<usize>> {
        let is_one_cell = self.outline.axes.iter().all(|axis| axis.labels.len() == 1);
        let kind = |subject: usize| self.outline.measures.get(subject).map(|measure| measure.kind);
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let shows_measures = !self.is_only_searched();
        let is_drawn = |subject: &Subject| !subject.is_word() && (shows_measures || !subject.is_measure());
        for (place, subject) in self.plan.subjects.iter().enumerate().filter(|(_, subject)| is_drawn(subject)) {
            let is_one_bar = |subject: &Subject| {
                is_one_cell && !subject.is_distribution() && subject.is_measure() && subject.part.is_none()
            };
            let joins = |first: usize| {
                self.plan.are_of_one_measure(first, place)
                    || is_one_bar(subject) && is_one_bar(&self.plan.subjects[first]) && kind(first) == kind(place)
            };
            match groups.iter_mut().find(|group| joins(group[0])) {
                Some(group) => group.push(place),
                None => groups.push(vec![place]),
            }
        }
        groups
    }

    fn default_chart(&self, subjects: Vec<usize>, look: Look) -> ChartPlan {
        ChartPlan {
            name: String::new(),
            view: self.whole_view(subjects),
            kind: None,
            x: Vec::new(),
            series: Vec::new(),
            panels: Vec::new(),
            wording: Wording::default(),
            look,
            emphasis: Emphasis::default(),
            against: None,
        }
    }

    fn chart(&self, keys: &At<ChartKeys>, usual: Look, columns: &[CaseColumn]) -> Result<ChartPlan> {
        let mut view = self.view(keys, &keys.choice)?;
        let against = self.against(keys, &mut view, columns)?;
        self.check_numbers(keys, &view, "drawn")?;
        if let Some(format) = keys.choice.format.as_ref().filter(|format| ***format == Format::Fraction) {
            return Err(format
                .fault("a chart cannot show fractions")
                .fix("put `format = \"fraction\"` in a `[[table]]`"));
        }
        let [x, series, mut panels] = self.roles(&view, [&keys.x, &keys.series, &keys.panels])?;
        let kind = keys.kind.as_ref().map(|kind| **kind).or(against.as_ref().map(|_| ChartKind::Scatter));
        let chances = view.subjects.iter().filter(|&&subject| self.plan.subjects[subject].is_chance()).count();
        if view.baseline.as_ref().is_none_or(|(_, compare)| *compare == Default::default())
            && (1..view.subjects.len()).contains(&chances)
            && !panels.contains(&Dimension::Measure)
        {
            let is_placed = x.iter().chain(&series).any(|&dimension| dimension == Dimension::Measure);
            if is_placed || kind == Some(ChartKind::Stacked) {
                let fix = "list only measures of one kind in `measure`, or write `panels = \"measure\"`";
                return Err(keys.fault("chances and other figures cannot share a scale").fix(fix));
            }
            panels.push(Dimension::Measure);
        }
        if let Some(at) = keys.kind.as_ref().filter(|kind| ***kind == ChartKind::Stacked)
            && (view.baseline.is_some() || view.show.is_some_and(|show| show != Default::default()))
        {
            let cause = "with `baseline` or `show`, figures are not parts of a whole, so they cannot be stacked";
            return Err(at.fault(cause).fix("write `kind = \"bar\"`"));
        }
        let (look, emphasis) = (self.look(keys, &view, usual)?, self.emphasis(keys, &view)?);
        let kind = kind.or((look.scale == Scale::Log || look.steps.is_some()).then_some(ChartKind::Line));
        if let Some(steps) = keys.steps.as_ref().filter(|_| kind != Some(ChartKind::Line)) {
            return Err(steps.fault("only lines can be drawn as steps").fix("write `kind = \"line\"`"));
        }
        if let Some(colours) = keys.colours.as_ref().filter(|_| kind == Some(ChartKind::Heatmap)) {
            return Err(colours.fault("a heat map's colours stand for its figures").fix("leave out `colours`"));
        }
        let wording = keys.wording.clone();
        Ok(ChartPlan { name: String::new(), view, kind, x, series, panels, wording, look, emphasis, against })
    }

    fn look(&self, keys: &ChartKeys, view: &View, usual: Look) -> Result<Look> {
        if let Some(size) = keys.size.as_ref().filter(|size| !WIDTHS.contains(&size[0]) || !HEIGHTS.contains(&size[1]))
        {
            let cause = format!(
                "a chart's size runs from [{}, {}] to [{}, {}]",
                WIDTHS.start(),
                HEIGHTS.start(),
                WIDTHS.end(),
                HEIGHTS.end()
            );
            return Err(size.fault(cause));
        }
        if let Some(scale) = keys.scale.as_ref().filter(|scale| ***scale == Scale::Log)
            && keys
                .kind
                .as_ref()
                .is_some_and(|kind| matches!(**kind, ChartKind::Bar | ChartKind::Stacked | ChartKind::Heatmap))
        {
            return Err(scale
                .fault("only lines, dots and scatters can have a log scale")
                .fix("write `kind = \"line\"`"));
        }
        if let (Some(label), None) = (&keys.wording.reference_label, &keys.reference)
            && keys.diagonal.as_deref() != Some(&true)
        {
            return Err(label.fault("there is no line for this to name").fix("add `reference` and a figure"));
        }
        Ok(Look {
            value_labels: keys.value_labels,
            horizontal: keys.horizontal,
            sort: keys.sort,
            landmarks: self.landmarks(keys, view)?,
            scale: keys.scale.as_ref().map_or_else(Scale::default, |scale| **scale),
            size: keys.size.as_ref().map(|size| **size),
            theme: keys.theme.unwrap_or(usual.theme),
            steps: keys.steps.as_deref().copied(),
            ..usual
        })
    }

    fn landmarks(&self, keys: &ChartKeys, view: &View) -> Result<[Landmarks; 2]> {
        let mut landmarks = [Landmarks::default(); 2];
        if let Some(at) = &keys.range {
            let range = self.amounts(at, self.is_of_chances(view))?;
            self.scales_for(at, &at[..], view)?.iter().for_each(|&scale| landmarks[scale].range = Some(range));
        }
        if let Some(at) = &keys.reference {
            let reference = self.amount(at, at, self.is_of_chances(view))?.value();
            let scales = self.scales_for(at, std::slice::from_ref(at), view)?;
            scales.iter().for_each(|&scale| landmarks[scale].reference = Some(reference));
        }
        Ok(landmarks)
    }

    /// Which of [`Look::landmarks`] some figures belong to. Where a chart has chances and other figures, a percentage
    /// is for the chances, and a figure that no chance could be is for the others.
    fn scales_for<T>(&self, at: &At<T>, amounts: &[StatedFigure], view: &View) -> Result<&[usize]> {
        let mut subjects = view.subjects.iter().map(|&subject| &self.plan.subjects[subject]);
        let is_ratio = matches!(view.baseline, Some((_, Compare::Ratio)));
        if is_ratio || self.is_of_chances(view) || !subjects.any(Subject::is_chance) {
            return Ok(&[0, 1]);
        }
        let written = amounts.iter().map(|amount| self.amount(at, amount, false)).collect::<Result<Vec<_>>>()?;
        if written.iter().any(|it| matches!(it, Written::Percent(..) | Written::OneIn(..))) {
            amounts.iter().try_for_each(|amount| self.amount(at, amount, true).map(drop))?;
            return Ok(&[1]);
        }
        Ok(if written.iter().any(|it| it.value().abs() > 1.0) { &[0] } else { &[0, 1] })
    }
}
