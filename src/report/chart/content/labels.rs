//! The figures and names that are printed among a chart's marks.

use rustc_hash::FxHashSet;

use super::{
    ChartContent, Panel,
    scale::{in_millions, tick_label},
};
use crate::{
    derived::Amount,
    presentation::{ChartKind, Compare, Format},
    report::{chart::ink::text::Font, notation::ABOUT, number, words},
};

impl ChartContent<'_> {
    /// The name of an `x` that has a row to itself.
    pub fn row_name(&self, x: usize) -> String {
        let name = self.x.under_title(&self.x.entries[x]);
        self.ranks.get(x).map_or_else(|| name.clone(), |rank| format!("{name} (#{})", number::grouped(rank)))
    }

    /// The words for a panel's reference line, unless an earlier panel has the same line or a tick says all.
    pub fn reference_label(&self, panel: &Panel, needs_figure: bool) -> Option<String> {
        let value = panel
            .reference()
            .filter(|_| self.panels[..panel.place].iter().all(|it| it.reference() != panel.reference()))?;
        let is_round =
            panel.notation.format != Format::OneIn && number::full(value * panel.notation.factor()).len() <= 6;
        let figure =
            if is_round { tick_label(value, &panel.notation) } else { panel.notation.label(Amount::exact(value)) };
        let baseline = words::baseline(&self.grid).filter(|_| value == 1.0 && self.compare() == Some(Compare::Ratio));
        match self.reference_name.clone().or(baseline) {
            Some(name) if name.is_empty() => None,
            Some(name) if needs_figure && !name.contains(&figure) => Some(format!("{name} ({figure})")),
            None if !needs_figure && panel.scale.ticks.iter().any(|(_, tick)| *tick == figure) => None,
            name => name.or(Some(figure)),
        }
    }

    /// The width of the widest figure in any panel.
    pub fn widest_label(&self, has_sign: bool) -> f64 {
        *self.widest_labels[usize::from(has_sign)].get_or_init(|| {
            let label =
                |panel, at| (self.label(panel, at, has_sign), self.styled(String::new(), panel, at).font.is_bold);
            let labels: FxHashSet<_> =
                self.panels.iter().flat_map(|panel| self.places().map(move |at| label(panel, at))).collect();
            labels.iter().map(|(text, is_bold)| Font::SMALL.bold_if(*is_bold).width(text)).fold(0.0, f64::max)
        })
    }

    /// What is printed for one series at one `x`, with or without its `%`.
    pub fn label(&self, panel: &Panel, at: [usize; 2], has_sign: bool) -> String {
        match panel.values[at[0]][at[1]] {
            Some(value) => self.figure(panel, value, has_sign),
            None => words::empty(&self.grid, self.index(panel, at)).replace('-', "−"),
        }
    }

    /// A figure as it is printed on the chart, with or without its `%`.
    pub fn figure(&self, panel: &Panel, value: Amount, has_sign: bool) -> String {
        let spans_sizes = panel.scale.is_log || self.kind == ChartKind::Ranked;
        let notation = if spans_sizes { panel.notation.fine_enough_for(value) } else { panel.notation };
        let is_free = notation.format == Format::Decimal && self.grid.view.decimals.is_none();
        let [low, high] = panel.extent;
        let text = match value.value.abs() {
            0.0 if is_free && value.is_exact() => tick_label(0.0, &notation),
            // Figures that lie close together need all their digits.
            1e6..1e15 if is_free && (high == low || high - low > 0.05 * high.abs().max(low.abs())) => {
                in_millions(value.value, &notation)
            }
            _ => notation.label(value),
        };
        let is_marked = self.is_mixed && !value.is_exact() && !text.starts_with(['<', '>']);
        format!("{}{}", if is_marked { ABOUT } else { "" }, if has_sign { &text } else { text.trim_end_matches('%') })
    }
}
