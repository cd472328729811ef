//! How the figures of one table or chart are written.

use super::{grid::Grid, number};
use crate::{
    derived::Amount,
    presentation::{Compare, Format, Subject},
    results::Fraction,
};

/// Marks a figure that is not exact.
pub const ABOUT: &str = "≈";

/// Where figures are read, and so how many digits they are worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Table,
    Chart,
}

#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub format: Format,
    pub compare: Option<Compare>,
    /// Whether the figures run from 0 to 1.
    pub is_chance: bool,
    /// Whether they are differences between percentages.
    pub is_points: bool,
    decimals: usize,
    has_chosen_decimals: bool,
}

impl Notation {
    /// For numbers that are no figures of the analysis, such as a table's.
    pub const PLAIN: Self = Self {
        format: Format::Decimal,
        compare: None,
        is_chance: false,
        is_points: false,
        decimals: 1,
        has_chosen_decimals: false,
    };

    /// The notation of each of a grid's subjects. Chances share one, so that their columns look alike.
    pub fn for_grid(grid: &Grid, medium: Medium) -> Vec<Self> {
        let subjects: Vec<_> = grid.subjects().collect();
        let first_chance = subjects.iter().position(|subject| subject.is_chance());
        let group = |place: usize| {
            first_chance.filter(|_| subjects[place].is_chance()).or(grid.by_member().map(|_| 0)).unwrap_or(place)
        };
        let mut groups = vec![Vec::new(); subjects.len()];
        for (index, value) in grid.values.iter().enumerate() {
            groups[group(grid.subject_at(index))].extend(*value);
        }
        let each = subjects.iter().zip(&groups).map(|(subject, values)| Self::new(grid, subject, values, medium));
        let notations: Vec<_> = each.collect();
        (0..subjects.len()).map(|place| notations[group(place)]).collect()
    }

    pub fn new(grid: &Grid, subject: &Subject, values: &[Amount], medium: Medium) -> Self {
        let compare = grid.view.baseline.as_ref().map(|&(_, compare)| compare);
        let natural =
            if subject.is_chance() && compare != Some(Compare::Ratio) { Format::Percent } else { Format::Decimal };
        // Beside chances, `format` is about them alone.
        let is_meant = subject.is_chance() || !grid.subjects().any(Subject::is_chance);
        // A table writes a fraction where it has one, and what is left as it would anyway.
        let format = grid.view.format.filter(|&format| is_meant && format != Format::Fraction).unwrap_or(natural);
        let mut notation = Self {
            format,
            compare,
            is_chance: subject.is_chance() && compare.is_none(),
            is_points: format == Format::Percent && compare == Some(Compare::Difference),
            decimals: 0,
            has_chosen_decimals: grid.view.decimals.is_some(),
        };
        notation.decimals = grid.view.decimals.unwrap_or_else(|| notation.fitting_decimals(values, subject, medium));
        notation
    }

    /// Of one or more notations, that with the most decimals.
    pub fn finest(notations: &[Self]) -> Self {
        *notations.iter().max_by_key(|notation| notation.decimals).expect("a view has a subject")
    }

    /// The same, but with the decimals that give a small figure two digits, if it has them.
    pub fn fine_enough_for(self, value: Amount) -> Self {
        let size = value.value.abs() * self.factor();
        let wanted = (1.0 - libm::log10(size).floor()).clamp(0.0, 5.0) as usize;
        let is_kept = self.has_chosen_decimals || (value.is_exact() && size.fract() == 0.0) || size == 0.0;
        if is_kept { self } else { Self { decimals: self.decimals.max(wanted), ..self } }
    }

    /// What a figure is multiplied by when it is written.
    pub fn factor(&self) -> f64 {
        if self.format == Format::Decimal { 1.0 } else { 100.0 }
    }

    /// Enough decimals to tell the figures apart, and none that are noise or that every figure leaves at zero.
    fn fitting_decimals(&self, values: &[Amount], subject: &Subject, medium: Medium) -> usize {
        let most = |of: fn(&Amount) -> f64| {
            values.iter().map(of).filter(|it| it.is_finite()).fold(0.0, f64::max) * self.factor()
        };
        let (largest, margin) = (most(|it| it.value.abs()), most(|it| it.margin()));
        let digits_before = if largest > 0.0 { libm::log10(number::trusted(largest)).floor() + 1.0 } else { 1.0 };
        let is_rough = subject.break_even().is_some() || self.compare == Some(Compare::Ratio);
        let wanted = match (medium, self.format) {
            (Medium::Table, Format::Decimal) if subject.is_chance() && !is_rough => 4.0,
            (Medium::Table, Format::Decimal) if is_rough => 3.0 - digits_before,
            (Medium::Table, Format::Decimal) => (4.0 - digits_before).min(2.0).max(3.0 - digits_before),
            (Medium::Table, _) => (2.0 - digits_before).max(2.0),
            (Medium::Chart, Format::Decimal) if largest < 3.0 => 2.0f64.max(2.0 - digits_before),
            (Medium::Chart, Format::Decimal) => {
                2.0 - digits_before + f64::from(u8::from((10.0..30.0).contains(&largest)))
            }
            (Medium::Chart, _) => 2.0 - digits_before + f64::from(u8::from((10.0..20.0).contains(&largest))),
        };
        let trusted = if margin > 0.0 { -libm::log10(margin).round() } else { wanted };
        let decimals = wanted.min(trusted).clamp(0.0, 6.0) as usize;
        let is_enough = |decimals: usize| {
            let unit = self.factor() * libm::exp10(decimals as f64);
            values.iter().map(|it| it.value * unit).all(|scaled| (scaled - scaled.round()).abs() < 1e-7)
        };
        // An estimated chance that happens to be round is no less precise for it.
        let fewest = if margin > 0.0 && subject.is_chance() { decimals } else { 0 };
        (fewest..decimals).find(|&fewer| is_enough(fewer)).unwrap_or(decimals)
    }

