//! What a story says of each choice.

use crate::{
    compile::Legend,
    model::{Policy, Site},
};

pub struct Choices<'a> {
    pub legend: &'a Legend,
    pub policy: &'a Policy,
    /// The name of the measure, and whether it is a chance.
    pub measure: (&'a str, bool),
}

impl Choices<'_> {
    /// The sentence for the `values` that [`play_aloud`](crate::compile::play_aloud) notes.
    pub fn sentence(&self, site: Site, values: &[i64]) -> String {
        let ((name, choice), (measure, is_chance)) =
            (&self.legend.choices[self.legend.sites[site].choice], self.measure);
        let &[taken, count, ref clues @ ..] = values else { return String::new() };
        let said = format!("chooses {} = {}", name.text, choice.labels[taken as usize]);
        let Some(decisions) = self.policy.sites.get(site).filter(|decisions| !decisions.is_empty()) else {
            return format!("{said}, since it has no bearing on {measure}");
        };
        let Some(situation) = (0..decisions.len()).find(|&situation| decisions.values_of(situation) == clues) else {
            return said;
        };
        let so_far = self.policy.counted.map_or(0.0, |(_, rate)| rate * count as f64);
        let worth = |(label, worth): (&String, &f64)| match worth + so_far {
            worth if worth.is_nan() => format!("no sure end with {label}"),
            worth if is_chance => format!("{:.2}% with {label}", 100.0 * worth),
            worth => format!("{worth:.3} with {label}"),
        };
        let worths = Vec::from_iter(choice.labels.iter().zip(decisions.worths_of(situation)).map(worth));
        format!("{said}, since {measure} is then {}", worths.join(", "))
    }
}
