//! Resolving the keys that draw the eye to part of a chart.

use super::{
    Dimension, Emphasis, Hue, Selection, View,
    keys::{ChartKeys, ColourKeys},
    lookup::PlanBuilder,
    values::Cases,
};
use crate::{diagnostic::Result, document::At};

impl PlanBuilder<'_> {
    pub fn emphasis(&self, keys: &ChartKeys, view: &View) -> Result<Emphasis> {
        let mut notes = Vec::new();
        for note in keys.note.iter().flatten() {
            if note.text.trim().is_empty() {
                return Err(note.text.fault("this note has no words").fix("to mark a point, write `highlight`"));
            }
            notes.push((self.selection(&note.at, view)?, note.text.to_string()));
        }
        let colours = keys.colours.iter().flat_map(|keys| by_hue(keys));
        Ok(Emphasis {
            highlight: keys.highlight.as_ref().map(|at| self.selection(at, view)).transpose()?,
            notes,
            colours: colours.map(|(hue, at)| Ok((hue, self.selection(at, view)?))).collect::<Result<_>>()?,
            is_unmarked: keys.marks == Some(false),
        })
    }

    fn selection(&self, at: &At<Cases>, view: &View) -> Result<Selection> {
        let mut selection = Selection { places: Vec::new(), outcomes: Vec::new(), span: at.span.clone() };
        let by_dimension = self.labels_by_dimension(at).or_else(|fault| match &at.0[..] {
            // Outcomes are not known yet, so a label that is nothing else is taken for one.
            [(axis, labels)] if axis.is_empty() && view.show.is_some() && !labels.0.is_empty() => {
                Ok(vec![(Dimension::Outcome, labels.0.clone())])
            }
            _ => Err(fault),
        })?;
        if by_dimension.is_empty() {
            return Err(at.fault("this names no case").fix("write a case's label in quotes"));
        }
        for (dimension, labels) in by_dimension {
            self.check_has(at, view, dimension)?;
            if dimension == Dimension::Outcome {
                selection.outcomes = labels;
                continue;
            }
            let mut places = Vec::new();
            for label in labels.chunks(1) {
                let named = match dimension {
                    Dimension::Axis(axis) => self.cases(at, axis, label)?,
                    _ => self.subjects(at, label)?,
                };
                let named: rustc_hash::FxHashSet<_> = named.into_iter().collect();
                let (kept, before) = (view.kept(dimension), places.len());
                places.extend((0..kept.len()).filter(|&place| named.contains(&kept[place])));
                if places.len() == before {
                    let fault = at.fault(format!("the chart does not show `{}`", label[0]));
                    return Err(fault.note("`measure`, `only` or `baseline` leaves it out"));
                }
            }
            selection.places.push((dimension, places));
        }
        Ok(selection)
    }
}

fn by_hue(keys: &ColourKeys) -> impl Iterator<Item = (Hue, &At<Cases>)> {
    let ColourKeys { blue, orange, green, pink, sky, red, purple, grey, yellow } = keys;
    let all = [
        (Hue::Blue, blue),
        (Hue::Orange, orange),
        (Hue::Green, green),
        (Hue::Pink, pink),
        (Hue::Sky, sky),
        (Hue::Red, red),
        (Hue::Purple, purple),
        (Hue::Grey, grey),
        (Hue::Yellow, yellow),
    ];
    all.into_iter().filter_map(|(hue, cases)| Some((hue, cases.as_ref()?)))
}