    /// A figure that a spreadsheet can compute with, which "1 in 36" is not.
    pub fn computable(&self, value: f64) -> String {
        if self.format == Format::OneIn { number::full(value) } else { self.bare(value) }
    }

    /// A figure with no mark or unit.
    pub fn bare(&self, value: f64) -> String {
        let text = match self.format {
            Format::OneIn => return number::one_in(value, self.has_chosen_decimals.then_some(self.decimals)),
            Format::Percent if self.is_chance => number::percent(value, self.decimals),
            Format::Percent if !self.is_points => number::decimal(value * 100.0, self.decimals) + "%",
            Format::Decimal if self.is_chance => number::short_of(1.0, value, self.decimals),
            _ => number::decimal(value * self.factor(), self.decimals),
        };
        self.signed(value, text)
    }

    /// Puts a plus sign before a gain.
    pub fn signed(&self, value: f64, text: String) -> String {
        if self.compare == Some(Compare::Difference) && value > 0.0 { format!("+{text}") } else { text }
    }

    fn with_commas(&self, text: String) -> String {
        if self.format == Format::OneIn { text } else { number::grouped(text) }
    }

    /// What follows a bare figure to say what it is.
    pub fn unit(&self) -> &'static str {
        match (self.format, self.compare) {
            _ if self.is_points => " pp",
            (Format::Decimal, Some(Compare::Ratio)) => "×",
            _ => "",
        }
    }

    /// A figure as a table's reader sees it.
    pub fn text(&self, figure: Amount) -> String {
        let mark = if figure.is_exact() { "" } else { ABOUT };
        match figure.interval {
            None => format!("{mark}{}{}", self.with_commas(self.bare(figure.value)), self.unit()),
            Some([_, high]) if self.format == Format::OneIn && figure.value == 0.0 => {
                format!("rarer than {}", self.bare(high))
            }
            Some(_) => self
                .past_rounding(figure)
                .unwrap_or_else(|| format!("{mark}{}{}", self.estimate(figure.value), self.unit())),
        }
    }

    /// A fraction as a table's reader sees it. A difference between chances is itself a chance, not points.
    pub fn fraction(&self, fraction: &Fraction) -> String {
        match self.compare {
            Some(Compare::Difference) if *fraction > Fraction::default() => format!("+{fraction}"),
            Some(Compare::Ratio) => format!("{fraction}×"),
            _ => fraction.to_string(),
        }
    }

    /// An estimate or an end of its interval. A small difference between estimates is noise, and gets no more digits.
    fn estimate(&self, value: f64) -> String {
        self.with_commas(if self.compare == Some(Compare::Difference) { self.rounded(value) } else { self.bare(value) })
    }

    /// A figure's interval, if it has one, with the decimals that tell its ends apart.
    pub fn interval(&self, value: Amount) -> Option<String> {
        let ends = value.interval?;
        let texts = |more: usize| ends.map(|end| Self { decimals: self.decimals + more, ..*self }.estimate(end));
        Some((0..2).map(texts).find(|[low, high]| low != high).unwrap_or_else(|| texts(2)).join(" to "))
    }

    /// A figure with exactly the notation's decimals.
    fn rounded(&self, value: f64) -> String {
        let text = number::fixed(value * self.factor(), self.decimals);
        let sign = if self.format == Format::Percent && !self.is_points { "%" } else { "" };
        self.signed(text.parse().unwrap_or(value), text + sign)
    }

    /// `<1%` or `>99%`, for a chance that would round to never or always without being known to be so.
    fn past_rounding(&self, chance: Amount) -> Option<String> {
        let unit = libm::exp10(-(self.decimals as f64)) / self.factor();
        let ([low, high], reach) = (chance.bounds(), |doubt: f64| (doubt / unit).ceil() * unit);
        match chance.value {
            _ if !self.is_chance || self.format == Format::OneIn || unit >= 1.0 => None,
            // A sum or difference of chances has no floor or ceiling.
            _ if low < 0.0 || high > 1.0 => None,
            value if value < unit / 2.0 && high > 0.0 && (high < unit || value == 0.0) => {
                Some(format!("<{}", self.rounded(reach(high))))
            }
            value if value >= 1.0 - unit / 2.0 && number::trusted(low) < 1.0 && (low > 1.0 - unit || value == 1.0) => {
                Some(format!(">{}", self.rounded(1.0 - reach(1.0 - low))))
            }
            _ => None,
        }
    }

    /// A figure as a chart prints it: short, and with a true minus sign.
    pub fn label(&self, value: Amount) -> String {
        let is_tiny = self.decimals == 6;
        let text = self.past_rounding(value).filter(|_| !is_tiny).unwrap_or_else(|| {
            let is_long = is_tiny || self.is_chance || value.value.abs() >= 1e16;
            self.with_commas(if is_long { self.bare(value.value) } else { self.rounded(value.value) })
        });
        text.replace('-', "−") + if self.is_points { "" } else { self.unit() }
    }

    /// How far an interval reaches, as in "±0.1 percentage points".
    pub fn margin(&self, margin: f64) -> String {
        let size = margin * self.factor();
        let unit = if self.format == Format::Decimal { "" } else { " percentage points" };
        let decimals = (1.0 - libm::log10(size).floor()).clamp(0.0, 8.0);
        let rounded_up = (size * libm::exp10(decimals)).ceil() / libm::exp10(decimals);
        format!("±{}{unit}", number::grouped(number::trimmed(&number::fixed(rounded_up, decimals as usize))))
    }
}
