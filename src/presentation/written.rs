//! Figures as people write them.

use crate::syntax::figure;

/// A figure in the form, and at the precision, in which someone wrote it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    /// `0.58`, and its count of decimals.
    Decimal(f64, usize),
    /// `58%`, and its count of decimals.
    Percent(f64, usize),
    /// `1 in 1.7`, and its count of decimals.
    OneIn(f64, usize),
    /// `7/12` or `2 in 6`, which is not rounded.
    Unrounded(f64),
    /// `<1%`
    Under(f64),
    /// `>99%`
    Over(f64),
}

impl Written {
    /// Reads any of the forms above, and those in which tables here write figures.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("-in-", " in ");
        let text = text.trim().trim_start_matches(['≈', '~']);
        if let Some(bound) = text.strip_prefix('<') {
            return Some(Self::Under(Self::unbounded(bound)?.value()));
        }
        if let Some(bound) = text.strip_prefix('>') {
            return Some(Self::Over(Self::unbounded(bound)?.value()));
        }
        Self::unbounded(text).filter(|written| written.value().is_finite())
    }

    fn unbounded(text: &str) -> Option<Self> {
        if let Some(percent) = text.strip_suffix('%').or(text.strip_suffix("pp")) {
            let (number, decimals) = figure(percent)?;
            return Some(Self::Percent(number, decimals));
        }
        if let Some((times, out_of)) = text.split_once(" in ") {
            let ((times, _), (out_of, decimals)) = (figure(times)?, figure(out_of)?);
            return Some(if times == 1.0 { Self::OneIn(out_of, decimals) } else { Self::Unrounded(times / out_of) });
        }
        if let Some((above, below)) = text.split_once('/') {
            return Some(Self::Unrounded(figure(above)?.0 / figure(below)?.0));
        }
        let (number, decimals) = figure(text.trim_end_matches(['×', 'x']))?;
        Some(Self::Decimal(number, decimals))
    }

    /// The figure, with a chance running from 0 to 1.
    pub fn value(self) -> f64 {
        match self {
            Self::Percent(percent, _) => percent / 100.0,
            Self::OneIn(times, _) => 1.0 / times,
            Self::Decimal(value, _) | Self::Unrounded(value) | Self::Under(value) | Self::Over(value) => value,
        }
    }
}
