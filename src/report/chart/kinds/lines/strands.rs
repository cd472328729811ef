//! The lines of a panel: one for each series, or for several that could not be told apart.

use crate::{
    arrange::Arrange,
    derived::Amount,
    report::chart::{
        content::{ChartContent, Panel},
        ink::geometry::Point,
        layout::plot::PlotArea,
    },
};

/// Lines that are never further apart than this share of the scale, about their own width, are drawn as one.
const TOO_CLOSE: f64 = 0.008;
const RISER_GAP: f64 = 2.75;

pub struct Strand {
    /// Its series. It has the figures and the colour of the first.
    pub members: Vec<usize>,
    /// The name of each, and after the first a sign that says how alike they are.
    pub names: Vec<String>,
    pub is_muted: bool,
    /// If it is drawn as steps, how far before its `x` each rises, so that the risers of several do not hide each other.
    lead: Option<f64>,
}

/// An unbroken part of a line.
pub struct Run {
    /// The `x` of each figure, the figure, and its place.
    pub points: Vec<(usize, Amount, Point)>,
    lead: Option<f64>,
}

impl Strand {
    /// Those of a panel, with the muted ones first so that they lie under the rest.
    pub fn all(content: &ChartContent, panel: &Panel, order: &[usize]) -> Vec<Self> {
        let is_muted = |series: usize| order.iter().all(|&x| content.is_muted(panel, [series, x]));
        let mut by_stress: Vec<_> = (0..content.series.len()).collect();
        by_stress.arrange_by_key(|&series| is_muted(series));
        let mut strands: Vec<Self> = Vec::new();
        for series in by_stress
            .into_iter()
            .filter(|&series| panel.values[series].iter().flatten().any(|it| panel.scale.has(it.value)))
        {
            let (row, name) = (&panel.values[series], content.series.named(&content.series.entries[series]));
            let twin =
                strands.iter_mut().find_map(|it| Some((likeness(panel, &panel.values[it.members[0]], row)?, it)));
            if let Some((sign, twin)) = twin {
                twin.members.push(series);
                twin.names.push(format!("{sign} {name}"));
                continue;
            }
            // A series is drawn in the same way in every panel that shares a scale.
            let alike = content.panels.iter().filter(|it| it.place == panel.place || !content.has_own_scales());
            let votes = alike.map(|it| has_plateaus(order.iter().filter_map(|&x| it.values[series][x]).collect()));
            let is_stepped =
                content.look.steps.unwrap_or_else(|| votes.map(|is_so| if is_so { 1 } else { -1 }).sum::<i32>() >= 0);
            let earlier = strands.iter().filter(|it| it.lead.is_some()).count();
            let lead = is_stepped.then_some(RISER_GAP * (earlier % 4) as f64);
            strands.push(Self { members: vec![series], names: vec![name], is_muted: is_muted(series), lead });
        }
        strands.arrange_by_key(|strand| !strand.is_muted);
        strands
    }

    pub fn is_stepped(&self) -> bool {
        self.lead.is_some()
    }

    /// `places` has each `x` from left to right, with its share of the plot's width.
    pub fn runs(&self, panel: &Panel, field: PlotArea, places: &[(usize, f64)]) -> Vec<Run> {
        let point = |&(x, place): &(usize, f64)| {
            let value = panel.values[self.members[0]][x].filter(|it| field.scale.has(it.value))?;
            Some((x, value, field.point(place * field.length(), value.value)))
        };
        let points: Vec<_> = places.iter().map(point).collect();
        let runs = points.split(Option::is_none).filter(|run| !run.is_empty());
        runs.map(|run| Run { points: run.iter().flatten().copied().collect(), lead: self.lead }).collect()
    }
}

impl Run {
    pub fn path(&self) -> Vec<Point> {
        self.through(self.points.iter().map(|&(.., point)| point))
    }

    /// The way through some points that this line would take.
    pub fn through(&self, points: impl Iterator<Item = Point>) -> Vec<Point> {
        let mut path: Vec<Point> = Vec::new();
        for point in points {
            if let Some((last, lead)) = path.last().copied().filter(|last| last.1 != point.1).zip(self.lead) {
                let x = point.0 - lead.min((point.0 - last.0) / 2.0);
                path.extend([(x, last.1), (x, point.1)].into_iter().filter(|&corner| corner != point));
            }
            path.push(point);
        }
        path
    }

    /// Its height at a place across the plot, if it passes there.
    pub fn height_at(&self, x: f64) -> Option<f64> {
        let path = self.path();
        let pair = path.windows(2).rfind(|pair| (pair[0].0 - 0.01..=pair[1].0 + 0.01).contains(&x))?;
        let share = if pair[1].0 > pair[0].0 { (x - pair[0].0) / (pair[1].0 - pair[0].0) } else { 1.0 };
        Some(pair[0].1 + share * (pair[1].1 - pair[0].1))
    }
}

/// `=` or `≈`, if two series are to be drawn as one.
fn likeness(panel: &Panel, one: &[Option<Amount>], other: &[Option<Amount>]) -> Option<char> {
    let mut is_equal = true;
    for pair in one.iter().zip(other).filter(|(a, b)| a.is_some() || b.is_some()) {
        let (a, b) = pair.0.zip(*pair.1)?;
        let gap = (panel.scale.share(a.value) - panel.scale.share(b.value)).abs();
        // Luck alone parts the estimates of equal figures a little further.
        let is_close = gap <= TOO_CLOSE * if a.differs_from(b) { 1.0 } else { 2.5 };
        // A `range` or `reference` far from the figures brings lines together that are nothing alike.
        let is_alike = !a.differs_from(b) || (a.value - b.value).abs() <= 0.03 * (panel.extent[1] - panel.extent[0]);
        (is_close && is_alike).then_some(())?;
        is_equal &= a.is_exact() && b.is_exact() && !a.differs_from(b);
    }
    Some(if is_equal { '=' } else { '≈' })
}

/// Whether exact figures mostly stay level and then jump, as those of a table with bands of levels do.
fn has_plateaus(values: Vec<Amount>) -> bool {
    let moves: Vec<_> = values.windows(2).map(|pair| pair[0].differs_from(pair[1])).collect();
    let stretches: Vec<_> = moves.chunk_by(|a, b| a == b).collect();
    let (jumps, plateaus) = (moves.iter().filter(|&&it| it).count(), stretches.iter().filter(|it| !it[0]).count());
    // A climb from a floor to a ceiling has two plateaus too, but all its moves together.
    let is_climb = stretches.iter().any(|it| it[0] && it.len() > 1 && 2 * it.len() > jumps);
    values.iter().all(|value| value.is_exact()) && plateaus >= 2 && 2 * jumps <= moves.len() + 1 && !is_climb
}
